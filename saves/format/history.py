"""The log and the undo history.

Undo keeps what each action changed, never the command: a mended rule must not rewrite an old fight.
History is long and seldom read, so each piece is written once, and parsed only when it is needed.
"""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar, overload

import rtoml
import tomli_w

from rules.fight.events import Entry
from rules.fight.state import Count, Creature, Fight, Record
from rules.fight.system import AnySystem
from rules.refusal import Refusal
from saves.format import tables
from saves.text.document import Table

T = TypeVar("T")


def array_item(name: str, record: object) -> bytes:
    """Gives the text of one [[name]] table, which can be put after any other."""
    text = tomli_w.dumps({name: tables.table_of(record)}).replace("\n\n", "\n")
    body = text.removeprefix(f"[{name}]\n")
    return f"\n[[{name}]]\n{body}".encode()


class Chunk(Generic[T]):
    """One entry of the log, or one step of undo or redo, with its text in the save."""

    __slots__ = ("_kind", "_value", "text")

    def __init__(self, text: bytes, kind: type[T], value: T | None = None) -> None:
        self.text = text
        self._kind = kind
        self._value = value

    @classmethod
    def of(cls, name: str, value: T) -> "Chunk[T]":
        return cls(array_item(name, value), type(value), value)

    @property
    def value(self) -> T:
        if self._value is None:
            [[table]] = rtoml.loads(self.text.decode()).values()
            self._value = tables.read_record(self._kind, table)
        return self._value


class Values(Sequence[T]):
    """This reads as the list of the chunks' values, and parses only those that are looked at."""

    def __init__(self, chunks: Sequence[Chunk[T]]) -> None:
        self._chunks = chunks

    def __len__(self) -> int:
        return len(self._chunks)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...
    def __getitem__(self, index: int | slice) -> T | Sequence[T]:
        if isinstance(index, slice):
            return Values(self._chunks[index])
        return self._chunks[index].value


class Change(Record, frozen=True):
    id: Count | None = None  # of a creature; none for the fight itself
    set: dict[str, Any] = {}
    unset: tuple[str, ...] = ()
    remove: bool = False


class UndoStep(Record, frozen=True):
    changes: tuple[Change, ...] = ()
    entry: Entry | None = None  # what a redo puts back in the log


def step_between(now: Fight, wanted: Fight) -> tuple[Change, ...]:
    """Gives the changes that turn one fight into the other."""
    changes = [change_between(None, tables.head_of(now), tables.head_of(wanted))]
    present = {creature.id: creature for creature in now.creatures}
    for creature in wanted.creatures:
        current = present.pop(creature.id, None)
        if current is not creature:
            changes.append(change_between(creature.id, _table_of(current), tables.table_of(creature)))
    changes = [change for change in changes if change.set or change.unset]
    removals = [Change(id, remove=True) for id in present]
    return (*changes, *removals)


def take_step(system: AnySystem, fight: Fight, step: UndoStep) -> Fight:
    head = fight
    creatures = {creature.id: creature for creature in fight.creatures}
    try:
        for change in step.changes:
            if change.id is None:
                head = tables.read_head(system, changed(tables.head_of(fight), change))
            elif change.remove:
                creatures.pop(change.id, None)
            else:
                table = changed(_table_of(creatures.get(change.id)), change)
                creatures[change.id] = tables.read_creature(system, head.options, table)
        for _, clash in tables.clashes(list(creatures.values())):
            raise clash
        return tables.assemble(head, list(creatures.values()))
    except Refusal as refusal:
        raise Refusal("file.history-unfit", cause=refusal) from None


def _table_of(creature: Creature | None) -> Table:
    """A creature that is not in the fight has no keys."""
    if creature is None:
        return {}
    return tables.table_of(creature)


def change_between(id: int | None, now: Table, wanted: Table) -> Change:
    different = {key: value for key, value in wanted.items() if now.get(key) != value}
    gone = tuple(key for key in now if key not in wanted)
    return Change(id, set=different, unset=gone)


def changed(table: Table, change: Change) -> Table:
    kept = {key: value for key, value in table.items() if key not in change.unset}
    return kept | change.set
