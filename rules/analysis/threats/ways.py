"""The ways in which each thing that a creature does in a turn can go. They all come from trying the rules."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from rules.analysis.stances import Stance, hurt, lethal_damage, soft_points, stance_of
from rules.d20.actions.attack import counts_its_hits, make_a_swing
from rules.d20.actions.use import Use
from rules.d20.combat import routines
from rules.d20.combat.damage import Impact, suffer
from rules.d20.combat.health import AnyD20System
from rules.d20.combat.routines import PlannedSwing
from rules.d20.combat.trial import Damage, Ending, Rule, bare_trial
from rules.d20.model.creature import AttackRequest, Fighter
from rules.d20.model.damage_types import Blow
from rules.d20.model.power import Power
from rules.d20.numbers.conditions import first_with, is_conscious
from rules.fight.state import Options
from rules.refusal import Refusal

Spread = tuple[tuple[int, int, float], ...]
"""Each lethal damage that a blow may deal, with the points that damage reduction turned aside, and its chance."""

_NO_DAMAGE: Spread = ((0, 0, 1.0),)


class PlannedAttack(NamedTuple):
    swing: PlannedSwing
    request: AttackRequest


class Drained(NamedTuple):
    """Points that went with the pools' maximums. They are no damage, so no save follows."""

    soft: int
    hard: int


Task = PlannedAttack | Power | Damage | Drained


class Situation(NamedTuple):
    """What is left to play of a turn, and how its two creatures stand, but for their points."""

    tasks: tuple[Task, ...]
    attacker: Stance
    target: Stance
    hits: tuple[str, ...] = ()  # the weapons that have hit, where a rider counts them


class Way(NamedTuple):
    chance: float
    then: Situation | None  # None where it drops the target outright
    damage: Spread = _NO_DAMAGE
    is_critical: bool = True  # then the damage goes straight to the hard points
    is_a_blow: bool = False
    is_last: bool = False  # only its damage can still drop the target
    is_exact: bool = True


class _Step(NamedTuple):
    """One ending of a task. What it does to the target's points comes as tasks of its own."""

    chance: float
    situation: Situation | None
    is_exact: bool


def openings(attacker: Stance, target: Stance, powers: tuple[Power, ...]) -> Iterator[tuple[str, Situation]]:
    """Gives each thing that it may do with its turn, after its auras. At worst, a rogue is flanking."""
    fighter = attacker.fighter
    auras = tuple(power for power in powers if power.aura)
    for index, aura in enumerate(auras):
        yield aura.label, Situation(auras[: index + 1], attacker, target)
    is_full = fighter.is_up and not first_with("one_action", fighter, attacker.options)
    for request, plan in routines.every_plan(fighter, is_full=is_full):
        at_worst = replace(request, sneak=fighter.sheet.sneak_attack is not None)
        yield "", Situation((*auras, *(PlannedAttack(swing, at_worst) for swing in plan)), attacker, target)
    for power in powers:
        if not power.aura and not power.counts_points:
            yield power.label, Situation((*auras, power), attacker, target)


def ways(system: AnyD20System, situation: Situation) -> Iterator[Way]:
    """Gives the ways of its first task that may still lead to a drop."""
    task, *later = situation.tasks
    if isinstance(task, Damage | Drained):
        yield _losing_points(system, 1.0, situation)
        return
    for chance, after, is_exact in _steps(system, situation._replace(tasks=(task,))):
        if after is None:
            yield Way(chance, None, is_exact=is_exact)
        elif after.tasks:
            way = _losing_points(system, chance, after._replace(tasks=(*after.tasks, *later)))
            yield way._replace(is_exact=way.is_exact and is_exact)
        elif later:
            yield Way(chance, after._replace(tasks=tuple(later)), is_exact=is_exact)


def after_damage(system: AnyD20System, way: Way, grave: int, is_spent: bool) -> list[tuple[float, Situation | None]]:
    """An injury or a stun lowers the AC that the next swing meets, and a great blow may kill by shock."""
    situation = way.then
    if situation is None or not way.is_a_blow or not (grave or is_spent):
        return [(1.0, situation)]
    following: list[tuple[float, Situation | None]] = []
    for target, chance in _outlasting(system, situation.target, grave, is_spent).items():
        following.append((chance, None if target is None else situation._replace(target=target)))
    return following


