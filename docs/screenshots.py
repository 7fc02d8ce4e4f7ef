"""Plays the demo in a real pty, and draws what the terminal shows into the README's pictures: `make docs`."""

import tempfile
from html import escape
from itertools import groupby
from pathlib import Path

from tests.support.processes import Terminal

FOLDER = Path(__file__).with_name("pictures")
CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 19, 12
INK, PAPER = "#d8dee9", "#14171c"
COLOURS = {
    "red": "#bf3b45", "green": "#7fbf7a", "brown": "#e5c07b", "cyan": "#56b6c2", "brightred": "#ff6b72",
    "brightmagenta": "#d49cf0", "brightcyan": "#8be0ec", "brightwhite": "#ffffff",
}  # fmt: skip
ROUND = "n:roll all\r:set tutorial=no\rnE9\rnHc14\rn:effect Bless 10 attack+1 on pcs\rn:crit 1d12+3 x3 A by F\r\r\rn"


def take(name: str, language: str, size: tuple[int, int], keys: str, last_seen: str) -> None:
    with tempfile.TemporaryDirectory() as home:
        environment = {f"XDG_{kind}_HOME": home for kind in ("CONFIG", "DATA", "STATE")}
        environment |= {"LC_ALL": "C.UTF-8", "TERM": "xterm-256color", "NO_COLOR": ""}
        with Terminal("demo", "--seed", 21, "--lang", language, size=size, env=environment) as terminal:
            terminal.wait_for("Initiative")
            terminal.type(keys)
            terminal.wait_for(last_seen)
            while terminal.read(0.5):
                pass
            (FOLDER / f"{name}.svg").write_text(drawn(terminal), encoding="utf-8")


def drawn(terminal: Terminal) -> str:
    screen = terminal.screen
    width, height = screen.columns * CELL_WIDTH + 2 * MARGIN, screen.lines * CELL_HEIGHT + 2 * MARGIN
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" font-size="15"'
        ' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">',
        f'<rect width="{width}" height="{height}" rx="8" fill="{PAPER}"/>',
    ]
    for y in range(screen.lines):
        x = 0
        cells = (screen.buffer[y][column] for column in range(screen.columns))
        for look, run in groupby(cells, lambda cell: cell._replace(data=cell.data if cell.data in " █░" else "")):
            text = "".join(cell.data for cell in run)
            shapes += _run(text, look, MARGIN + x * CELL_WIDTH, MARGIN + y * CELL_HEIGHT)
            x += len(text)
    return "\n".join([*shapes, "</svg>\n"])


def _run(text, look, left, top):
    ink, paper = (COLOURS.get(colour, f"#{colour}") for colour in (look.fg, look.bg))
    ink, paper = INK if look.fg == "default" else ink, PAPER if look.bg == "default" else paper
    ink, paper = (paper, ink) if look.reverse else (ink, paper)
    width = len(text) * CELL_WIDTH
    if paper != PAPER:
        yield f'<rect x="{left}" y="{top}" width="{width}" height="{CELL_HEIGHT}" fill="{paper}"/>'
    if text[0] in "█░":  # fonts leave seams between blocks
        opacity = 1 if text[0] == "█" else 0.35
        yield f'<rect x="{left}" y="{top + 3}" width="{width}" height="13" fill="{ink}" opacity="{opacity}"/>'
    elif text.strip():
        weight = ' font-weight="bold"' if look.bold else ""
        yield f'<text x="{left}" y="{top + 14}" textLength="{width}" fill="{ink}"{weight}>{escape(text)}</text>'


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    take("dashboard", "en", (110, 27), ROUND + "Ac9", ": crit 9")
    take("clean-view", "en", (110, 27), ROUND + "v", "v view")
    take("tableau-de-bord", "fr", (110, 27), ROUND + "Ac9", ": critique 9")
