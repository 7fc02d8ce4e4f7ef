"""One widget for the whole screen. Textual repaints without comparing cells, so this one compares for it."""

import os
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui.terminal import charset
from tui.terminal.themes import Theme
from tui.text.lines import Line, Role, Span, fit, width_of
from tui.text.safety import in_ascii

_FOR_THE_CONSOLE = str.maketrans("╭╮╰╯▶›▏□○●⚠✸⏎†", "┌┐└┘>*|.o*!*<+")  # its fonts lack the others


class Canvas(Widget):
    DEFAULT_CSS = "Canvas { width: 100%; height: 100%; }"

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._styles_by_role = {role: Style.parse(style) for role, style in theme.items()}
        self._is_ascii = charset.is_ascii_only()
        self._is_console = os.environ.get("TERM") == "linux"
        self._lines: Sequence[Line] = ()
        self._strip = lru_cache(maxsize=512)(self._make_strip)

    def show(self, lines: Sequence[Line], width: int) -> None:
        before, self._lines = self._lines, [fit(line, width) for line in lines]
        if len(before) != len(self._lines):
            self.refresh()
            return
        changed = ((y, old, new) for y, (old, new) in enumerate(zip(before, self._lines, strict=True)) if old != new)
        regions = [Region(start, y, end - start, 1) for y, old, new in changed for start, end in _differences(old, new)]
        if regions:
            self.refresh(*regions)

    def render_lines(self, crop: Region) -> list[Strip]:
        lines = (self._lines[y] if y < len(self._lines) else () for y in crop.line_range)
        return [self._strip(line).crop_extend(crop.x, crop.right, None) for line in lines]

    def _make_strip(self, line: Line) -> Strip:
        runs = groupby((each for each in line if each.text), lambda each: self._styles_by_role[each.role])
        return Strip([Segment(self._shown("".join(each.text for each in run)), style) for style, run in runs])

    def _shown(self, text: str) -> str:
        return in_ascii(text) if self._is_ascii else text.translate(_FOR_THE_CONSOLE) if self._is_console else text


def _differences(old: Line, new: Line) -> list[tuple[int, int]]:
    """The runs of columns that differ. Wide and combining characters make it the whole line."""
    was, now, width = _cells(old), _cells(new), width_of(new)
    if was is None or now is None or len(was) != len(now):
        return [(0, width)]
    runs: list[tuple[int, int]] = []
    for x in (x for x in range(width) if was[x] != now[x]):
        # Moving the cursor costs about as much as a dozen cells.
        runs[-1:] = [(runs[-1][0], x + 1)] if runs and x - runs[-1][1] < 12 else [*runs[-1:], (x, x + 1)]
    return runs


def _cells(line: Line) -> list[tuple[str, Role]] | None:
    return [(letter, each.role) for each in line for letter in each.text] if all(map(_is_narrow, line)) else None


@lru_cache(maxsize=2048)
def _is_narrow(span: Span) -> bool:
    return span.text.isascii() or all(cell_len(letter) == 1 for letter in span.text)
