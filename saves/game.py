"""A fight with its log and its undo history: all that a save holds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules import limits
from rules.fight.events import Entry
from rules.fight.state import Count, Fight, Record
from rules.fight.system import AnySystem
from rules.refusal import Refusal
from rules.systems import system_named
from saves.save.chunks import Chunk, Values
from saves.save.steps import Step, step_between, take_step


class Origin(Record, frozen=True):
    """The prep file beside the save, as it was when play began."""

    file: str
    checksum: Count


@dataclass(frozen=True)
class Game:
    fight: Fight
    origin: Origin | None = None
    entries: tuple[Chunk[Entry], ...] = ()
    undos: tuple[Chunk[Step], ...] = ()
    redos: tuple[Chunk[Step], ...] = ()

    @property
    def system(self) -> AnySystem:
        return system_named(self.fight.system)

    @property
    def log(self) -> Sequence[Entry]:
        return Values(self.entries)

    def continues(self, other: "Game") -> bool:
        """Whether it has come at least as far, by the same last action."""
        length = len(other.entries)
        return len(self.entries) >= length and (not length or self.log[length - 1] == other.log[-1])

    def after(self, fight: Fight, entry: Entry) -> "Game":
        return replace(self._forward(fight, entry), redos=())

    def undone(self) -> "Game":
        """What was undone leaves the log."""
        if not self.undos or not self.entries:
            raise Refusal("command.nothing-to-undo")
        fight = take_step(self.system, self.fight, self.undos[-1].value)
        redo = Chunk.of("redo", Step(step_between(fight, self.fight), self.log[-1]))
        return replace(self, fight=fight, entries=self.entries[:-1], undos=self.undos[:-1], redos=(*self.redos, redo))

    def redone(self) -> "Game":
        if not self.redos or (entry := self.redos[-1].value.entry) is None:
            raise Refusal("command.nothing-to-redo")
        fight = take_step(self.system, self.fight, self.redos[-1].value)
        return replace(self._forward(fight, entry), redos=self.redos[:-1])

    def _forward(self, fight: Fight, entry: Entry) -> "Game":
        undos = (*self.undos, Chunk.of("undo", Step(step_between(fight, self.fight))))
        entries = (*self.entries, Chunk.of("log", entry))
        return replace(self, fight=fight, entries=entries, undos=undos[-limits.UNDO_STEPS :])
