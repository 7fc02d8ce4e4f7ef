"""Powers that depend on how many their targets are, or how large, and a level that is lost for good."""

import pytest

from tests.support.powers import VICTIM, duel, pending

TOUCH = {"name": "Numbing", "aim": "area", "save": "fort", "dc": 15, "does": ["effect paralysed 9"]}


def paralysed_party():
    others = [VICTIM | {"name": name} for name in ("Ann", "Bob")]
    table = duel(TOUCH, others=others)
    table.run("use numbing on pcs", "roll 2", "roll 2", "roll 2")
    return table


def test_remove_paralysis_frees_one_target_with_no_save():
    table = paralysed_party()
    table.run("use remove paralysis 3 A")
    assert pending(table) == []
    assert "paralysed" not in table["Hero"]["conditions"]


@pytest.mark.parametrize(("targets", "bonus"), [("AC", 4), ("ACD", 2)])
def test_remove_paralysis_grants_several_targets_a_new_save(targets, bonus):
    table = paralysed_party()
    just_enough = 15 - bonus - VICTIM["fort"]
    assert f"a new save at +{bonus}" in table.preview(f"use remove paralysis 3 {targets}")
    table.run(f"use remove paralysis 3 {targets}", f"roll nat {just_enough}", f"roll nat {just_enough - 1}")
    assert "paralysed" not in table["Hero"]["conditions"]
    assert "paralysed" in table["Ann"]["conditions"]


def test_a_new_save_whose_dc_is_unknown_is_left_to_the_gm():
    table = duel()
    table.run("effect paralysed 3 AB")
    assert "Hero may save again at +4 against paralysed" in " ".join(table.run("use remove paralysis 3 AB"))


def test_a_crush_states_its_size_limit():
    table = duel()
    table.run("add adult red")
    assert "small or smaller" in table.preview("use crush A by C")
    assert "Crush does not affect Hero, who is larger than small." in table.run("use crush A by C")


@pytest.mark.parametrize(("system", "pool"), [("hit-points", "hp"), ("vitality", "vitality")])
def test_a_lost_level_takes_all_that_the_last_class_gave_for_it(system, pool):
    sheet = {"class": "rogue 1, fighter 6", "level": 7, "hp": 70, "fort": 7, "xp": 21500}
    table = duel(victim=sheet | {"attacks": ["club +8/+3 (1d6)"]}, system=system)
    table.run("drain 1 level dc 30 A", "wait 1 day", "roll 2")
    hero = table["Hero"]
    assert (hero["level"], hero[pool]["max"], hero["xp"], hero["conditions"]) == (6, 60, 18000, [])
    assert (hero["fort"], hero["attacks"][0]["bonus"]) == (6, 7)


@pytest.mark.parametrize(("system", "pool"), [("hit-points", "hp"), ("vitality", "vitality")])
@pytest.mark.parametrize(("sheet", "points"), [({}, 82), ({"class": "fighter 7"}, 72)])
def test_a_lost_level_takes_its_share_of_a_raised_con(system, pool, sheet, points):
    table = duel(victim={"level": 7, "hp": 70} | sheet, system=system)
    table.run("con +4 A", "drain 1 level dc 30 A", "wait 1 day", "roll 2")
    assert table["Hero"][pool] == {"current": points, "max": points}


def test_without_a_class_an_effect_stands_in_for_the_lost_level():
    table = duel(victim={"level": 7})
    table.run("drain 1 level dc 30 A", "wait 1 day")
    assert "the class, fort, ref, will and attacks of level 6" in " ".join(table.run("roll 2"))
    assert table["Hero"]["conditions"] == ["lost level"]
