"""The preview and `estocade odds`, against every way in which the dice can fall."""

from fractions import Fraction
from math import comb
from unittest.mock import ANY

import pytest

from tests.rules.rhapsody.arena import arena, chances, fate
from tests.support.table import Table
from tui.reports.as_json import odds_json

BOSS, MINION = 'role = "boss", monster = true', 'role = "minion", monster = true'


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("hit 2", "Isaure: 4 → 2 · light 50% · grave 25%"),
        ("lose 2", "Isaure: 4 → 2 · light 50% · grave 25%"),
        ("lose 5 mental", "Isaure: mental 6 → 1 · light 50% · grave 50%"),
        ("lose 9", "Isaure: 4 → 0 · grave 100% · out 100%"),
        ("hit 4 B", "Brute: 6 → 2 · grave 50% · dies 25%"),
        ("hit 6 B", "Brute: 6 → 0 · dies 100%"),
        ("heal 1", "Isaure: 4 → 5"),
    ],
)
def test_the_preview_gives_the_boxes_and_the_exact_chances(line, shown):
    table = arena(foe=BOSS)
    table.run("set physical=4")
    assert table.preview(line) == shown


def test_the_preview_of_a_charged_hit_counts_the_charges_die_in():
    table = arena(foe="physical = 3")
    table.run("charge")
    assert table.preview("hit B") == "Brute: 3 → 2 or 1 · light 50% · grave 38%"


@pytest.mark.sample(6)
@pytest.mark.parametrize("foe", ["mental = 6", BOSS, MINION])
@pytest.mark.parametrize("physical", [2, 4])
@pytest.mark.parametrize("charged", [False, True])
@pytest.mark.parametrize("options", ["", ', ties = "attacker", minions = "first-hit"'])
def test_the_preview_and_the_odds_of_an_attack_agree_with_enumeration(foe, physical, charged, options):
    table = arena(
        "attack = 3, weapon = { name = 'Axe', damage = 2, penalty = 1 }",
        f"{foe}, physical = {physical}, defence = 1, armour = 1",
        options=f'rolls = "auto"{options}',
    )
    table.run(*["charge"] * charged)
    found = chances(table, "attack B", lambda brute: (fate(brute), brute.state, brute.physical < physical))

    def chance(*wanted):
        return sum((share for outcome, share in found.items() if set(outcome) & set(wanted)), Fraction())

    figures = {"light": chance("light"), "grave": chance("grave"), "out": chance("out"), "dies": chance("dead")}
    hit, _boxes, *harms = table.preview("attack B").split(" · ")
    assert hit == f"Brute: hit {table.words.percent(chance(True))}"
    assert harms == [f"{name} {table.words.percent(share)}" for name, share in figures.items() if share]
    assert [row for row in odds_json(table.fight)["threats"] if row["target"] == "Brute"] == [
        {"attacker": "Isaure", "attack": "Axe", "target": "Brute", "hit": chance(True)}
        | {"light": figures["light"], "grave": figures["grave"], "drop": chance("out", "dead")}
        | {"round_drop": ANY}
    ]


def test_the_odds_list_only_enemies_that_are_in_the_fight_the_worst_first():
    table = Table('system = "rhapsody"')
    table.run("add Aude side=pc attack=1 defence=1", "add Ally side=ally defence=1 physical=1")
    table.run("add Thug attack=3 defence=3", "add Fallen attack=9 defence=0", "lose 6 on Fallen")
    pairs = [(row["attacker"], row["target"]) for row in odds_json(table.fight)["threats"]]
    assert pairs == [("Thug", "Ally"), ("Thug", "Aude"), ("Ally", "Thug"), ("Aude", "Thug")]


def test_a_thousand_dice_a_side_have_exact_odds_and_can_be_rolled():
    table = arena("attack = 1000", "defence = 1000, physical = 1000")
    (threat,) = (row for row in odds_json(table.fight)["threats"] if row["target"] == "Brute")
    assert threat["hit"] == float((1 - Fraction(comb(2000, 1000), 2**2000)) / 2)  # half of all but the ties
    assert table.preview("attack B") == "Brute: hit 49% · 1000 → 999 · light <0.1% · grave <0.1%"
    assert "on 1000 dS" in table.run("attack B")[0]
