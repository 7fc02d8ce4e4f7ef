"""Where results come from. The rules never reach for randomness themselves."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from rules.dice.formula import Formula

Dice = Callable[[int], int]
"""Rolls one die with that many sides."""


class Rolled(NamedTuple):
    total: int
    faces: tuple[int, ...]

    @property
    def listed(self) -> str:
        """The faces, for the log."""
        return ", ".join(map(str, self.faces)) if len(self.faces) <= 20 else "…"


def fair_dice(seed: int | None = None) -> Dice:
    source = Random(seed)
    # random() is the one method whose sequence Python keeps from version to version.
    return lambda sides: int(source.random() * sides) + 1


def lowest(_sides: int) -> int:
    return 1


def highest(sides: int) -> int:
    return sides


def roll(formula: Formula, dice: Dice) -> Rolled:
    """With `lowest` and `highest`, it gives the two ends of the formula's range, even for 2d6-1d4."""
    against = dice
    if dice in (lowest, highest) and any(count > 0 for count, _ in formula.dice):
        against = highest if dice is lowest else lowest
    faces = tuple(
        dice(sides) if count > 0 else -against(sides) for count, sides in formula.dice for _ in range(abs(count))
    )
    return Rolled(sum(faces) + formula.flat, faces)
