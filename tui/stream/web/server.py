"""The web server. It has a fixed list of routes. Those of this file only read, and know nothing but the board."""

import asyncio
import logging
import signal
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

from aiohttp import web
from aiohttp.typedefs import Handler

from rules.refusal import Refusal
from saves.text.decoding import read_text
from tui.stream.follower import POLL_SECONDS, Follower
from tui.stream.web import markup
from tui.stream.web.address import Address
from tui.stream.web.feed import Feed, Source
from tui.stream.web.seat_routes import Seating, SeatRoutes
from tui.wording.words import Words

_LARGEST_REQUEST = 4096  # bytes
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; font-src data:; base-uri 'none'; form-action 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_WAITING_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'unsafe-inline'; connect-src 'self'",
    "Cache-Control": "max-age=31536000, immutable",
}
_BUNDLES = {
    "page.css": ["page.css"],
    "page.js": ["link.js", "layout.js", "board.js"],
    "phone.css": ["phone.css"],
    "phone.js": ["link.js", "phone.js"],
}


class CustomStyle:
    """The GM's style sheet. It is read for each page, so that a reload shows an edit."""

    def __init__(self, path: Path | None) -> None:
        if path and ".toml" in path.suffixes:  # one slip of the shell would publish every secret
            raise Refusal("serve.not-css", file=path)
        self._path = path
        self._text = read_text(path) if path else ""

    def text(self) -> str:
        if self._path:
            with suppress(Refusal):
                self._text = read_text(self._path)
        return self._text


class Server:
    def __init__(
        self, follower: Follower, address: Address, style: CustomStyle, seating: Seating | None = None
    ) -> None:
        self._follower = follower
        self._address = address
        self._style = style
        self._words = Words(follower.board.language)
        self._feed = Feed()
        self._board_html = markup.board_html(follower.board)  # made once, however many watch
        self._seats = SeatRoutes(seating, follower, self._feed, self._catch_up) if seating else None

    async def run(self, listener: socket.socket, on_ready: Callable[[], None]) -> None:
        """Serves until Ctrl+C or SIGTERM."""
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, self._feed.close)
        logging.getLogger("aiohttp.server").disabled = True  # or anyone's malformed request prints a traceback
        runner = web.AppRunner(self._application(), access_log=None, handler_cancellation=True, shutdown_timeout=0.5)
        await runner.setup()
        beating = asyncio.create_task(self._feed.keep_beating())
        try:
            await web.SockSite(runner, listener).start()
            on_ready()
            while not self._feed.is_closed:
                await asyncio.sleep(POLL_SECONDS)
                self._catch_up()
        finally:
            beating.cancel()
            await runner.cleanup()

    def _catch_up(self) -> None:
        if self._follower.poll():
            self._board_html = markup.board_html(self._follower.board, self._follower.fresh)
            self._feed.wake()
        if self._seats:
            self._seats.follow()

    def _application(self) -> web.Application:
        application = web.Application(middlewares=[self._check_the_site], client_max_size=_LARGEST_REQUEST)
        application.on_response_prepare.append(_add_headers)
        application.add_routes(
            [
                _route("/", self._page),
                _route("/overlay", self._overlay),
                _route("/custom.css", lambda _: self._style.text()),
                *map(_bundle, _BUNDLES),
                web.get("/launcher", self._launcher),
                web.get("/waiting", self._waiting),
                web.get("/events", self._events, allow_head=False),
                web.get("/socket", self._socket, allow_head=False),
            ]
        )
        if self._seats:
            application.add_routes(self._seats.routes())
        return application

    @web.middleware
    async def _check_the_site(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """A browser lets any site open a socket here or post here, but it says which site that is."""
        is_another_site = False
        if request.method == "POST" or "Upgrade" in request.headers:
            origin = request.headers.get("Origin")
            is_another_site = origin is not None and origin.partition("://")[2].lower() != request.host.lower()
        if is_another_site or not self._address.answers_to(request.headers.get("Host", "")):
            raise web.HTTPForbidden(text=self._words("serve.wrong-host"))
        return await handler(request)

    def _page(self, request: web.Request) -> str:
        look = self._choice(request, "look", markup.LOOKS) or markup.LOOKS[0]
        return markup.document(self._follower.board, markup.Presentation(look=look))

    def _overlay(self, request: web.Request) -> str:
        look = self._choice(request, "look", markup.LOOKS) or markup.LOOKS[0]
        part = self._choice(request, "show", markup.PARTS)
        return markup.document(self._follower.board, markup.Presentation(is_overlay=True, part=part, look=look))

    async def _launcher(self, request: web.Request) -> web.Response:
        """The file points to the address by which it was fetched, so it also works through a tunnel."""
        query = self._overlay_query(request)
        page = markup.launcher(f"http://{request.host}/overlay{query}", f"http://{request.host}/waiting{query}")
        download = f'attachment; filename="estocade-{request.query.get("show") or "overlay"}.html"'
        return web.Response(text=page, content_type="text/html", headers={"Content-Disposition": download})

    async def _waiting(self, request: web.Request) -> web.Response:
        page = markup.launcher(f"overlay{self._overlay_query(request)}")
        return web.Response(text=page, content_type="text/html", headers=_WAITING_HEADERS)

    def _overlay_query(self, request: web.Request) -> str:
        asked = {
            "show": self._choice(request, "show", markup.PARTS),
            "look": self._choice(request, "look", markup.LOOKS),
        }
        query = urlencode({key: value for key, value in asked.items() if value})
        return f"?{query}" if query else ""

    def _choice(self, request: web.Request, key: str, choices: Sequence[str]) -> str:
        value = request.query.get(key, "")
        if value and value not in choices:
            raise web.HTTPBadRequest(text=self._words("serve.bad-query", name=key, typed=value[:80], choices=choices))
        return value

    async def _events(self, request: web.Request) -> web.StreamResponse:
        return await self._feed.over_events(request, self._boards_from_now())

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        return await self._feed.over_a_socket(request, self._boards_from_now())

    def _boards_from_now(self) -> Source:
        """What happened before a viewer came is not fresh to that viewer."""
        on_arrival = self._board_html
        still = markup.board_html(self._follower.board)
        return lambda: still if self._board_html is on_arrival else self._board_html


async def _add_headers(_request: web.Request, response: web.StreamResponse) -> None:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)


def _bundle(name: str) -> web.RouteDef:
    folder = Path(__file__).with_name("static")
    text = "".join((folder / each).read_text(encoding="utf-8") for each in _BUNDLES[name])
    return _route(f"/{name}", lambda _: text)


def _route(path: str, text: Callable[[web.Request], str]) -> web.RouteDef:
    content_type = {".css": "text/css", ".js": "text/javascript", "": "text/html"}[Path(path).suffix]

    async def answer(request: web.Request) -> web.Response:
        return web.Response(text=text(request), content_type=content_type)

    return web.get(path, answer)
