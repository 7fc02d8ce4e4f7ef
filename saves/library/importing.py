"""Adding to the GM's own library, whose text is otherwise left as they wrote it."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import tomli_w

from rules import limits
from rules.fight.system import AnySystem
from rules.notation.words import fold
from rules.refusal import Message
from saves.disk import folders
from saves.disk.atomic import back_up, replace_file
from saves.disk.lock import Lock
from saves.library.monsters import read_library
from saves.text.decoding import LARGEST_FILE, exists, fault_in, read_text, reason_for
from saves.text.document import Document

Entries = Sequence[Mapping[str, Any]]


def add_to_library(system: AnySystem, entries: Entries, *, replace: bool) -> list[str]:
    """Adds entries of different names in one write. Gives those that it left, since the library has their names."""
    path = folders.library_file(system.name).resolve()
    lock = Lock(path)
    try:
        lock.acquire()
        old_text = read_text(path) if exists(path) else ""
        document = Document(path, old_text)
        old_names = [fold(monster.name) for monster in read_library(system, document)]
        protected = set() if replace else set(old_names)
        left = [entry["name"] for entry in entries if fold(entry["name"]) in protected]
        added = [entry for entry in entries if fold(entry["name"]) not in protected]
        if not added:
            return left
        text = _without_namesakes(document, old_names, added)
        data = text.encode() + b"".join(_entry_text(entry) for entry in added)
        if len(data) > LARGEST_FILE:
            raise fault_in(path, Message("file.too-large", megabytes=limits.FILE_MEGABYTES))
        read_library(system, Document(path, data.decode()))  # the app never writes what it would refuse to read
        replace_file(path, [data], lambda: back_up(path))
        return left
    except OSError as error:
        raise fault_in(path, reason_for(error)) from error
    finally:
        lock.release()


def _entry_text(entry: Mapping[str, Any]) -> bytes:
    """Each power gets one line, for the GM to edit."""
    table = tomli_w.dumps({"creature": {key: value for key, value in entry.items() if key != "powers"}})
    text = ("\n[[creature]]" + table.removeprefix("[creature]").replace("\n\n", "\n")).encode()
    if not entry.get("powers"):
        return text
    lines = [f"    {_on_one_line(power)},\n" for power in entry["powers"]]
    return text + "".join(["powers = [\n", *lines, "]\n"]).encode()


def _on_one_line(value: object) -> str:
    """JSON writes a text, a number or a flag as TOML does."""
    if isinstance(value, Mapping):
        pairs = [f"{key} = {_on_one_line(inner)}" for key, inner in value.items()]
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_on_one_line, value))}]"
    return json.dumps(value, ensure_ascii=False)


def _without_namesakes(document: Document, old_names: list[str], entries: Entries) -> str:
    """Gives the library's text without the monsters that these entries replace. The GM's comments stay."""
    new_names = {fold(entry["name"]) for entry in entries}
    lines = document.text.split("\n")
    starts = [len(lines) + 1]
    for header, tables in document.table.items():
        starts += [document.line_of(header, index) or 0 for index in range(len(tables))]
    dropped: set[int] = set()
    for index, name in enumerate(old_names):
        if name not in new_names:
            continue
        start = document.line_of("creature", index) or 0
        if not lines[start - 1].lstrip().startswith("[["):  # it is an item of one list, and no [[creature]] table
            raise fault_in(document.path, Message("file.not-creatures"))
        dropped.update(range(start, min(other for other in starts if other > start)))
    kept = [line for number, line in enumerate(lines, 1) if number not in dropped or line.lstrip().startswith("#")]
    return "\n".join(kept).rstrip("\n") + "\n"
