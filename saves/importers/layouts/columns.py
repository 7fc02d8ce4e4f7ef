"""A table holds several creatures. Tabs say where a column ends; without them, each field's own shape must."""

import re

from rules.refusal import Refusal
from saves.importers.block import Block, field_name
from saves.importers.interpreter.figures import TOUGHNESS
from saves.importers.layouts.column_names import Heading
from saves.importers.text import cut, excerpt, one_line

MOST = 16

_HIT_POINTS = re.compile(r"[0-9]\s?(?:hp|pv)\s?\)", re.I)
_JOINED = r"(?<![,;/])(?<! or)(?<! ou)(?<! and)(?<! et)"
_DASH = r"(?<= -) |(?<=^-) | (?=-(?: |$))"
_CAPITAL = rf"{_JOINED}(?<! to)(?<! of) (?=[A-ZÉ][a-zà-ÿ])(?!(?:Str|Dex|Con|Int|Wis|Cha|For|Sag)\b)|{_DASH}"
_MORE = r"(?:or|ou|and|et|plus|melee|ranged|touch)\b|[;,(]|[+-][0-9/+-]+ (?:melee|ranged)"
_ATTACK = rf"(?:(?<=\))|(?<=\) melee)|(?<=\) ranged)) (?!{_MORE})|{_DASH}"
_BETWEEN_CELLS = {
    "hit_dice": r"(?<=\)) ",
    "init": r"(?<![+-]) (?=[+-]|[0-9])",
    "ac": r"(?<=[0-9),-]) (?=[0-9])",
    "cr": rf"{_JOINED} (?=[0-9]|-)",
    "speed": rf"{_JOINED}(?:(?<=[.)]) (?=[0-9A-Za-z])|(?<= m) (?=[0-9]))",
    "reach": rf"{_JOINED}(?<=[.)m]) (?=[0-9])",
    "base_attack": rf"{_JOINED} (?=[+-][0-9]+ ?/)",
    "attack": _ATTACK,
    "full_attack": _ATTACK,
    "special": _CAPITAL,
    "qualities": _CAPITAL,
}
_LINE_THAT_ENDS_A_CELL = (
    rf"{_JOINED}(?<! de)(?<! des)(?<! du)(?<! la)(?<! le)(?<! les)(?<! à)(?<! au)(?<! dans)(?<! contre)"
    r"\n(?![(0-9;]|(?:et|ou|de|des|du|à|au|aux|dans|contre|la|le|les|noir|nocturne|magiques?)\b|[dl]')"
)
_AS_BEFORE = re.compile(r"\(?(?:same as|as for|comme (?:la|le|sous)|identique|idem)\b", re.I)


def count(hit_dice: str) -> int:
    return max(1, len(_HIT_POINTS.findall(hit_dice)))


def blocks(table: Block, heading: Heading, other_rows: dict[str, str]) -> list[Block]:
    """Gives a block for each column. A row that cannot be shared out is given to none."""
    number = len(heading.names)
    if number > MOST:
        raise Refusal("statblock.too-wide", most=MOST)
    table.warnings += heading.warnings
    rows = {}
    for field, value in table.fields.items():
        cells = _cells(field, value, number)
        if cells:
            rows[field] = [cells[0] if _AS_BEFORE.match(cell) else cell for cell in cells]
            continue
        other_rows[table.labels[field]] = value
        if field not in ("feats", "alignment") or TOUGHNESS.search(one_line(value)):
            table.warn("statblock.columns", field=field_name(field), text=excerpt(one_line(value)))
    found = []
    for column, (name, kind) in enumerate(zip(heading.names, heading.kinds, strict=True)):
        fields = {field: cells[column] for field, cells in rows.items()}
        found.append(
            Block(name, kind, fields, table.labels, list(table.warnings), table.prose, shares_prose=number > 1)
        )
        found[-1].described += table.described
        if number == 1:
            found[-1].text = table.text
        else:
            found[-1].asides = _share_out(other_rows, column, number)
        if number > 1 and "\t" not in table["attack"]:
            _check_attacks(found[-1])
    return found


def _share_out(other_rows: dict[str, str], column: int, number: int) -> list[str]:
    """Gives a column's share of the rows that no fight needs, or the whole of one that cannot be shared out."""
    rows = []
    for label, value in other_rows.items():
        cells = _cells("", value, number) or [one_line(value)] * number
        rows.append(f"{label}: {cells[column]}")
    return rows


def _check_attacks(block: Block) -> None:
    """A page's end may shuffle a row's cells unseen, but an attack and a full attack start with the same dice."""
    dice = [re.findall(r"[0-9]+d[0-9]+", block[field])[:1] for field in ("attack", "full_attack")]
    if all(dice) and dice[0] != dice[1]:
        block.warn("statblock.shuffled", field=field_name("attack"), text=excerpt(block["attack"]))


def _cells(field: str, value: str, number: int) -> list[str]:
    if number == 1 or field == "other":
        return [one_line(value)] * number
    return _by_tabs(value, number) or _by_spaces(field, value, number)


def _by_tabs(value: str, number: int) -> list[str]:
    """A line that starts with a tab, or is as wide as a full row above it, holds the rest of each cell."""
    lines = value.strip("\n").removeprefix("\t").rstrip("\t\n").split("\n")
    rows: list[str] = []
    for line in lines:
        is_full = rows and rows[0].count("\t") >= number - 1
        if not rows or (is_full and line.count("\t") >= number - 1):
            rows.append(line.removeprefix("\t") if rows else line)
        else:
            rows[-1] += f" {line}"
    grid = [_without_spacers(row.split("\t"), number) for row in rows]
    if "\t" not in value.strip("\n").removeprefix("\t") or any(len(row) > number for row in grid):
        return []
    if len(grid[0]) < number and value.count("\t") < number:
        return []
    return [one_line(" ".join(row[column] for row in grid if column < len(row))) for column in range(number)]


def _without_spacers(cells: list[str], number: int) -> list[str]:
    """Some tables have empty columns between those of their creatures."""
    if len(cells) > number:
        return [cell for cell in cells if cell.strip()]
    return cells


def _by_spaces(field: str, value: str, number: int) -> list[str]:
    rows = [_by_shape(field, one_line(line), number) for line in value.strip().split("\n")[:3]]
    # Touch and flat-footed may have a row of their own.
    if field == "ac" and len(rows) == 2 and all(rows) and all(re.match("touch|contact", cell) for cell in rows[1]):
        return [" ".join(parts) for parts in zip(*rows, strict=True)]
    cells = _by_shape(field, one_line(value), number)
    if cells:
        return cells
    if field == "feats":
        # Nothing shows where a list of feats ends, but only Toughness matters, and each column may have it.
        found = [feat[0] for feat in TOUGHNESS.finditer(one_line(value))]
        is_repeated = re.search(r"(toughness|robustesse), \1", one_line(value), re.I)
        if len(found) == number and not is_repeated:
            return found
    cells = cut(value.strip(), _LINE_THAT_ENDS_A_CELL)
    if len(cells) == number:
        return [one_line(cell) for cell in cells]
    return []


def _by_shape(field: str, value: str, number: int) -> list[str]:
    words = value.split()
    if not words:
        return [""] * number
    share = words[: len(words) // number]
    if share * number == words:
        return [" ".join(share)] * number
    before_the_first_word = rf"{_JOINED} (?={re.escape(words[0].rstrip(','))}(?!\w))"
    for separator in (_BETWEEN_CELLS.get(field, before_the_first_word), before_the_first_word):
        cells = cut(value, separator)
        if len(cells) == number:
            return cells
    return []
