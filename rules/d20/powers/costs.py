"""What a use of a power costs, and the named pools that pay for it. A lack only warns: the GM's word is law."""

from typing import NamedTuple

from msgspec.structs import replace

from rules.d20.combat.health import D20Play
from rules.d20.model.creature import Fighter, Spent
from rules.d20.model.power import Power, Uses
from rules.d20.model.steps import Cost
from rules.d20.powers.casting import Casting
from rules.fight.durations import roll_duration
from rules.fight.state import Options
from rules.refusal import Refusal


class Readiness(NamedTuple):
    left: int | None  # the uses that its pools can pay for, if it costs anything
    wait: int  # the rounds until it has recharged
    is_used_up: bool = False  # for this encounter

    @property
    def is_ready(self) -> bool:
        return self.wait == 0 and self.left != 0


def price(fighter: Fighter, options: Options, power: Power, count: int = 1) -> tuple[Cost, ...]:
    """Gives what each pool pays for that many uses."""
    uses = _uses(fighter, options, power)
    if uses is None:
        return ()
    return (Cost(power.pool, count * power.cost, uses.number, uses.is_daily),)


def readiness(fighter: Fighter, options: Options, power: Power) -> Readiness:
    spent = fighter.spent_from(power.pool)
    left = min((left_in(fighter, cost) // cost.amount for cost in price(fighter, options, power)), default=None)
    return Readiness(left, spent.wait, spent.in_this_fight)


def left_in(fighter: Fighter, cost: Cost) -> int:
    return max(0, cost.size - fighter.spent_from(cost.pool).uses)


def warn_if_spent(play: D20Play, user: Fighter, power: Power, count: int) -> None:
    left, wait, is_used_up = readiness(user, play.options, power)
    if wait:
        play.warn("rule.not-recharged", power=power.label, rounds=wait)
    if is_used_up:
        play.warn("rule.once-a-fight", who=user.name, power=power.label)
    if left is not None and left < count:
        play.warn("rule.out-of-uses", who=user.name, power=power.title, left=left or None)


def spend(play: D20Play, user: Fighter, power: Power, count: int) -> None:
    pay(play, user, price(user, play.options, power, count))
    recharge = _pool_owner(user, power).recharge or power.recharge
    if recharge is not None:
        wait = roll_duration(recharge.value, play.dice) or 0
        _record(play, user, replace(play[user.id].spent_from(power.pool), wait=wait))
    if power.once_a_fight:
        _record(play, user, replace(play[user.id].spent_from(power.pool), in_this_fight=True))


def pay(play: D20Play, user: Fighter, costs: tuple[Cost, ...]) -> None:
    """No pool is overdrawn, so what is given back to an empty one can be used."""
    for cost in costs:
        spent = play[user.id].spent_from(cost.pool)
        taken = min(cost.amount, left_in(play[user.id], cost))
        _record(play, user, replace(spent, uses=spent.uses + taken, is_daily=cost.is_daily))


def recover(
    spent: tuple[Spent, ...], rounds: int, *, has_slept: bool, is_fight_over: bool = False
) -> tuple[Spent, ...]:
    """Time recharges a power, and a night's rest restores its daily uses."""
    remaining = []
    for each in spent:
        uses = 0 if has_slept and each.is_daily else each.uses
        wait = max(0, each.wait - rounds)
        in_this_fight = each.in_this_fight and not is_fight_over
        if uses or wait or in_this_fight:
            remaining.append(replace(each, uses=uses, wait=wait, in_this_fight=in_this_fight))
    return tuple(remaining)


def _record(play: D20Play, user: Fighter, spent: Spent) -> None:
    others = tuple(each for each in play[user.id].spent if each.pool != spent.pool)
    play.update(user, spent=(*others, spent))


def _pool_owner(fighter: Fighter, power: Power) -> Power:
    """A power that shares a pool takes its size and its recharge from the power of that name."""
    if power.shares:
        for other in fighter.sheet.powers:
            if other.name.casefold() == power.pool:
                return other
    return power


def _uses(fighter: Fighter, options: Options, power: Power) -> Uses | None:
    """A number of uses that the sheet cannot work out is not counted."""
    uses = power.uses or _pool_owner(fighter, power).uses
    if uses is None:
        return None
    try:
        return Casting(power, fighter, options).value(uses)
    except Refusal:
        return None
