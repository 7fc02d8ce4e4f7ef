"""The ways in which each thing that a creature does in a turn can go, as the rules give them."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, cast

from msgspec.structs import replace

from rules.analysis.stances import Stance
from rules.d20.actions.attack import swing_for
from rules.d20.combat import odds, swings
from rules.d20.combat.health import AnyHealth
from rules.d20.combat.swings import PlannedSwing
from rules.d20.model.creature import AbilityPoints, AttackRequest, Fighter
from rules.d20.model.power import Power
from rules.d20.model.sheet import ABILITIES
from rules.d20.model.steps import AnyStep, Apply, AttackRoll, Cause, D20Effect, Drain, DrainLevels, Hit, Simple, Steps
from rules.d20.numbers import armour, totals
from rules.d20.numbers.conditions import first_with, is_conscious
from rules.d20.numbers.defences import Defended, Portion, defences_of
from rules.d20.powers import aiming, checks, effect_steps, outlook
from rules.d20.powers.casting import Casting
from rules.d20.powers.interpreter import power_swing
from rules.d20.powers.riders import is_idle_rider, weapon_riders
from rules.dice.chances import chance, spread, ways
from rules.dice.formula import Formula
from rules.dice.rolling import highest
from rules.fight.state import Options
from rules.refusal import Refusal

_NO_DAMAGE: odds.Spread = ((0, 0, 1.0),)
_MOST_DRAINED = 60  # different totals


class SwingTask(NamedTuple):
    planned: PlannedSwing
    request: AttackRequest


class UseTask(NamedTuple):
    power: Power
    weapon: str = ""  # whose hit it comes with
    critical: bool = False


class StepTask(NamedTuple):
    step: AnyStep
    cause: Cause


Task = SwingTask | UseTask | StepTask


class Situation(NamedTuple):
    tasks: tuple[Task, ...]
    target: Fighter
    hits: tuple[str, ...] = ()  # the weapons that have hit, where a rider counts them
    is_held: bool = False

    def after(self, *tasks: Task) -> "Situation":
        """Gives the state once its first task is done, and has brought on these others."""
        return self._replace(tasks=tasks + self.tasks[1:])


class Way(NamedTuple):
    """One way that a task can go. A target's soft points take an ordinary hit first, and it drops with no hard ones."""

    chance: float
    then: Situation | None  # None where it drops the target outright
    damage: odds.Spread = _NO_DAMAGE
    is_critical: bool = True  # then the damage goes straight to the hard points
    may_shock: bool = False
    is_last: bool = False  # only its damage can still drop the target

    @property
    def may_lead_to_a_drop(self) -> bool:
        is_harmless = self.damage is _NO_DAMAGE and self.then is not None and not self.then.tasks
        return self.chance > 0 and not is_harmless


class TooManyDice(Exception):
    pass


