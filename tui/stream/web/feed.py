"""Keeping browsers up to date, over a WebSocket or a stream of server-sent events."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from aiohttp import web

_BEAT_SECONDS = 3  # link.js takes a longer silence for a dead link
_LONGEST_MESSAGE = 1024  # a viewer has nothing to say

Source = Callable[[], str]
"""Gives the HTML that a viewer should now see."""


class Feed:
    """It sends the whole HTML whenever that changes, and a steady beat.

    A secret action sends nothing and delays no beat, so not even its timing is given away.
    """

    def __init__(self) -> None:
        self.is_closed = False
        self._beats = 0
        self._viewers: set[asyncio.Event] = set()

    async def keep_beating(self) -> None:
        while True:
            await asyncio.sleep(_BEAT_SECONDS)
            self._beats += 1
            self.wake()

    def wake(self) -> None:
        for viewer in self._viewers:
            viewer.set()

    def close(self) -> None:
        self.is_closed = True
        self.wake()

    async def over_events(self, request: web.Request, source: Source) -> web.StreamResponse:
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})

        async def send(html: str) -> None:
            event = f"data: {html}" if html else "event: beat\ndata:"
            await response.write(f"{event}\n\n".encode())

        with suppress(ConnectionError):
            await response.prepare(request)
            await self._keep_posted(source, send)
        return response

    async def over_a_socket(self, request: web.Request, source: Source) -> web.StreamResponse:
        connection = web.WebSocketResponse(max_msg_size=_LONGEST_MESSAGE, compress=False)
        await connection.prepare(request)

        async def post() -> None:
            await self._keep_posted(source, connection.send_str)
            await connection.close()

        posting = asyncio.create_task(post())
        try:
            async for _ in connection:  # reading is how a viewer is seen to leave
                pass
        finally:
            posting.cancel()
        return connection

    async def _keep_posted(self, source: Source, send: Callable[[str], Awaitable[None]]) -> None:
        woken = asyncio.Event()
        self._viewers.add(woken)
        sent = ""
        beats = self._beats
        try:
            with suppress(ConnectionError):
                while not self.is_closed:
                    woken.clear()
                    html = source()
                    if html != sent:
                        sent = html
                        await send(html)
                    elif beats != self._beats:
                        beats = self._beats
                        await send("")
                    await woken.wait()
        finally:
            self._viewers.discard(woken)
