"""The Textual app that shows a screen. Nothing takes focus: every key goes to the screen, in order."""

import gc
import os
from collections.abc import Sequence
from typing import Any, Protocol

from textual.app import App

from tui.terminal.canvas import Canvas
from tui.terminal.driver import Resized, TerminalDriver, Typed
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


class _Viewer(App[None], inherit_css=False):
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None

    def __init__(self, shown: Screen, theme: str) -> None:
        super().__init__(driver_class=TerminalDriver, ansi_color=True)
        self._disable_tooltips = self._disable_notifications = True  # two widgets fewer to import and mount
        has_256_colours = self.console.color_system in ("256", "truecolor")
        self._shown, self._canvas = shown, Canvas(theme_named(theme, has_256_colours=has_256_colours), self._write)
        self.crash: Exception | None = None

    def get_default_screen(self) -> Canvas:
        return self._canvas

    def on_mount(self) -> None:
        self._draw()
        self.set_interval(self._shown.poll_seconds, self._poll)
        gc.freeze()  # what start-up built stays for good, and going through it would delay a key

    def on_resized(self, _: Resized) -> None:
        """Even back to the same size, the terminal may have cut or moved what it showed."""
        self._draw()
        self._canvas.repaint()

    def on_typed(self, typed: Typed) -> None:
        if not self._shown.is_done:
            self._shown.feed(typed.keys)
            self._draw()
        if "ctrl+l" in typed.keys:
            self._canvas.repaint()

    def _poll(self) -> None:
        if not os.isatty(1):  # it hung up, and neither a signal nor the keyboard said so
            self.exit()
        elif self._shown.poll():
            self._draw()

    def _draw(self) -> None:
        if self._shown.is_done:
            self.exit()
        else:
            self._canvas.show(self._shown.frame(*self.size), self.size)

    def _write(self, text: str) -> None:
        if self._driver:
            self._driver.write(text)

    def _display(self, screen: Any, renderable: Any) -> None:
        if renderable is not None and not self._batch_count and self._canvas.take_painting():
            super()._display(screen, renderable)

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