class TurnRules:
    """It asks the rules how each task can go."""

    def __init__(self, health: AnyHealth, attacker: Stance, powers: tuple[Power, ...]) -> None:
        self.health = health
        self.attacker = attacker.fighter
        self.options = attacker.options
        self.powers = powers
        self._injured: dict[tuple[Fighter, bool, bool], Fighter] = {}

    def openings(self, target: Fighter) -> Iterator[tuple[str, tuple[Task, ...]]]:
        """Gives each thing that it may do with its turn, after its auras. At worst, a rogue is flanking."""
        attacker = self.attacker
        auras = tuple(UseTask(power) for power in self.powers if power.aura and not power.is_passive)
        for index, aura in enumerate(auras):
            yield aura.power.label, auras[: index + 1]
        is_full = attacker.is_up and not first_with("one_action", attacker, self.options)
        for request, plan in swings.every_plan(attacker, target, self.options, is_full=is_full):
            at_worst = replace(request, sneak=attacker.sheet.sneak_attack is not None)
            yield "", auras + tuple(SwingTask(planned, at_worst) for planned in plan)
        for power in self.powers:
            if not power.aura and not power.is_passive and power.amount is None:
                yield power.label, (*auras, UseTask(power))

    def ways(self, state: Situation) -> Iterator[Way]:
        task = state.tasks[0]
        if isinstance(task, SwingTask):
            return self._of_a_swing(state, task)
        if isinstance(task, UseTask):
            return self._of_a_use(state, task)
        return self._of_a_step(state, task.step, task.cause)

    def after_damage(self, way: Way, grave: int, is_spent: bool) -> list[tuple[float, Situation | None]]:
        """An injury or a stun lowers the AC that the next swing meets, and a great blow may kill by shock."""
        state = way.then
        if state is None or not (grave or is_spent):
            return [(1.0, state)]
        if state.tasks:
            state = state._replace(target=self._hurt(state.target, is_wounded=grave > 0, is_spent=is_spent))
        shock = self.health.shock(state.target, self.options, grave) if way.may_shock else None
        if shock is None or not (shock.kills or state.tasks):
            return [(1.0, state)]
        fails = _chance_to_fail(_fortitude(state.target, self.options), shock.dc)
        shocked = None if shock.kills else _bearing(state, D20Effect("stunned"))
        return [(1 - fails, state), (fails, shocked)]

    def _hurt(self, target: Fighter, *, is_wounded: bool, is_spent: bool) -> Fighter:
        """Gives a target whose conditions are those that follow from such a loss."""
        key = (target, is_wounded, is_spent)
        if key not in self._injured:
            hurt = target
            hard = target.points_to_drop(critical=True)
            if is_spent:
                hurt = self._less(hurt, target.points_to_drop(critical=False) - hard, is_critical=False)
            if is_wounded and hard > 1:
                hurt = self._less(hurt, 1, is_critical=True)
            is_the_same = hurt.health_conditions(self.options) == target.health_conditions(self.options)
            self._injured[key] = target if is_the_same or not is_conscious(hurt) else hurt
        return self._injured[key]

    def _less(self, target: Fighter, points: int, *, is_critical: bool) -> Fighter:
        defended = Defended.of([Portion(points, 0, is_nonlethal=False, is_regenerated=False)])
        pools: dict[str, Any] = self.health.loss(target, self.options, defended, is_critical).pools
        return replace(target, **pools)

    def _of_a_swing(self, state: Situation, task: SwingTask) -> Iterator[Way]:
        target = state.target
        request = task.request
        if state.is_held:
            request = replace(request, modifier=swings.GRAPPLE_PENALTY)
        swing = swing_for(self.health, self.attacker, target, self.options, task.planned, request)
        chances = odds.chances_of(self.health, swing, target.sheet, self.options)
        riders = [power for power in weapon_riders(self.attacker, swing.attack) if power in self.powers]
        hits = state.hits
        if any(power.hits > 1 for power in riders):
            hits = (*hits, swing.attack.name)
        due = [power for power in riders if power.hits in (1, sum(map(power.comes_with, hits)))]
        for outcome in chances.outcomes:
            following = state.after(*(UseTask(power, swing.attack.name, outcome.critical) for power in due))
            yield self._blow(outcome, following._replace(hits=hits))
        pops = 0.0
        if swing.images and swing.bonus is not None and len(state.tasks) > 1:
            at_an_image = swing._replace(ac=totals.Total(armour.image_armour_class(target, self.options), {}))
            pops = float(chance(20, at_an_image.hits_on)) * swing.images / (swing.images + 1)
            yield Way(pops, state.after()._replace(target=_less_an_image(target)))
        yield Way(1 - float(chances.hit) - pops, state.after())

    def _blow(self, outcome: odds.Outcome, then: Situation, *, is_halved: bool = False) -> Way:
        damage = odds.spread_of(outcome.parts, defences_of(then.target), is_halved)
        if damage is None:
            raise TooManyDice
        shock = None if then.tasks else self.health.shock(then.target, self.options, max(damage)[0])
        is_last = not then.tasks and not (shock and shock.kills)
        return Way(float(outcome.chance), then, damage, outcome.critical, may_shock=True, is_last=is_last)

    def _of_a_use(self, state: Situation, task: UseTask) -> Iterator[Way]:
        """A power whose numbers the sheet cannot give does nothing."""
        power = task.power
        casting = Casting(power, self.attacker, self.options)
        try:
            steps = aiming.aim(casting, [state.target])[0].steps
            reaches = float(outlook.chance_to_be_reached(casting, state.target))
            is_idle = power.is_passive and is_idle_rider(casting, self.attacker, state.target)
        except Refusal:
            is_idle = True
        if is_idle or (state.is_held and power.contest == "grapple"):
            yield Way(1.0, state.after())
            return
        doubles = task.critical and self.health.multiplies_criticals and power.save is None
        cause = replace(casting.cause, weapon=task.weapon, critical=doubles)
        if power.contest == "turning" or power.hd_pool is not None:
            yield Way(1 - reaches, state.after())
        yield Way(reaches, state.after(*_tasks(steps, cause)))

    def _of_a_step(self, state: Situation, step: AnyStep, cause: Cause) -> Iterator[Way]:
        target = state.target
        match step:
            case Hit():
                for outcome in odds.outcomes_of_a_hit(self.health, step, target.sheet, self.options, cause.critical):
                    yield self._blow(outcome, state.after(), is_halved=step.halved)
            case AttackRoll():
                swing = power_swing(self.attacker, target, self.options, cause.power, step)
                hit, critical, _ = odds.chances_of(self.health, swing, target.sheet, self.options)
                yield Way(float(hit - critical), state.after(*_tasks(step.hit, cause)))
                yield Way(float(critical), state.after(*_tasks(step.hit, replace(cause, critical=True))))
                yield Way(float(1 - hit), state.after())
            case Apply() if not step.effect.countdown:
                bearing = _bearing(state.after(), effect_steps.roll_effect(step, highest).effect)
                yield Way(1.0, bearing if is_conscious(bearing.target) else None)
            case Drain() | DrainLevels():
                yield from self._of_a_drain(state, step, cause)
            case Simple(what="kill"):
                yield Way(1.0, None)
            case Simple(what="hold"):
                squeezes = [UseTask(power) for power in self.powers if "grapple" in power.on and not state.is_held]
                is_new = not totals.is_grappling_with(self.attacker, target)
                yield Way(1.0, state.after(*squeezes)._replace(is_held=is_new or state.is_held))
            case _:
                branches = outlook.branches(self.attacker, target, self.options, cause, step)
                for share, steps in branches or [(Fraction(1), ())]:
                    yield Way(float(share), state.after(*_tasks(steps, cause)))

    def _of_a_drain(self, state: Situation, step: Drain | DrainLevels, cause: Cause) -> Iterator[Way]:
        """The pools move with their maximums."""
        target = state.target
        formula = step.formula
        if cause.critical and self.health.multiplies_criticals:
            formula = Formula(formula.dice * 2, formula.flat * 2)
        if spread(formula) > _MOST_DRAINED:
            raise TooManyDice
        counts = ways(formula)
        for points, count in counts.items():
            share = count / sum(counts.values())
            drained = _drained(target, step, max(1, points))
            if drained is None:
                yield Way(share, None)
                continue
            gauges = zip(target.gauges(self.options), drained.gauges(self.options), strict=True)
            *soft, hard = [old.max - new.max for old, new in gauges]
            yield Way(share, state.after()._replace(target=drained), ((hard, sum(soft), 1.0),))


