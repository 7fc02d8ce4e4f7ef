from unittest.mock import ANY

import pytest

from tests.support.fighters import HERO, ORC, fight, hero, owed


def test_the_stun_dc_is_5_plus_the_wound_damage_after_defences():
    assert owed(hero("hit 43")) == [("stun", 8)]
    assert owed(hero("crit 12", dr="5/-")) == [("stun", 12)]


def test_saves_queue_in_order_with_dcs_from_the_damage_before_the_floor_at_0():
    assert owed(hero("grace 20")) == [("coup-de-grace", 30), ("zero-wounds", 15), ("stun", 25)]


@pytest.mark.parametrize(
    ("rolls", "state", "left"),
    [([29], "dead", []), ([30, 14], "dying", []), ([30, 15], "disabled", [("stun", 25)])],
)
def test_each_save_is_made_only_if_it_still_matters(rolls, state, left):
    table = hero("grace 20", *(f"roll {total}" for total in rolls))
    assert (table["Hero"]["state"], owed(table)) == (state, left)


def test_a_coup_de_grace_that_takes_no_wound_asks_no_save():
    assert owed(hero("grace 5", dr="5/-")) == []


def test_a_creature_counts_as_disabled_while_its_save_is_owed_and_healing_drops_that_save():
    table = hero("crit 14")
    assert table["Hero"]["state"] == "disabled"
    table.run("heal 1")
    assert owed(table) == [("stun", 19)]


@pytest.mark.parametrize("keys", [{"type": "elemental"}, {"immune": ["stun"]}])
def test_the_immune_make_no_stun_save(keys):
    assert owed(hero("hit 43", **keys)) == []


def test_the_unconscious_make_no_stun_save():
    assert owed(hero("effect unconscious", "crit 3")) == []
    assert owed(hero("hit 52 nonlethal", "crit 3")) == []


def test_a_failed_stun_save_lasts_the_d4_that_the_app_rolls_and_the_later_end_holds():
    table = hero("next", "crit 1", "crit 1")
    table.run("roll 5", "roll 5", dice=[3, 1])
    stunned = [table.run("next") and "stunned" in table["Hero"]["conditions"] for _ in range(3)]
    assert stunned == [True, True, False]


@pytest.mark.parametrize(
    ("fort", "roll", "stunned"), [(30, "nat 1", True), (-20, "nat 20", False), (0, "20", False), (5, "nat 12", True)]
)
def test_a_natural_1_fails_and_a_natural_20_succeeds(fort, roll, stunned):
    assert ("stunned" in hero("crit 13", f"roll {roll}", fort=fort)["Hero"]["conditions"]) == stunned


def test_a_total_of_20_is_not_a_natural_20():
    assert hero("grace 13", "roll 20")["Hero"]["state"] == "dead"


def test_by_default_the_app_rolls_for_all_but_the_pcs():
    table = fight(HERO, ORC, rolls="players")
    table.run("crit 3 on all", dice=[10])
    assert table.json["pending"] == [{"id": ANY, "creature": "Hero", "roll": "stun", "dc": 8}]


def test_foes_die_at_zero_spares_pcs_and_allies():
    table = fight(HERO, ORC, ORC | {"name": "Guard", "side": "ally"}, foes_die_at_zero=True)
    table.run("crit 20 on all")
    assert [table[name]["state"] for name in ("Hero", "Orc", "Guard")] == ["disabled", "dead", "disabled"]


def test_the_preview_gives_the_chance_of_failing():
    assert hero(fort=7).preview("crit 14").endswith("wounds 14 → 0 · Fort +7 against DC 15, or dying (35%)")
