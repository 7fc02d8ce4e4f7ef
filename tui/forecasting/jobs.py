"""A share of a forecast's fights, played in batches."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from rules.analysis.forecast.scenario import Scenario
from rules.analysis.forecast.tally import Tally
from tui.forecasting.packing import Packed

_FIRST_BATCH = 0.03  # seconds; it is short, so that a first estimate comes soon
_BATCH = 0.15


class Job(NamedTuple):
    serial: int  # tells its reports from those of a job that it has replaced
    question: Packed
    seed: int
    numbers: range


class Report(NamedTuple):
    serial: int
    tallies: list[Tally]  # of this batch alone
    left: range


def batches(scenario: Scenario, seed: int, numbers: range, serial: int = 0) -> Iterator[Report]:
    left = numbers
    seconds = _FIRST_BATCH
    while left:
        tallies = scenario.play(seed, _for_a_while(left, seconds))
        left = left[tallies[0].fights :]
        yield Report(serial, tallies, left)
        seconds = _BATCH


def _for_a_while(numbers: range, seconds: float) -> Iterator[int]:
    deadline = time.monotonic() + seconds
    for number in numbers:
        yield number
        if time.monotonic() > deadline:
            return
