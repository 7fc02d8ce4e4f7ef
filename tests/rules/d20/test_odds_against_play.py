"""The odds of a whole turn are those of that turn as it is played, for every creature of the bestiary."""

from random import Random

import pytest
from msgspec.structs import replace

from rules.analysis.threats.listing import threats
from rules.d20.actions.attack import MakeAttack
from rules.d20.actions.use import Use
from rules.d20.combat import routines
from rules.d20.numbers.conditions import is_conscious
from rules.dice.rolling import fair_dice
from rules.fight.action import resolve
from rules.systems import system_named
from saves.library.monsters import monsters
from tests.support.forecasts import creature, monster, tally_of
from tests.support.needs import IS_LONG
from tests.support.table import Table
from tui.reports.as_json import odds_json

SYSTEMS = ("vitality", "hit-points")
PLAYS = 1000 if IS_LONG else 80
_DEFENCES = ({}, {"dr": "5/-"}, {"evasion": True}, {"fortification": 25}, {"resist": ["fire 10"]}, {"sr": 15})
_SHARES = 40  # `make test-long` plays them all


def victim_for(foe, random):
    """It is of the foe's own level, so that its fall is in doubt."""
    level = foe.sheet.level
    keys = {"level": level, "hp": random.randint(2, 5) * level, "con": random.randint(6, 14), "ac": 10 + level // 2}
    scores = {"str": 10, "dex": 10, "int": 10, "wis": 10, "cha": 10, "alignment": "NG"}
    saves = dict.fromkeys(("fort", "ref", "will"), level // 3)
    return creature("Victim", "pc", **keys, **scores, **saves, **random.choice(_DEFENCES))


def turns_of(foe, victim, options, power_label):
    """Gives each turn that the odds may have meant, as its actions."""
    uses = [Use(power=each, by=foe.id, targets=(victim.id,), at_once=True) for each in foe.sheet.repertoire]
    auras = [use for use in uses if use.power.aura and use.power.has_steps and not use.power.is_passive]
    for index, aura in enumerate(auras):
        if aura.power.label == power_label:
            return [auras[: index + 1]]
    if power_label:
        return [[*auras, use] for use in uses if use.power.label == power_label]
    plans = routines.every_plan(foe, is_full=True)
    sneak = foe.sheet.sneak_attack is not None
    return [[*auras, MakeAttack(foe.id, (victim.id,), replace(request, sneak=sneak))] for request, _ in plans]


def share_dropped(table, actions, victim):
    dice = fair_dice(1)
    drops = 0
    for _ in range(PLAYS):
        fight = table.fight
        has_dropped = False
        for action in actions:
            fight = resolve(table.game.system, fight, action, dice).fight
            after = fight.creature(victim.id)
            has_dropped = has_dropped or after.state != "normal" or not is_conscious(after)
        drops += has_dropped
    return drops / PLAYS


def disagreement(system, name):
    head = f'system = "{system}"\n[options]\nrolls = "auto"\n'
    (alone,) = Table(head + monster(name)).fight.creatures
    table = Table(head + victim_for(alone, Random(name)) + monster(name))
    victim, foe = sorted(table.fight.creatures, key=lambda each: each.id)
    found = list(threats(table.game.system, table.fight.creatures, table.fight.options))
    if not found:
        return None
    turn = found[0].turn
    turns = turns_of(foe, victim, table.fight.options, turn.power)
    played = max((share_dropped(table, actions, victim) for actions in turns), default=0)
    allowed = 4 * (turn.drop * (1 - turn.drop) / PLAYS) ** 0.5 + 2.5 / PLAYS + 0.04 * turn.is_estimate
    if abs(played - turn.drop) <= allowed:
        return None
    return f"{name} ({turn.power or 'weapons'}): the odds say {turn.drop:.3f}, and play {played:.3f}"


def test_the_odds_agree_with_play_for_a_wolf():
    assert disagreement("vitality", "Wolf") is None


@pytest.mark.slow
@pytest.mark.parametrize("share", range(_SHARES if IS_LONG else 10))
def test_the_odds_agree_with_play_for_every_creature(share):
    system = SYSTEMS[share % 2]
    names = [each.name for each in monsters(system_named(system))[share::_SHARES]]
    assert names
    assert [found for found in (disagreement(system, name) for name in names) if found] == []


def round_drop(prep):
    return next(each for each in odds_json(Table(prep).fight)["threats"] if each["target"] == "Hero")["round_drop"]


@pytest.mark.parametrize("system", SYSTEMS)
def test_damage_reduction_that_stops_a_bite_stops_its_poison(system):
    def against(**keys):
        return round_drop(
            f'system = "{system}"\n' + creature("Hero", "pc", hp=40, con=4, **keys) + monster("small viper")
        )

    assert against() > 0.05
    assert against(dr="10/adamantine") == 0


def test_a_drain_that_a_save_halves_seldom_drops_whoever_saves():
    """Only a natural 1 fails, and 2d6 then reaches 8 in 15 rolls of 36. Half of it never does."""
    sap = '[[power]]\nname = "Sap"\nsave = "fort"\ndc = 12\ndoes = ["drain 2d6 con"]\n'
    sap += 'saved = ["drain 2d6 con halved"]\n'
    prep = sap + creature("Hero", "pc", hp=90, con=8, fort=20) + creature("Wight", hp=9, con=10, powers=["Sap"])
    assert round_drop('system = "hit-points"\n' + prep) == pytest.approx(15 / 36 / 20)


def test_the_preview_follows_evasion():
    blast = '[[power]]\nname = "Blast"\naim = "area"\nsave = "ref"\ndc = 15\nhalf = true\ndoes = ["hit 6d6 fire"]\n'
    party = creature("Slow", "pc", hp=30, con=10) + creature("Quick", "pc", hp=30, con=10, evasion=True)
    party += creature("Monk", "pc", hp=30, con=10, evasion="improved")
    table = Table(blast + party + creature("Imp", hp=9, con=10, powers=["Blast"]))
    assert "else half" in table.preview("use blast by Imp on Slow")
    assert "half" not in table.preview("use blast by Imp on Quick")
    assert "half of 6d6" in table.preview("use blast by Imp on Monk")
    assert "else" not in table.preview("use blast by Imp on Monk")


@pytest.mark.parametrize(("own", "other", "wins"), [(1, 0, "57%"), (0, 1, "43%"), (0, 0, "50%")])
def test_a_tied_opposed_check_goes_to_the_higher_modifier(own, other, wins):
    """With +1, it is ahead in 210 of the 400 pairs of faces, and level in 19."""
    throw = '[[power]]\nname = "Throw"\ncontest = "grapple"\ndoes = ["effect prone"]\n'
    prep = (
        throw
        + creature("Hero", "pc", hp=9, con=10, grapple=other)
        + creature("Imp", hp=9, con=10, grapple=own, powers=["Throw"])
    )
    assert f"Hero {wins}" in Table(prep).preview("use throw by Imp on Hero")


def cleaver(*feats):
    hero = creature("Hero", "pc", hp=30, con=10, initiative=20, attacks=["axe +9 (20)"], feats=list(feats))
    return 'system = "hit-points"\n' + hero + creature("Rat", hp=1, con=10, ac=20, count=2)


def test_cleave_counts_in_the_preview_the_odds_and_the_forecast():
    """Each swing hits half the time, and always drops."""
    with_it = cleaver("Power Attack", "Cleave")
    without = cleaver()
    assert "Cleave" in Table(with_it).preview("attack by Hero on Rat 1")
    assert [odds_json(Table(each).fight)["threats"][0]["drop_two"] for each in (with_it, without)] == [0.25, 0]
    assert tally_of(with_it, count=200).rounds[1] == pytest.approx(50, abs=20)
    assert tally_of(without, count=20).rounds[1] == 0
