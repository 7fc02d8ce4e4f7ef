"""Finds how many of one kind of foe bring the chance of a death near a risk, by playing the fight."""

from collections.abc import Sequence
from math import sqrt
from statistics import median_low
from typing import NamedTuple

from msgspec.structs import replace

from rules.analysis.forecast.question import Question
from rules.analysis.forecast.scenario import Scenario
from rules.analysis.forecast.tally import Tally
from rules.fight.state import Fight

_LOOKS = (12, 24, 48, 96, 160)  # the fights that have been played, at each look at the figures
_DOUBT = 1.3  # standard errors; an early look gives up only on what is further off
_MOST_DRAWS = 0.2

TOO_EASY = 1
FITS = 0
TOO_HARD = -1


class Size(NamedTuple):
    foes: int
    tally: Tally
    verdict: int  # it is also the way in which the number of foes should move

    @property
    def any_dies(self) -> float:
        return self.tally.any_dies / self.tally.fights


def sizes_tried(question: Question, counts: Sequence[int], first: int, risk: float, seed: int) -> list[Size]:
    """The question holds the greatest number of foes. The last size that it gives is the one that fits, if any does.

    It gives none for a foe that the forecast plays too poorly to be trusted.
    """
    whole = Scenario(question)
    if _has_an_unplayed_foe(whole):
        return []
    tried: list[Size] = []
    left = list(counts)
    count = first
    while True:
        fewer = question._replace(fights=(_with_fewer_foes(question.fights[0], count),))
        size = _judge(Scenario(fewer, tables_of=whole), count, risk, seed)
        if size.tally.winners["draw"] > _MOST_DRAWS * size.tally.fights:
            return []
        tried.append(size)
        left = [each for each in left if (each - count) * size.verdict > 0]
        if not left:
            return tried
        was_far_off = size.tally.fights == _LOOKS[0]
        count = median_low(left) if was_far_off else min(left, key=lambda each: abs(each - size.foes))


def tolerance(risk: float) -> float:
    """Gives how far from the risk an encounter may be, and still fit."""
    return min(0.1, max(0.02, risk / 2))


def _judge(scenario: Scenario, count: int, risk: float, seed: int) -> Size:
    tally = Tally()
    for fights in _LOOKS:
        tally.add(scenario.play(seed, range(tally.fights, fights), gangs_up=False)[0])
        allowed = tolerance(risk)
        if fights < _LOOKS[-1]:
            allowed = max(allowed, _DOUBT * sqrt(risk * (1 - risk) / fights))
        gap = tally.any_dies / fights - risk
        if gap > allowed:
            return Size(count, tally, TOO_HARD)
        if gap < -allowed or (not tally.any_falls and risk * fights >= 1):
            return Size(count, tally, TOO_EASY)
    return Size(count, tally, FITS if tally.any_dies else TOO_EASY)


def _with_fewer_foes(fight: Fight, count: int) -> Fight:
    foes = [each for each in fight.creatures if each.side == "foe"]
    party = [each for each in fight.creatures if each.side != "foe"]
    return replace(fight, creatures=(*party, *foes[:count]))


def _has_an_unplayed_foe(scenario: Scenario) -> bool:
    kinds = {each.kind for each in scenario.rosters[0] if each.side == "foe"}
    for warning in scenario.caveats(Tally()).warnings:
        who = warning.facts.get("who")
        if kinds.intersection(who if isinstance(who, list | tuple) else [who]):
            return True
    return False
