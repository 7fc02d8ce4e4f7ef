"""A repair only proposes edits. All repairs see the same text, so their order cannot matter."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

_MOST_PASSES = 6


class Edit(NamedTuple):
    start: int
    end: int
    text: str


Repair = Callable[[str], Iterable[Edit]]


def replacing(pattern: str | re.Pattern[str], replacement: str | Callable[[re.Match[str]], str]) -> Repair:
    """Makes a repair that proposes what `re.sub` would do."""
    compiled = re.compile(pattern)

    def propose(text: str) -> Iterator[Edit]:
        for match in compiled.finditer(text):
            new = match.expand(replacement) if isinstance(replacement, str) else replacement(match)
            if new != match[0]:
                yield Edit(match.start(), match.end(), new)

    return propose


def apply_repairs(text: str, repairs: Iterable[Repair]) -> str:
    """One edit may uncover another fault, so the repairs look again until they find none."""
    for _ in range(_MOST_PASSES):
        edits = _apart([edit for repair in repairs for edit in repair(text)], len(text))
        if not edits:
            break
        pieces = []
        position = 0
        for edit in edits:
            pieces += [text[position : edit.start], edit.text]
            position = edit.end
        text = "".join(pieces) + text[position:]
    return text


def _apart(edits: list[Edit], length: int) -> list[Edit]:
    """Of two edits that touch, the longer is made, and the other waits for the next pass."""
    taken = bytearray(length + 1)
    kept = []
    for edit in sorted(edits, key=lambda edit: (edit.start - edit.end, edit)):
        if taken.find(1, edit.start, edit.end + 1) < 0:
            taken[edit.start : edit.end + 1] = b"\1" * (edit.end + 1 - edit.start)
            kept.append(edit)
    return sorted(kept)
