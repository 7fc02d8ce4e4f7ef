"""What a use of a power costs: daily uses, charges and recharging. A lack only warns, since the GM's word is law."""

from typing import NamedTuple

from msgspec.structs import replace

from rules.d20.combat.health import D20Play
from rules.d20.model.creature import Fighter, Spent
from rules.d20.model.power import Power, Uses
from rules.d20.powers.casting import Casting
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
