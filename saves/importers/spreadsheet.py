"""A spreadsheet gives a creature on each row, under headers that are the keys of a prep file."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from rules import limits
from rules.notation.keys import KeyRefusal, Keys
from rules.notation.words import plain
from rules.refusal import Message, Refusal
from saves.importers import party_columns
from saves.importers.labels import by_letters, letters
from saves.importers.markup.markdown import without_links
from saves.importers.text import cleaned, excerpt, is_blank, one_line

_SEPARATORS = "\t;,|"
_LOWEST_HEADER = 30  # titles and empty rows may stand above it
_MOST_COLUMNS = 300
_MOST_JOINED = 10
_END = "\x04"
_MOST_ROWS = 20 * limits.CREATURES  # empty ones included


class Row(NamedTuple):
    line: int
    name: str
    given: dict[str, Any]  # clean values
    faults: list[Refusal]


class Spreadsheet(NamedTuple):
    rows: list[Row]
    notices: tuple[Message, ...]


class _Line(NamedTuple):
    number: int
    cells: list[str]
    is_broken: bool = False  # a quotation mark that is left open has swallowed what follows


def read_spreadsheet(text: str, keys: Keys) -> Spreadsheet | None:
    """Gives nothing unless a row, or the first column, has a header for the name and for another key."""
    tops = {separator: list(islice(_lines(text, separator), _LOWEST_HEADER)) for separator in _SEPARATORS}
    for separator, top in tops.items():
        for position, line in enumerate(top):
            if _is_header(line.cells, keys):
                lines = _with_one_header(_all_lines(text, separator), position, keys)
                return _read(lines, keys, above=top[:position])
    for separator, top in tops.items():
        if _is_header([line.cells[0] for line in top if len(line.cells) > 1], keys):
            return _read(_turned(_all_lines(text, separator)), keys, above=[])
    return None


def _lines(text: str, separator: str) -> Iterator[_Line]:
    # The reader closes a quotation at the end of the text. A last line that it swallows shows that it did.
    source = io.StringIO(f"{text}\n{_END}", newline=None)
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if cells != [_END]:
                is_broken = any(cell.endswith(_END) or _holds_a_row(cell, separator) for cell in cells)
                yield _Line(number, [one_line(cell) for cell in cells], is_broken)
            number = reader.line_num + 1
    except csv.Error:
        yield _Line(number, [], is_broken=True)


def _holds_a_row(cell: str, separator: str) -> bool:
    """A later quotation mark may close an open one. A cell's own lines have no number between separators."""
    mark = re.escape(separator)
    return "\n" in cell and bool(re.search(rf"{mark} ?[+-]?[0-9]+ ?(?:{mark}|$)", cell, re.M))


def _all_lines(text: str, separator: str) -> list[_Line]:
    lines = list(islice(_lines(text, separator), _MOST_ROWS + 1))
    for line in lines:
        if line.is_broken:
            raise Refusal("statblock.bad-row", line=line.number)
        if any(line.cells[_MOST_COLUMNS:]):
            raise Refusal("statblock.too-many-columns", most=_MOST_COLUMNS)
    if len(lines) > _MOST_ROWS or sum(any(line.cells) for line in lines) > limits.CREATURES + _LOWEST_HEADER:
        raise Refusal("statblock.too-many", most=limits.CREATURES)
    return lines


def _with_one_header(lines: list[_Line], position: int, keys: Keys) -> list[_Line]:
    """Headers may take two rows, as when "AC" stands above "Total" and "Touch". The lower wins if it is a key."""
    header = lines[position]
    rest = lines[position + 1 :]
    if rest and _has_only_headers(rest[0].cells, keys):
        upper = header.cells
        lower = rest.pop(0).cells
    elif position and _has_only_headers(lines[position - 1].cells, keys):
        upper = lines[position - 1].cells
        lower = header.cells
    else:
        return [header, *rest]
    cells = []
    for above, below in zip_longest(upper[:_MOST_COLUMNS], lower[:_MOST_COLUMNS], fillvalue=""):
        if _key(above, keys) and not _key(below, keys):
            cells.append(above)
        else:
            cells.append(below or above)
    return [header._replace(cells=cells), *rest]


