"""A file is replaced whole or not at all, and is on the disk before the call returns."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Stamp(NamedTuple):
    """Enough to tell that a file has changed."""

    inode: int
    size: int
    modified: int


def stamp_of(path: Path | int) -> Stamp | None:
    try:
        found = os.stat(path)  # noqa: PTH116 (it may be a descriptor)
    except (OSError, ValueError):
        return None
    return Stamp(found.st_ino, found.st_size, found.st_mtime_ns)


def replace_file(path: Path, pieces: Iterable[bytes], last_check: Callable[[], None] = lambda: None) -> Stamp | None:
    """`last_check` runs just before the point of no return, and may refuse."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("wb") as file:
            with suppress(OSError):
                os.fchmod(file.fileno(), path.stat().st_mode)
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
            stamp = stamp_of(file.fileno())
        last_check()
        draft.replace(path)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise
    with suppress(OSError):  # some file systems cannot sync a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    return stamp


def discard_drafts(path: Path) -> None:
    """Those of a writer that was killed, or that has been supplanted and must not finish."""
    with suppress(OSError):
        for neighbour in path.parent.iterdir():
            if neighbour.name.startswith(f".{path.name}.") and neighbour.suffix == ".tmp":
                neighbour.unlink(missing_ok=True)


def backup_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.bak")


def back_up(path: Path) -> None:
    """The file that is about to be replaced becomes the backup. A link copies nothing."""
    link = path.with_name(f".{path.name}.{os.getpid()}.bak.tmp")
    with suppress(OSError):
        try:
            link.hardlink_to(path)
        except FileNotFoundError:
            return
        except OSError:
            link.write_bytes(path.read_bytes())
        link.replace(backup_of(path))
    with suppress(OSError):
        link.unlink()
