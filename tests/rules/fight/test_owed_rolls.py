from unittest.mock import ANY

import pytest

from tests.support.line_up import now
from tests.support.table import Table

_KEYS = {"vitality": "npc = true, con = 18", "rhapsody": "attack = 3"}
HARM = "hit 1"  # in either system, one roll for whoever takes it: against the stun, or the sequela test
SAFE = {"vitality": "roll 30", "rhapsody": "roll 3"}
each_system = pytest.mark.parametrize("system", list(_KEYS))  # with hit points, a plain hit asks no roll


def seated(system, rolls="players"):
    sides = {"Ann": "pc", "Bob": "pc", "Cat": "ally", "Dan": "foe"}
    creatures = (
        f'{{ name = "{name}", side = "{side}", initiative = {20 - rank}, {_KEYS[system]} }}'
        for rank, (name, side) in enumerate(sides.items())
    )
    table = Table(f'system = "{system}"\ncreature = [{", ".join(creatures)}]\n[options]\nrolls = "{rolls}"')
    table.run("next")
    return table


def owing(table):
    return [roll["creature"] for roll in table.json["pending"]]


@each_system
@pytest.mark.parametrize(
    ("rolls", "asked"), [("players", ["Ann", "Bob"]), ("auto", []), ("ask", ["Ann", "Bob", "Cat", "Dan"])]
)
def test_the_option_rolls_says_who_is_asked(system, rolls, asked):
    table = seated(system, rolls)
    table.run(f"{HARM} ABCD")
    assert owing(table) == asked


@each_system
@pytest.mark.parametrize("command", ["next", "delay", "rest 1h", "wait 1"])
def test_time_does_not_move_on_while_a_roll_is_owed(system, command):
    table = seated(system)
    table.run(f"{HARM} B")
    assert table.refusal(command).startswith("Bob still owes a roll: ")


@each_system
@pytest.mark.parametrize("command", ["hit 1 D", "effect Mark 2 B", "ready", "init 3 B", "move up C", "add goblin"])
def test_play_goes_on_while_a_roll_is_owed(system, command):
    table = seated(system)
    table.run(f"{HARM} B")
    assert table.run(command)
    assert owing(table) == ["Bob"]


@each_system
@pytest.mark.parametrize(("selected", "left"), [(1, ["Bob", "Bob"]), (4, ["Ann", "Bob"])])
def test_roll_answers_the_selected_creatures_first_else_the_first_of_all(system, selected, left):
    table = seated(system)
    table.run(f"{HARM} B", f"{HARM} A", f"{HARM} B")
    table.selection = (selected,)
    table.run(SAFE[system])
    assert owing(table) == left


@each_system
def test_a_roll_is_never_given_to_another_creature_than_the_one_named(system):
    table = seated(system)
    table.run(f"{HARM} B")
    assert "Ann" in table.refusal(f"{SAFE[system]} A")
    assert "Ann" in table.refusal("roll all A")


@each_system
def test_roll_all_rolls_for_everyone_or_for_those_named(system):
    table = seated(system, "ask")
    table.run(f"{HARM} ABCD", f"{HARM} B", "roll all BC")
    assert owing(table) == ["Ann", "Dan"]
    table.run("roll all")
    assert owing(table) == []
    assert table.refusal("roll") == "No roll is owed."
    assert (table.run("roll all"), table.warnings) == ([], ["No roll is owed."])


@each_system
@pytest.mark.parametrize("line", ["roll 1 2", "roll all 3"])
def test_a_malformed_answer_shows_how_to_write_one(system, line):
    table = seated(system)
    table.run(f"{HARM} B")
    assert "roll all" in table.refusal(line)


@each_system
def test_a_roll_leaves_with_its_creature(system):
    table = seated(system)
    table.run(f"{HARM} B", "remove B", "next")
    assert now(table) == (1, "Cat")


@each_system
def test_the_turn_of_a_removed_creature_passes_on_once_no_roll_is_owed(system):
    table = seated(system)
    table.run(f"{HARM} B", "remove A")
    assert table.refusal("ready").startswith("Bob still owes a roll")
    table.run(SAFE[system])
    assert now(table) == (1, "Bob")


@each_system
def test_a_wait_pauses_at_each_owed_roll_and_goes_on_after_it(system):
    table = seated(system)
    table.run("effect Acid 2 rounds 1 B", "wait 10 min")
    for clock in (1, 2):
        assert (table.fight.clock, owing(table)) == (clock, ["Bob"])
        table.run(SAFE[system])
    assert (table.fight.clock, owing(table), now(table)) == (100, [], (1, "Ann"))


def test_a_stun_save_is_dropped_once_the_creature_is_dying():
    table = seated("vitality")
    table.run("hit 18 B", "roll 2")
    assert (table["Bob"]["state"], owing(table)) == ("dying", [])


def test_the_dying_stop_for_their_save_and_the_marker_stays_on_one_that_dies_of_it():
    table = seated("vitality")
    table.run("hit 18 B", "roll 2", "next")
    assert (now(table), table.json["pending"]) == (
        (1, "Bob"),
        [{"id": ANY, "creature": "Bob", "roll": "dying", "dc": 10}],
    )
    table.run("roll 9")
    assert (now(table), table["Bob"]["state"]) == ((1, "Bob"), "dead")
    table.run("next")
    assert now(table) == (1, "Cat")


def test_a_rest_asks_the_dying_saves_round_by_round_and_then_the_hourly_ones():
    table = seated("vitality")
    table.run("hit 18 B", "roll 2", "rest 90 min")
    asked = []
    for total in (10, 16, 11):  # still dying; stable; still stable
        (roll,) = table.json["pending"]
        asked.append((table.fight.clock, roll["roll"], roll["dc"]))
        table.run(f"roll {total}")
    assert asked == [(1, "dying", 10), (2, "dying", 11), (602, "stable", 11)]
    assert (table.fight.clock, table["Bob"]["state"]) == (900, "stable")


@pytest.mark.parametrize("line", ["roll nat 20", "roll nat20", "jet naturel 20"])
def test_nat_gives_the_dies_face(line):
    table = seated("vitality")
    table.run("hit 17 B", line)  # DC 22, which only a natural 20 makes
    assert "stunned" not in table["Bob"]["conditions"]
