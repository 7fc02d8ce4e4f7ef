"""A program in a real pty, timed from outside. No emulator reads its output, as that would be timed too."""

import fcntl
import os
import re
import select
import struct
import subprocess
import termios
from contextlib import suppress
from pathlib import Path
from random import uniform
from time import perf_counter
from typing import NamedTuple

COLUMNS, ROWS = 120, 36
_PATIENCE = 30


class Answer(NamedTuple):
    milliseconds: float  # until its last byte
    size: int


class Probe:
    def __init__(self, command, last_words):
        """It has launched once `last_words` are drawn."""
        self._master, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", ROWS, COLUMNS, 0, 0))
        began, received = perf_counter(), b""
        self._process = subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave, start_new_session=True)
        os.close(slave)
        while last_words not in received:
            data = self._read(_PATIENCE)
            assert data, f"{command} never drew {last_words}: {received[-2000:]}"
            received += data
        self.launch = 1000 * (perf_counter() - began)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        os.close(self._master)

    def press(self, keys):
        return self.time(lambda: os.write(self._master, keys.encode()))

    def time(self, act):
        began = perf_counter()
        act()
        size, ended = len(self._read(_PATIENCE)), perf_counter()
        assert size, "it drew nothing"
        while data := self._read(uniform(0.03, 0.05)):  # uneven, so as not to beat with a timer
            size, ended = size + len(data), perf_counter()
        return Answer(1000 * (ended - began), size)

    def press_until(self, keys, last_words):
        """Gives the milliseconds until those words are drawn."""
        began = perf_counter()
        os.write(self._master, keys.encode())
        received = b""
        while last_words not in received:
            data = self._read(_PATIENCE)
            assert data, f"{keys!r} never drew {last_words}"
            received += data
        return 1000 * (perf_counter() - began)

    def listen(self, seconds):
        """How many bytes come before a silence that long."""
        return sum(map(len, iter(lambda: self._read(seconds), b"")))

    @property
    def cpu_seconds(self):
        threads = Path(f"/proc/{self._process.pid}/task").iterdir()
        ticks = (map(int, (each / "stat").read_text().rpartition(")")[2].split()[11:13]) for each in threads)
        return sum(map(sum, ticks)) / os.sysconf("SC_CLK_TCK")

    @property
    def peak_megabytes(self):
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self._process.pid}/status").read_text())[1]) * 1024 / 1e6

    def _read(self, seconds):
        with suppress(OSError):
            if select.select([self._master], [], [], seconds)[0]:
                return os.read(self._master, 2**16)
        return b""
