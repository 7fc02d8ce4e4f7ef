"""The Textual app that shows a screen. Nothing takes focus: every key goes to the screen, in order."""

from collections.abc import Sequence
from typing import Protocol

from textual import events
from textual.app import App, ComposeResult

from tui.terminal.canvas import Canvas
from tui.terminal.driver import TerminalDriver, Typed
from tui.terminal.keys import Key
from tui.terminal.themes import theme_named
from tui.text.lines import Line


class Screen(Protocol):
    is_done: bool
    poll_seconds: float

    def feed(self, keys: Sequence[Key]) -> None: ...

    def poll(self) -> bool:
        """Looks at the disk, and says whether the frame may have changed."""

    def frame(self, width: int, height: int) -> Sequence[Line]: ...


class _Viewer(App[None]):
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None

    def __init__(self, shown: Screen, theme: str) -> None:
        super().__init__(driver_class=TerminalDriver, ansi_color=True)
        self._shown, self._canvas = shown, Canvas(theme_named(theme))
        self.crash: Exception | None = None

    def compose(self) -> ComposeResult:
        yield self._canvas

    def on_mount(self) -> None:
        self._draw()
        self.set_interval(self._shown.poll_seconds, self._poll)

    def on_resize(self, event: events.Resize) -> None:
        self._canvas.show(self._shown.frame(*event.size), event.size.width)

    def on_typed(self, typed: Typed) -> None:
        if not self._shown.is_done:
            self._shown.feed(typed.keys)
            self._draw()
        if "ctrl+l" in typed.keys:
            self._canvas.refresh()

    def _poll(self) -> None:
        if self._shown.poll():
            self._draw()

    def _draw(self) -> None:
        if self._shown.is_done:
            self.exit()
        else:
            self._canvas.show(self._shown.frame(*self.size), self.size.width)

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print every local variable, secrets and all, on a screen that may be streamed."""
        self.crash = self.crash or error
        self.exit()


def show(screen: Screen, theme: str) -> None:
    """Until the screen is done or the link drops. A crash is raised once the terminal is restored."""
    viewer = _Viewer(screen, theme)
    viewer.run(mouse=False)
    if viewer.crash:
        raise viewer.crash
