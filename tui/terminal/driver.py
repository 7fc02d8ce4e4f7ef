"""Our own Textual driver. The stock one merges Esc with the next key, polls while idle, and spins after a hang-up."""

import asyncio
import os
import select
import signal
import termios
import threading
import tty
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from textual import events
from textual.driver import Driver
from textual.geometry import Size
from textual.message import Message

from tui.terminal import charset
from tui.terminal.keys import Decoder, Key

_INPUT, _OUTPUT = 0, 1
# The other screen, no cursor, no wrapping, bracketed pastes, and a keypad that sends digits. The mouse is left alone.
_ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h\x1b[?1l\x1b>\x1b[2J"
_LEAVE = "\x1b[0m\x1b[?2004l\x1b[?7h\x1b[2J\x1b[H\x1b[?1049l\x1b[?25h"
_LAST_WRITE = 2  # how long to wait for a link that may be dead


class Typed(Message):
    """All the keys of one read, in order."""

    def __init__(self, keys: list[Key]) -> None:
        super().__init__()
        self.keys = keys


class Resized(Message):
    """Follows Textual's own event, which it drops if the size is the same."""


class TerminalDriver(Driver):
    _attributes: list[Any] | None = None
    _pause: asyncio.TimerHandle | None = None

    def start_application_mode(self) -> None:
        self._decoder = Decoder(charset.encoding())
        self._output = SimpleQueue[str | None]()
        self._writer = threading.Thread(target=self._write_out, daemon=True)
        self._writer.start()
        with suppress(termios.error):
            self._attributes, raw = termios.tcgetattr(_INPUT), termios.tcgetattr(_INPUT)
            raw[tty.LFLAG] &= ~(termios.ECHO | termios.ICANON | termios.IEXTEN | termios.ISIG)
            raw[tty.IFLAG] &= ~(termios.IXON | termios.IXOFF | termios.ICRNL | termios.INLCR | termios.IGNCR)
            raw[tty.CC][termios.VMIN], raw[tty.CC][termios.VTIME] = 1, 0
            termios.tcsetattr(_INPUT, termios.TCSANOW, raw)  # at once, so that keys typed ahead are kept
        self.write(_ENTER)
        self._measure()
        self._loop.add_signal_handler(signal.SIGWINCH, self._resized)
        for ending in (signal.SIGHUP, signal.SIGTERM, signal.SIGINT, signal.SIGQUIT):
            self._loop.add_signal_handler(ending, self._app.exit)
        if os.isatty(_INPUT):
            self._loop.add_reader(_INPUT, self._read)

    def write(self, data: str) -> None:
        self._output.put(data)

    def disable_input(self) -> None:
        self._loop.remove_reader(_INPUT)

    def stop_application_mode(self) -> None:
        self.disable_input()
        self.write(_LEAVE)
        self._output.put(None)
        self._writer.join(_LAST_WRITE)
        if self._attributes:
            with suppress(termios.error):
                termios.tcsetattr(_INPUT, termios.TCSANOW, self._attributes)
                termios.tcflush(_INPUT, termios.TCIFLUSH)  # or the shell would run what was typed after `q`

    def _read(self) -> None:
        try:
            data = os.read(_INPUT, 65536)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if not data:  # the link is gone
            self.disable_input()
            self._app.exit()
            return
        if self._pause:
            self._pause.cancel()
        self._send(self._decoder.feed(data))
        if patience := self._decoder.patience:
            self._pause = self._loop.call_later(patience, lambda: self._send(self._decoder.pause()))

    def _send(self, keys: list[Key]) -> None:
        if keys:
            self._app.post_message(Typed(keys))

    def _resized(self) -> None:
        self._measure()
        self._app.post_message(Resized())

    def _measure(self) -> None:
        columns = rows = 0
        with suppress(OSError):
            columns, rows = os.get_terminal_size(_OUTPUT)
        size = Size(columns or 80, rows or 24)
        self._app.post_message(events.Resize(size, size))

    def _write_out(self) -> None:
        """In a thread, so that a stalled link never holds up keys and saves."""
        with suppress(OSError):
            while (text := self._output.get()) is not None:
                data = memoryview(text.encode(errors="replace"))
                while data:
                    select.select([], [_OUTPUT], [])  # another program may have left it non-blocking
                    with suppress(BlockingIOError):
                        data = data[os.write(_OUTPUT, data) :]
