"""Who sees whom, and the miss chance that follows."""

from rules.d20.model.creature import Fighter
from rules.d20.model.power import Power
from rules.d20.model.steps import FEINTED, D20Effect
from rules.d20.numbers.conditions import conditions
from rules.fight.effects import bonus_to, bonuses_from
from rules.fight.state import Options

CONCEALMENT = 20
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
    if chance_to_avert(attacker) and any(map(is_a_gaze, target.sheet.powers)):
        chances.append(CONCEALMENT)
    if is_unseen(attacker, target, options):
        chances.append(UNSEEN_MISS_CHANCE)
    return min(100, max(chances))


def is_unseen(attacker: Fighter, target: Fighter, options: Options) -> bool:
    return "blinded" in conditions(attacker, options) or is_invisible_to(attacker, target, options)


def is_invisible_to(observer: Fighter | None, fighter: Fighter, options: Options) -> bool:
    if "invisible" not in conditions(fighter, options):
        return False
    return observer is None or not any(effect.sees_invisible for effect in observer.effects)


def is_a_gaze(power: Power) -> bool:
    return power.aura and "sight" in power.descriptors


def chance_to_avert(fighter: Fighter) -> int:
    """Gives the percentage of gazes that it does not meet."""
    return min(100, max([0, *bonus_to(fighter, "gaze").values()]))


def feint_by(opponent: Fighter | None, fighter: Fighter) -> D20Effect | None:
    """Gives the feint that leaves it open to that opponent's next melee attack, if any."""
    for effect in fighter.effects:
        if effect.name == FEINTED and opponent is not None and effect.cause and effect.cause.by == opponent.id:
            return effect
    return None
