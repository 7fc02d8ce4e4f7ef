from unittest.mock import ANY

import pytest

from tests.support.fighters import HERO, ORC, SKELETON, fight, hero, maximums, owed, pools


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, (40, 14)),
        ({"toughness": 2}, (34, 20)),
        ({"npc": True, "level": 9}, (0, 14)),
        ({"npc": True, "toughness": 1}, (0, 17)),
        ({"con": "none", "toughness": 1}, (0, 40)),
        ({"vitality": 7, "wounds": 9, "toughness": 1, "size": "huge"}, (7, 9)),
        ({"size": "huge", "con": 23, "toughness": 1}, (37, 34 + 3)),
        ({"size": "fine", "con": 7}, (40, 1)),
    ],
)
def test_pools_derive_from_the_usual_sheet(keys, expected):
    assert maximums(hero(**keys)) == expected


def test_size_scales_wounds_rounding_down():
    sizes = ("fine", "diminutive", "tiny", "small", "medium", "large", "huge", "gargantuan", "colossal")
    assert [maximums(hero(size=size, con=17))[1] for size in sizes] == [2, 4, 8, 17, 17, 17, 25, 34, 51]


def test_a_fraction_of_a_hit_die_counts_as_level_1():
    assert pools(hero("hit 5", "wait 2h", level="1/4")) == (37, 14)


@pytest.mark.parametrize(
    ("change", "current", "most", "fort"),
    [("+4", (40, 14), (50, 18), 7), ("-1", (25, 9), (35, 13), 4), ("+1", (30, 11), (40, 15), 5)],
)
def test_con_moves_both_pools_with_their_maximums_and_asks_no_save(change, current, most, fort):
    table = hero("set vitality=30 wounds=10", f"con {change}")
    assert (pools(table), maximums(table), table["Hero"]["fort"], owed(table)) == (current, most, fort, [])


@pytest.mark.parametrize(
    ("keys", "wounds"),
    [({"size": "huge", "toughness": 1}, 18), ({"size": "tiny"}, 5), ({"wounds": 30}, 26), ({"npc": True}, 10)],
)
def test_a_con_change_is_scaled_by_size_and_keeps_toughness_and_overrides(keys, wounds):
    table = hero("con -4", **keys)
    assert pools(table)[1] == maximums(table)[1] == wounds
    assert table["Hero"]["conditions"] == []


def test_con_gives_no_vitality_to_a_creature_that_has_none():
    assert maximums(hero("con +4", npc=True)) == (0, 18)


def test_reaching_0_wounds_through_con_asks_only_the_dc_15_save():
    assert owed(hero("set wounds=3", "con -4")) == [("zero-wounds", 15)]


def test_the_end_of_a_rage_can_drop_its_barbarian():
    table = hero("effect Rage 3 con+4", "set wounds=4", "wait 3 rounds")
    assert (pools(table), owed(table)) == ((40, 0), [("zero-wounds", 15)])


def test_con_0_is_death_whatever_toughness_leaves():
    table = hero("con -14", toughness=1)
    assert (table["Hero"]["state"], owed(table)) == ("dead", [])


def test_con_does_not_heal_the_dead():
    assert pools(hero("set state=dead wounds=0", "con +4")) == (40, 0)


def test_a_creature_without_con_has_none_to_change():
    assert fight(SKELETON).refusal("con -2") == "Skeleton has no Con."


def test_temporary_points_go_before_vitality_and_cannot_be_healed():
    table = hero("temp 8", "hit 5", "heal 20")
    assert (table["Hero"]["temporary"], pools(table)) == (3, (40, 14))
    table.run("hit 5")
    assert (table["Hero"]["temporary"], pools(table)) == (0, (38, 14))


def test_temporary_points_do_not_shield_wounds_from_a_critical():
    table = hero("temp 8", "crit 5")
    assert (table["Hero"]["temporary"], pools(table)) == (8, (40, 9))


def test_of_two_grants_of_temporary_points_the_larger_holds_and_0_removes_them():
    table = hero()
    assert [table.run(f"temp {n}") and table["Hero"]["temporary"] for n in (8, 5, 9, 0)] == [8, 8, 9, 0]
    assert "cannot be negative" in table.refusal("temp -1d6")


def test_wounds_stop_at_0_and_there_is_no_massive_damage():
    assert owed(hero("hit 60", hp=100)) == []
    assert pools(hero("crit 99")) == (40, 0)


def test_the_json_of_a_wounded_fighter_includes_its_current_modifiers():
    line = "bastard sword +13/+8 melee (1d10+7/19-20 plus 1d6 electricity)"
    brakka = {"name": "Brakka", "side": "pc", "level": 7, "hp": 63, "con": 14, "toughness": 1, "attacks": [line]}
    table = fight(brakka | {"ac": 19, "fort": 7, "ref": 3, "will": 3}, rolls="players")
    table.run("hit 16", "crit 8")
    assert table.json["pending"] == [{"id": ANY, "creature": "Brakka", "roll": "stun", "dc": 13}]
    expected = {
        "state": "normal",
        "conditions": ["fatigued"],
        "nonlethal": 0,
        "cr": None,
        "vitality": {"current": 44, "max": 60},
        "wounds": {"current": 9, "max": 17},
        "ac": 18,
        "fort": 7,
        "ref": 2,
        "will": 3,
        "attacks": [{"name": "bastard sword", "bonus": 12, "critical": "1d10+7"}],
    }
    assert {key: table["Brakka"][key] for key in expected} == expected


@pytest.mark.parametrize(("keys", "needs"), [("hp=9", "needs con"), ("con=9", "needs hp"), ("con=none", "it needs hp")])
def test_a_creature_needs_enough_to_derive_its_pools(keys, needs):
    assert needs in fight(HERO, ORC).refusal(f"add Zork {keys}")
