"""Rhapsody by keys: the row, the panel, `why`, and the save."""

import pytest

from tests.support.desk import Desk
from tests.support.table import example

DEMO = example("rhapsody").replace("tutorial = true", 'rolls = "ask"')


def test_the_demo_plays_to_a_bosss_death_and_two_healed_sequelae_and_reopens_whole():
    desk = Desk(DEMO)
    desk.type("nB1\r\r1\r:sequela broken wrist\r:lose 1 mental\r\r0\r")
    assert "1 □□    broken wrist" in desk.text
    assert "2 □□□□□ grave, mental" in desk.text
    assert "1 ■□□□□ grave, mental" in desk.type(":recover 3\r")
    desk.type(":recover 4\rG5\r\r1\r5\r\r0\r")
    assert (desk["Tancred"]["sequelae"], desk["Wyrm"]["state"]) == ([], "dead")
    played = desk.session.game
    desk.session.close()
    reopened = Desk(DEMO).session.game
    assert (reopened.fight, list(reopened.log)) == (played.fight, list(played.log))


def test_a_row_draws_health_as_boxes_and_a_mark_for_each_sequela():
    desk = Desk(DEMO)
    desk.type("B:lose 2\r\r1\r:lose 1 mental\r\r0\r")
    row = next(line for line in desk.lines if "›B" in line)
    assert row.split()[3:6] == ["■■■■□□", "■■■■■□", "○●"]
    assert "3●" in desk.type(":lose 1\r\r1\r")


def test_health_too_long_for_boxes_is_a_bar_and_a_figure():
    desk = Desk('system = "rhapsody"\n[[creature]]\nname = "Titan"\nphysical = 1000')
    assert "█████ 1000" in desk.text
    assert "1000/1000" in desk.text


def test_the_panel_gives_the_dice_after_penalties_and_the_worst_threat():
    text = Desk(DEMO).text
    assert "Attack 4 dS · damage 3" in text
    assert "Worst threat: Wyrm" in text


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    ("keys", "rule"),
    [
        ("nG1\r", "less 1 of armour, and at least 1"),
        ("nG1\r\r1\r", "A monstrous boss takes a grave sequela for a light one"),
        ("n:set minions=first-hit\rD1\r", "the option minions is first-hit"),
        ("n:lose 6\r", "out of the fight, not dead"),
        ("ng\r:miss D\r", "hit or miss"),
        (":init 4\r", "order of arrival"),
    ],
)
def test_why_names_the_rule_that_decided(keys, rule):
    assert rule in Desk(DEMO, size=(160, 50)).type(f"{keys}:why\r")


def test_with_another_creature_selected_the_charge_key_previews_the_charge_of_whoever_acts():
    desk = Desk(example("rhapsody"))
    assert "Isaure charges" in desk.type("nDg")
    assert not desk["Isaure"]["charged"]
    desk.type("\r")
    assert [each["name"] for each in desk.json["creatures"] if each["charged"]] == ["Isaure"]
