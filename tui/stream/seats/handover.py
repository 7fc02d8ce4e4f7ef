"""One process writes a fight. The server hands a tap to the one that holds it, or else holds it for that one tap."""

import asyncio
import os
from contextlib import closing, suppress

import msgspec

from rules.dice.rolling import Dice
from rules.refusal import Refusal
from saves.disk.lock import Held
from saves.fights import opening, recent
from saves.fights.paths import FightPaths
from saves.fights.store import Store
from saves.prep.defaults import under_system
from tui.config import Config
from tui.session import Session
from tui.stream.seats.door import socket_of
from tui.stream.seats.playing import play_errand
from tui.stream.seats.taps import AnyTap, Errand, Receipt

_PATIENCE = 5  # seconds, for a holder that is starting, ending or suspended
_RETRY_SECONDS = 0.05
_BUSY = Receipt(503, "seat.busy")


class Courier:
    def __init__(self, config: Config, dice: Dice) -> None:
        self._config = config
        self._dice = dice

    async def deliver(self, paths: FightPaths, seat: str, tap: AnyTap) -> Receipt:
        """After a 503 the tap may or may not have been played, so the phone sends it again."""
        errand = Errand(os.fsencode(paths.save), seat, tap)
        with suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE):
                while (receipt := await self._try(paths, errand)) is None:
                    await asyncio.sleep(_RETRY_SECONDS)
                return receipt
        return _BUSY

    async def _try(self, paths: FightPaths, errand: Errand) -> Receipt | None:
        defaults = under_system(self._config.options, recent.asked_system(paths))
        try:
            store = Store(opening.resume(paths, defaults), is_interactive=False)
        except Held as held:
            return await _ask_the_holder(str(held.facts.get("pid")), errand)
        except Refusal:
            return _BUSY
        with closing(Session(store, self._config, self._dice)) as session:
            return play_errand(session, errand)


async def _ask_the_holder(pid: str, errand: Errand) -> Receipt | None:
    """Gives None if that process has no door open."""
    try:
        reader, writer = await asyncio.open_unix_connection(socket_of(pid))
    except OSError:
        return None
    with closing(writer):
        try:
            writer.write(msgspec.json.encode(errand) + b"\n")
            return msgspec.json.decode(await reader.readline(), type=Receipt)
        except (OSError, msgspec.DecodeError):  # it ended in mid-action
            return _BUSY
