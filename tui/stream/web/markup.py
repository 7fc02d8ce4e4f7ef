"""The pages as HTML. Their templates escape every text."""

import re
from collections.abc import Collection
from typing import NamedTuple

from jinja2 import Environment, PackageLoader

from tui.stream.board import Board
from tui.stream.seats.view import SeatView
from tui.text.lines import health_role
from tui.wording.words import Words, with_minus

PARTS = ("order", "party", "turn", "events")
LOOKS = ("dark", "light")

_TEMPLATES = Environment(loader=PackageLoader("tui.stream.web"), autoescape=True, auto_reload=False)
_TEMPLATES.globals["health_role"] = health_role
_TEMPLATES.filters["with_minus"] = with_minus
_LINE_BREAK = re.compile(r"\n\s*")


class Presentation(NamedTuple):
    """What the address of a page asks for."""

    is_overlay: bool = False
    part: str = ""  # one of PARTS, to show it alone
    look: str = LOOKS[0]


def document(board: Board, presentation: Presentation) -> str:
    layout = "overlay" if presentation.is_overlay else "page"
    classes = layout
    if presentation.part:
        layout = "part"
        classes += f" only-{presentation.part}"
    words = Words(board.language)
    return render("document.html", board=board, words=words, layout=layout, classes=classes, look=presentation.look)


def board_html(board: Board, fresh: Collection[int] = ()) -> str:
    """`fresh` says which events have just happened: 0 is the newest."""
    return render("board.html", board=board, fresh=fresh)


def seat_document(board: Board, view: SeatView | None) -> str:
    words = Words(board.language)
    return render("phone_page.html", board=board, view=view, words=words, layout="seat", classes="seat", look=LOOKS[0])


def seat_html(board: Board, view: SeatView | None) -> str:
    return render("phone.html", board=board, view=view, words=Words(board.language))


def launcher(overlay_url: str, waiting_url: str = "") -> str:
    """Gives a page that turns into the overlay as soon as the server answers."""
    return _TEMPLATES.get_template("launcher.html").render(overlay=overlay_url, waiting=waiting_url)


def render(template: str, **facts: object) -> str:
    """Gives it all on one line, as a server-sent event needs."""
    return _LINE_BREAK.sub("", _TEMPLATES.get_template(template).render(facts))
