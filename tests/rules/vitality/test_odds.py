from fractions import Fraction
from math import sqrt

import icepool
import pytest

from rules.d20.combat import odds, swings
from rules.d20.combat.trial import bare_trial
from rules.d20.model.creature import AttackRequest
from rules.dice.rolling import fair_dice
from tests.support.fighters import HERO, ORC, fight
from tests.support.needs import sizes
from tests.support.table import play_line
from tui.reports.as_json import odds_json


def row(table, attacker="Orc"):
    return next(each for each in odds_json(table.fight)["threats"] if each["attacker"] == attacker)


def test_the_orcs_chances_against_a_fresh_hero_worked_out_by_hand():
    # 14 or more hits AC 17. Only a critical can drop, when 2d12+3 reaches 14: 99 rolls of 144.
    hit = Fraction(7, 20)
    expected = {"hit": hit, "critical": hit / 20, "drop": hit / 20 * Fraction(99, 144)}
    table = fight(ORC, HERO)
    assert {key: row(table)[key] for key in expected} == {key: float(value) for key, value in expected.items()}
    assert table.preview("attack on Hero").endswith("AC 17: hit 35% · crit 1.8% · drop 1.2%")


def test_the_chance_to_drop_agrees_with_icepool_across_several_energies():
    line = "blade +30 (2d6+1 plus 2d6 fire plus 1d8 cold plus 1d6 acid plus 1d6 sonic)"
    guards = {"dr": "5/-", "resist": {"fire": 5}, "vulnerable": ["cold"], "immune": ["acid", "critical"]}
    table = fight(ORC | {"attacks": [line]}, HERO | guards | {"hp": 5})
    d6, d8 = icepool.d6, icepool.d8
    through = (2 @ d6 - 4).clip(0) + (2 @ d6 - 5).clip(0) + d8.map(lambda n: n * 3 // 2) + d6
    assert row(table)["drop"] == float(Fraction(19, 20) * (through >= 19).probability(True))


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    ("target", "lines", "sneak"),
    [
        ({"dr": "5/silver", "hp": 3, "con": 8}, [], False),
        ({"fortification": 25, "hp": 6, "con": 11}, [], True),
        ({"resist": {"fire": 3}, "dr": "3/-", "hp": 4, "con": 9}, ["temp 3"], True),
        ({"regeneration": "5/fire", "hp": 2, "con": 2}, [], True),
        ({"vulnerable": ["fire"], "hp": 5, "con": 10}, ["effect Blur miss+20", "effect prone"], False),
        ({"type": "plant", "hp": 4, "con": 8}, ["effect helpless"], True),
    ],
)
@pytest.mark.parametrize("tries", sizes(400, 1_500, 20_000))
def test_a_simulation_through_the_attack_command_agrees(target, lines, sneak, tries):
    rogue = ORC | {"sneak": "2d6", "attacks": ["falchion +9 (2d4+4/15-20/x3 plus 1d6 fire)"]}
    table = fight(HERO | target, rogue)
    table.run(*lines)
    context, dice, (orc, hero) = table.context, fair_dice(7), table.fight.creatures
    swing = swings.swing(orc, hero, table.fight.options, orc.sheet.weapons[0], 9, AttackRequest(sneak=sneak))
    seen = [0, 0, 0]
    for _ in range(tries):
        outcome = play_line(context, f"attack {'sneak' * sneak} on Hero by Orc", dice)
        kinds = {event.kind for event in outcome.events}
        happened = ("attack-hits" in kinds, "critical" in kinds, not outcome.fight.creature(hero.id).wounds)
        seen = [count + did for count, did in zip(seen, happened, strict=True)]
    for count, chance in zip(
        seen,
        odds.swing_odds(bare_trial(table.game.system, table.fight.options), orc, hero, swing).against(hero),
        strict=True,
    ):
        assert abs(count / tries - chance) <= 4 * sqrt(chance * (1 - chance) / tries)


@pytest.mark.parametrize(("hp", "drop"), [(10, 0.35), (500_000, None)])
def test_huge_dice_give_a_chance_to_drop_only_where_the_damage_leaves_no_doubt(hp, drop):
    table = fight(ORC | {"attacks": ["meteor +3 (1000d1000)"]}, HERO | {"hp": hp})
    assert row(table)["drop"] == drop


def test_only_the_conscious_threaten_and_only_their_standing_enemies():
    table = fight(HERO, ORC | {"count": 2}, HERO | {"name": "Guard", "side": "ally"})
    table.run("set state=dying on Orc 2", "set state=disabled on Guard")
    pairs = {(each["attacker"], each["target"]) for each in odds_json(table.fight)["threats"]}
    assert pairs == {("Orc 1", "Hero"), ("Hero", "Orc 1"), ("Guard", "Orc 1")}
