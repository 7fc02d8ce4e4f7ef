"""Rolled initiative and surprise, as Vitality and Wounds has them; and the order where nothing is rolled."""

from tests.support.line_up import add, line_up, now, order, turns
from tests.support.table import Table

PARTY = """
creature = [
    { name = "Ann", side = "pc", hp = 20, con = 10, init = 1 },
    { name = "Bob", side = "pc", hp = 20, con = 10, init = 4 },
    { name = "Orc", hp = 20, con = 10, init = 1 },
]
"""


def flat_footed(table):
    return [each["name"] for each in table.json["creatures"] if "flat-footed" in each["conditions"]]


def test_the_fight_waits_for_the_players_initiative_and_rolls_the_others():
    table = Table(PARTY)
    assert table.run("next", dice=[11, 1]) == ["Orc: initiative 12 (11+1)."]
    pending = [(roll["creature"], roll["roll"]) for roll in table.json["pending"]]
    assert pending == [("Ann", "initiative"), ("Bob", "initiative")]
    table.run("roll nat 10 B")
    assert (now(table), table["Bob"]["initiative"]) == ((0, None), 14)
    table.run("roll 13")
    assert (now(table), order(table)) == ((1, "Bob"), ["Bob", "Ann", "Orc"])


def test_a_tie_goes_to_the_higher_modifier_and_then_to_the_roll_off():
    for roll_offs, expected in (((9, 5), ["Bob", "Ann", "Orc"]), ((5, 9), ["Bob", "Orc", "Ann"])):
        table = Table(PARTY)
        table.run("init 12 AC", "init 12 B", dice=[*roll_offs, 1])
        table.run("next", "init 12 ABC", dice=[])
        assert order(table) == expected


def test_a_score_given_with_init_settles_the_roll_that_was_owed():
    table = Table(PARTY)
    table.run("next", "init 30 A", "init 25 B")
    assert (now(table), table.json["pending"]) == ((1, "Ann"), [])


def test_a_d20_has_only_twenty_faces():
    table = Table(PARTY)
    table.run("next")
    assert table.refusal("roll nat 21") == "A d20 has no face 21."


def test_a_late_player_owes_initiative_and_waits_if_that_place_has_gone_by():
    table = line_up("vitality", Ann=20, Bob=15)
    add(table, "Eve", "side=pc")
    assert "Eve still owes a roll: initiative" in table.refusal("next")
    table.run("roll 22")
    assert turns(table, 2) == [(1, "Bob"), (2, "Eve")]


def test_a_creature_is_flat_footed_from_the_start_of_the_fight_until_its_first_turn():
    table = line_up("vitality", start=False)
    assert flat_footed(table) == []
    table.run("next", "next")
    assert flat_footed(table) == ["Cat", "Dan"]
    table.run("wait 1 min")
    assert flat_footed(table) == []


def test_only_the_aware_act_in_the_surprise_round_which_is_round_1():
    table = line_up("vitality", start=False)
    table.run("surprise AC", "wait 10 min")
    assert turns(table, 2) == [(1, "Bob"), (1, "Dan")]
    assert flat_footed(table) == ["Ann", "Cat"]
    assert turns(table, 3) == [(2, "Ann"), (2, "Bob"), (2, "Cat")]
    assert table.refusal("surprise D") == "Surprise is for the first round only."


def test_with_everyone_unaware_play_begins_in_round_2():
    table = line_up("vitality", start=False)
    table.run("surprise on all")
    assert turns(table, 1) == [(2, "Ann")]


def test_surprising_a_creature_whose_turn_has_come_gets_a_warning():
    table = line_up("vitality")
    table.run("surprise AB")
    assert table.warnings == ["Ann's turn in this round has already come"]


def test_where_nothing_is_rolled_scores_come_first_and_then_the_order_of_arrival():
    table = line_up("rhapsody", start=False, Ann=None, Bob=7, Cat=None, Dan=None)
    table.run("init 7 D", "init 7 A", dice=[])
    assert order(table) == ["Ann", "Bob", "Dan", "Cat"]
    assert "Give the score" in table.refusal("init C")


def test_a_newcomer_with_no_score_comes_last_whoever_was_moved_there():
    table = line_up("rhapsody", Ann=None, Bob=None, Cat=None)
    table.run("move down B", "move down C", "move down B", "move down C")
    add(table, "Eve")
    assert order(table) == ["Ann", "Bob", "Cat", "Eve"]


def test_a_move_among_creatures_with_no_score_does_not_change_when_an_effect_ends():
    table = line_up("rhapsody", Ann=None, Bob=None, Cat=None, Dan=None)
    table.run("next", "effect Mark 1 D", "move up D", "next", "next", "next")
    assert (now(table), table["Dan"]["conditions"]) == ((2, "Ann"), ["Mark"])
    assert table.run("next") == ["Dan: Mark ends.", "Bob's turn."]
