"""The usual measure of a fight: twice the creatures make an encounter two levels higher."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import floor, log2
from typing import NamedTuple

from rules.d20.model.creature import Fighter

_USUAL_PARTY = 4
_HIGHEST_CR = 1000.0  # beyond it, a float would overflow
_OVERPOWERING = 5  # levels above the party's


class Levels(NamedTuple):
    encounter: int
    party: int
    unrated: tuple[str, ...]  # the foes that have no CR, and so are not counted
    members: int

    @property
    def unusual_size(self) -> int | None:
        """Gives the party's size where it is not the usual one, and so has a part in its level."""
        if self.members == _USUAL_PARTY:
            return None
        return self.members

    @property
    def difficulty(self) -> str:
        gap = self.encounter - self.party
        if gap < 0:
            return "easy"
        if gap == 0:
            return "challenging"
        if gap < _OVERPOWERING:
            return "very-difficult"
        return "overpowering"


def levels(fighters: Iterable[Fighter]) -> Levels | None:
    """It counts the printed CRs of the living. There is none without a party, or without a foe that has a CR."""
    counted = [each for each in fighters if not each.is_dead and not each.summoned]
    party = [each for each in counted if each.side != "foe"]
    foes = [each for each in counted if each.side == "foe"]
    ratings = [Fraction(each.sheet.cr) for each in foes if each.sheet.cr]
    if not party or not any(ratings):
        return None
    unrated = tuple(dict.fromkeys(each.kind for each in foes if not each.sheet.cr))
    return Levels(_whole(encounter_level(ratings)), _whole(party_level(party)), unrated, len(party))


def encounter_level(ratings: Iterable[Fraction]) -> float:
    weight = sum(map(_weight, ratings))
    return weight if weight < 2 else 2 * log2(weight)


def party_level(party: Sequence[Fighter]) -> float:
    return sum(each.sheet.level for each in party) / len(party) + 2 * log2(len(party) / _USUAL_PARTY)


def challenge_weight(fighter: Fighter) -> float:
    """Gives what it adds to its side. With no CR, its level stands in."""
    return _weight(Fraction(fighter.sheet.cr or fighter.sheet.level))


def _weight(cr: Fraction) -> float:
    """Below CR 2, ratings simply add up."""
    if cr < 2:
        return float(cr)
    return float(2 ** (min(float(cr), _HIGHEST_CR) / 2))


def _whole(level: float) -> int:
    return max(1, floor(level + 0.5))
