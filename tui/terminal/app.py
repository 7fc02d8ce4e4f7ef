"""Showing a screen on the terminal."""

from tui.terminal.link import Link
from tui.terminal.painter import Painter
from tui.terminal.screen import Screen
from tui.terminal.themes import has_256_colours, theme_named


def show(screen: Screen, theme: str) -> None:
    """Until the screen is done or the link drops. A crash is raised once the terminal is restored."""
    with Link() as link:
        size = link.size
        painter = Painter(theme_named(theme, has_256_colours=has_256_colours()), link.write, size)
        painter.show(screen.frame(*size), size)
        # Textual is half of start-up. The fight can be read while it loads, and keys typed meanwhile wait their turn.
        from tui.terminal.viewer import Viewer

        viewer = Viewer(screen, link, painter)
        viewer.run()
    if viewer.crash:
        raise viewer.crash
