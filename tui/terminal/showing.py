"""Starting an app on the terminal."""

import os
from collections.abc import Callable
from typing import Protocol

from tui.terminal.link import Link


class Runnable(Protocol):
    def run_on(self, link: Link) -> None: ...


def show(make_app: Callable[[], Runnable]) -> None:
    """Textual is half of start-up, so `make_app` imports it once the terminal is ready for keys typed ahead."""
    os.environ.setdefault("TEXTUAL_FPS", "500")  # nothing is animated, so a key need never wait for the next frame
    with Link() as link:
        make_app().run_on(link)
