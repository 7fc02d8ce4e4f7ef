"""A question as plain data, for another process. Its sheets hold parsed text, which cannot be pickled."""

from collections.abc import Hashable
from typing import NamedTuple

from msgspec.structs import replace

from rules.analysis.forecast.question import Question
from rules.fight.state import Fight
from rules.systems import system_named
from saves.format import tables
from saves.text.document import Table

_NO_SHEET: Table = {"sheet": None}  # each system's creature has this field


class _PackedFight(NamedTuple):
    head: Table
    sheets: list[Table]
    creatures: list[tuple[Table, int]]  # each with the index of its sheet


class Packed(NamedTuple):
    fights: list[_PackedFight]
    question: Question  # without its fights


def pack(question: Question) -> Packed:
    return Packed([_pack(fight) for fight in question.fights], question._replace(fights=()))


def unpack(packed: Packed) -> Question:
    return packed.question._replace(fights=tuple(_unpack(fight) for fight in packed.fights))


def _pack(fight: Fight) -> _PackedFight:
    indexes: dict[Hashable, int] = {}
    creatures = []
    for creature in fight.creatures:
        index = indexes.setdefault(tables.sheet_of(creature), len(indexes))
        creatures.append((tables.table_of(replace(creature, **_NO_SHEET)), index))
    return _PackedFight(tables.head_of(fight), [tables.table_of(sheet) for sheet in indexes], creatures)


def _unpack(packed: _PackedFight) -> Fight:
    system = system_named(packed.head["system"])
    head = tables.read_head(system, packed.head)
    sheets = [system.make_sheet(system.sheet_keys.read(table)) for table in packed.sheets]
    creatures = [tables.read_creature(system, head.options, table, sheets[index]) for table, index in packed.creatures]
    return tables.assemble(head, creatures)
