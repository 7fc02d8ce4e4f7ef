"""Lengths of time, as they are typed: 3h, 10 min, 1 day 4 hours, 1d4 rounds, night."""

import re
from collections.abc import Sequence
from math import ceil

from rules import limits
from rules.dice.formula import Formula
from rules.dice.rolling import Dice, lowest, roll
from rules.fight.clock import DAY, HOUR, MINUTE, NIGHT, SECONDS_IN_A_ROUND
from rules.fight.state import Count, Record
from rules.notation import values
from rules.notation.words import Vocabulary
from rules.refusal import Message, Refusal

UNITS = Vocabulary(
    "unit",
    {
        "seconds": "secondes",
        "rounds": "rounds, tours",
        "minutes": "",
        "hours": "heures",
        "days": "jours, journée",
        "nights": "nuits",
        "weeks": "semaines",
        "years": "ans, années",
    },
    {"secs": "seconds", "mins": "minutes", "hr": "hours", "hrs": "hours", "mn": "minutes", "rds": "rounds"},
)
_ROUNDS_IN = {
    "rounds": 1,
    "minutes": MINUTE,
    "hours": HOUR,
    "days": DAY,
    "nights": NIGHT,
    "weeks": 7 * DAY,
    "years": 365 * DAY,
}
_GLUED = re.compile(r"(?:[0-9]+[^\W\d]+)+(?:[0-9]{2})?")
_DICE = re.compile(r"[0-9]d[0-9%]", re.IGNORECASE)


class Period(Record, frozen=True):
    """A count that may still have to be rolled, and its unit."""

    count: Formula
    seconds: Count = SECONDS_IN_A_ROUND


Duration = tuple[Period, ...]
"""Periods that add up. With none, a thing lasts until it is ended."""


def lasting(rounds: int | None) -> Duration:
    if rounds is None:
        return ()
    return (Period(Formula((), 1), rounds * SECONDS_IN_A_ROUND),)


def roll_duration(duration: Duration, dice: Dice) -> int | None:
    """Gives the number of rounds. One that is begun counts whole."""
    if not duration:
        return None
    seconds = sum(max(1, roll(period.count, dice).total) * period.seconds for period in duration)
    rounds = max(1, ceil(seconds / SECONDS_IN_A_ROUND))
    if rounds > limits.REST_DAYS * DAY:
        raise Refusal("rule.too-long", days=limits.REST_DAYS)
    return rounds


def lasting_for(duration: Duration) -> Message:
    """Describes a duration for a preview. Dice are given as they are written, with their unit."""
    if not any(period.count.dice for period in duration):
        return Message("preview.time", rounds=roll_duration(duration, lowest))
    period = duration[0]
    for unit in ("rounds", "minutes", "hours", "days"):
        if period.seconds == seconds_in(unit):
            return Message(f"preview.time-in-{unit}", dice=str(period.count))
    return Message("preview.time-in-others", dice=str(period.count), seconds=period.seconds)


def unglued(words: Sequence[str]) -> list[str]:
    """Reads 2h as 2 h, and 1h30 as 1 h 30 minutes. Dice are left whole."""
    pieces: list[str] = []
    for word in words:
        if not _GLUED.fullmatch(word) or _DICE.search(word):
            pieces.append(word)
            continue
        pieces += re.findall(r"[0-9]+|[^0-9]+", word)
        if word[-1].isdigit():
            pieces.append("minutes")
    return pieces


def is_unit(word: str) -> bool:
    """One stray letter must not pass a week or a year."""
    if not word.isalpha():
        return False
    found = UNITS.candidates(word)
    return bool(found) and (len(word) > 1 or found[0] not in ("weeks", "years"))


def seconds_in(unit: str) -> int:
    if not is_unit(unit):
        raise UNITS.unknown(unit)
    word = UNITS.read(unit)
    if word == "seconds":
        return 1
    return _ROUNDS_IN[word] * SECONDS_IN_A_ROUND


def duration(words: Sequence[str], *, needs_unit: bool) -> int:
    """Reads a length of time without dice, in rounds. One that is begun counts whole."""
    pieces = unglued(words)
    seconds = 0
    while pieces:
        count = 1
        if not pieces[0][:1].isalpha():
            count = values.whole(1, 10**9)(pieces.pop(0))
        unit = SECONDS_IN_A_ROUND
        if pieces:
            unit = seconds_in(pieces.pop(0))
        elif needs_unit:
            raise Refusal("command.needs-unit", n=count)
        if unit == NIGHT * SECONDS_IN_A_ROUND and count > 1:
            raise Refusal("command.several-nights", n=count)
        seconds += count * unit
    return ceil(seconds / SECONDS_IN_A_ROUND)
