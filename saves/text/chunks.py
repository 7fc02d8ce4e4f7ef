"""History is long and seldom read, so each piece is written once, and parsed only when it is needed."""

import tomllib
from collections.abc import Sequence
from typing import Generic, TypeVar, overload

import tomli_w

from saves.fights.save import tables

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
            [[table]] = tomllib.loads(self.text.decode()).values()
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
