"""The clean view in a terminal: large, calm, and centred."""

from typing import cast

from rich.cells import cell_len

from tui.stream.board import Board, Figure, Meter, News
from tui.text.lines import Line, Role, Span, bar, fit, joined, line, span, spread, wrap

_WIDEST = 110


def clean_frame(board: Board, width: int, height: int) -> list[Line]:
    inner = max(1, min(_WIDEST, width - 2 * (2 if width >= 60 else 0)))
    rule = (Span("─" * inner, "border"),)
    news = [piece for each in board.news for piece in wrap(news_line(each), inner, 4)]
    room = height - 3 - min(len(board.news), max(1, height // 5))
    is_airy = 2 * len(board.figures) + 1 <= height - 3 - 6
    rows = figure_rows(board, inner)
    rows = [*(piece for row in rows for piece in ((), row)), ()] if is_airy else _window(board, rows, room)
    top = [
        spread(line(board.title, "strong"), line(board.round, "warning"), inner),
        rule,
        *rows,
        *([rule] if rows[1:] else []),
    ]
    lines = [*top, *news[max(0, len(news) - max(0, height - len(top))) :]][:height]
    margin = Span(" " * ((width - inner) // 2))
    return [(margin, *fit(each, inner)) for each in lines] + [()] * (height - len(lines))


def figure_rows(board: Board, width: int) -> list[Line]:
    name_width = min(max((cell_len(figure.name) for figure in board.figures), default=0), max(8, width // 4))
    label_width = len(board.next_label) + 1 if width >= 60 else 2
    meter_width = 12 if width >= 100 else 6 if width >= 70 else 3
    return [_row(board, figure, label_width, name_width, meter_width) for figure in board.figures]


def news_line(news: News) -> Line:
    role = cast(Role, news.tone if news.tone != "muted" else "plain")
    return (Span(f"{news.glyph:1} ", role), span(news.text, role))


def _row(board: Board, figure: Figure, label_width: int, name_width: int, meter_width: int) -> Line:
    marker = "▶" if figure.acting else (board.next_label if label_width > 2 else "›") if figure.next else ""
    is_down = figure.state != "normal"
    role: Role = (
        "selected"
        if figure.acting
        else "muted"
        if figure.state == "dead"
        else "foe"
        if figure.side == "foe"
        else "friend"
    )
    health = line(
        ("† " if figure.state == "dead" else "▼ " * is_down) + figure.health, "danger" if is_down else "muted"
    )
    details = [
        joined((_meter(meter, meter_width) for meter in figure.meters), "  "),
        health if figure.health else (),
        line(", ".join(figure.conditions), "warning") if figure.conditions else (),
    ]
    return (
        Span(marker.rjust(label_width - 1) + " ", "warning" if figure.acting else "muted"),
        Span(f"{figure.handle:1} ", "muted"),
        *fit(line(figure.name, role), name_width),
        Span("  "),
        *joined(details, "  "),
    )


def _meter(meter: Meter, width: int) -> Line:
    if not meter.label:
        return bar(meter.current, meter.max, meter.max)
    figures = Span(f" {meter.current}/{meter.max}".ljust(6))
    return (
        span(f"{meter.label[: None if width > 6 else 1]} ", "muted"),
        *bar(meter.current, meter.max, width),
        figures,
    )


def _window(board: Board, rows: list[Line], room: int) -> list[Line]:
    """The page that holds whoever acts."""
    if len(rows) <= room or room < 2:
        return rows[: max(1, room)]
    at = next((index for index, figure in enumerate(board.figures) if figure.acting), 0)
    first = min(at // (room - 1) * (room - 1), len(rows) - room + 1)
    return [*rows[first : first + room - 1], line(f"… +{len(rows) - room + 1}", "muted")]