def _has_only_headers(cells: list[str], keys: Keys) -> bool:
    """A title has the first cell, which a second row of headers leaves empty."""
    cells = cells[:_MOST_COLUMNS]
    has_a_key = any(_key(cell, keys) for cell in cells if cell)
    return has_a_key and not cells[0] and not re.search("[0-9]", "".join(cells))


def _turned(lines: list[_Line]) -> list[_Line]:
    """Some GMs give each character a column."""
    rows = [line.cells[:_MOST_COLUMNS] for line in lines if any(line.cells[1:])]
    return [_Line(0, list(column)) for column in zip_longest(*rows, fillvalue="")]


def _key(header: str, keys: Keys) -> str | None:
    """Our own headers come first: in a party's table, "Initiative" is the bonus and not a roll."""
    header = header[:80].strip(" .:*")
    return _exact_key(header, keys) or _exact_key(party_columns.bare_header(header), keys)


def _exact_key(header: str, keys: Keys) -> str | None:
    usual = by_letters("headers").get(letters(header))
    if usual in party_columns.OWN_COLUMNS and "attacks" in keys.words:
        return usual
    if usual in keys.words and not (usual == "attacks" and "attack" in keys.words):
        return usual
    return keys.words.exact(header)


def _is_header(cells: list[str], keys: Keys) -> bool:
    found = {_key(cell, keys) for cell in cells[:_MOST_COLUMNS] if cell} - {None}
    return "name" in found and len(found) > 1


def _columns(headers: list[str], keys: Keys) -> dict[int, str]:
    """Gives the key of each column that is ours. Of two for a key, "Max HP" or "Character" wins, else the first."""
    columns: dict[int, str] = {}
    for column in sorted(range(len(headers)), key=lambda column: not re.search("(?i)max|char|perso", headers[column])):
        key = _key(headers[column], keys)
        if key and key not in columns.values():
            columns[column] = key
    if "attacks" in keys.words and "attacks" not in columns.values():
        return {column: key for column, key in columns.items() if key not in party_columns.ATTACK_PARTS}
    return columns


def _unfolded(lines: list[_Line], keys: Keys) -> list[_Line]:
    """A column such as "Fort/Ref/Will" becomes one for each key, if every row has a number for each."""
    joined = [(column, header) for column, header in enumerate(lines[0].cells[:_MOST_COLUMNS]) if "/" in header]
    for column, header in reversed(joined[:_MOST_JOINED]):
        parts = party_columns.parts_of_header(header)
        if _key(header, keys) or not all(_key(part, keys) for part in parts):
            continue
        rows = [parts] + [_parts_of_cell(line.cells[column : column + 1], len(parts)) for line in lines[1:]]
        if all(len(row) == len(parts) for row in rows):
            lines = [
                _Line(line.number, line.cells[:column] + row + line.cells[column + 1 :])
                for line, row in zip(lines, rows, strict=True)
            ]
    return lines


def _parts_of_cell(cell: list[str], count: int) -> list[str]:
    if is_blank("".join(cell).strip(":")):
        return [""] * count
    return [part.strip() for part in cell[0].split("/")]


