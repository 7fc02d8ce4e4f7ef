"""A save's bytes as a game, or every fault in them with its line."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar
from zlib import crc32

from msgspec import Struct

from rules import limits
from rules.fight.events import Entry
from rules.fight.state import Creature, Fight
from rules.fight.system import AnySystem
from rules.notation import values
from rules.refusal import Message, Refusal, Refusals
from rules.systems import SYSTEMS, system_named
from saves.format import migration, tables
from saves.format.game import Game, Links, Origin
from saves.format.history import Chunk, UndoStep
from saves.format.writer import END, FORMAT
from saves.text.decoding import decode, fault_in
from saves.text.document import Document, Table, refuse_too_many_creatures
from saves.text.syntax import refuse_if_in_conflict

FORMAT_IS_WITHIN = 20_000  # bytes of the start of the file

T = TypeVar("T")
_FORMAT = re.compile(r"""(?:\s*+(?!\[)[^\n]*+\n){0,200}?\s*+["']?format["']?\s*=\s*["']?([^\s"'#]{0,20})""", re.I)
_INTACT_END = re.compile(rb"history_bytes = (?P<size>\d{1,9})\nhistory_checksum = (?P<checksum>\d{1,10})\n")
_END_TABLE = r"""\n[ \t]*+(?:\[ *["']?end["']? *\]|["']?end["']? *[=.])"""
_HISTORY = ("log", "undo", "redo")
_ROLL_COUNTERS = ("last_roll_id", "last_secret_roll_id")
_NOT_THE_FIGHT = ("format", "actions", *_ROLL_COUNTERS, "prep", "creature", "end", *_HISTORY, *Links.__struct_fields__)
_FOREIGN_TABLE = rf"\n\[\[?+(?!{'|'.join(_NOT_THE_FIGHT + Fight.__struct_fields__)})(\w{{1,80}})[].]"
_ACTIONS = rb"\nactions = (\d{1,9})\s"
_LOGGED_COMMAND = rb'\[\[log\]\]\s+command = "(.*)"'
_LARGE = 2**20  # characters


class NewerFormat(Refusal):
    """The file is not damaged: a later release can open it."""


class _Parts(Struct, frozen=True):
    state: bytes
    history: bytes


class _History(Struct, frozen=True):
    entries: tuple[Chunk[Entry], ...]
    undos: tuple[Chunk[UndoStep], ...]
    redos: tuple[Chunk[UndoStep], ...]


def declared_format(data: bytes, path: Path) -> str | None:
    """Gives what the `format` key says, without parsing the rest. A prep file has no such key."""
    start = data[:FORMAT_IS_WITHIN]
    try:
        text = decode(start, path)
    except Refusal:
        text = start.decode("latin-1")
    match = _FORMAT.match(text)
    return match[1] if match else None


def read_save(data: bytes, path: Path) -> Game:
    """A history that is as the app wrote it is not parsed. One that was edited is parsed with the rest."""
    _refuse_if_newer(declared_format(data, path), path)
    parts = _split(data)
    if parts is None:  # an editor may have changed only the encoding or the line ends
        parts = _split(decode(data, path).encode())
    if parts:
        document = _document(decode(parts.state, path), path)
        if not any(name in document.table for name in _HISTORY):
            return _game(document, parts.history)
    return _game(_whole_document(decode(data, path), path), None)


def fingerprint_as_written(data: bytes) -> int:
    """Gives the fingerprint that the release which wrote these bytes had for their game."""
    parts = _split(data)
    if parts is None:
        return crc32(data)
    return crc32(parts.state + data.rpartition(END)[2])


def salvage_log(data: bytes) -> tuple[int | None, list[str]]:
    """Gives how many actions a damaged save held, if that can be told, and those of their commands that are left."""
    commands = [command.decode(errors="replace")[:80] for command in re.findall(_LOGGED_COMMAND, data)]
    declared = re.search(_ACTIONS, data[:FORMAT_IS_WITHIN])
    if declared:
        return int(declared[1]), commands
    if END in data:
        return len(commands), commands
    return None, commands


def _split(data: bytes) -> _Parts | None:
    """Parts the state from the history, if the history is untouched."""
    body, _, end = data.rpartition(END)
    intact = _INTACT_END.fullmatch(end)
    if intact is None or int(intact["size"]) > len(body):
        return None
    start = len(body) - int(intact["size"])
    parts = _Parts(body[:start], body[start:])
    if crc32(parts.history) != int(intact["checksum"]):
        return None
    return parts


def _document(text: str, path: Path) -> Document:
    refuse_too_many_creatures(path, text)
    return Document(path, text, by_hand=False)


def _whole_document(text: str, path: Path) -> Document:
    """Some faults are sought before parsing, which is slow on a large file, and blames the wrong line of a cut one."""
    refuse_if_in_conflict(path, text)
    refuse_too_many_creatures(path, text)
    foreign = re.search(_FOREIGN_TABLE, text) if len(text) > _LARGE else None
    if foreign:
        line = text.count("\n", 0, foreign.end()) + 1
        raise fault_in(path, Message("value.unknown", kind="key", typed=foreign[1]), line)
    if not re.search(_END_TABLE, text):
        is_a_prep_file = not _FORMAT.match(text[:FORMAT_IS_WITHIN]) and "[[" in text
        raise fault_in(path, Message("file.no-format" if is_a_prep_file else "file.cut-short"))
    document = Document(path, text, by_hand=False)
    if "end" not in document.table:
        raise fault_in(path, Message("file.cut-short"))
    return document


def _game(document: Document, untouched_history: bytes | None) -> Game:
    is_old = _format(document) < FORMAT
    origin = None
    if "prep" in document.table:
        with _faults_at(document, "prep"):
            origin = tables.read_record(Origin, document.table["prep"])
    with _faults_at(document):
        given = {key: value for key, value in document.table.items() if key in Links.__struct_fields__}
        links = tables.read_record(Links, given)
    history = _parsed_history(document) if untouched_history is None else _unparsed_history(untouched_history)
    counters = {}
    for key in document.table.keys() & _ROLL_COUNTERS:
        with _faults_at(document, key):
            counters[key] = values.whole(0, 10**12)(document.table[key])
    with _faults_at(document, "system"):
        system = system_named(values.choice(SYSTEMS)(document.table.get("system", "")))
    head = {key: value for key, value in document.table.items() if key not in _NOT_THE_FIGHT}
    creatures = _items(document, "creature")
    if is_old:
        fight = _fight(
            document,
            system,
            migration.migrated(head, "fight", system.name),
            [migration.migrated(creature, "creature", system.name) for creature in creatures],
        )
        undos = migration.migrated_history("undo", history.undos, system.name, head, creatures)
        redos = migration.migrated_history("redo", history.redos, system.name, head, creatures)
        history = _History(history.entries, undos, redos)
    else:
        fight = _fight(document, system, head, creatures)
    return Game(fight, origin, history.entries, history.undos, history.redos, links, **counters).with_fight(fight)


def _format(document: Document) -> int:
    if "format" not in document.table:
        raise fault_in(document.path, Message("file.no-format"))
    _refuse_if_newer(values.quoted(document.table["format"]), document.path)  # another writer may have moved it down
    with _faults_at(document, "format"):
        return values.whole(1, FORMAT)(document.table["format"])


def _refuse_if_newer(version: str | None, path: Path) -> None:
    number = re.match(r"[0-9]+", version or "")
    if number and int(number[0]) > FORMAT:
        raise NewerFormat("file.newer", file=path, format=version, known=FORMAT)


def _unparsed_history(history: bytes) -> _History:
    history, redos = _take_chunks(history, "redo", UndoStep)
    history, undos = _take_chunks(history, "undo", UndoStep)
    history, entries = _take_chunks(history, "log", Entry)
    return _History(entries, undos, redos)


def _take_chunks(history: bytes, name: str, kind: type[T]) -> tuple[bytes, tuple[Chunk[T], ...]]:
    """Takes the [[name]] tables off the end of the history. It gives what stands before them, and them."""
    header = f"\n[[{name}]]\n".encode()
    before, *bodies = history.split(header)
    return before, tuple([Chunk(header + body, kind) for body in bodies])


def _parsed_history(document: Document) -> _History:
    entries = _parsed(document, "log", Entry)
    undos = _parsed(document, "undo", UndoStep)
    redos = _parsed(document, "redo", UndoStep)
    return _History(entries, undos, redos)


def _parsed(document: Document, name: str, kind: type[T]) -> tuple[Chunk[T], ...]:
    chunks = []
    for index, table in enumerate(_items(document, name)):
        with _faults_at(document, name, index):
            chunks.append(Chunk.of(name, tables.read_record(kind, table)))
    return tuple(chunks)


def _fight(document: Document, system: AnySystem, head_table: Table, creature_tables: list[Table]) -> Fight:
    with _faults_at(document):
        head = tables.read_head(system, head_table)
    creatures: list[Creature] = []
    faults: list[Refusal] = []
    for index, table in enumerate(creature_tables):
        try:
            creatures.append(tables.read_creature(system, head.options, table))
        except Refusal as refusal:
            faults += document.faults(refusal, "creature", index, creature=values.quoted(table.get("name", "")))
            if len(faults) > limits.FAULTS:
                break
    if not faults:
        for index, clash in tables.clashes(creatures):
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
