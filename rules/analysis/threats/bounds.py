"""The most that a creature's weapons can deal in a turn, which settles some turns without a sum."""

from functools import lru_cache

from rules.analysis.stances import Stance
from rules.d20.combat import odds, swings
from rules.d20.combat.health import AnyHealth
from rules.d20.model.creature import Fighter
from rules.d20.numbers.defences import Defences


@lru_cache(maxsize=1024)
def most_damage(health: AnyHealth, attacker: Stance, defences: Defences) -> int:
    """Every swing of its best full attack hits, as a sneak attack and a critical, and every die rolls its highest."""
    fighter = attacker.fighter
    options = attacker.options
    most = 0
    for _, plan in swings.every_plan(fighter, fighter, options, is_full=True):
        total = 0
        for attack, _ in plan:
            usual = swings.damage_parts(fighter, options, attack, sneak=fighter.sheet.sneak_attack is not None)
            if usual:
                critical = health.critical_parts(usual, attack.multiplier, options)
                total += max(odds.lethal_range(usual, defences) + odds.lethal_range(critical, defences))
        most = max(most, total)
    return most


def is_harmless(health: AnyHealth, attacker: Stance, most: int, target: Fighter, footing: odds.Footing) -> bool:
    """Says whether weapons that deal `most` cannot drop the target. An effect for certain foes is beyond that bound."""
    if most >= min(footing.points, footing.points_by_a_critical):
        return False
    if any(effect.against for effect in attacker.fighter.effects):
        return False
    shock = health.shock(target, attacker.options, most)
    return shock is None or not shock.kills
