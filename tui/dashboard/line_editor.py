"""One line of text, edited as a shell's is."""

import re
from collections.abc import Callable, Sequence

from tui.commands.parser import LONGEST_LINE
from tui.text.safety import one_line


class LineEditor:
    def __init__(self, text: str = "", history: Callable[[], Sequence[str]] = tuple) -> None:
        self.text, self.cursor = text, len(text)
        self._history = history
        self._recalled: list[str] = []  # the line as it was typed, then each one recalled
        self._cut = ""

    def insert(self, text: str, start: int | None = None) -> None:
        """In place of what stands between `start` and the cursor."""
        before = self.text[: self.cursor if start is None else start] + one_line(text)[:LONGEST_LINE]
        self.text, self.cursor = before + self.text[self.cursor :], len(before)

    def press(self, key: str) -> None:
        word_start = len(re.sub(r"\S*\s*$", "", self.text[: self.cursor])) if key in ("ctrl+w", "ctrl+left") else 0
        match key:
            case "left" | "ctrl+b":
                self.cursor = max(0, self.cursor - 1)
            case "right" | "ctrl+f":
                self.cursor = min(len(self.text), self.cursor + 1)
            case "home" | "ctrl+a" | "ctrl+left":
                self.cursor = word_start
            case "end" | "ctrl+e":
                self.cursor = len(self.text)
            case "ctrl+right":
                self.cursor = len(self.text) - len(re.sub(r"^\s*\S*", "", self.text[self.cursor :]))
            case "backspace":
                self.insert("", max(0, self.cursor - 1))
            case "delete" | "ctrl+d":
                self.text = self.text[: self.cursor] + self.text[self.cursor + 1 :]
            case "ctrl+u" | "ctrl+w":
                self._cut = self.text[word_start : self.cursor]
                self.insert("", word_start)
            case "ctrl+k":
                self.text, self._cut = self.text[: self.cursor], self.text[self.cursor :]
            case "ctrl+y":
                self.insert(self._cut)
            case "up" | "ctrl+p" | "down" | "ctrl+n":
                self._recall(older=key in ("up", "ctrl+p"))
                return
            case _ if len(key) == 1:
                self.insert(key)
        self._recalled = []

    def _recall(self, *, older: bool) -> None:
        """Only lines that begin as the typed one does, so `c` then Up is the last critical."""
        self._recalled = self._recalled or [self.text]
        if older:
            begun = (line for line in reversed(self._history()) if line.startswith(self._recalled[0]))
            self._recalled += [line for line in begun if line not in self._recalled][:1]
        elif len(self._recalled) > 1:
            self._recalled.pop()
        self.text, self.cursor = self._recalled[-1], len(self._recalled[-1])
