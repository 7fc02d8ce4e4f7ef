"""Which of a creature's powers the forecast plays, and in what role."""

from functools import lru_cache
from typing import NamedTuple

from rules.d20.model.creature import Fighter
from rules.d20.model.power import Power
from rules.d20.model.steps import AnyStep, Apply, Dispel, End, Heal, Simple
from rules.d20.numbers.conditions import CONDITIONS
from rules.d20.powers import planning
from rules.d20.powers.casting import Casting
from rules.fight.state import Options
from rules.refusal import Refusal

_NEVER_CHOSEN = (Simple("escape"), Simple("stabilise"))


class Repertoire(NamedTuple):
    attacks: tuple[Power, ...]
    cures: tuple[Power, ...]
    boosts: tuple[Power, ...]  # such as rage, which takes no action
    unplayed: tuple[Power, ...]
    faults: tuple[Refusal, ...]  # why the sheet cannot give some powers their numbers


def repertoire(fighter: Fighter, options: Options) -> Repertoire:
    attacks = []
    cures = []
    boosts = []
    unplayed = []
    faults = []
    for power in fighter.sheet.powers:
        try:
            steps = _steps(Casting(power, fighter, options, amount=1))
        except Refusal as refusal:
            faults.append(refusal)
            continue
        if power.summons or not power.is_played:
            unplayed.append(power)
        elif power.is_passive or (power.aura and power.aim in ("foe", "area")):
            continue  # it comes by itself
        elif any(isinstance(step, Heal) for step in steps):
            cures.append(power)
            attacks.append(power)  # it may harm the undead, or the living
        elif power.aim in ("foe", "area") and power.amount is None and any(map(_is_an_attack, steps)):
            attacks.append(power)
        elif _is_a_boost(power, steps):
            boosts.append(power)
        else:
            unplayed.append(power)
    attacks = [power for power in attacks if power.aim != "self" and power.amount is None]
    return Repertoire(tuple(attacks), tuple(cures), tuple(boosts), tuple(unplayed), tuple(faults))


@lru_cache(maxsize=1024)
def is_a_charge(power: Power) -> bool:
    """A charge needs room, which a creature has only before the melee is joined."""
    return "charge" in power.name.casefold().split()


def _steps(casting: Casting) -> list[AnyStep]:
    """Raises a refusal if the sheet lacks a number that the power needs."""
    power = casting.power
    if power.is_played and power.save and power.aim in ("foe", "area"):
        _ = casting.dc  # it is asked for only to find that fault
    if power.amount is not None:
        casting.value(power.amount)
    return [casting.value(line).step for line in power.does + power.second]


def _is_an_attack(step: AnyStep) -> bool:
    if isinstance(step, Apply):
        effect = step.effect
        is_a_label = not (effect.conditions or effect.damage or step.bonuses or effect.name in CONDITIONS)
        return not is_a_label
    return not isinstance(step, Dispel | End) and step not in _NEVER_CHOSEN and planning.is_harmful(step)


def _is_a_boost(power: Power, steps: list[AnyStep]) -> bool:
    """It is no spell, falls on its user, and either has uses or lasts for the encounter."""
    if power.aim != "self" or power.kind == "spell" or power.amount is not None:
        return False
    effects = [step for step in steps if isinstance(step, Apply) and step.bonuses]
    return any(power.uses is not None or step.effect.encounter for step in effects)
