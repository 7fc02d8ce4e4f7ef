"""The app's one widget, which is its whole screen."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby, repeat

from rich.cells import cell_len
from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region, Size
from textual.screen import Screen
from textual.strip import Strip

from tui.terminal import charset
from tui.terminal.patches import Cell, Row, patch
from tui.terminal.themes import Theme
from tui.text.lines import Line, Span, fit


class Canvas(Screen[None], inherit_css=False):
    """Textual paints it whole at first and after a resize. Between times, only the cells that change are sent."""

    def __init__(self, theme: Theme, write: Callable[[str], None]) -> None:
        super().__init__()
        self._write, self._drawable = write, charset.drawable()
        self._looks = {role: Style.parse(style) for role, style in theme.items()}
        self._codes = {role: Strip.render_ansi(look, ColorSystem.EIGHT_BIT) for role, look in self._looks.items()}
        self._lines: list[Line] = []
        self._extent = Size()
        self._painted_at: Size | None = None
        self._strip = lru_cache(maxsize=128)(self._make_strip)
        self._row = lru_cache(maxsize=128)(self._make_row)
        self._cells = lru_cache(maxsize=512)(self._make_cells)

    def show(self, lines: Sequence[Line], size: Size) -> None:
        before, self._lines = self._lines, [*lines, *[()] * size.height][: size.height]
        if size != self._extent:
            self._extent = size
            self.repaint()
        elif before != self._lines:
            old, new = ([self._row(line, size.width) for line in frame] for frame in (before, self._lines))
            self._write(patch(old, new))

    def repaint(self) -> None:
        self._painted_at = None
        self.refresh()

    def take_painting(self) -> bool:
        """Whether one is due. Textual offers several for each change of layout, and a slow link would carry all."""
        was, self._painted_at = self._painted_at, self._compositor.size
        return was != self._painted_at

    def render_lines(self, crop: Region) -> list[Strip]:
        lines = (self._lines[y] if y < len(self._lines) else () for y in crop.line_range)
        return [self._strip(line, self._extent.width).crop_extend(crop.x, crop.right, None) for line in lines]

    def _make_strip(self, line: Line, width: int) -> Strip:
        spans = (each for each in fit(line, width) if each.text)
        runs = groupby(spans, lambda each: self._looks[each.role])
        return Strip([Segment("".join(self._drawable(each.text) for each in run), look) for look, run in runs])

    def _make_row(self, line: Line, width: int) -> Row:
        cells: list[Cell] = []
        for each in fit(line, width):
            cells += self._cells(each)
        return (*cells[:width], *[(" ", self._codes["plain"])] * (width - len(cells)))

    def _make_cells(self, span: Span) -> list[Cell]:
        text, code = self._drawable(span.text), self._codes[span.role]
        if text.isascii():
            return list(zip(text, repeat(code)))
        texts: list[str] = []
        for letter in text:
            if width := cell_len(letter):
                texts += [letter, ""][:width]
            elif texts:  # an accent joins the letter before it
                texts[-1 if texts[-1] else -2] += letter
        return list(zip(texts, repeat(code)))
