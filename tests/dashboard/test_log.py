"""The log gives one line for an action, and keeps the rolls for `why`."""

import pytest

from tests.support import crowded
from tests.support.desk import Desk
from tests.support.needs import seeds
from tests.support.powers import duel
from tests.support.random_play import SYSTEMS, random_play
from tests.support.table import Table
from tui.text.lines import text_of
from tui.wording.digest import digest
from tui.wording.words import Words

PREP = """
[options]
rolls = "auto"
[[creature]]
name = "Troll"
initiative = 20
vitality = 60
wounds = 20
attacks = ["2 claws +9 melee (1d6+6) and bite +4 melee (1d6+3)"]
[[creature]]
name = "Guard"
count = 3
initiative = 10
vitality = 30
wounds = 10
ac = 18
"""


def last_lines(table):
    return [text_of(line) for line in digest(table.words, table.game.log[-1].events)]


@pytest.fixture
def table():
    table = Table(PREP)
    table.run("next")
    return table


def test_a_full_attack_is_one_line(table):
    table.run("attack full B", dice=[15, 3, 2, 18, 4])
    assert last_lines(table) == ["Troll attacks Guard 1: 2 of 3 hit · vitality 30 → 14"]


def test_one_swing_names_its_weapon_and_not_its_roll(table):
    table.run("attack B", dice=[2])
    assert last_lines(table) == ["Troll misses Guard 1 (claws)"]


def test_an_area_names_together_those_who_fared_alike(table):
    table.run("hit 12 fire ref 15 BCD", dice=[3, 19, 4])
    assert last_lines(table) == ["12 fire, Ref DC 15 · Guard 1, 3: −12; Guard 2: −6, saved"]


def test_a_blow_keeps_its_sentence_and_gains_only_its_last_consequence(table):
    table.run("crit 10 B", dice=[1])
    assert last_lines(table) == ["▼ Troll crits Guard 1: 10 · wounds 10 → 0 · dying"]


def test_a_turn_stands_in_the_log_only_until_something_happens():
    desk = Desk(PREP)
    assert "Guard 1's turn" in desk.type("nn")
    assert "'s turn" not in desk.type("A3\r")


def test_why_gives_the_rolls_that_the_line_leaves_out():
    desk = Desk(PREP)
    assert "against AC" not in desk.type("nB:attack full\r")
    assert desk.type("w").count("against AC") == 3


@pytest.mark.slow
@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("seed", seeds(1, 4))
def test_every_creature_that_an_action_changed_is_named_in_its_lines(system, seed):
    *_, (table, _, _) = random_play(system, seed, 150)
    for words in (Words("en", system), Words("fr", system)):
        for entry in table.game.log:
            text = " ".join(map(text_of, digest(words, entry.events)))
            assert "brief." not in text and "  " not in text
            changed = {event.who for event in entry.events if any(name.endswith("was") for name in event.facts)}
            assert all(word in text for name in changed for word in name.split())


def test_a_power_is_one_line_and_a_reminder_lasts_for_its_turn():
    desk = Desk(crowded.PREP, size=(300, 24))
    text = desk.type("n:use haste 9 on pcs\r")
    assert "Brakka, Malo, Oriane, Sylf: 9 rounds" in text and "If Sylf is" in text
    text = desk.type("n:use glitterdust 7 dc 40 on ogres by Malo\r")
    assert "Malo uses Glitterdust, Will DC 40" in text and "Ogre 1, 2: blinded for 7 rounds" in text
    assert "If Sylf is" not in text and "Breath weapon is ready" in text


def test_a_save_with_nothing_to_follow_says_who_failed(table):
    table.run("check will 15 BCD", dice=[3, 19, 4])
    assert last_lines(table) == ["Will DC 15 · Guard 1, 3: failed; Guard 2: saved"]


def test_a_blow_that_does_nothing_says_what_stopped_it(table):
    table.run("set dr=50/magic on Guard 1")
    table.run("attack B", dice=[15, 3])
    assert last_lines(table) == ["Troll hits Guard 1 (claws) · no damage (DR)"]


def test_a_ward_that_several_blows_wear_is_named_once(table):
    table.run("effect Ward 9 dr=2/adamantine pool=70 B")
    table.run("attack full B", dice=[19, 1] * 3)
    assert last_lines(table) == ["Troll attacks Guard 1: 3 of 3 hit · vitality 30 → 18 · Ward: 64 left"]


def test_damage_to_a_creature_at_no_wounds_is_not_called_no_damage(table):
    table.run("set vitality=0 wounds=0 B")
    table.run("attack B", dice=[19, 1, 20, 20])
    assert "7 damage, with nothing left to lose" in last_lines(table)[0]


def test_a_ward_that_wears_out_is_only_said_to_end(table):
    table.run("effect Ward 9 dr=2/adamantine pool=4 B")
    table.run("attack full B", dice=[19, 1] * 3)
    assert last_lines(table) == ["Troll attacks Guard 1: 3 of 3 hit · vitality 30 → 16 · Ward ends"]


def test_hit_points_below_zero_have_a_minus_sign():
    table = Table('system = "hit-points"' + PREP)
    table.run("next", "set hp=2 B")
    table.run("attack B", dice=[19, 1])
    assert "hp 2 → −5" in last_lines(table)[0]


def test_mirror_image_says_how_many_images_it_made():
    table = duel(brute={"class": "wizard 7", "level": 7, "int": 18}, rolls="auto")
    table.roll_with(lambda sides: sides)
    table.run("use mirror image")
    assert last_lines(table) == ["Brute uses Mirror image, 2nd 3/4 · Brute: 6 images, 7 min"]


def test_the_saves_that_one_hit_brings_are_told_apart():
    table = duel(rolls="auto")
    table.run("add ghoul")
    table.roll_with(lambda sides: sides - 1)
    table.run("attack bite A by Ghoul")
    [shown] = last_lines(table)
    assert "saved against Paralysis" in shown
    assert "saved against Ghoul fever" in shown
