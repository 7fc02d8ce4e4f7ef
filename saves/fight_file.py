"""A fight's file, while this process is its one writer."""

from contextlib import suppress
from pathlib import Path

from rules.refusal import Message, Refusal
from saves.disk.atomic import Stamp, back_up, replace_file, stamp_of
from saves.disk.lock import Lock
from saves.game import Game
from saves.places import set_aside
from saves.save.reading import read_save
from saves.save.writing import pieces_of
from saves.text.decoding import fault_in, read_bytes, reason_for


class TakenOver(Refusal):
    """Another process holds the fight now, and this one must never write to it again."""


class FightFile:
    def __init__(self, path: Path, *, take_over: bool = False) -> None:
        """Refuses if another process holds it. In a read-only folder, the lock waits for the first save."""
        self.path = path
        self._lock = Lock(path)
        with suppress(OSError):
            self._lock.acquire(take_over=take_over)
        self._stamp: Stamp | None = stamp_of(path)

    def close(self) -> None:
        self._lock.release()

    def check_held(self) -> None:
        if self._lock.is_taken_over:
            raise TakenOver("file.taken-over", file=self.path)

    @property
    def was_edited(self) -> bool:
        """A file that was deleted is simply written again."""
        return stamp_of(self.path) not in (None, self._stamp)

    def reread(self) -> Game:
        stamp = stamp_of(self.path)
        game = read_save(read_bytes(self.path), self.path)
        self._stamp = stamp
        return game

    def write(self, game: Game) -> None:
        """On a refusal, the last good file is untouched."""
        try:
            self.check_held()
            if self._lock.is_lost or not self._lock.is_held:
                self._lock.acquire()
            self._stamp = replace_file(self.path, pieces_of(game), self._before_replacing)
        except OSError as error:
            self.check_held()
            raise fault_in(self.path, reason_for(error)) from error

    def set_aside(self, label: str) -> Path:
        """Keeps what is in the file under another name, so that it can be written anew."""
        try:
            self.check_held()
            aside = set_aside(self.path, label)
        except OSError as error:
            raise fault_in(self.path, reason_for(error)) from error
        self._stamp = None
        return aside

    def _before_replacing(self) -> None:
        self.check_held()
        if self.was_edited:
            raise fault_in(self.path, Message("file.edited"))
        back_up(self.path)
