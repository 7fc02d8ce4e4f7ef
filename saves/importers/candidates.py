"""A candidate is a creature read from a stat block or a spreadsheet's row, ready to join a fight or a library."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec import to_builtins

from rules.fight.shared_keys import CREATURE_KEYS, recruits
from rules.fight.state import Creature, Options
from rules.fight.system import AnySystem
from rules.notation.keys import Keys
from rules.refusal import Message, Refusal, Refusals
from saves.importers.block import refuse_if_too_long
from saves.importers.interpreter.sheet import Reading
from saves.importers.reading import Progress, read_blocks
from saves.importers.spreadsheet import Row, read_spreadsheet
from saves.library import monsters


class Candidate(NamedTuple):
    name: str
    table: dict[str, Any]
    creature: Creature | None  # none if it has a fault
    fault: Refusal | None
    warnings: tuple[Message, ...]
    line: int = 0  # that of a spreadsheet's row
    is_pc: bool = False  # its file marks it so


def row_keys(system: AnySystem) -> Keys:
    return CREATURE_KEYS | system.sheet_keys


def from_spreadsheet(system: AnySystem, options: Options, text: str, side: str = "") -> list[Candidate]:
    """Gives no candidate if the text is no spreadsheet. What was skipped is said once, with a sound one."""
    refuse_if_too_long(text)
    spreadsheet = read_spreadsheet(text, row_keys(system))
    if spreadsheet is None:
        return []
    found = [_of_row(system, options, row, side) for row in spreadsheet.rows]
    if not found:
        raise Refusals(
            [Refusal("statblock.no-rows"), *(Refusal(each.key, **each.facts) for each in spreadsheet.notices)]
        )
    first = next((rank for rank, each in enumerate(found) if each.creature), 0)
    found[first] = found[first]._replace(warnings=spreadsheet.notices)
    return found


def from_any_text(
    system: AnySystem,
    options: Options,
    text: str,
    *,
    side_of_rows: str = "",
    progress: Progress | None = None,
    file_name: str = "",
    neighbours: Sequence[str] = (),
) -> list[Candidate]:
    """A page of stat blocks may sum them up in a table, and a spreadsheet may look like a broken block."""
    try:
        readings = read_blocks(text, progress, file_name, neighbours)
    except Refusal as refusal:
        if refusal.key != "statblock.none":
            raise
        rows = from_spreadsheet(system, options, text, side_of_rows)
        if not rows:
            raise
        return rows
    blocks = [_of_block(system, options, reading) for reading in readings]
    if any(block.creature for block in blocks):
        return blocks
    with suppress(Refusal):
        rows = from_spreadsheet(system, options, text, side_of_rows)
        if any(row.creature for row in rows):
            return rows
    return blocks


def as_pc(system: AnySystem, options: Options, candidate: Candidate) -> Candidate:
    """A PC has vitality, whatever its class."""
    if candidate.fault:
        return candidate
    return _checked(
        system, options, candidate._replace(table=candidate.table | {"side": "pc", "npc": False}, creature=None)
    )


def _of_row(system: AnySystem, options: Options, row: Row, side: str) -> Candidate:
    table: dict[str, Any] = to_builtins(row.given)  # it is read again, and may be written to a library
    if side:
        table.setdefault("side", side)
    if row.faults:
        return Candidate(row.name, table, None, Refusals(row.faults), (), row.line)
    return _checked(system, options, Candidate(row.name, table, None, None, (), row.line))


def _of_block(system: AnySystem, options: Options, reading: Reading) -> Candidate:
    table = {"name": reading.name} | {key: value for key, value in reading.table.items() if value not in ("", (), None)}
    candidate = Candidate(reading.name, table, None, reading.fault, reading.warnings, is_pc=reading.is_pc)
    if reading.fault:
        return candidate
    if reading.missing:
        return candidate._replace(fault=Refusal("command.block-lacks", missing=reading.missing))
    return _checked(system, options, candidate)


def _inherited(system: AnySystem, table: dict[str, Any]) -> dict[str, Any]:
    """A library's entry stands alone, so it takes a copy of the monster that it starts from."""
    own = {key: value for key, value in table.items() if key != "from"}
    parent = monsters.find(system, table["from"], whole=True).monster.table
    inherited = {key: value for key, value in parent.items() if key in row_keys(system).words}
    if "attacks" in own:
        inherited.pop("full_attack", None)
    if "powers" in own:
        own["powers"] = (*inherited.get("powers", ()), *own["powers"])
    return inherited | own


def _checked(system: AnySystem, options: Options, candidate: Candidate) -> Candidate:
    try:
        if "from" in candidate.table:
            candidate = candidate._replace(table=_inherited(system, candidate.table))
        given = (row_keys(system) | monsters.building_keys(system)).read(candidate.table)
        candidate.table["name"] = given["name"]
        return candidate._replace(creature=recruits(system, options, monsters.describe(system, given))[0])
    except Refusal as fault:
        return candidate._replace(fault=fault)
