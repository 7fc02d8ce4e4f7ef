from fractions import Fraction as F
from unittest.mock import ANY

import pytest

from tests.rules.rhapsody.arena import FAIL, SUCCESS, arena, chances, fate, health, severities

TABLE = [
    (5, F(5, 32), F(1, 32)),
    (4, F(1, 4), F(1, 16)),
    (3, F(3, 8), F(1, 8)),
    (2, F(1, 2), F(1, 4)),
    (1, F(1, 2), F(1, 2)),
    (0, 0, 1),
]
each_column = pytest.mark.parametrize(("left", "light", "grave"), TABLE)


@pytest.mark.sample(18)
@each_column
@pytest.mark.parametrize("line", ["lose {} B", "lose {} mental B", "hit {} B"])
@pytest.mark.parametrize("foe", ["", 'role = "minion"', 'role = "boss"', "monster = true, mental = 6"])
def test_the_sequela_table_holds_for_all_but_monstrous_minions_and_bosses(foe, line, left, light, grave):
    found = chances(arena(foe=foe), line.format(6 - left), fate)
    assert (found["light"], found["grave"], found["dead"]) == (light, grave, 0)


@each_column
def test_a_monstrous_minion_dies_at_its_first_sequela(left, light, grave):
    found = chances(arena(foe='role = "minion", monster = true'), f"hit {6 - left} B", fate)
    assert (found["light"], found["grave"], found["dead"]) == (0, 0, light + grave)


@each_column
def test_a_monstrous_boss_takes_grave_for_light_and_dies_for_grave(left, light, grave):
    found = chances(arena(foe='role = "boss", monster = true'), f"hit {6 - left} B", fate)
    assert (found["light"], found["grave"], found["dead"]) == (0, light, grave)


@pytest.mark.parametrize(
    ("foe", "line", "dies"),
    [
        ('role = "minion", monster = true', "hit B", 1),
        ('role = "minion", monster = true', "lose 1 B", F(6, 32)),
        ('role = "boss", monster = true', "hit B", F(1, 32)),
        ('role = "minion"', "hit B", 0),
    ],
)
def test_with_first_hit_a_monstrous_minion_dies_of_any_hit_and_nothing_else_changes(foe, line, dies):
    assert chances(arena(foe=foe, options='minions = "first-hit"'), line, fate)["dead"] == dies


def test_a_human_has_six_boxes_of_each_health_and_a_monster_no_mental_health():
    table = arena(foe="monster = true, physical = 10")
    assert table["Isaure"]["physical"] == table["Isaure"]["mental"] == {"current": 6, "max": 6}
    assert (table["Brute"]["physical"]["max"], table["Brute"]["mental"]["max"]) == (10, 0)
    assert table["Brute"]["state"] == "normal"
    assert table.refusal("lose 1 mental B") == table.refusal("heal 1 mental B") == "Brute has no Mental Health."


def test_each_loss_asks_one_test_of_as_many_dice_as_that_health_has_left():
    table = arena()
    table.run("lose 3 A", "lose 1 mental A", "lose 1 A")
    assert table.json["pending"] == [
        {"id": ANY, "creature": "Isaure", "roll": "sequela", "dice": dice} for dice in (3, 5, 2)
    ]
    table.run("roll 2", "roll 0", "roll 1")
    assert table["Isaure"]["sequelae"] == [
        {"track": "mental", "severity": "grave", "healed": 0, "needed": 5},
        {"track": "physical", "severity": "light", "healed": 0, "needed": 2},
    ]


@pytest.mark.parametrize("track", ["physical", "mental"])
def test_at_0_a_creature_is_out_not_dead_and_each_loss_is_grave_without_a_roll(track):
    table = arena()
    table.run(f"lose 9 {track} B", f"lose 1 {track} B", dice=[])
    assert (health(table, "Brute", track), table["Brute"]["state"]) == (0, "out")
    assert severities(table, "Brute") == ["grave", "grave"]
    table.run("next")
    assert (table.json["round"], table.json["turn"]) == (2, "Isaure")
    table.run(f"heal 1 {track} B", "next")
    assert (table["Brute"]["state"], table.json["turn"]) == ("normal", "Brute")


def test_sequelae_stack_without_limit():
    table = arena()
    table.run(*["lose 6 B"] * 60)
    assert severities(table, "Brute") == ["grave"] * 60


def test_a_test_still_owed_by_a_monster_that_has_died_is_dropped():
    table = arena(foe='role = "minion", monster = true', options='rolls = "ask"')
    table.run("hit B", "hit B", "roll 1")
    assert (table["Brute"]["state"], table.json["pending"]) == ("dead", [])


def test_an_effects_damage_is_a_loss_that_ignores_armour():
    table = arena(foe="armour = 3")
    table.run("effect Dread 1 round 2 mental B", "effect Venom 1 round 4 B")
    table.run("next", dice=[SUCCESS] * 4 + [SUCCESS, FAIL])
    assert (health(table, "Brute", "mental"), health(table, "Brute"), severities(table, "Brute")) == (4, 2, ["light"])
