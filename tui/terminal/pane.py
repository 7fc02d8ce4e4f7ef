"""The widget that every pane is: lines of spans, of which only what changes is sent again."""

from functools import cached_property
from itertools import zip_longest
from typing import Any, Self, cast, get_args

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.screen import Screen
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from tui.text.lines import Box, Line, Role, fit, shared_start, width_of

_ROLES: tuple[Role, ...] = get_args(Role)


class Backdrop(Widget, inherit_css=False):
    """Its panes cover it, but Textual asks for its lines at every change. They are made once."""

    blank: tuple[Region, list[Strip]] | None = None

    def render_lines(self, crop: Region) -> list[Strip]:
        if self.blank is None or self.blank[0] != crop:
            self.blank = (crop, super().render_lines(crop))
        return self.blank[1]


class PaneScreen(Backdrop, Screen[None], inherit_bindings=False, inherit_css=False):
    """It holds the style of each role for all of its panes. Nothing on it takes focus."""

    AUTO_FOCUS = ""
    COMPONENT_CLASSES = {f"role--{role}" for role in _ROLES}

    @cached_property
    def looks(self) -> dict[Role, Style]:
        return {role: self.get_component_rich_style(f"role--{role}") for role in _ROLES}

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # this is the only screen, and its styles have just been applied

    def redraw(self) -> None:
        """Brings every pane up to date."""
        for pane in self.query(Pane):
            pane.redraw()


class Pane(Widget, inherit_css=False):
    """A subclass says what to show in `draw`, and the style sheet says where."""

    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.shown = Box()
        self.drawn_at: Size | None = None  # none while `shown` is out of date
        self.measured_height: int | None = None  # what the layout was told, if it asked
        self.painted: tuple[Region, list[Strip]] | None = None  # what Textual was last given, while it still holds
        self.edge_being_labelled: list[Region] | None = None

    def draw(self, width: int, height: int) -> Box:
        """Gives what the pane shows now, in that much room inside its border."""
        raise NotImplementedError

    def lines_wanted(self, width: int) -> int:
        """Gives the pane's height, where the style sheet leaves it `auto`."""
        return len(self.draw(width, self.app.size.height).lines)

    def redraw(self) -> None:
        """Call it when what `draw` gives may have changed."""
        if self.drawn_at is None:
            self.refresh(layout=self.measured_height is not None)
            return
        width, height = self.drawn_at
        if self.measured_height not in (None, 0) and self.lines_wanted(width) != self.measured_height:
            self.refresh(layout=True, repaint=False)
        before = self.shown
        self.shown = self.visible_part(self.draw(width, height), height)
        self.label_border(before, is_painting=False)
        pairs = zip_longest(before.lines, self.shown.lines, fillvalue=())
        changes = [Region(0, y, _changed_width(old, new, width), 1) for y, (old, new) in enumerate(pairs) if old != new]
        if changes:
            self.refresh(*changes)

    def forget(self) -> None:
        """A pane that is out of sight is not kept up to date. It is drawn afresh when it is next painted."""
        self.drawn_at = None

    def visible_part(self, box: Box, height: int) -> Box:
        return box._replace(lines=box.lines[:height])

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        self.measured_height = self.lines_wanted(width)
        return self.measured_height

    def render_lines(self, crop: Region) -> list[Strip]:
        """The first painting at a size draws the pane, so that no empty frame is sent before it."""
        size = self.size
        if size != self.drawn_at:
            before = self.shown
            self.drawn_at = size
            self.shown = self.visible_part(self.draw(*size), size.height)
            self.label_border(before, is_painting=True)
            self.painted = None
        # Textual asks every pane for its lines whenever one of them changes.
        if self.painted is None or self.painted[0] != crop:
            self.painted = (crop, super().render_lines(crop))
        return self.painted[1]

    def render_line(self, y: int) -> Strip:
        width = self.drawn_at.width if self.drawn_at else 0
        spans = self.shown.lines[y] if y < len(self.shown.lines) else ()
        looks = cast(PaneScreen, self.screen).looks
        return Strip([Segment(text, looks[role]) for text, role in fit(spans, width)], width)

    def label_border(self, before: Box, *, is_painting: bool) -> None:
        if self.shown.title != before.title:
            self.edge_being_labelled = [] if is_painting else [self.edge(before.title, self.shown.title, 0)]
            self.border_title = self.as_content(self.shown.title)
        if self.shown.foot != before.foot:
            bottom = self.outer_size.height - 1
            self.edge_being_labelled = [] if is_painting else [self.edge(before.foot, self.shown.foot, bottom)]
            self.border_subtitle = self.as_content(self.shown.foot)
        self.edge_being_labelled = None

    def refresh(self, *regions: Region, **how: Any) -> Self:
        """Textual would paint the whole pane again for a new label in its border."""
        self.painted = None
        if self.edge_being_labelled is None:
            return super().refresh(*regions, **how)
        if self.edge_being_labelled:
            super().refresh(*self.edge_being_labelled)
        return self

    def edge(self, old: Line, new: Line, y: int) -> Region:
        """Gives the part of the border that holds either label."""
        width = len("╭─  ") + max(width_of(old), width_of(new))
        return Region(0, y, width, 1).translate(-self.content_offset)

    def as_content(self, spans: Line) -> Content:
        """Text that is given so is never read as markup."""
        return Content.assemble(*((text, self.screen.get_visual_style(f"role--{role}")) for text, role in spans))


class ScrollingPane(Pane, ScrollView, can_focus=False, inherit_bindings=False):
    """It may draw more lines than it has room for. Its border says how many are out of sight."""

    def first_line(self, height: int) -> int:
        """Gives the line that should stand at the top."""
        return self.scroll_offset.y

    def out_of_sight(self, above: int, below: int) -> Line:
        raise NotImplementedError

    def visible_part(self, box: Box, height: int) -> Box:
        # A new height changes nothing outside the pane, so no layout is asked for.
        self.set_reactive(Widget.virtual_size, Size(self.size.width, len(box.lines)))
        self.set_scroll(None, self.validate_scroll_y(self.first_line(height)))
        top = self.scroll_offset.y
        below = max(0, len(box.lines) - top - height)
        return Box(box.lines[top : top + height], box.title, self.out_of_sight(top, below) or box.foot)


def _changed_width(old: Line, new: Line, width: int) -> int:
    """Textual sends a line from the pane's left edge, so all that can be saved is the end that two lines share."""
    shared = 0
    for old_span, new_span in zip(reversed(fit(old, width)), reversed(fit(new, width)), strict=False):
        if old_span == new_span:
            shared += width_of([old_span])
            continue
        if old_span.role == new_span.role:
            shared_end = shared_start([old_span.text[::-1], new_span.text[::-1]])
            shared += len(shared_end) - len(shared_end.lstrip(" "))
        break
    return max(1, width - shared)
