"""A prep file's `party` may name a spreadsheet."""

from pathlib import Path

from rules import limits
from rules.fight.campaign import new_fight
from rules.fight.shared_keys import recruits
from rules.fight.state import Creature, Fight
from rules.fight.system import AnySystem
from rules.refusal import Message, Refusal, Refusals, causes_of
from saves.importers.candidates import row_keys
from saves.importers.spreadsheet import read_spreadsheet
from saves.library.sheets import with_powers
from saves.text.decoding import fault_in, read_text


def party_in_spreadsheet(path: Path, system: AnySystem) -> tuple[Fight, tuple[Message, ...]]:
    """Gives a fight that holds the party, and what was skipped. A row is a PC unless it names another side."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise fault_in(path, Message("statblock.workbook"))
    text = read_text(path)
    try:
        spreadsheet = read_spreadsheet(text, row_keys(system))
    except Refusal as refusal:
        raise fault_in(path, refusal) from None
    if spreadsheet is None:
        raise fault_in(path, Message("statblock.no-header"))
    options = system.options_type()
    members: list[Creature] = []
    faults: list[Refusal] = []
    for row in spreadsheet.rows:
        try:
            if row.faults:
                raise Refusals(row.faults)
            members += recruits(system, options, with_powers(system, {"side": "pc"} | row.given))
        except Refusal as refusal:
            faults += [fault_in(path, cause, row.line or None, row.name) for cause in causes_of(refusal)]
    if faults:
        raise Refusals(faults[: limits.FAULTS])
    if not members:
        raise Refusals(fault_in(path, cause) for cause in (Message("statblock.no-rows"), *spreadsheet.notices))
    notices = list(spreadsheet.notices)
    foes = [member.name for member in members if member.side == "foe"]
    if foes:
        notices.append(Message("file.left-behind", who=foes[: limits.LIST]))
    fight = new_fight(system, "", options, members).fight
    return fight, tuple(Message("cli.about", who=path.name, cause=notice) for notice in notices)
