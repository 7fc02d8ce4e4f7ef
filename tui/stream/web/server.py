"""The web server. It has a fixed list of routes, all of which only read, and it knows nothing but the board."""

import asyncio
import logging
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from rules.refusal import Refusal
from saves.text.decoding import read_text
from tui.stream.follower import POLL_SECONDS, Follower
from tui.stream.web.address import Address
from tui.stream.web.markup import board_html, document
from tui.wording.words import Words

_BEAT_SECONDS = 15  # page.js takes a longer silence for a dead link
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; font-src data:; base-uri 'none'; form-action 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class CustomStyle:
    """The GM's style sheet. It is read for each page, so that a reload shows an edit."""

    def __init__(self, path: Path | None) -> None:
        if path and ".toml" in path.suffixes:  # one slip of the shell would publish every secret
            raise Refusal("serve.not-css", file=path)
        self._path, self._text = path, read_text(path) if path else ""

    def text(self) -> str:
        with suppress(Refusal):
            self._text = read_text(self._path) if self._path else ""
        return self._text


class Server:
    def __init__(self, follower: Follower, address: Address, style: CustomStyle) -> None:
        self._follower, self._address, self._style = follower, address, style
        self._viewers: set[asyncio.Event] = set()
        self._is_closing = False

    async def run(self, listener: socket.socket, on_ready: Callable[[], None]) -> None:
        """Until Ctrl+C or SIGTERM."""
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, self._close)
        logging.getLogger("aiohttp.server").disabled = True  # or anyone's malformed request prints a traceback
        runner = web.AppRunner(self._application(), access_log=None, handler_cancellation=True, shutdown_timeout=0.5)
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            on_ready()
            while not self._is_closing:
                await asyncio.sleep(POLL_SECONDS)
                if self._follower.poll():
                    self._wake_viewers()
        finally:
            await runner.cleanup()

    def _application(self) -> web.Application:
        css, script = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("page.css", "page.js"))
        application = web.Application(middlewares=[self._check_host])
        application.add_routes(
            [
                _route("/", "text/html", lambda: document(self._follower.board, is_overlay=False)),
                _route("/overlay", "text/html", lambda: document(self._follower.board, is_overlay=True)),
                _route("/page.css", "text/css", lambda: css),
                _route("/page.js", "text/javascript", lambda: script),
                _route("/custom.css", "text/css", self._style.text),
                web.get("/events", self._events, allow_head=False),
            ]
        )
        return application

    @web.middleware
    async def _check_host(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if not self._address.answers_to(request.headers.get("Host", "")):
            raise web.HTTPForbidden(text=Words(self._follower.board.language)("serve.wrong-host"), headers=_HEADERS)
        return await handler(request)

    async def _events(self, request: web.Request) -> web.StreamResponse:
        """The whole board at once, then whenever it changes: a secret action sends nothing, not even its timing."""
        response = web.StreamResponse(headers=_HEADERS | {"Content-Type": "text/event-stream"})
        self._viewers.add(woken := asyncio.Event())
        sent = None
        try:
            with suppress(ConnectionError):
                await response.prepare(request)
                while not self._is_closing:
                    woken.clear()
                    board = self._follower.board
                    event = "event: beat\ndata:" if board == sent else f"data: {board_html(board)}"
                    await response.write(f"{event}\n\n".encode())
                    sent = board
                    with suppress(TimeoutError):
                        await asyncio.wait_for(woken.wait(), _BEAT_SECONDS)
        finally:
            self._viewers.discard(woken)
        return response

    def _wake_viewers(self) -> None:
        for viewer in self._viewers:
            viewer.set()

    def _close(self) -> None:
        self._is_closing = True
        self._wake_viewers()


def _route(path: str, content_type: str, text: Callable[[], str]) -> web.RouteDef:
    async def answer(_: web.Request) -> web.Response:
        return web.Response(text=text(), content_type=content_type, headers=_HEADERS)

    return web.get(path, answer)