def _drained(target: Fighter, step: Drain | DrainLevels, points: int) -> Fighter | None:
    """Gives None if the drain alone drops it."""
    if isinstance(step, DrainLevels):
        levels = target.negative_levels + points
        return replace(target, negative_levels=levels) if levels < target.sheet.level else None
    damage = list(target.ability_damage)
    damage[ABILITIES.index(step.ability)] += points
    drained = replace(target, ability_damage=cast(AbilityPoints, tuple(damage)))
    score = target.sheet.score(step.ability)
    is_spent = isinstance(score, int) and drained.points_lost(step.ability) >= score
    if drained.has_spent_its_con or not is_conscious(drained) or (step.fatal and is_spent):
        return None
    return drained


def _tasks(steps: Steps, cause: Cause) -> list[Task]:
    return [StepTask(step, cause) for step in steps]


def _bearing(state: Situation, effect: D20Effect) -> Situation:
    effects = state.target.effects
    if any(each.name == effect.name for each in effects):
        return state
    return state._replace(target=replace(state.target, effects=(*effects, effect)))


def _less_an_image(target: Fighter) -> Fighter:
    first = next(effect for effect in target.effects if effect.images)
    effects = [replace(each, images=each.images - 1) if each is first else each for each in target.effects]
    return replace(target, effects=tuple(effects))


@lru_cache(maxsize=1024)
def _fortitude(target: Fighter, options: Options) -> int:
    return totals.save(target, options, "fort").total


@lru_cache(maxsize=1024)
def _chance_to_fail(bonus: int, dc: int) -> float:
    return float(checks.chance_to_fail(bonus, dc))
