"""A parsed TOML file, which can trace a fault to its line."""

import re
import tomllib
from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import Any

from rules import limits
from rules.notation.keys import KeyRefusal
from rules.notation.words import fold
from rules.refusal import Message, Refusal, causes_of
from saves.text.decoding import fault_in
from saves.text.mending import mend
from saves.text.tokens import scan

Table = dict[str, Any]
Where = tuple[str | int, ...]

_LONG_DOTTED_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){20}""")
_SYNTAX = {
    "Cannot overwrite": "file.twice",
    "Cannot declare": "file.twice",
    "Duplicate": "file.twice",
    "Invalid value": "file.bad-value",
    "Illegal character '\\n'": "file.open-quote",
    "Unterminated": "file.open-quote",
    "Unclosed": "file.open-bracket",
    "Expected '='": "file.no-equals",
    "Unescaped '\\'": "file.backslash",
}


class Document:
    def __init__(self, path: Path, text: str, *, by_hand: bool = True) -> None:
        """What the app wrote itself is mended only if it has to be."""
        self.path, self.text = path, text
        self.table: Table = self._parse(is_mended=by_hand or _LONG_DOTTED_KEY.search(text) is not None)

    def faults(self, refusal: Refusal, *where: str | int, creature: str = "") -> list[Refusal]:
        """Each of its causes, placed at its key's line below `where`."""
        placed = []
        for cause in causes_of(refusal):
            keys, inner = [], cause
            while isinstance(inner, KeyRefusal) and isinstance(deeper := inner.facts["cause"], Refusal):
                keys.append(inner.spelling)
                inner = deeper
            placed.append(fault_in(self.path, cause, self.line_of(*where, *keys), creature))
        return placed

    def line_of(self, *where: str | int) -> int | None:
        """The line of that key or table, or of the nearest one that holds it."""
        path = tuple(fold(step) if isinstance(step, str) else step for step in where)
        prefixes = (path[:length] for length in range(len(path), 0, -1))
        return next((self._lines[prefix] for prefix in prefixes if prefix in self._lines), None)

    @cached_property
    def _lines(self) -> dict[Where, int]:
        lines: dict[Where, int] = {}
        counts = Counter[Where]()
        table: Where = ()
        brackets = 0
        for token in scan(self.text):
            brackets = 0 if token.kind == "newline" else brackets + (token.text == "[")
            if token.depth or token.role == "value" or token.kind not in ("bare", "string", "curly"):
                continue
            names = [fold(name) for name in token.text.strip("\"'“”«»").split(".")]
            if token.role == "key":
                lines.setdefault((*table, names[0]), token.line)
                lines.setdefault((*table, *names), token.line)
                continue
            table = ()
            for index, name in enumerate(names, 1):
                table = (*table, name)
                lines.setdefault(table, token.line)
                if brackets == 2 and index == len(names):
                    counts[table] += 1
                if counts[table]:
                    table = (*table, counts[table] - 1)
            lines.setdefault(table, token.line)
        return lines

    def _parse(self, *, is_mended: bool) -> Table:
        try:
            return tomllib.loads(mend(self.text) if is_mended else self.text)
        except Refusal as refusal:
            line = refusal.facts["line"]
            raise fault_in(self.path, refusal, line if isinstance(line, int) else None) from None
        except (ValueError, RecursionError) as error:
            if not is_mended:
                return self._parse(is_mended=True)
            raise self._syntax_fault(str(error)) from None

    def _syntax_fault(self, complaint: str) -> Refusal:
        lines = self.text.rstrip("\n").split("\n")
        found = re.search(r"line (\d+), column", complaint)
        too_long = (number for number, line in enumerate(lines, 1) if len(line) > limits.TEXT)
        number = min(int(found[1]), len(lines)) if found else next(too_long, len(lines))
        key = next((key for start, key in _SYNTAX.items() if complaint.startswith(start)), "file.not-toml")
        return fault_in(self.path, Message(key, text=lines[number - 1].strip()[:60]), number)
