"""A fight's file, while this process is its one writer."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from rules import limits
from rules.refusal import Message, Refusal
from saves.disk.atomic import Stamp, back_up, backup_of, replace_file, stamp_of
from saves.disk.folder import OpenFolder
from saves.disk.lock import Lock
from saves.fights.game import Game
from saves.fights.places import free_place, place_aside, stem_of
from saves.fights.save_reader import read_save
from saves.fights.save_writer import pieces_of
from saves.text.decoding import LARGEST_FILE, exists, fault_in, read_bytes, reason_for


class TakenOver(Refusal):
    """Another process holds the fight now, and this one must never write to it again."""


class _Edit(Struct, frozen=True):
    stamp: Stamp | None
    result: Game | Refusal


class FightFile:
    def __init__(self, path: Path, *, take_over: bool = False) -> None:
        """Refuses if another process holds the file. In a read-only folder, the lock waits for the first save."""
        self.path = path
        self._lock = Lock(path)
        with suppress(OSError):
            self._lock.acquire(take_over=take_over)
        self._folder = OpenFolder(path.parent)
        self._stamp = stamp_of(path)  # of the file as this process last read or wrote it
        self._edit: _Edit | None = None

    @classmethod
    def create(cls, path: Path) -> "FightFile":
        """Holds the file of a new fight. Another process may have taken the name since it was found free."""
        file = cls(path)
        if exists(path):
            file.close()
            raise Refusal("file.exists", file=path)
        return file

    def close(self) -> None:
        self.follow_the_folder()
        self._lock.release()
        self._folder.close()

    def follow_the_folder(self) -> None:
        """If the folder was renamed, the file and its lock went with it."""
        self.path = self._folder.follow() / self.path.name
        self._lock.guarded = self.path

    def check_held(self) -> None:
        if self._lock.is_taken_over:
            raise TakenOver("file.taken-over", file=self.path)

    @property
    def was_edited(self) -> bool:
        return stamp_of(self.path) not in (None, self._stamp)

    @property
    def was_deleted(self) -> bool:
        return self._stamp is not None and stamp_of(self.path) is None

    def read_edit(self) -> Game:
        """Each version of the file is read once, however often it is asked for."""
        stamp = stamp_of(self.path)
        if self._edit is None or self._edit.stamp != stamp:
            try:
                self._edit = _Edit(stamp, read_save(read_bytes(self.path), self.path))
            except Refusal as refusal:
                self._edit = _Edit(stamp, refusal)
        if isinstance(self._edit.result, Refusal):
            raise self._edit.result.with_traceback(None)
        return self._edit.result

    def adopt_edit(self) -> None:
        """The edit that was just read may now be written over."""
        if self._edit:
            self._stamp = self._edit.stamp
            self._edit = None

    def write(self, game: Game) -> None:
        """On a refusal, the last good file is untouched."""
        with self._writing():
            pieces = pieces_of(game)
            if sum(map(len, pieces)) > LARGEST_FILE:
                raise Refusal("file.would-be-too-large", megabytes=limits.FILE_MEGABYTES)
            is_first = not exists(self.path)
            self._stamp = replace_file(self.path, pieces, self._before_replacing)
            if is_first:  # so that every save has a backup, and that it is this fight's
                with suppress(OSError):
                    replace_file(backup_of(self.path), pieces, self.check_held)

    def set_aside(self, label: str, *, with_backup: bool = False) -> Path:
        """Keeps what is in the file under another name, so that the file can be written anew."""
        aside = place_aside(self.path, label)
        backup = backup_of(self.path)
        with self._writing():
            if with_backup and exists(backup):
                if exists(self.path):
                    backup.rename(backup_of(aside))
                else:
                    backup.rename(aside)
            if exists(self.path):
                self.path.rename(aside)
        self._stamp = None
        return aside

    def copy_to(self, folder: Path, label: str, game: Game) -> Path:
        """Writes the game to a new file, named after this one."""
        path = free_place(folder, f"{stem_of(self.path)[:24]} {label}")
        with closing(FightFile.create(path)) as copy:
            copy.write(game)
        return path

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            self.check_held()
            if self._lock.is_lost or not self._lock.is_held:
                self._lock.acquire()
                self._folder.reopen()  # the folder may have been made just now
            yield
        except OSError as error:
            self.check_held()
            raise fault_in(self.path, reason_for(error)) from error

    def _before_replacing(self) -> None:
        self.check_held()
        if self.was_edited:
            raise fault_in(self.path, Message("file.edited"))
        back_up(self.path)
