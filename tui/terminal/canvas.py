"""The app's one widget, which is its whole screen."""

from collections.abc import Sequence
from itertools import groupby

from rich.segment import Segment
from textual.geometry import Region, Size
from textual.screen import Screen
from textual.strip import Strip

from tui.terminal.painter import Painter
from tui.text.lines import Line, fit


class Canvas(Screen[None], inherit_css=False):
    """Textual paints it whole after a resize or Ctrl+L. Between times, the painter sends what changes."""

    def __init__(self, painter: Painter) -> None:
        super().__init__()
        self._painter = painter
        self._painted_at: Size | None = Size(*painter.size)

    def show(self, lines: Sequence[Line], size: Size) -> None:
        if not self._painter.show(lines, size):
            self.repaint()

    def repaint(self) -> None:
        self._painted_at = None
        self.refresh()

    def take_painting(self) -> bool:
        """Whether one is due. Textual offers several for each change of layout, and a slow link would carry all."""
        was, self._painted_at = self._painted_at, self._compositor.size
        return was != self._painted_at

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._painted_at == self._compositor.size:  # it will not be sent
            return [Strip.blank(crop.width)] * crop.height
        lines = (self._painter.lines[y] if y < len(self._painter.lines) else () for y in crop.line_range)
        return [self._strip(line).crop_extend(crop.x, crop.right, None) for line in lines]

    def _strip(self, line: Line) -> Strip:
        painter = self._painter
        runs = groupby(fit(line, painter.size[0]), lambda each: painter.looks[each.role])
        return Strip([Segment("".join(painter.drawable(each.text) for each in run), look) for look, run in runs])
