"""Following a fight's file without ever writing to it."""

from contextlib import suppress
from pathlib import Path

from rules.fight.public import public_view
from rules.refusal import Refusal
from saves import folders, loading, recent
from saves.disk.atomic import Stamp, stamp_of
from saves.places import locate
from tui.config import Config
from tui.stream.board import Board, board_of
from tui.wording.words import Words

POLL_SECONDS = 0.08


class Follower:
    """With no file, it follows whichever fight the GM holds. Over a bad file, it keeps the last good board."""

    def __init__(self, named: Path | None, config: Config) -> None:
        self._named, self._config = named, config
        self._watched: dict[Path, Stamp | None] = {}  # each file, as it was just before it was last read
        self.board: Board = board_of(Words(config.language), None)
        self.poll()

    def poll(self) -> bool:
        """Whether the board has changed."""
        if self._watched and all(stamp_of(path) == stamp for path, stamp in self._watched.items()):
            return False
        before = self.board
        with suppress(Refusal):
            self._read()
        return self.board != before

    def _read(self) -> None:
        self._watched = {} if self._named else {folders.recent_file(): stamp_of(folders.recent_file())}
        place = locate(self._named) if self._named else recent.last()
        if place and place.exists:
            self._watched |= {path: stamp_of(path) for path in place if path}
            game = loading.load(place, self._config.options).game
            self.board = board_of(Words(self._config.language), public_view(game.system, game.fight, game.log))
