"""The Textual app that shows a screen. Nothing takes focus: every key goes to the screen, in order."""

import gc
import os
from typing import Any

from textual.app import App
from textual.geometry import Size

from tui.terminal.canvas import Canvas
from tui.terminal.driver import Resized, TerminalDriver, Typed
from tui.terminal.link import OUTPUT, Link
from tui.terminal.painter import Painter
from tui.terminal.screen import Screen


class Viewer(App[None], inherit_css=False):
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None

    def __init__(self, shown: Screen, link: Link, painter: Painter) -> None:
        super().__init__(driver_class=TerminalDriver, ansi_color=True)
        self._disable_tooltips = self._disable_notifications = True  # two widgets fewer to import and mount
        self._shown, self._link, self._canvas = shown, link, Canvas(painter)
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
        if not os.isatty(OUTPUT):  # it hung up, and neither a signal nor the keyboard said so
            self.exit()
        elif self._shown.poll():
            self._draw()

    def _draw(self) -> None:
        if self._shown.is_done:
            self.exit()
        else:
            self._canvas.show(self._shown.frame(*self.size), self.size)

    def _build_driver(self, *_: Any, **__: Any) -> TerminalDriver:
        self._size = Size(*self._link.size)
        return TerminalDriver(self, self._link)

    def _display(self, screen: Any, renderable: Any) -> None:
        if renderable is not None and not self._batch_count and self._canvas.take_painting():
            super()._display(screen, renderable)

    def _set_pointer_shape(self, shape: str) -> None:
        """The mouse is left to the terminal."""

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print every local variable, secrets and all, on a screen that may be streamed."""
        self.crash = self.crash or error
        self.exit()
