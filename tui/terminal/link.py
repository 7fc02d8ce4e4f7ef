"""The terminal while the app holds it. However the app ends, it is left as it was found."""

import os
import select
import signal
import termios
import threading
import tty
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, Self

INPUT, OUTPUT = 0, 1
ENDINGS = (signal.SIGHUP, signal.SIGTERM, signal.SIGINT, signal.SIGQUIT)
# The other screen, no cursor, no wrapping, bracketed pastes, and a keypad that sends digits. The mouse is left alone.
_ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h\x1b[?1l\x1b>\x1b[0m\x1b[2J"
_LEAVE = "\x1b[0m\x1b[?2004l\x1b[?7h\x1b[2J\x1b[H\x1b[?1049l\x1b[?25h"
_LAST_WRITE = 2  # seconds to wait for a link that may be dead


class Link:
    def __init__(self) -> None:
        self._attributes: list[Any] | None = None
        self.must_end = False
        self._output = SimpleQueue[bytes | None]()
        self._writer = threading.Thread(target=self._write_out, daemon=True)

    def __enter__(self) -> Self:
        for ending in ENDINGS:  # until the event loop takes them
            signal.signal(ending, self._note_ending)
        self._writer.start()
        with suppress(termios.error):
            self._attributes, raw = termios.tcgetattr(INPUT), termios.tcgetattr(INPUT)
            raw[tty.LFLAG] &= ~(termios.ECHO | termios.ICANON | termios.IEXTEN | termios.ISIG)
            raw[tty.IFLAG] &= ~(termios.IXON | termios.IXOFF | termios.ICRNL | termios.INLCR | termios.IGNCR)
            raw[tty.CC][termios.VMIN], raw[tty.CC][termios.VTIME] = 1, 0
            termios.tcsetattr(INPUT, termios.TCSANOW, raw)  # at once, so that keys typed ahead are kept
        self.write(_ENTER)
        return self

    def __exit__(self, *_: object) -> None:
        self.write(_LEAVE)
        self._output.put(None)
        self._writer.join(_LAST_WRITE)
        if self._attributes:
            with suppress(termios.error):
                termios.tcsetattr(INPUT, termios.TCSANOW, self._attributes)
                termios.tcflush(INPUT, termios.TCIFLUSH)  # or the shell would run what was typed after `q`

    @property
    def size(self) -> tuple[int, int]:
        columns = rows = 0
        with suppress(OSError):
            columns, rows = os.get_terminal_size(OUTPUT)
        return columns or 80, rows or 24

    def write(self, text: str) -> None:
        self._output.put(text.encode(errors="replace"))

    def _note_ending(self, *_: object) -> None:
        """It cannot raise: in the middle of an import, Python may swallow the exception."""
        self.must_end = True

    def _write_out(self) -> None:
        """In a thread, so that a stalled link never holds up keys and saves."""
        with suppress(OSError):
            while (data := self._output.get()) is not None:
                while data:
                    try:
                        data = data[os.write(OUTPUT, data) :]
                    except BlockingIOError:  # another program left the terminal non-blocking
                        select.select([], [OUTPUT], [])
