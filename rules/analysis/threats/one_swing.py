"""One swing of each of a creature's weapons, worked out once for all the targets that are as hard to strike."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from rules.analysis.stances import Stance, timeless
from rules.d20.combat import odds, swings
from rules.d20.combat.health import AnyHealth
from rules.d20.model.creature import AttackRequest
from rules.d20.numbers import armour, immunities
from rules.d20.numbers.conditions import conditions


class BestSwing(NamedTuple):
    weapon: str
    chances: odds.Chances
    critical: float  # floats are quicker to sort by
    hit: float


def what_a_swing_meets(target: Stance) -> object:
    """Targets for which this is equal give any swing the same chances. Some effects tell attackers apart."""
    fighter = target.fighter
    if any(effect.against or effect.opponent is not None for effect in fighter.effects):
        return target
    armour_classes = [
        armour.armour_class(fighter, target.options, touch=touch, ranged=ranged, unaware=unaware).total
        for touch, ranged, unaware in product((False, True), repeat=3)
    ]
    return (
        tuple(armour_classes),
        timeless(fighter.effects),
        conditions(fighter, target.options),
        fighter.side == "foe",
        fighter.sheet.traits,
        fighter.sheet.fortification,
        immunities.takes_criticals(fighter.sheet),
        immunities.takes_sneak_attacks(fighter.sheet),
    )


@lru_cache(maxsize=1024)
def of_each_weapon(health: AnyHealth, attacker: Stance, target: Stance) -> list[BestSwing]:
    made = []
    for weapon in attacker.fighter.sheet.weapons:
        best = max(weapon.bonuses, default=None)
        swing = swings.swing(attacker.fighter, target.fighter, attacker.options, weapon, best, AttackRequest())
        chances = odds.chances_of(health, swing, target.fighter.sheet, attacker.options)
        made.append(BestSwing(weapon.name, chances, float(chances.critical), float(chances.hit)))
    return made
