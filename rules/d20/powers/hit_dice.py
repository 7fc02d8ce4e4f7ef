"""Powers that affect only so many Hit Dice, and whom they reach."""

from collections.abc import Mapping

from rules.dice.formula import Formula

Levels = Mapping[int, int]
"""The Hit Dice of each creature that can be affected, by its id, in the order in which they are."""

_TURNING_DICE = ((2, 6),)
_MOST_LEVELS_APART = 4  # between a cleric and the strongest undead that it turns


def reached(levels: Levels, hit_dice: int) -> list[int]:
    """One that has more Hit Dice than are left is passed over."""
    ids = []
    for id, level in levels.items():
        if level <= hit_dice:
            hit_dice -= level
            ids.append(id)
    return ids


def strongest_turned(level: int, check: int) -> int:
    """Gives the strongest undead that a turning check affects: its own level at 10 to 12, one more for each 3."""
    return level + min(_MOST_LEVELS_APART, max(-_MOST_LEVELS_APART, (check - 10) // 3))


def turning_damage(level: int, charisma: int) -> Formula:
    return Formula(_TURNING_DICE, level + charisma)


def up_to(levels: Levels, strongest: int) -> Levels:
    return {id: level for id, level in levels.items() if level <= strongest}
