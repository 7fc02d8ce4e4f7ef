"""Following a fight's file without ever writing to it."""

from contextlib import suppress
from pathlib import Path

from rules.fight.events import Entry
from rules.fight.public import public_view
from rules.refusal import Refusal
from saves import folders, loading, recent
from saves.disk.atomic import Stamp, stamp_of
from saves.game import Game
from saves.places import locate
from saves.save.chunks import Chunk, Values
from tui.config import Config
from tui.stream.board import Board, board_of
from tui.wording.words import Words

POLL_SECONDS = 0.05
_POLLS_BETWEEN_SEARCHES = 10  # for a file that is not yet watched, such as one that has come back


class Follower:
    """With no file, it follows whichever fight the GM holds.

    Over a bad file it keeps the last good board, and says nothing: the reason could name a secret.
    """

    def __init__(self, named: Path | None, config: Config) -> None:
        self._named, self._config = named, config
        self._watched: dict[Path, Stamp | None] = {}  # each file, as it was just before it was last read
        self._entries: dict[bytes, Chunk[Entry]] = {}
        self._quiet_polls = 0
        self.board: Board = board_of(Words(config.language), None)
        self.poll()

    def poll(self) -> bool:
        """Whether the board has changed."""
        self._quiet_polls += 1
        is_untouched = all(stamp_of(path) == stamp for path, stamp in self._watched.items())
        if self._watched and is_untouched and self._quiet_polls < _POLLS_BETWEEN_SEARCHES:
            return False
        before, self._quiet_polls = self.board, 0
        with suppress(Refusal):
            self._search()
        return self.board != before

    def _search(self) -> None:
        stamps = {} if self._named else {folders.recent_file(): stamp_of(folders.recent_file())}
        place = locate(self._named) if self._named else recent.last()
        if not (place and place.exists):
            self._watched = {}
            return
        stamps |= {path: stamp_of(path) for path in place if path}
        if stamps != self._watched:
            self._watched = stamps
            self._show(loading.load(place, self._config.options).game)

    def _show(self, game: Game) -> None:
        """The last public events may lie far back in the log, so an entry that was parsed once is kept."""
        entries = [self._entries.get(entry.text, entry) for entry in game.entries]
        self._entries = {entry.text: entry for entry in entries}
        self.board = board_of(Words(self._config.language), public_view(game.system, game.fight, Values(entries)))
