"""A parsed TOML file, which can trace a fault to its line."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from pathlib import Path

from rules import limits
from rules.notation.keys import KeyRefusal
from rules.notation.words import fold
from rules.refusal import Message, Refusal, Refusals, causes_of
from saves.text import syntax
from saves.text.decoding import decode, fault_in, line_number
from saves.text.key_lines import KeyLines

Table = syntax.Table

_CREATURE_HEADER = re.compile(r"\n[ \t]*+\[\[ *cr[eé]atures? *\]\]", re.I)


class Document:
    def __init__(self, path: Path, text: str, *, by_hand: bool = True, in_part: bool = False) -> None:
        """What the app wrote is mended only if it has to be. `in_part` goes on past the lines that are not TOML."""
        self.path = path
        self.text = text
        self.unread: list[Refusal] = []  # a fault for each line that is not TOML
        syntax.refuse_if_in_conflict(path, text)
        syntax.refuse_if_crowded(path, text, by_hand=by_hand)
        table = None if by_hand else syntax.parse_as_written(text)
        if table is None or not all(key.islower() for key in table):  # mending reads [[Creature]] too
            table, self.unread = syntax.parse(path, text)
        if self.unread and not in_part:
            raise Refusals(self.unread)
        self.table: Table = table

    def faults(self, refusal: Refusal, *where: str | int, creature: str = "") -> list[Refusal]:
        """Gives each of the refusal's causes, placed at the line of its key below `where`."""
        placed = []
        for cause in causes_of(refusal):
            line = self.line_of(*where, *_keys_blamed_by(cause))
            placed.append(fault_in(self.path, cause, line, creature))
        return placed

    def line_of(self, *where: str | int) -> int | None:
        """Gives the line of that key or table, or of the nearest one that holds it."""
        folded = [fold(step) if isinstance(step, str) else step for step in where]
        for length in range(len(where), 0, -1):
            as_spelt = (*folded[: length - 1], where[length - 1])  # `HP` may stand beside `hp`
            line = self._key_lines.find(as_spelt) or self._key_lines.find(tuple(folded[:length]))
            if line:
                return line
        return None

    def is_whole(self, name: str, index: int) -> bool:
        """Says whether every line of that [[table]] was read."""
        if not self.unread:
            return True
        start = self.line_of(name, index) or 0
        end = self._key_lines.find((fold(name), index + 1)) or len(self.text)
        return not any(start <= line_number(fault) < end for fault in self.unread)

    @cached_property
    def _key_lines(self) -> KeyLines:
        """The lines that were not read are blanked, since an open bracket or quote would hide the keys after it."""
        if not self.unread:
            return KeyLines(self.text)
        lines = self.text.split("\n")
        for fault in self.unread:
            lines[line_number(fault) - 1] = ""
        return KeyLines("\n".join(lines))


def _keys_blamed_by(fault: object) -> list[str]:
    keys = []
    while isinstance(fault, KeyRefusal):
        keys.append(fault.spelling)
        fault = fault.facts["cause"]
    return keys


def read_top_keys(path: Path) -> Table:
    """Gives the keys that stand before the first table, without reading a long log."""
    with path.open("rb") as file:
        text = decode(file.read(100_000).partition(b"\n[")[0], path)
    return Document(path, text.partition("\n[")[0], by_hand=False).table  # it is cut twice, for UTF-16


def refuse_too_many_creatures(path: Path, text: str) -> None:
    """Creatures are counted before parsing, which would take seconds."""
    room = limits.CREATURES
    if text.startswith("[["):  # a header on the first line follows no line end
        room -= 1
    one_too_many = next(islice(_CREATURE_HEADER.finditer(text), room, None), None)
    if one_too_many:
        line = text.count("\n", 0, one_too_many.end()) + 1
        raise fault_in(path, Message("rule.too-many-creatures", most=limits.CREATURES), line)


def in_line_order(faults: Iterable[Refusal]) -> Refusals:
    return Refusals(sorted(faults, key=line_number))
