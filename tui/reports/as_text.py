"""Plain text, laid out by the same code as the screens."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from rich.cells import cell_len

from rules.fight.state import Creature, Fight
from tui.dashboard.panes import creature as creature_pane
from tui.dashboard.panes import initiative
from tui.stream.board import Board
from tui.stream.frame import figure_rows, news_line
from tui.systems.presenter import presenter_of
from tui.text.lines import Line, text_of
from tui.text.safety import one_line
from tui.wording.words import Words

_WIDTH = 79


def fight_text(words: Words, fight: Fight) -> Iterator[str]:
    stage = words("screen.round", round=fight.round) if fight.round else words("screen.not-started")
    yield " · ".join(filter(None, (one_line(fight.title), stage)))
    yield from _texts(initiative.unclipped(words, fight))
    yield from owed_text(words, fight)


def owed_text(words: Words, fight: Fight) -> Iterator[str]:
    for roll in fight.owed:
        from tui.dashboard.preview import owed_roll  # it brings in every command, which `show` seldom needs

        if who := fight.creature(roll.creature):
            yield words("cli.owed", who=who.name, roll=owed_roll(words, fight, who, roll))


def creature_text(words: Words, fight: Fight, creature: Creature) -> Iterator[str]:
    yield from _texts([creature_pane.title(words, creature), *creature_pane.details(words, fight, creature, 60)])


def board_text(board: Board) -> Iterator[str]:
    yield " · ".join(filter(None, (board.title, board.round)))
    yield from _texts(figure_rows(board, 5 * _WIDTH))
    yield from _texts([(), *map(news_line, board.news)] if board.news else [])


def odds_text(words: Words, fight: Fight) -> Iterator[str]:
    if not (rows := presenter_of(fight.system).threats(fight)):
        yield words("cli.no-threats")
        return
    cells = [
        [words.percent(v) if isinstance(v, Fraction) else "?" if v is None else one_line(v) for v in row.values()]
        for row in rows
    ]
    yield from table([[words(f"cli.column-{name}") for name in rows[0]], *cells])


def table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()


def _texts(lines: Iterable[Line]) -> Iterator[str]:
    return (text_of(each).rstrip() for each in lines)
