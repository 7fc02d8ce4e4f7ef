"""A critical is not multiplied: its formula changes, and it goes straight to wounds."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules.d20.model.damage_types import Part
from rules.dice.formula import Formula
from rules.vitality.options import HouseRules


def converted(parts: Sequence[Part], multiplier: int | None, options: HouseRules) -> tuple[Part, ...]:
    """Each bonus die counts 1 point. A high multiplier adds the weapon's dice again, never the flat bonus."""
    weapon, *extras = parts
    times = 1 + options.extra_dice(multiplier or 2)
    own_dice = tuple((count * times, sides) for count, sides in weapon.formula.dice[:1])
    bonus = _one_point_a_die(Formula(weapon.formula.dice[1:], weapon.formula.flat))
    converted_extras = [Part(_one_point_a_die(extra.formula), extra.tags) for extra in extras]
    return (Part(replace(weapon.formula, dice=own_dice, flat=bonus.flat), weapon.tags), *converted_extras)


def _one_point_a_die(bonus: Formula) -> Formula:
    return Formula((), bonus.flat + sum(count for count, _ in bonus.dice))
