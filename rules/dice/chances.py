"""Exact distributions."""

from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

from rules.dice.formula import Formula


def chance(sides: int, happens: Callable[[int], bool]) -> Fraction:
    """The chance that one die shows a face on which something happens."""
    return Fraction(sum(map(happens, range(1, sides + 1))), sides)


def spread(formula: Formula) -> int:
    """How many different totals the formula can give."""
    return 1 + sum(abs(count) * (sides - 1) for count, sides in formula.dice)


@lru_cache(maxsize=256)
def ways(formula: Formula) -> dict[int, int]:
    """Each total, from the lowest, and the number of equally likely ways to roll it."""
    least, counts = formula.flat, [1]
    for count, sides in formula.dice:
        least += count if count > 0 else count * sides
        for _ in range(abs(count)):
            sums = [0] * sides + list(accumulate(counts + [0] * (sides - 1)))
            counts = [high - low for low, high in zip(sums, sums[sides:], strict=False)]
    return dict(enumerate(counts, least))


def added(one: Mapping[int, int], other: Mapping[int, int]) -> Counter[int]:
    """The ways to reach each sum of two independent totals."""
    sums = Counter[int]()
    for total, count in one.items():
        for more, times in other.items():
            sums[total + more] += count * times
    return sums
