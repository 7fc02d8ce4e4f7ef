"""The dS succeeds half the time. A roll of several gives the number of successes."""

from collections.abc import Iterator
from fractions import Fraction
from math import comb

from rules.dice.rolling import Dice
from rules.fight.state import Answer
from rules.refusal import Refusal


def roll(count: int, dice: Dice) -> int:
    return sum(dice(2) == 2 for _ in range(count))


def answered(count: int, given: Answer, dice: Dice) -> int:
    if given.value is None:
        return roll(count, dice)
    if not 0 <= given.value <= count:
        raise Refusal("rule.too-many-successes", successes=given.value, dice=count)
    return given.value


def chances(count: int) -> Iterator[tuple[int, Fraction]]:
    """Each number of successes, with its chance."""
    return ((successes, Fraction(comb(count, successes), 2**count)) for successes in range(count + 1))
