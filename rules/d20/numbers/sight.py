"""Who sees whom, and the miss chance that follows."""

from rules.d20.model.creature import Fighter
from rules.d20.numbers.conditions import conditions
from rules.fight.effects import bonus_to, bonuses_from
from rules.fight.state import Options

UNSEEN_MISS_CHANCE = 50


def miss_chance(attacker: Fighter, target: Fighter, options: Options, *, ranged: bool = False) -> int:
    """Miss chances do not add up."""
    chances = [0, *bonus_to(attacker, "own_miss").values()]
    veils = [effect for effect in target.effects if effect.bonuses]
    if "outlined" in conditions(target, options):  # a fog still hides it
        veils = [effect for effect in veils if effect.has("inside")]
    chances += bonuses_from(veils, ["miss"]).values()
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
