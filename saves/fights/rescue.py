"""While a fight cannot be saved in its own file, a rescue copy is kept in another folder.

The copy is an ordinary save. A small label beside it says which fight it belongs to.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

import msgspec
from msgspec import Struct

from saves.disk import folders
from saves.disk.atomic import backup_of, replace_file
from saves.text.decoding import exists

_LABELS = ".rescues"


class _Label(msgspec.Struct):
    save: bytes  # a path need not be UTF-8
    base: int | None


class Rescue(Struct, frozen=True):
    save: Path  # the fight's own file
    copy: Path
    base: int | None  # the fingerprint of the game that the fight's own file held, if it held one

    @property
    def _label(self) -> Path:
        return self.copy.parent / _LABELS / f"{self.copy.name}.json"

    def write(self, pieces: list[bytes], last_check: Callable[[], None]) -> None:
        replace_file(self.copy, pieces, last_check)
        replace_file(self._label, [msgspec.json.encode(_Label(os.fsencode(self.save), self.base))])

    def detach(self) -> None:
        """The copy becomes a fight of its own."""
        with suppress(OSError):
            self._label.unlink()

    def discard(self) -> None:
        """A copy that has a backup has been played on as a fight of its own, and stays."""
        self.detach()
        if not exists(backup_of(self.copy)):
            with suppress(OSError):
                self.copy.unlink()


def rescues() -> list[Rescue]:
    """There are usually none."""
    found = []
    for folder in _folders():
        with suppress(OSError):
            for path in sorted((folder / _LABELS).iterdir()):
                with suppress(OSError, msgspec.DecodeError):
                    label = msgspec.json.decode(path.read_bytes(), type=_Label)
                    copy = folder / path.stem
                    if copy.is_file():
                        found.append(Rescue(Path(os.fsdecode(label.save)), copy, label.base))
    return found


def rescue_of(save: Path) -> Rescue | None:
    return next((rescue for rescue in rescues() if rescue.save == save), None)


def rescue_folders() -> Iterator[Path]:
    """Yields each folder that might take a copy, the best first."""
    yield folders.fights_folder()
    with suppress(OSError):
        yield folders.private_folder()


def free_copies(stem: str) -> Iterator[Path]:
    for folder in rescue_folders():
        yield _free_name(folder, stem)


def _folders() -> Iterator[Path]:
    yield folders.fights_folder()
    if folders.is_private(folders.spare_folder()):
        yield folders.spare_folder()


def _free_name(folder: Path, stem: str) -> Path:
    path = folder / f"{stem}-rescued.fight.toml"
    for number in count(2):
        if not exists(path) and not exists(backup_of(path)):
            break
        path = folder / f"{stem}-rescued-{number}.fight.toml"
    return path
