"""Which rule system a file of creatures is for, and the creatures of a prep file or of another library."""

from contextlib import suppress
from pathlib import Path

from msgspec import to_builtins

from rules.fight.shared_keys import recruits
from rules.fight.system import AnySystem
from rules.notation.words import fold
from rules.refusal import Refusal
from rules.systems import DEFAULT_SYSTEM, SYSTEMS, system_named
from saves.importers.block import refuse_if_too_long
from saves.importers.candidates import Candidate, row_keys
from saves.importers.spreadsheet import read_spreadsheet
from saves.library.monsters import describe, entry_keys
from saves.library.sheets import with_powers
from saves.prep.keys import FILE_KEYS, creature_keys
from saves.text.document import Document, Table

_OF_ONE_FIGHT = ("count", "arrives", "initiative", "hidden")


def is_prep_file(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def system_of(path: Path, text: str) -> AnySystem:
    """A file that does not say is for the system that knows the most of its keys. Stat blocks are the default one's."""
    systems = [system_named(name) for name in dict.fromkeys([DEFAULT_SYSTEM, *SYSTEMS])]
    if not is_prep_file(path):
        return max(systems, key=lambda system: _columns_known(system, text))
    top = FILE_KEYS.read(Document(path, text).table)
    if "system" in top:
        return system_named(top["system"])
    keys = [key for table in top.get("creature", ()) if isinstance(table, dict) for key in table]
    return max(systems, key=lambda system: sum(bool(system.sheet_keys.words.exact(key)) for key in keys))


def from_prep_file(system: AnySystem, path: Path, text: str) -> list[Candidate]:
    """The party and the monsters that are taken from the bestiary under their own names stay out."""
    top = FILE_KEYS.read(Document(path, text).table)
    keys = creature_keys(system) | entry_keys(system)
    found = []
    for rank, table in enumerate(top.get("creature", ()), 1):
        given, _ = keys.sift(table)
        name = given.get("name") or given.get("from") or f"#{rank}"
        try:
            found.append(_candidate(system, keys.read(table)))
        except Refusal as fault:
            found.append(Candidate(name, {}, None, fault, ()))
    if not found:
        raise Refusal("statblock.none")
    return found


def _candidate(system: AnySystem, given: Table) -> Candidate:
    if given.get("side") == "pc":
        raise Refusal("file.pc-not-imported")
    if "from" in given and fold(given.get("name", given["from"])) == fold(given["from"]):
        raise Refusal("file.in-bestiary")
    if "name" not in given:
        raise Refusal("file.needs-key", name="name")
    whole = describe(system, given)
    kept = {key: value for key, value in whole.items() if key in entry_keys(system).words and key not in _OF_ONE_FIGHT}
    [creature] = recruits(system, system.options_type(), with_powers(system, kept))
    return Candidate(kept["name"], to_builtins(kept), creature, None, ())


def _columns_known(system: AnySystem, text: str) -> int:
    with suppress(Refusal):
        refuse_if_too_long(text)
        spreadsheet = read_spreadsheet(text, row_keys(system))
        for row in spreadsheet.rows[:1] if spreadsheet else ():
            return len(row.given) + len(row.faults)
    return 0
