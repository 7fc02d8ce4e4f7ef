"""A fight being played. The dashboard and `estocade run` share all of this, and differ only in what they show."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rules.dice.rolling import Dice
from rules.fight.action import Outcome, resolve
from rules.fight.events import Entry
from rules.fight.play import Action
from rules.refusal import Message, Refusal
from saves import folders, recent
from saves.fight_file import FightFile, TakenOver
from saves.game import Game
from saves.opening import Opened
from saves.places import free_place, stem_of
from saves.save.writing import within_the_limit
from tui.commands import playing
from tui.commands.command import Context
from tui.config import Config
from tui.wording.words import Words


class Reply(NamedTuple):
    entry: Entry | None = None
    warnings: Sequence[Message] = ()
    lines: Sequence[Message | str] = ()


class Session:
    """Whoever shows the result of `run` calls `save` first."""

    game: Game
    selection: tuple[int, ...]
    is_saved: bool

    def __init__(self, opened: Opened, config: Config, dice: Dice) -> None:
        self.config, self.dice = config, dice
        self.notices: list[Message] = []  # still to be shown
        self.trouble: Refusal | None = None  # why the file does not hold what is on the screen
        self._hold(opened)

    @property
    def path(self) -> Path:
        return self._file.path

    @property
    def words(self) -> Words:
        return Words(self.config.language, self.game.fight.system)

    @property
    def context(self) -> Context:
        return Context(self.game.fight, self.selection, self.config.macros)

    def run(self, line: str) -> Reply:
        self.follow_the_file()
        if (request := playing.requested_errand(self.context, line)) and request.command.errand:
            return Reply(lines=request.command.errand(self, request))
        return self._record(line, playing.play_line(self.context, line, self.dice))

    def act(self, label: str, action: Action) -> Reply:
        """For an action that no command spells, such as adding a pasted creature."""
        self.follow_the_file()
        return self._record(label, resolve(self.game.system, self.game.fight, action, self.dice))

    def move_to(self, game: Game) -> None:
        game = within_the_limit(game)
        self.selection = playing.selection_after(self.context, game.fight)
        self.game, self.is_saved = game, False

    def save(self) -> None:
        """Play goes on if it fails, and `trouble` says why."""
        if self.is_saved:
            return
        try:
            self._file.write(self.game)
            self.is_saved, self.trouble = True, None
        except TakenOver:
            raise
        except Refusal as refusal:
            self.trouble = (self.trouble if self._file.was_edited else None) or refusal

    def follow_the_file(self) -> None:
        """A hand edit is honoured if it can be read and nothing here is waiting to be saved."""
        self._file.check_held()
        if not self.is_saved or not self._file.was_edited:
            return
        try:
            edited = self._file.reread()
        except Refusal as refusal:
            self.trouble = Refusal("file.edit-refused", cause=refusal)
            return
        if len(edited.entries) < len(self.game.entries):  # it was edited from an older copy
            self.notices += self._copy_to(self.path.parent, "before the edit")
        self.move_to(edited)
        self.is_saved, self.trouble = True, None
        self.notices.append(Message("file.edit-taken"))

    def save_over_any_edit(self) -> list[Message]:
        kept = [Message("file.edit-kept", file=self._file.set_aside("edited"))] if self._file.was_edited else []
        self._file.write(self.game)
        self.is_saved, self.trouble = True, None
        return [*kept, Message("command.saved", file=self.path)]

    def save_as(self, path: Path) -> None:
        """Play goes on in the new file."""
        self.save()
        game, file, selection = replace(self.game, origin=None), FightFile(path), self.selection
        try:
            file.write(game)
        except Refusal:
            file.close()
            raise
        self._file.close()
        self._hold(Opened(file, game))
        self.selection = selection

    def switch_to(self, open_other: Callable[[], Opened]) -> None:
        self.save()
        if not self.is_saved:
            raise Refusal("file.unsaved", cause=self.trouble)
        opened = open_other()
        self._file.close()
        self._hold(opened)

    def rescue(self) -> list[Message]:
        """A last try, in the app's own folder, for a fight that could not be saved in its own."""
        return [] if self.is_saved else self._copy_to(folders.fights_folder(), "rescued")

    def close(self) -> None:
        self._file.close()

    def _record(self, line: str, outcome: Outcome) -> Reply:
        fight = outcome.fight
        entry = Entry(
            command=line.encode(errors="replace").decode().strip(),
            round=fight.round,
            seen_round=fight.seen_round,
            answers=any(roll not in fight.owed for roll in self.game.fight.owed),
            events=outcome.events,
        )
        self.move_to(self.game.after(fight, entry))
        return Reply(entry, tuple(dict.fromkeys(outcome.warnings)))

    def _hold(self, opened: Opened) -> None:
        self._file, self.game, self.is_saved, self.trouble = opened.file, opened.game, not opened.is_new, None
        self.selection = playing.first_selection(opened.game.fight)
        self.notices += opened.notices
        self.save()
        recent.remember(self.path)

    def _copy_to(self, folder: Path, label: str) -> list[Message]:
        with suppress(Refusal):
            copy = FightFile(free_place(folder, f"{stem_of(self.path)[:24]} {label}"))
            try:
                copy.write(self.game)
            finally:
                copy.close()
            return [Message("file.copy-kept", file=copy.path)]
        return []
