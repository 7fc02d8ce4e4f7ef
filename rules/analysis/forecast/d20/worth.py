"""What an attack or a power promises against one target. It only guides a choice: the rules then play it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from rules.analysis.stances import Stance
from rules.d20.combat import odds, swings
from rules.d20.combat.health import AnyHealth
from rules.d20.combat.swings import PlannedSwing
from rules.d20.model.creature import AttackRequest, Fighter
from rules.d20.model.damage_types import Part, at_least_one
from rules.d20.model.power import Power
from rules.d20.model.steps import AnyStep, Apply, Drain, DrainLevels, Hit, SavingThrow, Simple, Steps
from rules.d20.numbers.abilities import AVERAGE_SCORE
from rules.d20.numbers.conditions import CONDITIONS, conditions, why_unable
from rules.d20.numbers.defences import Defences, defences_of, defend
from rules.d20.powers import aiming, outlook, riders
from rules.d20.powers.casting import Casting
from rules.dice.chances import mean
from rules.dice.formula import read_formula
from rules.dice.rolling import highest, lowest, roll
from rules.fight.durations import roll_duration
from rules.fight.state import Options
from rules.refusal import Refusal

_ROUNDS_THAT_COUNT = 4  # an effect that lasts longer is worth no more
_HELPLESS = 1.0  # these three are shares of the target's points
_UNABLE = 0.6
_HINDERED = 0.1


class Worth(NamedTuple):
    damage: float = 0.0
    share: float = 0.0  # how much of the target it takes out of the fight, other than by damage

    def against(self, points: int) -> float:
        return min(points, self.damage + self.share * points)


@dataclass
class AttackChoice:
    """It is one way to attack one target. Most creatures have no other, so it is weighed only if that is asked."""

    health: AnyHealth
    attacker: Stance
    target: Stance
    request: AttackRequest
    plan: list[PlannedSwing]

    @property
    def is_useful(self) -> bool:
        return any(chance and any(worth) for chance, worth in self._outcomes())

    @cached_property
    def worth(self) -> Worth:
        return _sum(self._outcomes())

    def _outcomes(self) -> Iterator[tuple[float, Worth]]:
        attacker = self.attacker.fighter
        target = self.target.fighter
        options = self.attacker.options
        for attack, bonus in self.plan:
            swing = swings.swing(attacker, target, options, attack, bonus, self.request)
            chances = odds.chances_of(self.health, swing, target.sheet, options)
            for outcome in chances.outcomes:
                damage = _damage(self.health, target, options, outcome.parts, is_critical=outcome.critical)
                yield float(outcome.chance), Worth(damage)
            for rider in riders.weapon_riders(attacker, attack):
                chance = float(chances.hit) ** rider.hits / rider.hits
                yield chance, of_power(self.health, self.attacker, self.target, rider)


@lru_cache(maxsize=4096)
def best_attack(health: AnyHealth, attacker: Stance, target: Stance, is_full: bool) -> AttackChoice | None:
    """Gives the weapon or the routine that promises most, or None if none can do anything."""
    plans = swings.every_plan(attacker.fighter, target.fighter, attacker.options, is_full=is_full)
    choices = [AttackChoice(health, attacker, target, request, plan) for request, plan in plans]
    useful = [choice for choice in choices if choice.is_useful]
    if len(useful) == 1:
        return useful[0]
    points = sum(gauge.max for gauge in target.fighter.gauges(attacker.options))
    return max(useful, key=lambda choice: choice.worth.damage + choice.worth.share * points, default=None)


@lru_cache(maxsize=2048)
def of_power(health: AnyHealth, user: Stance, target: Stance, power: Power) -> Worth:
    if power.counts_points:  # a stance has no points
        return Worth(share=_HINDERED)
    return of_use(health, user.fighter, target.fighter, user.options, power)


def of_use(health: AnyHealth, user: Fighter, target: Fighter, options: Options, power: Power) -> Worth:
    """A power whose numbers the sheet cannot give is worth nothing."""
    casting = Casting(power, user, options)
    try:
        steps = aiming.aim(casting, [target])[0].steps
        reaches = outlook.chance_to_be_reached(casting, target)
        return _sum([(float(reaches), _of_steps(health, casting, target, steps))])
    except Refusal:
        return Worth()


def _of_steps(health: AnyHealth, casting: Casting, target: Fighter, steps: Steps) -> Worth:
    weighed = []
    for step in steps:
        branches = outlook.branches(casting.user, target, casting.options, casting.cause, step)
        if branches is None:
            weighed.append((1.0, _of_step(health, target, casting.options, step)))
        else:
            weighed += [(float(chance), _of_steps(health, casting, target, inner)) for chance, inner in branches]
    return _sum(weighed)


def _of_step(health: AnyHealth, target: Fighter, options: Options, step: AnyStep) -> Worth:
    match step:
        case Hit():
            return Worth(_damage(health, target, options, step.parts, is_halved=step.halved))
        case Apply() if step.effect.countdown:  # a poison's second save comes after most fights have ended
            is_harmful = any(isinstance(save, SavingThrow) and save.failed for save in step.effect.due)
            return Worth(share=_HINDERED / 100 if is_harmful else 0)
        case Apply():
            return _of_effect(health, target, options, step)
        case Drain():
            score = target.sheet.score(step.ability)
            left = (score if isinstance(score, int) else AVERAGE_SCORE) - target.points_lost(step.ability)
            return Worth(share=min(1, mean(step.formula) / max(1, left)))
        case DrainLevels():
            return Worth(share=min(1, mean(step.formula) / max(1, target.sheet.level - target.negative_levels)))
        case Simple(what="kill" | "flee"):
            return Worth(share=_HELPLESS)
        case Simple(what="hold"):
            return Worth(share=_HINDERED)
    return Worth()


def _of_effect(health: AnyHealth, target: Fighter, options: Options, step: Apply) -> Worth:
    effect = step.effect
    present = conditions(target, options)
    if effect.name in present:
        return Worth()
    ends = [roll_duration(step.duration, dice) or _ROUNDS_THAT_COUNT for dice in (lowest, highest)]
    rounds = min(_ROUNDS_THAT_COUNT, sum(ends) / 2)
    damage = 0.0
    if effect.damage:
        damage = rounds * _damage(health, target, options, (Part(read_formula(effect.damage), effect.tags),))

    given = [CONDITIONS[name] for name in (effect.name, *effect.conditions) if name in CONDITIONS]
    share = 0.0
    if any(each.unconscious for each in given):
        share = _HELPLESS
    elif why_unable(target, options):
        share = 0.0
    elif any(each.helpless for each in given):
        share = _HELPLESS
    elif any(each.cannot_act or each is CONDITIONS["confused"] for each in given):
        share = _UNABLE
    elif given or any(mean(bonus.amount) < 0 for bonus in step.bonuses):
        share = _HINDERED
    return Worth(damage, share * rounds / _ROUNDS_THAT_COUNT)


def _damage(
    health: AnyHealth,
    target: Fighter,
    options: Options,
    parts: tuple[Part, ...],
    *,
    is_critical: bool = False,
    is_halved: bool = False,
) -> float:
    return _damage_past(health, type(target), defences_of(target), options, parts, is_critical, is_halved)


@lru_cache(maxsize=2048)
def _damage_past(
    health: AnyHealth,
    creature_type: type[Fighter],
    defences: Defences,
    options: Options,
    parts: tuple[Part, ...],
    is_critical: bool,
    is_halved: bool,
) -> float:
    """The lowest, the middle and the highest roll stand for them all. So it is 0 only if no roll does anything."""
    full_pools: dict[str, Any] = health.full_pools(defences.sheet, options)
    target = creature_type(name="", sheet=defences.sheet, **full_pools)
    least = [roll(part.formula, lowest).total for part in parts]
    most = [roll(part.formula, highest).total for part in parts]
    middle = [(low + high + 1) // 2 for low, high in zip(least, most, strict=True)]
    total = 0.0
    for weight, totals in ((1 / 6, least), (4 / 6, middle), (1 / 6, most)):
        blow = [at_least_one(part, rolled) for part, rolled in zip(parts, totals, strict=True)]
        defended = defend(defences, blow, half=is_halved)
        pools = health.loss(target, options, defended, is_critical).pools
        if any(getattr(target, name) != points for name, points in pools.items()):
            total += weight * max(1, defended.through)
        elif any(defended.wear.values()):  # a ward can be worn down
            total += weight
    return total


def _sum(weighed: Iterable[tuple[float, Worth]]) -> Worth:
    damage = 0.0
    share = 0.0
    for weight, worth in weighed:
        damage += weight * worth.damage
        share += weight * worth.share
    return Worth(damage, share)
