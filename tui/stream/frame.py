"""The clean view in a terminal: large, calm, and centred."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from tui.stream.board import Board, Figure, Meter, News
from tui.text.lines import Line, Role, Span, bar, fit, joined, line, span, spread, width_of, wrap

_WIDEST = 116
_BARS = ((104, 10), (70, 6), (56, 3))  # from this width up, a bar of that many cells


class _Columns(NamedTuple):
    marker: int
    name: int
    bar: int
    figures: int


def clean_frame(board: Board, width: int, height: int) -> list[Line]:
    inner = max(1, min(_WIDEST, width - 4 * (width >= 60)))
    if board.figures:
        lines = _fight(board, inner, height)
    else:
        lines = [*[()] * ((height - 1) // 2), (Span(" " * ((inner - cell_len(board.title)) // 2)), span(board.title))]
    margin = Span(" " * ((width - inner) // 2))
    return [(margin, *fit(each, inner)) for each in lines[:height]] + [()] * (height - len(lines))


def figure_rows(board: Board, width: int) -> list[Line]:
    """One for each creature, however long."""
    columns = _columns(board, width)
    return [(*_lead(board, figure, columns), *_details(figure, columns)) for figure in board.figures]


def news_line(news: News) -> Line:
    role: Role = "plain" if news.tone == "muted" else "alarm" if news.glyph == "†" else news.tone
    return (span(f"{news.glyph:1} {news.text}", role),)


def _fight(board: Board, width: int, height: int) -> list[Line]:
    """The order comes first, but leaves the news a few lines. A small screen does without rules, then the title."""
    rule: list[Line] = [(Span("─" * width, "border"),)] * (height >= 12)
    header = [spread(line(board.title, "strong"), line(f" {board.round}", "warning"), width)] * (height >= 3) + rule
    room = height - len(header) - len(rule)
    order = _order(board, width, room - height // 6, is_airy=2 * len(board.figures) + 6 <= room)
    news: list[Line] = []
    for each in reversed(board.news):
        pieces, left = wrap(news_line(each), width, 4), max(0, room - len(order) - len(news))
        if news and len(pieces) > left:
            break
        news[:0] = pieces[:left]
    return [*header, *order, *(rule if news else ()), *news]


def _order(board: Board, width: int, room: int, *, is_airy: bool) -> list[Line]:
    """A long row goes on below while there is room, that of whoever acts first. Only then is it cut."""
    columns, (figures, footer) = _columns(board, width), _page(board, room)
    spare, rows = room - len(figures) - len(footer), {}
    for index, figure in sorted(enumerate(figures), key=lambda pair: not pair[1].acting):
        lead, details = _lead(board, figure, columns), _details(figure, columns)
        pieces = wrap(details, width - width_of(lead), 0)
        pieces = pieces if len(pieces) - 1 <= spare else (details,)
        spare -= len(pieces) - 1
        rows[index] = [(*lead, *pieces[0]), *((Span(" " * width_of(lead)), *piece) for piece in pieces[1:])]
    gap: list[Line] = [()] * (is_airy and spare > len(figures))
    return [*gap, *(each for index in sorted(rows) for each in (*rows[index], *gap)), *footer]


def _page(board: Board, room: int) -> tuple[Sequence[Figure], list[Line]]:
    """Those around whoever acts, and a line for the rest. Pages overlap by one, to show who is next."""
    figures = board.figures
    if len(figures) <= room:
        return figures, []
    size = max(1, room - (room > 2))
    marked = [at for at, each in enumerate(figures) if each.acting] + [
        at for at, each in enumerate(figures) if each.next
    ]
    at, step = next(iter(marked), 0), max(1, size - 1)
    shown = figures[min(at - at % step, len(figures) - size) :][:size]
    following = [line(f"{board.next_label} › {each.name}") for each in figures if each.next and each not in shown]
    return shown, [joined([line(f"… +{len(figures) - size}", "muted"), *following])] * (room > 2)


def _columns(board: Board, width: int) -> _Columns:
    meters = [meter for figure in board.figures for meter in figure.meters]
    return _Columns(
        marker=cell_len(board.next_label) if width >= 60 else 1,
        name=min(max((cell_len(figure.name) for figure in board.figures), default=0), max(8, width // 3)),
        bar=next((cells for least, cells in _BARS if width >= least), 0),
        figures=max((len(f"{meter.max}/{meter.max}") for meter in meters if meter.label), default=0),
    )


def _lead(board: Board, figure: Figure, columns: _Columns) -> Line:
    marker = "▶" if figure.acting else "" if not figure.next else board.next_label if columns.marker > 1 else "›"
    side: Role = "foe" if figure.side == "foe" else "friend"
    role: Role = "selected" if figure.acting else "muted" if figure.state == "dead" else side
    return (
        Span(f"{marker:>{columns.marker}} ", "warning" if figure.acting else "muted"),
        Span(f"{figure.handle:1} ", "muted"),
        *fit(line(figure.name, role), columns.name),
        Span("  " if columns.bar else " "),
    )


def _details(figure: Figure, columns: _Columns) -> Line:
    """A creature that is down says so first, where no cut can reach."""
    glyph = {"normal": "", "dead": "† "}.get(figure.state, "▼ ")
    health = line(glyph + figure.health, figure.tone) if figure.health else ()
    meters = [_meter(meter, columns) for meter in figure.meters]
    conditions = line(", ".join(figure.conditions), "warning") if figure.conditions else ()
    return joined(
        [health, *meters, conditions] if glyph else [*meters, health, conditions], "  " if columns.bar else " "
    )


def _meter(meter: Meter, columns: _Columns) -> Line:
    if not meter.label:
        return bar(meter.current, meter.max, meter.max)
    figures = f"{meter.current}/{meter.max}"
    if not columns.bar:
        return (span(f"{meter.label[0]}{figures}"),)
    label = meter.label if columns.bar == _BARS[0][1] else meter.label[0]
    return (
        span(f"{label} ", "muted"),
        *bar(meter.current, meter.max, columns.bar),
        Span(f" {figures:>{columns.figures}}"),
    )
