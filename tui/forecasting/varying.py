"""`--vary "orc=2..8"`: the same question, for each number of one kind of creature."""

import re

from rules import limits
from rules.analysis.forecast.question import Question, with_copies
from rules.notation.words import fold
from rules.refusal import Refusal

_MOST_ROWS = 50
_NUMBERS = re.compile(r"([0-9]{1,9})(?: *(?:\.\.|-|…) *([0-9]{1,9}))?")


def varied(question: Question, typed: str) -> tuple[str, dict[int, Question]]:
    """Gives the kind of creature that was meant, and the question for each of its numbers."""
    name, _, numbers = typed.rpartition("=")
    counts = _counts(numbers)
    if not name.strip() or not counts:
        raise Refusal("forecast.bad-vary", typed=typed[:80], most=_MOST_ROWS)
    kind = _kind(question, name.strip())
    questions = {}
    for count in counts:
        questions[count] = question._replace(fights=tuple(with_copies(each, kind, count) for each in question.fights))
    return kind, questions


def _counts(typed: str) -> list[int]:
    """Gives no number at all if any part cannot be read."""
    counts: set[int] = set()
    for part in typed.split(","):
        match = _NUMBERS.fullmatch(part.strip())
        if match is None:
            return []
        first = int(match[1])
        last = int(match[2] or first)
        if last < first:
            return []
        if last > limits.CREATURES:
            raise Refusal("rule.too-many-creatures", most=limits.CREATURES)
        counts.update(range(first, last + 1))
    if len(counts) > _MOST_ROWS:
        return []
    return sorted(counts)


def _kind(question: Question, typed: str) -> str:
    """A kind is named whole, in the plural, or by the start of any of its words."""
    kinds = list(dict.fromkeys(creature.kind for fight in question.fights for creature in fight.creatures))
    wanted = fold(typed)
    found = [kind for kind in kinds if fold(kind) == wanted]
    if not found:
        found = [kind for kind in kinds if f" {wanted}" in f" {fold(kind)}s"]
    if not found:
        raise Refusal("forecast.not-here", typed=typed[:80], kinds=kinds[: limits.LIST])
    if len(found) > 1:
        raise Refusal("value.ambiguous", typed=typed[:80], choices=found[: limits.LIST])
    return found[0]
