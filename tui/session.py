"""A session plays the GM's commands. The dashboard and `estocade run` share it, and differ only in what they show."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rules.dice.rolling import Dice
from rules.fight.action import Outcome, resolve
from rules.fight.events import Entry
from rules.fight.play import Action
from rules.fight.state import Fight, Proposal
from rules.refusal import Message
from saves.fights.store import Store
from saves.format.game import Game
from saves.prep.defaults import Defaults
from tui.commands import playing
from tui.commands.command import Context, Request
from tui.config import Config
from tui.wording.words import Words


class Reply(NamedTuple):
    entry: Entry | None = None  # what the command added to the log
    warnings: Sequence[Message] = ()
    lines: Sequence[Message | str] = ()


class Seat(NamedTuple):
    """Where an action came from, if the GM did not type it."""

    name: str = ""
    tap: str = ""


_NO_SEAT = Seat()


def record(game: Game, line: str, outcome: Outcome, seat: Seat = _NO_SEAT) -> tuple[Game, Reply]:
    """Puts an action in the log and the undo history, unless it changed nothing."""
    fight = outcome.fight
    warnings = tuple(dict.fromkeys(outcome.warnings))
    if not outcome.events and fight == game.fight:
        return game, Reply(warnings=warnings)
    still_owed = {roll.id for roll in fight.owed}
    entry = Entry(
        command=line.strip().encode(errors="replace").decode(),  # bytes of no known encoding could not be saved
        round=fight.round,
        seen_round=fight.seen_round,
        answers=any(roll.id not in still_owed for roll in game.fight.owed),
        seat=seat.name,
        tap=seat.tap,
        events=outcome.events,
    )
    return game.after(fight, entry), Reply(entry, warnings)


class Session:
    """Whoever shows a reply calls `store.save` first, so that nothing is shown which is not on the disk."""

    def __init__(self, store: Store, config: Config, dice: Dice) -> None:
        self.store = store
        self.config = config
        self.dice = dice
        self.is_clean = False  # the GM sees only what the players do
        self.selection = playing.first_selection(store.game.fight)
        self.taps: set[str] = set()  # the marks of those that were played here, even if they were then undone
        store.on_change = self._update_selection

    @property
    def game(self) -> Game:
        return self.store.game

    @property
    def defaults(self) -> Defaults:
        return self.config.options

    @property
    def words(self) -> Words:
        return Words(self.config.language, self.game.fight.system)

    @property
    def context(self) -> Context:
        return Context(self.game.fight, self.selection, self.config.macros, self.is_clean)

    def run(self, line: str, seat: Seat = _NO_SEAT) -> Reply:
        self.store.follow_the_file()
        parsed = playing.read_line(self.context, line)
        if isinstance(parsed, Request) and parsed.command.in_session:
            return Reply(lines=parsed.command.in_session(self, parsed))
        return self._record(line, playing.play(parsed, self.dice), seat)

    def act(self, label: str, action: Action, seat: Seat = _NO_SEAT) -> Reply:
        """Plays an action that no command spells, such as adding a pasted creature."""
        self.store.follow_the_file()
        return self._record(label, resolve(self.game.system, self.game.fight, action, self.dice), seat)

    def set_proposal(self, proposal: Proposal) -> None:
        self._replace_proposal(proposal.by, [proposal])

    def remove_proposal(self, by: int) -> None:
        self._replace_proposal(by, [])

    def close(self) -> None:
        self.store.close()

    def _record(self, line: str, outcome: Outcome, seat: Seat) -> Reply:
        game, reply = record(self.game, line, outcome, seat)
        if reply.entry:
            self.store.move_to(game)
        return reply

    def _replace_proposal(self, by: int, new: Sequence[Proposal]) -> None:
        fight = self.game.fight
        proposals = (*(each for each in fight.proposals if each.by != by), *new)
        if proposals != fight.proposals:
            self.store.move_to(replace(self.game, fight=replace(fight, proposals=proposals)), is_new_action=False)

    def _update_selection(self, before: Fight | None) -> None:
        if before is None:
            self.selection = playing.first_selection(self.game.fight)
        else:
            self.selection = playing.selection_after(Context(before, self.selection), self.game.fight)