def chance_to_drop(system: AnyD20System, options: Options, user: Fighter, target: Fighter, power: Power) -> float:
    """A power that reads its target's points, as a power word does, is tried on the creature as it is."""
    trial = bare_trial(system, options, takes_points=True)
    try:
        endings = trial.endings([user, target], Use(power=power, by=user.id, targets=(target.id,), at_once=True))
    except Refusal:
        return 0.0
    return float(endings.chance(lambda ending: _is_down(ending.creature(target.id))))


def _losing_points(system: AnyD20System, chance: float, situation: Situation) -> Way:
    task = situation.tasks[0]
    then = situation._replace(tasks=situation.tasks[1:])
    if isinstance(task, Drained):
        return Way(chance, then, ((task.hard, task.soft, 1.0),))
    assert isinstance(task, Damage)
    spread = _spread(task)
    shock = system.health.shock(then.target.fighter, then.target.options, max(spread)[0])
    is_last = not then.tasks and not (shock and shock.kills)
    return Way(chance, then, spread, task.is_critical, is_a_blow=True, is_last=is_last, is_exact=task.odds.is_exact)


@lru_cache(maxsize=2048)
def _spread(damage: Damage) -> Spread:
    rolls = damage.odds.rolls
    shares: dict[tuple[int, int], float] = {}
    for (lethal, turned, _), count in damage.odds.ways.items():
        shares[lethal, turned] = shares.get((lethal, turned), 0.0) + count / rolls
    return tuple((lethal, turned, share) for (lethal, turned), share in shares.items())


@lru_cache(maxsize=4096)
def _steps(system: AnyD20System, situation: Situation) -> list[_Step]:
    """A power whose numbers the sheet cannot give does nothing."""
    (task,) = situation.tasks
    attacker = situation.attacker.fighter
    target = situation.target.fighter
    rule: Rule
    if isinstance(task, PlannedAttack):
        rule = partial(
            make_a_swing,
            by=attacker.id,
            id=target.id,
            planned=task.swing,
            request=task.request,
            earlier_hits=situation.hits,
        )
    else:
        assert isinstance(task, Power)
        rule = Use(power=task, by=attacker.id, targets=(target.id,), at_once=True)
    try:
        endings = bare_trial(system, situation.target.options).endings([attacker, target], rule)
    except Refusal:
        return [_Step(1.0, situation._replace(tasks=()), is_exact=True)]
    chances: dict[Situation | None, float] = {}
    for ending, chance in endings.chances.items():
        after = _situation_after(system, situation, ending)
        chances[after] = chances.get(after, 0.0) + float(chance)
    return [_Step(chance, after, endings.is_exact) for after, chance in chances.items()]


def _situation_after(system: AnyD20System, situation: Situation, ending: Ending) -> Situation | None:
    options = situation.target.options
    before = situation.target.fighter
    target = ending.creature(before.id)
    attacker = ending.creature(situation.attacker.fighter.id) or situation.attacker.fighter
    if target is None or _is_down(target):
        return None
    tasks: list[Task] = [each for each in ending.damage if each.target == target.id]
    hard = before.points_to_drop(critical=True) - target.points_to_drop(critical=True)
    soft = soft_points(before) - soft_points(target)
    if hard > 0 or soft > 0:
        tasks.append(Drained(max(0, soft), max(0, hard)))
    hits = situation.hits
    (task,) = situation.tasks
    if isinstance(task, PlannedAttack) and ending.result and counts_its_hits(attacker):
        hits += (task.swing[0].name,)
    return Situation(
        tuple(tasks), stance_of(system.health, attacker, options), stance_of(system.health, target, options), hits
    )


@lru_cache(maxsize=8192)
def _outlasting(system: AnyD20System, target: Stance, grave: int, is_spent: bool) -> dict[Stance | None, float]:
    """Gives how it stands once it has lost those hard points, and perhaps its last soft one. None is a drop."""
    options = target.options
    fighter = target.fighter
    if is_spent:
        fighter = hurt(system.health, fighter, options, soft_points(fighter), is_critical=False)
    impact = Impact(Blow(()), "critical", False, (), {})
    trial = bare_trial(system, options, takes_means=True)
    endings = trial.endings([fighter], lambda play: suffer(play, fighter, impact, lethal_damage(grave)))
    chances: dict[Stance | None, float] = {}
    for ending, chance in endings.chances.items():
        (after,) = ending.creatures
        stance = None if _is_down(after) else stance_of(system.health, after, options)
        chances[stance] = chances.get(stance, 0.0) + float(chance)
    return chances


def _is_down(fighter: Fighter | None) -> bool:
    return fighter is not None and (fighter.state != "normal" or not is_conscious(fighter))
