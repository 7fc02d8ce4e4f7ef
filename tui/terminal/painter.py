"""What the terminal shows, cell by cell, so that only the cells that change are sent."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import repeat

from rich.cells import cell_len
from rich.style import Style

from tui.terminal import charset
from tui.terminal.patches import Cell, Row, patch
from tui.terminal.themes import Theme
from tui.text.lines import Line, Span, fit


class Painter:
    def __init__(self, theme: Theme, write: Callable[[str], None], size: tuple[int, int]) -> None:
        """Of a terminal that has just been cleared."""
        self.looks = {role: Style.parse(style) for role, style in theme.items()}
        self.drawable, self._write = charset.drawable(), write
        self._codes = {role: look.render("?").partition("m")[0][2:] for role, look in self.looks.items()}
        self._row = lru_cache(maxsize=128)(self._make_row)
        self._cells = lru_cache(maxsize=512)(self._make_cells)
        self.size, self.lines = size, list[Line]()
        self._rows: list[Row] = [((" ", ""),) * size[0]] * size[1]

    def show(self, lines: Sequence[Line], size: tuple[int, int]) -> bool:
        """At a new size, nothing is sent: it says False, and the screen is to be painted whole."""
        (width, height), before, is_same_size = size, self._rows, size == self.size
        self.size, self.lines = size, [*lines, *[()] * height][:height]
        self._rows = [self._row(line, width) for line in self.lines]
        if is_same_size and before != self._rows:
            self._write(patch(before, self._rows))
        return is_same_size

    def _make_row(self, line: Line, width: int) -> Row:
        cells: list[Cell] = []
        for each in fit(line, width):
            cells += self._cells(each)
        return (*cells[:width], *[(" ", self._codes["plain"])] * (width - len(cells)))

    def _make_cells(self, span: Span) -> list[Cell]:
        text, code = self.drawable(span.text), self._codes[span.role]
        if text.isascii() or set(map(cell_len, set(text))) == {1}:
            return list(zip(text, repeat(code)))
        texts: list[str] = []
        for letter in text:
            if width := cell_len(letter):
                texts += [letter, ""][:width]
            elif texts:  # an accent joins the letter before it
                texts[-1 if texts[-1] else -2] += letter
        return list(zip(texts, repeat(code)))
