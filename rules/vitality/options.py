"""The rulings and assumed tables that a table may change, under [options]."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Literal

from rules.fight.state import Options
from rules.notation import values
from rules.notation.keys import Key, Keys
from rules.notation.words import Vocabulary, fold
from rules.refusal import Refusal
from rules.vitality.sheet import SIZES

_SIZE_FACTORS = ("1/8", "1/4", "1/2", "1", "1", "1", "1.5", "2", "3")
_CRITICAL_DICE = (1, 2, 3)
_CR_LADDER = ("1/10", "1/8", "1/6", "1/4", "1/3", "1/2", "1", "1.5")


class HouseRules(Options, frozen=True, kw_only=True):
    size_factors: tuple[str, ...] = _SIZE_FACTORS  # from Fine to Colossal
    critical_dice: tuple[int, ...] = _CRITICAL_DICE  # for ×3, ×4 and ×5
    cr_steps: tuple[tuple[str, str], ...] = tuple(pairwise(_CR_LADDER))
    damage_reduction: Literal["subtract", "convert"] = "subtract"
    no_vitality_injury: Literal["exhausted", "fatigued"] = "exhausted"
    foes_die_at_zero: bool = False

    def size_factor(self, size: str) -> Fraction:
        return Fraction(self.size_factors[list(SIZES).index(size)])

    def extra_dice(self, multiplier: int) -> int:
        """How many more times a critical rolls the weapon's dice. Past the table, one more for each step."""
        table = (0, *self.critical_dice)
        step = min(multiplier - 2, len(table) - 1)
        return table[step] + multiplier - 2 - step


def _fraction(value: object) -> str:
    return values.fraction_text(values.fraction(value))


def _size_factors(value: object) -> tuple[str, ...]:
    if isinstance(value, Mapping):
        given = {values.choice(SIZES)(size): _fraction(factor) for size, factor in value.items()}
        return tuple((dict(zip(SIZES, _SIZE_FACTORS, strict=True)) | given).values())
    if len(factors := values.several(_fraction, ";")(value)) != len(_SIZE_FACTORS):
        raise Refusal("value.not-size-factors")
    return factors


def _critical_dice(value: object) -> tuple[int, ...]:
    count = values.whole(0, 10)
    if not isinstance(value, Mapping):
        return values.several(count)(value)
    given = {values.whole(3, 5)(fold(str(key)).removeprefix("x")): count(dice) for key, dice in value.items()}
    return tuple(given.get(multiplier, dice) for multiplier, dice in enumerate(_CRITICAL_DICE, 3))


def _cr_steps(value: object) -> tuple[tuple[str, str], ...]:
    """A ladder to move one step up, or each printed CR with the one that it becomes."""
    steps = list(value.items()) if isinstance(value, Mapping) else value
    if isinstance(steps, list | tuple) and all(isinstance(step, list | tuple) and len(step) == 2 for step in steps):
        return tuple((low, high) for low, high in values.several(values.several(_fraction))(steps))
    return tuple(pairwise(values.several(_fraction, ";")(steps)))


_REDUCTIONS = Vocabulary("value", {"subtract": "soustraire", "convert": "convertir"})
_INJURIES = Vocabulary("value", {"exhausted": "exténué, épuisé", "fatigued": "fatigué"})

HOUSE_RULE_KEYS = Keys(
    {
        "size_factors": Key(_size_factors, "facteurs de taille"),
        "critical_dice": Key(_critical_dice, "dés de critique"),
        "cr_steps": Key(_cr_steps, "crans de fp"),
        "damage_reduction": Key(values.choice(_REDUCTIONS), "réduction des dégâts"),
        "no_vitality_injury": Key(values.choice(_INJURIES), "blessure sans vitalité"),
        "foes_die_at_zero": Key(values.flag, "ennemis morts à zéro"),
    }
)
