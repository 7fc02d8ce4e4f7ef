"""Room that is kept on a disk, so that something can still be written once it is full."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from saves.disk.atomic import make_folder


class Reserve:
    """It is a file with no name, so the kernel gives the room back however the process ends."""

    def __init__(self) -> None:
        self.size = 0
        self._file: IO[bytes] | None = None

    def fill(self, folders: Iterable[Path], size: int, *, leaving: int = 0) -> None:
        """Takes as much as it can of that size, in the first folder that has more room than it must leave."""
        self.release()
        for folder in folders:
            with suppress(OSError):
                make_folder(folder)
                room = min(size, shutil.disk_usage(folder).free - leaving)
                if room > 0:
                    self._file = TemporaryFile(dir=folder, buffering=0)  # noqa: SIM115 (it is closed on release)
                    self.size = self._file.write(os.urandom(room))  # a disk that compresses would not store zeros
                    return
            self.release()

    def release(self) -> None:
        if self._file:
            with suppress(OSError):
                self._file.close()
        self._file = None
        self.size = 0
