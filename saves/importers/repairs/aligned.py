"""Some tools keep a PDF's table of several creatures by lining its columns up with spaces. It gets tabs instead."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from saves.importers.heading import KIND
from saves.importers.labels import by_letters, letters
from saves.importers.repairs.edits import Edit, apply_repairs
from saves.importers.repairs.lines import join_words
from saves.importers.repairs.page_ends import remove_page_ends
from saves.importers.text import cleaned, one_line

_FIRST_ROW = re.compile(r"^[ \f]{0,40}(?:Hit Dice|Dés de vie)\s?:? {2,80}(?=[0-9])", re.M)
_CELL = re.compile(r"\S+(?:[ \xa0]\S+)*")
_LONGEST_LINE = 400
_MOST_HEADING_LINES = 6
_MOST_LINES = 200


def insert_tabs(text: str) -> Iterator[Edit]:
    """A table may run over a page's end, so it waits until those are gone."""
    if not _FIRST_ROW.search(text) or any(remove_page_ends(text)):
        return
    lines = text.split("\n")
    offsets = [0, *accumulate(len(line) + 1 for line in lines)]
    floor = 0
    for position, line in enumerate(lines):
        starts = _column_starts(line)
        if len(starts) < 2 or position < floor:
            continue
        heading, above = _heading(lines[max(floor, position - _MOST_HEADING_LINES) : position], starts)
        rows, below = _rows(lines[position : position + _MOST_LINES], starts)
        floor = position + below
        table = heading + ["\t".join(_joined(cell) for cell in row) for row in rows]
        yield Edit(offsets[position - above], offsets[floor] - 1, "\n".join(table))


def _column_starts(line: str) -> list[int]:
    """The row of Hit Dice shows where the columns are."""
    label = _FIRST_ROW.match(line)
    if label is None or len(line) > _LONGEST_LINE or "\t" in line:
        return []
    cells = list(_CELL.finditer(line, label.end()))
    if not all(re.match(r"[0-9/ ]+d[0-9]", cell[0]) for cell in cells):
        return []
    return [cell.start() for cell in cells]


def _cells(line: str, starts: list[int]) -> list[str]:
    """Gives the label and a cell for each column. A full cell may stand only one space from the next."""
    for start in starts:
        if line[start - 1 : start] == " ":
            line = f"{line[: start - 1]}\t{line[start:]}"
    cells = [""] * (len(starts) + 1)
    for cell in _CELL.finditer(line):
        column = bisect_right(starts, (cell.start() + cell.end()) // 2)
        cells[column] = f"{cells[column]} {cell[0]}".strip()
    return cells


def _joined(lines: str) -> str:
    return one_line(apply_repairs(cleaned(lines), [join_words]))


def _heading(above: list[str], starts: list[int]) -> tuple[list[str], int]:
    """Gives a row of names and a row of types, and how many of the last lines above they replace."""
    rows = []
    count = 0
    for rank, line in enumerate(reversed(above), 1):
        if line[: starts[0] - 2].strip() and not re.match(r" *(?:Size|Type)", line):
            break
        rows.append(_cells(line, starts)[1:])
        if sum(map(bool, rows[-1])) > 1:
            count = rank
    headings = [_joined("\n".join(column)) for column in zip(*reversed(rows[:count]), strict=True)]
    kinds = [list(KIND.finditer(heading)) for heading in headings]
    if not headings or not all(kinds):
        return [], 0
    pairs = [(heading, kind[-1].start()) for heading, kind in zip(headings, kinds, strict=True)]
    names = [heading[:start] for heading, start in pairs]
    types = [heading[start:] for heading, start in pairs]
    return ["\t".join(["", *names]), "\t".join(["", *types])], count


def _rows(lines: list[str], starts: list[int]) -> tuple[list[list[str]], int]:
    """Gives the table's rows, each cell with its lines, and how many lines they take."""
    rows = [_cells(lines[0], starts)]
    count = 1
    for rank, line in enumerate(lines[1:], 2):
        is_a_page_number = line.strip().isdecimal() and not lines[rank - 2].strip()
        if not line.strip() or is_a_page_number:
            continue
        found = [cell.start() for cell in _CELL.finditer(line)]
        if len(found) == len(starts) + 1 and _opens_a_label(line[: found[1]]):
            starts = found[1:]  # the columns move on a new page
        cells = _cells(line, starts)
        label = cells[0]
        if len(line) > _LONGEST_LINE or _FIRST_ROW.match(line):
            break
        is_more_of_a_cell = not label and found[0] >= starts[0] - 2
        if is_more_of_a_cell or (label and letters(rows[-1][0] + label) in by_letters("full")):
            rows[-1] = _continued(rows[-1], cells)
        elif _opens_a_label(label) and any(cells[1:]):
            rows.append(cells)
        else:
            break
        count = rank
    return rows, count


def _continued(row: list[str], cells: list[str]) -> list[str]:
    return [f"{above}\n{below}" for above, below in zip(row, cells, strict=True)]


def _opens_a_label(text: str) -> bool:
    opening = letters(text)
    return bool(opening) and any(label.startswith(opening) for label in by_letters("full"))
