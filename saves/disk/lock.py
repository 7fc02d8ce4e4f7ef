"""One writer for each file. The kernel frees the lock of a process that dies."""

import fcntl
import os
import time
from contextlib import suppress
from pathlib import Path

from rules.refusal import Refusal
from saves.disk.atomic import discard_drafts, stamp_of


class Lock:
    """To take it over is to replace its file, which the old holder notices before it writes again."""

    def __init__(self, guarded: Path) -> None:
        self._guarded = guarded
        self._path = guarded.with_name(f".{guarded.name}.lock")
        self._descriptor: int | None = None

    @property
    def is_held(self) -> bool:
        return self._descriptor is not None

    @property
    def is_lost(self) -> bool:
        mine, current = stamp_of(self._descriptor) if self._descriptor is not None else None, stamp_of(self._path)
        return mine is not None and (current is None or current.inode != mine.inode)

    @property
    def is_taken_over(self) -> bool:
        """A lock file that was merely deleted, with its folder perhaps, can be taken again."""
        return self.is_lost and self._descriptor is not None and os.pread(self._descriptor, 1, 0) == b"!"

    def acquire(self, *, take_over: bool = False) -> None:
        self.release()
        self._path.parent.mkdir(parents=True, exist_ok=True)
        while not self.is_held:
            descriptor = self._open()
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                try:
                    self._supplant(descriptor, take_over)
                finally:
                    os.close(descriptor)
                continue
            except OSError:
                pass  # a file system without locks: a changed file is still noticed before each write
            self._descriptor = descriptor
            if self.is_lost:  # its holder removed it between our opening and our locking
                self.release()
        self._sign()
        discard_drafts(self._guarded)

    def release(self) -> None:
        if self._descriptor is not None:
            if not self.is_lost:
                with suppress(OSError):
                    self._path.unlink()
            os.close(self._descriptor)
            self._descriptor = None

    def _open(self) -> int:
        try:
            return os.open(self._path, os.O_RDWR | os.O_CREAT, 0o666)
        except PermissionError:
            if not self._path.exists():
                raise
            return os.open(self._path, os.O_RDONLY)  # another user left it, and it can be locked all the same

    def _supplant(self, descriptor: int, take_over: bool) -> None:
        if not take_over:
            signature = os.pread(descriptor, 500, 0).decode(errors="replace")
            pid, host, terminal, since, *_ = (signature + "\n" * 4).split("\n")
            raise Refusal("file.held", file=self._guarded, pid=pid, host=host, terminal=terminal, since=since)
        with suppress(OSError):  # on a full disk the old holder is not told, but finds the lock held
            os.pwrite(descriptor, b"!", 0)
        self._path.unlink(missing_ok=True)

    def _sign(self) -> None:
        terminal = os.ttyname(0) if os.isatty(0) else ""
        signature = f"{os.getpid()}\n{os.uname().nodename}\n{terminal}\n{time.strftime('%Y-%m-%d %H:%M')}\n"
        if self._descriptor is not None:
            with suppress(OSError):
                os.ftruncate(self._descriptor, 0)
                os.pwrite(self._descriptor, signature.encode(), 0)