def _read(lines: list[_Line], keys: Keys, above: list[_Line]) -> Spreadsheet:
    lines = _unfolded(lines, keys)
    columns = _columns(lines[0].cells[:_MOST_COLUMNS], keys)
    headers = {key: lines[0].cells[column] for column, key in columns.items()}
    notices = _skipped_columns(lines, columns)
    # A title is harmless, but sorting a table can leave its headers under some of its rows.
    notices += [_skipped_row(line) for line in above if sum(cell.isdecimal() for cell in line.cells) > 1]
    rows = []
    for line in lines[1:]:
        if all(is_blank(cell.strip(":")) for cell in line.cells) or line.cells == lines[0].cells:
            continue
        cells = _cells(line.cells, columns)
        name = cells.get("name", "")
        if not name or len(cells) == 1 or letters(name) in by_letters("totals"):
            notices.append(_skipped_row(line))
            continue
        given, faults, left_out = _sift(cells, name, keys)
        notices += left_out
        faults = [_under_its_header(fault, headers) for fault in faults]
        if any(line.cells[len(lines[0].cells) :]):
            faults.append(Refusal("statblock.row-too-long"))
        rows.append(Row(line.number, excerpt(name), given, faults))
    if len(notices) > limits.LIST:
        notices[limits.LIST :] = [Message("statblock.more-skipped", n=len(notices) - limits.LIST)]
    return Spreadsheet(rows, tuple(notices))


def _under_its_header(fault: Refusal, headers: dict[str, str]) -> Refusal:
    cause = fault.facts.get("cause")
    if isinstance(fault, KeyRefusal) and isinstance(cause, Refusal):
        return KeyRefusal(headers.get(fault.spelling, fault.spelling), cause)
    return fault


def _skipped_row(line: _Line) -> Message:
    return Message("statblock.row-skipped", text=excerpt(one_line(" ".join(line.cells))))


def _skipped_columns(lines: list[_Line], columns: dict[int, str]) -> list[Message]:
    """A column that has no header is named by its first cell."""
    skipped = []
    for column, header in enumerate(lines[0].cells[:_MOST_COLUMNS]):
        filled = [cell for line in lines[1:] for cell in line.cells[column : column + 1] if not is_blank(cell)]
        if column not in columns and (header or filled):
            skipped.append(excerpt(header or f"#{column + 1} ({filled[0]})", 40))
    if not skipped:
        return []
    return [Message("statblock.columns-skipped", headers=list(dict.fromkeys(skipped)))]


def _sift(cells: dict[str, str], name: str, keys: Keys) -> tuple[dict[str, Any], list[Refusal], list[Message]]:
    """Gives a row's clean values, its faults, and what was left out of it."""
    if "attacks" not in keys.words:  # in Rhapsody, every column is a key
        given, faults = keys.sift(cells)
        return given, faults, []
    party_columns.drop_modifiers(cells)
    party_columns.split_armour_class(cells)
    notices = party_columns.take_spells(cells, name)
    notices += party_columns.drop_bare_modifiers(cells, name)
    notices += party_columns.drop_remarks(cells, name)
    notices += party_columns.take_saves(cells, name)
    notices += party_columns.keep_maximum(cells, name)
    notices += party_columns.join_attack(cells, name)
    notices += party_columns.add_weapons(cells, name)
    given, faults = keys.sift(cells)
    # A character can fight without these. It needs its class only where nothing else gives its level.
    optional = {"race", "speed", "xp", "domains", "specialty"} | ({"class"} if "level" in given else set())
    skipped = [fault for fault in faults if isinstance(fault, KeyRefusal) and fault.spelling in optional]
    notices += [Message("statblock.cell-skipped", who=excerpt(name), cause=fault) for fault in skipped]
    return given, [fault for fault in faults if fault not in skipped], notices


def _cells(cells: list[str], columns: dict[int, str]) -> dict[str, str]:
    """A dash is an empty cell, except that it says that a creature has no Constitution."""
    found = {}
    for column, key in columns.items():
        cell = cells[column] if column < len(cells) else ""
        cell = re.sub(r"""^'(?=[+-])|^="(.*)"$""", r"\1", cell)  # how a spreadsheet keeps "+2" from being a sum
        if key == "name":
            cell = without_links(cleaned(cell)).strip("*")  # as a table of a Markdown note has it
        if key in ("dr", "sr") and letters(cell) in ("no", "non"):
            continue
        if cell and (key in ("con", "name") or not is_blank(plain(cell))):
            found[key] = cell
    return found
