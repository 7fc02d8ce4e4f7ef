"""The board as HTML. Every text goes through `_tag`, which escapes it. The classes are the manual's CSS hooks."""

from html import escape

from tui.stream.board import Board, Figure, Meter, News
from tui.text.lines import health_role
from tui.wording.words import Words

_MOMENTS = {"✸": "critical", "▼": "fall", "†": "death"}
_MOST_IN_ONE_COLUMN = 14

_DOCUMENT = """<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
{title}
<link rel="icon" href="data:,">
<link rel="stylesheet" href="page.css">
<link rel="stylesheet" href="custom.css">
<script src="page.js" defer></script>
<body class="{kind}">
{board}
{offline}
</body>
</html>
"""


class _Html(str):
    """Text that is already markup."""


def document(board: Board, *, is_overlay: bool) -> str:
    return _DOCUMENT.format(
        language=board.language,
        title=_tag("title", "", board.title or "Estocade"),
        kind="overlay" if is_overlay else "page",
        board=board_html(board),
        offline=_tag("p", "offline", Words(board.language)("serve.offline"), role="status", hidden=""),
    )


def board_html(board: Board) -> str:
    """All on one line, which is what an event carries."""
    return _tag(
        "main",
        "many" if len(board.figures) > _MOST_IN_ONE_COLUMN else "" if board.figures else "empty",
        _tag("header", "", _tag("h1", "title", board.title), _tag("p", "round", board.round)),
        _tag(
            "section",
            "turn",
            *(_call("now", board.acting_label, each) for each in board.figures if each.acting),
            *(_call("then", board.next_label, each) for each in board.figures if each.next),
        ),
        _tag("ol", "creatures", *map(_creature, board.figures)),
        _tag("ol", "events", *map(_event, reversed(board.news))),
        lang=board.language,
    )


def _call(classes: str, label: str, figure: Figure) -> _Html:
    return _tag("p", classes, _tag("small", "", label), " ", _tag("b", "", figure.name))


def _creature(figure: Figure) -> _Html:
    classes = ["creature", figure.side, figure.state, *["acting"] * figure.acting, *["next"] * figure.next]
    health = [_tag("span", f"health {figure.tone}", figure.health)] if figure.health else []
    conditions = [_tag("span", "condition", each) for each in figure.conditions]
    if figure.meters:  # they leave no room beside them
        health, conditions = [], health + conditions
    return _tag(
        "li",
        " ".join(classes),
        _tag("span", "handle", figure.handle),
        _tag("span", "name", figure.name),
        _tag("div", "state", *health, *map(_meter, figure.meters)),
        _tag("div", "conditions", *conditions),
    )


def _meter(meter: Meter) -> _Html:
    figures = _tag("span", "figures", _tag("b", "", str(meter.current)), f"/{meter.max}")
    caption = [_tag("span", "label", meter.label), " ", figures] if meter.label else []
    bar = _tag("progress", "", value=str(meter.current), max=str(meter.max))
    return _tag("div", f"pool {health_role(meter.current, meter.max)}", *caption, bar)


def _event(news: News) -> _Html:
    return _tag("li", f"event {_MOMENTS.get(news.glyph, news.tone)}", news.text)


def _tag(name: str, classes: str, *children: str, **attributes: str) -> _Html:
    attributes = {"class": classes, **attributes} if classes else attributes
    opening = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
    inside = "".join(child if isinstance(child, _Html) else escape(child) for child in children)
    return _Html(f"<{name}{opening}>{inside}</{name}>")
