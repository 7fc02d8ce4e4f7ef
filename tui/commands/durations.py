"""Lengths of time, as they are typed: 3h, 10 min, 1 day 4 hours, night."""

import re
from collections.abc import Sequence
from fractions import Fraction
from math import ceil

from rules.fight.clock import DAY, HOUR, MINUTE, NIGHT, SECONDS_IN_A_ROUND
from rules.notation import values
from rules.notation.words import Vocabulary
from rules.refusal import Refusal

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
_ROUNDS_IN: dict[str, int | Fraction] = {
    "seconds": Fraction(1, SECONDS_IN_A_ROUND),
    "rounds": 1,
    "minutes": MINUTE,
    "hours": HOUR,
    "days": DAY,
    "nights": NIGHT,
    "weeks": 7 * DAY,
    "years": 365 * DAY,
}
_GLUED = re.compile(r"(?:[0-9]+[^\W\d]+)+(?:[0-9]{2})?")


def unglued(words: Sequence[str]) -> list[str]:
    """2h is 2 h, and 1h30 is 1 h 30 min. Dice are left whole."""
    pieces: list[str] = []
    for word in words:
        if _GLUED.fullmatch(word) and not re.search(r"[0-9]d[0-9%]", word, re.I):
            pieces += re.findall(r"[0-9]+|[^0-9]+", word) + ["minutes"] * word[-1].isdigit()
        else:
            pieces.append(word)
    return pieces


def is_unit(word: str) -> bool:
    """One stray letter must not pass a week or a year."""
    found = UNITS.candidates(word) if word.isalpha() else []
    return bool(found) and (len(word) > 1 or found[0] not in ("weeks", "years"))


def rounds_in(unit: str) -> int | Fraction:
    if not is_unit(unit):
        raise UNITS.unknown(unit)
    return _ROUNDS_IN[UNITS.read(unit)]


def duration(words: Sequence[str], *, needs_unit: bool) -> int:
    """In rounds. One that is begun counts whole."""
    pieces, rounds = unglued(words), Fraction()
    while pieces:
        count = values.whole(1, 10**9)(pieces.pop(0)) if not pieces[0][:1].isalpha() else 1
        if not pieces and needs_unit:
            raise Refusal("command.needs-unit", n=count)
        unit = rounds_in(pieces.pop(0)) if pieces else 1
        if unit == NIGHT and count > 1:
            raise Refusal("command.several-nights", n=count)
        rounds += count * unit
    return ceil(rounds)
