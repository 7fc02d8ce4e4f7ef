"""A player's tap never changes what the GM's keys mean."""

import pytest

from tests.stream.seats.test_taps import seated
from tests.support.seats import let_the_gm_see


def owing(desk):
    return [roll["creature"] for roll in desk.json["pending"]]


def test_a_tap_moves_neither_the_selection_nor_the_prompt():
    desk, ayla, *_ = seated("next")
    desk.send("E:note wa")
    ayla.end()
    assert desk.json["turn"] == "Bo"
    assert ([each.name for each in desk.session.context.selected], ": note wa" in desk.text) == (["Hag"], True)


@pytest.mark.parametrize(("before", "after"), [("", "\r17\r"), ("\r1", "7\r")])
def test_an_answer_to_a_roll_that_was_just_answered_does_not_fall_on_the_next(before, after):
    desk, ayla, *_ = seated("use cinders ABC by E")
    desk.send(before)
    ayla.roll(total=3)
    if before:  # however long the prompt then stays open
        let_the_gm_see(desk)
    assert "Ayla has just rolled" in desk.type(after)
    assert owing(desk) == ["Bo", "Cy"]


def test_answers_typed_ahead_go_on_until_one_meets_a_roll_that_a_player_took():
    desk, _, bo, _ = seated("use cinders ABC by E")
    bo.roll(total=3)
    desk.send("\r17\r\r18\r")
    assert (owing(desk), desk["Ayla"]["hp"]["current"]) == (["Cy"], 45)


def test_once_the_gm_has_seen_it_the_next_roll_is_answered_as_ever():
    desk, ayla, *_ = seated("use cinders ABC by E")
    ayla.roll(total=3)
    let_the_gm_see(desk)
    desk.send("\r17\r")
    assert owing(desk) == ["Cy"]


def test_a_number_meant_as_a_players_damage_does_not_become_a_hit():
    desk, ayla, *_ = seated("next", "attack =30 E")
    ayla.roll(total=6)
    assert "Ayla has just rolled" in desk.type("E6\r")
    assert desk["Hag"]["hp"]["current"] == 84


@pytest.mark.parametrize("keys", ["n", "d", "E5\r", "x"])
def test_no_key_for_the_turn_that_a_player_just_ended_falls_on_the_next(keys):
    desk, ayla, *_ = seated("next")
    ayla.end()
    before = desk.session.game
    assert "Ayla has just moved the turn on" in desk.type(keys)
    assert desk.session.game is before


def test_undo_takes_back_a_tap_only_once_it_can_have_been_seen():
    desk, ayla, *_ = seated("use cinders A by E")
    ayla.roll(total=3)
    assert "Ayla has just acted" in desk.type("u")
    assert owing(desk) == []
    desk.send("u")
    assert owing(desk) == ["Ayla"]


@pytest.mark.parametrize("keys", ["t", "z", "m\r"])
def test_a_proposal_that_has_just_changed_is_left_alone(keys):
    desk, ayla, *_ = seated("next")
    ayla.tap("propose", who="Ayla", offer="attack full", targets=["Crone"])
    let_the_gm_see(desk)
    desk.send(keys[:-1])
    ayla.tap("propose", who="Ayla", offer="attack full", targets=["Bo"])
    before = desk.session.game
    assert "The proposal has just changed" in desk.type(keys[-1])
    assert desk.session.game is before


def test_the_clean_view_says_who_proposes_and_nothing_of_the_odds():
    desk, ayla, *_ = seated("next")
    ayla.tap("propose", who="Ayla", offer="attack full", targets=["Crone"])
    assert "AC 17" in desk.text
    screen = desk.type("v")
    assert "Ayla proposes" in screen and "17" not in screen and "%" not in screen
