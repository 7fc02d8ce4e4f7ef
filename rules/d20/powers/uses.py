"""Daily uses, charges and recharging. They only ever warn: the GM's word is law.

A power that is cast once and used again and again, such as a flaming sphere, is an effect on its user.
"""

from typing import NamedTuple

from msgspec.structs import replace

from rules.d20.combat.health import D20Play
from rules.d20.model.creature import Fighter, Spent
from rules.d20.model.power import Power, Uses
from rules.d20.model.steps import Cause, D20Effect, Running
from rules.d20.powers.casting import Casting
from rules.fight import effects
from rules.fight.durations import roll_duration
from rules.fight.state import Options
from rules.refusal import Refusal


class Readiness(NamedTuple):
    left: int | None  # the uses or charges, if it has a number of them
    wait: int  # the rounds until it has recharged

    @property
    def is_ready(self) -> bool:
        return self.wait == 0 and self.left != 0


def readiness(fighter: Fighter, options: Options, power: Power) -> Readiness:
    spent = fighter.spent_on(power.counter)
    uses = _uses(fighter, options, power)
    left = None if uses is None else max(0, uses.number - spent.uses)
    return Readiness(left, spent.wait)


def warn_if_spent(play: D20Play, user: Fighter, power: Power, count: int) -> None:
    left, wait = readiness(user, play.options, power)
    if wait:
        play.warn("rule.not-recharged", power=power.label, rounds=wait)
    if left is not None and left < count:
        play.warn("rule.out-of-uses", who=user.name, power=power.label, left=left or None)


def spend(play: D20Play, user: Fighter, power: Power, count: int) -> None:
    uses = _uses(user, play.options, power)
    recharge = _shared(user, power).recharge or power.recharge
    if uses is None and recharge is None:
        return
    spent = play[user.id].spent_on(power.counter)
    if uses is not None:
        spent = replace(spent, uses=min(spent.uses + count, max(uses.number, spent.uses)), is_daily=uses.is_daily)
    if recharge is not None:
        spent = replace(spent, wait=roll_duration(recharge.value, play.dice) or 0)
    others = tuple(each for each in play[user.id].spent if each.power != power.counter)
    play.update(user, spent=(*others, spent))


def recover(spent: tuple[Spent, ...], rounds: int, *, has_slept: bool) -> tuple[Spent, ...]:
    """Time recharges a power, and a night's rest restores its daily uses."""
    remaining = []
    for each in spent:
        uses = 0 if has_slept and each.is_daily else each.uses
        wait = max(0, each.wait - rounds)
        if uses or wait:
            remaining.append(replace(each, uses=uses, wait=wait))
    return tuple(remaining)


def _shared(fighter: Fighter, power: Power) -> Power:
    for other in fighter.sheet.powers:
        if power.shares and other.name.casefold() == power.counter:
            return other
    return power


def _uses(fighter: Fighter, options: Options, power: Power) -> Uses | None:
    """A number of uses that the sheet cannot work out is not counted."""
    uses = power.uses or _shared(fighter, power).uses
    if uses is None:
        return None
    try:
        return Casting(power, fighter, options).value(uses)
    except Refusal:
        return None


def running_effect(user: Fighter | None, power: Power) -> D20Effect | None:
    if user is None or power.lasts is None or power.summons:
        return None
    return next((effect for effect in user.effects if effect.name == power.label), None)


def _running(user: Fighter | None, power: Power) -> Running | None:
    effect = running_effect(user, power)
    return effect.running if effect else None


def taken_up(casting: Casting) -> Casting:
    """A later use has the level, the DC and the choice of the first, unless the GM types others."""
    running = _running(casting.user, casting.power)
    if running is None:
        return casting
    return replace(
        casting,
        typed_level=casting.typed_level or running.level,
        typed_dc=running.dc if casting.typed_dc is None else casting.typed_dc,
        choice=casting.choice or running.choice,
    )


def times_left(casting: Casting) -> int | None:
    """Gives the bolts or the beams that this casting has left, if it has a number of them."""
    running = _running(casting.user, casting.power)
    if running is not None:
        return running.left
    if casting.power.times is None:
        return None
    return casting.value(casting.power.times)


def keep_running(play: D20Play, casting: Casting, user: Fighter) -> None:
    power = casting.power
    if power.lasts is None or power.summons:
        return
    running = Running(level=casting.known_level, dc=casting.known_dc, choice=casting.choice, left=times_left(casting))
    effect = D20Effect(power.label, secret=user.side == "foe", cause=casting.cause, running=running)
    effects.begin(play, user, effect, roll_duration(casting.value(power.lasts), play.dice))


def count_a_time(play: D20Play, id: int, power: Power) -> None:
    """The effect ends with its last bolt."""
    effect = running_effect(play.find(id), power)
    if effect is None or effect.running is None or effect.running.left is None:
        return
    left = effect.running.left - 1
    if left > 0:
        effects.amend(play, id, effect, replace(effect, running=replace(effect.running, left=left)))
    else:
        effects.end_one(play, id, effect)


def note_resistance(play: D20Play, cause: Cause, target: Fighter, *, is_overcome: bool) -> None:
    """Spell resistance is checked only once for each casting."""
    user = play.find(cause.by)
    if user is None:
        return
    for effect in user.effects:
        if effect.running and effect.name == cause.power:
            checked = (*effect.running.checked, (target.id, is_overcome))
            effects.amend(play, user.id, effect, replace(effect, running=replace(effect.running, checked=checked)))


def has_overcome(casting: Casting, target: Fighter) -> bool | None:
    """Says how this casting has fared against the target's spell resistance, if it has met it."""
    running = _running(casting.user, casting.power)
    return dict(running.checked).get(target.id) if running else None
