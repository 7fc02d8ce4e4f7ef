"""Who sees whom, and the miss chance that follows."""

from rules.d20.model.creature import Fighter
from rules.d20.numbers.conditions import conditions
from rules.fight.effects import bonus_to
from rules.fight.state import Options

UNSEEN_MISS_CHANCE = 50


def miss_chance(attacker: Fighter, target: Fighter, options: Options, *, ranged: bool = False) -> int:
    """Miss chances do not add up."""
    chances = [0]
    if "outlined" not in conditions(target, options):
        chances += bonus_to(target, "miss").values()
    if ranged:
        chances += bonus_to(target, "ranged_miss").values()
    if is_unseen(attacker, target, options):
        chances.append(UNSEEN_MISS_CHANCE)
    return min(100, max(chances))


def is_unseen(attacker: Fighter, target: Fighter, options: Options) -> bool:
    return "blinded" in conditions(attacker, options) or is_invisible_to(attacker, target, options)


def is_invisible_to(observer: Fighter | None, fighter: Fighter, options: Options) -> bool:
    if "invisible" not in conditions(fighter, options):
        return False
    return observer is None or not any(effect.sees_invisible for effect in observer.effects)
