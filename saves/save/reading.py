"""A save's bytes as a game, or every fault in them with its line."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar
from zlib import crc32

from rules import limits
from rules.fight.events import Entry
from rules.fight.state import Creature, Fight
from rules.notation import values
from rules.refusal import Message, Refusal, Refusals
from rules.systems import SYSTEMS, system_named
from saves.game import Game, Origin
from saves.save import tables
from saves.save.chunks import Chunk
from saves.save.steps import Step
from saves.save.writing import END, FORMAT
from saves.text.decoding import decode, fault_in
from saves.text.document import Document, Table, refuse_too_many_creatures

T = TypeVar("T")
_FORMAT = re.compile(r"""(?:\s*+(?!\[)[^\n]*+\n){0,200}?\s*+["']?format["']?\s*=\s*["']?([^\s"'#]{0,20})""", re.I)
_INTACT_END = re.compile(rb"history_bytes = (\d{1,9})\nhistory_checksum = (\d{1,10})\n")
_END_TABLE = re.compile(r"""\n[ \t]*+(?:\[ *["']?end["']? *\]|["']?end["']? *[=.])""")
_NOT_THE_FIGHT = ("format", "prep", "creature", "log", "undo", "redo", "end")
_FOREIGN_TABLE = re.compile(rf"\n\[\[?+(?!{'|'.join(_NOT_THE_FIGHT + Fight.__struct_fields__)})(\w{{1,80}})[].]")


class NewerFormat(Refusal):
    """Not a damaged file: a later release can open it."""


def declared_format(data: bytes, path: Path) -> str | None:
    """What its `format` key says, read without parsing the rest. A prep file has none."""
    start = data[:20_000]
    try:
        match = _FORMAT.match(decode(start, path))
    except Refusal:
        match = _FORMAT.match(start.decode("latin-1"))
    return match[1] if match else None


def read_save(data: bytes, path: Path) -> Game:
    _refuse_if_newer(declared_format(data, path), path)
    state, history = _split(data)
    if history is None:  # an editor may have changed only its encoding or its line ends
        state, history = _split(decode(data, path).encode())
    text = decode(state, path)
    refuse_too_many_creatures(path, text)
    if history is None:
        _refuse_if_plainly_no_save(text, path)
    document = Document(path, text, by_hand=False)
    if history is None and "end" not in document.table:
        raise fault_in(path, Message("file.cut-short"))
    if "format" not in document.table:
        raise fault_in(path, Message("file.no-format"))
    _refuse_if_newer(values.quoted(document.table["format"]), path)  # another writer may have moved it down
    with _faults_at(document, "format"):
        values.whole(FORMAT, FORMAT)(document.table["format"])
    with _faults_at(document, "prep"):
        origin = tables.read_record(Origin, document.table["prep"]) if "prep" in document.table else None
    if history is None or any(name in document.table for name in ("log", "undo", "redo")):
        document = document if history is None else Document(path, decode(data, path), by_hand=False)
        entries = _parsed(document, "log", Entry)
        undos, redos = _parsed(document, "undo", Step), _parsed(document, "redo", Step)
    else:
        history, redos = _unparsed(history, "redo", Step)
        history, undos = _unparsed(history, "undo", Step)
        history, entries = _unparsed(history, "log", Entry)
    return Game(_fight(document), origin, entries, undos, redos)


def _refuse_if_newer(version: str | None, path: Path) -> None:
    if version and (number := re.match(r"[0-9]+", version)) and int(number[0]) > FORMAT:
        raise NewerFormat("file.newer", file=path, format=version, known=FORMAT)


def _refuse_if_plainly_no_save(text: str, path: Path) -> None:
    """Before parsing, which for a large file takes long, and for a cut one would blame the wrong line."""
    if len(text) > 2**20 and (foreign := _FOREIGN_TABLE.search(text)):
        cause = Message("value.unknown", kind="key", typed=foreign[1])
        raise fault_in(path, cause, text.count("\n", 0, foreign.end()) + 1)
    if not _END_TABLE.search(text):
        is_prep = not _FORMAT.match(text[:20_000]) and "[[" in text
        raise fault_in(path, Message("file.no-format" if is_prep else "file.cut-short"))


def _split(data: bytes) -> tuple[bytes, bytes | None]:
    """The state and the history, if the history is untouched. Else the whole file."""
    body, _, end = data.rpartition(END)
    if (intact := _INTACT_END.fullmatch(end)) and (start := len(body) - int(intact[1])) >= 0:
        history = body[start:]
        if crc32(history) == int(intact[2]):
            return body[:start], history
    return data, None


def _unparsed(history: bytes, name: str, kind: type[T]) -> tuple[bytes, tuple[Chunk[T], ...]]:
    header = f"\n[[{name}]]\n".encode()
    before, *bodies = history.split(header)
    return before, tuple([Chunk(header + body, kind) for body in bodies])


def _parsed(document: Document, name: str, kind: type[T]) -> tuple[Chunk[T], ...]:
    chunks = []
    for index, table in enumerate(_items(document, name)):
        with _faults_at(document, name, index):
            chunks.append(Chunk.of(name, tables.read_record(kind, table)))
    return tuple(chunks)


def _fight(document: Document) -> Fight:
    with _faults_at(document, "system"):
        system = system_named(values.choice(SYSTEMS)(document.table.get("system", "")))
    with _faults_at(document):
        head = tables.read_head(system, {k: v for k, v in document.table.items() if k not in _NOT_THE_FIGHT})
    creatures: list[Creature] = []
    faults: list[Refusal] = []
    for index, table in enumerate(_items(document, "creature")):
        try:
            creatures.append(tables.read_creature(system, head.options, table))
        except Refusal as refusal:
            faults += document.faults(refusal, "creature", index, creature=values.quoted(table.get("name", "")))
            if len(faults) > limits.CREATURES:
                break
    for index, clash in () if faults else tables.clashes(creatures):
        faults += document.faults(clash, "creature", index, creature=creatures[index].name)
    if faults:
        raise Refusals(faults)
    with _faults_at(document, "creature"):
        return tables.assemble(head, creatures)


def _items(document: Document, name: str) -> list[Table]:
    with _faults_at(document, name):
        return tables.read_record(list[Table], document.table.get(name, []))


@contextmanager
def _faults_at(document: Document, *where: str | int) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusals(document.faults(refusal, *where)) from None
