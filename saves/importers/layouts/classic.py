"""The SRD and its French translation put a label and a colon before each field, for one creature or several."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from rules.notation.words import nearest
from saves.importers.block import LONGEST_FIELD, Block, BlockStart
from saves.importers.heading import LONGEST_HEADING
from saves.importers.labels import any_of, by_letters, labels, letters
from saves.importers.layouts import column_names, columns
from saves.importers.layouts.column_names import Heading
from saves.importers.paragraphs import titled
from saves.importers.text import excerpt, first_paragraph, one_line

_ONCE = {"hit_dice", "init", "ac", "saves", "abilities"}
_ANY = any_of(labels("full"))
_NOT_A_SCORE = r"(?<![Ll]ike )(?<!Defensive )(?<!Special (?=Ab))"  # other labels end with "Abilities"
_LABEL = re.compile(rf"(?=[A-ZÉ])(?:(?<![^\W\d]){_NOT_A_SCORE}({_ANY})\s?:|(?<![^\n\t])({_ANY})(?=\t|\n[0-9]+ \())")
_ODD_LABEL = re.compile(r"\n\t?([A-ZÉ][^\W\d]+(?:[ /'-][^\W\d]+){0,3}) ?:")
_A_FIGURE = re.compile(r"[0-9]d[0-9]|\bD[CD] [0-9]")
_FARTHEST_LABEL = 4_000
_LONGEST_LAST_ROW = 200
_MOST_LABELS = 60
_MOST_ODD_LABELS = 8
_LATER_FIELDS = {"dr", "sr", "immune", "resist", "vulnerable", "weaknesses", "senses", "aura", "melee", "ranged"}


class _Label(NamedTuple):
    field: str
    printed: str
    start: int
    end: int


def places(text: str) -> Iterator[BlockStart]:
    """A block that lacks one of the usual rows is left to the compact layout, which is more forgiving."""
    floor = 0
    family = ""
    for run in _runs(text):
        fields = {label.field for label in run}
        hit_dice = _hit_dice(text, run)
        number = columns.count(hit_dice)
        is_whole = fields >= _ONCE - {"init"} and fields & {"attack", "full_attack"}
        if re.match(r"[\s(]*[0-9]", hit_dice) and (is_whole or (number > 1 and len(fields & _ONCE) > 1)):
            start = max(floor, run[0].start - LONGEST_HEADING)
            heading = column_names.heading(text[start : run[0].start], number, family)
            family = heading.family
            last = max(label.end for label in run if label.field in _ONCE)
            yield BlockStart(start + heading.start, last, partial(_read, text, run, heading))
        floor = _line_end(text, run[-1].end)


def _line_end(text: str, position: int) -> int:
    """The line of one block's last field is no part of the next block's heading, unless all is on one line."""
    end = text.find("\n", position, position + LONGEST_FIELD)
    return max(end, position)


def _hit_dice(text: str, run: list[_Label]) -> str:
    for label, following in pairwise(run):
        if label.field == "hit_dice":
            return text[label.end : following.start]
    return ""


def _runs(text: str) -> Iterator[list[_Label]]:
    """Gives the labels of each block. A new one starts at Hit Dice, or where another label comes a second time."""
    run: list[_Label] = []
    seen: set[str] = set()
    has_colons = False
    for match in _LABEL.finditer(text):
        printed = match[1] or match[2]
        label = _Label(_field(printed), one_line(printed), match.start(), match.end())
        if match[2] and has_colons and label.field in seen - {"hit_dice", "skipped"}:
            continue  # this is the end of a wrapped cell, as in "Improved / Initiative"
        is_far = run and label.start - run[-1].end > _FARTHEST_LABEL
        is_rated = seen == {"cr"} and re.match(r"\s*[0-9]", text[run[-1].end : label.start])
        opens = label.field == "hit_dice" and not is_rated
        if run and (is_far or opens or label.field in seen & _ONCE or len(run) > _MOST_LABELS):
            yield run
            run = []
            seen = set()
        has_colons = bool(match[1])
        run.append(label)
        seen.add(label.field)
    if run:
        yield run


@lru_cache(maxsize=512)
def _field(label: str) -> str:
    """A label may be misspelt."""
    known = by_letters("full")
    return known.get(letters(label)) or known.get(nearest(letters(label), known, 0.8), "")


def _read(text: str, run: list[_Label], heading: Heading, end: int) -> list[Block]:
    run = [label for label in run if label.start < end] or run[:1]
    stops = [label.start for label in run[1:]] + [end]
    table = Block("", prose=text[run[0].start : end])
    for label, stop in zip(run, stops, strict=True):
        value = text[label.end : stop][: LONGEST_FIELD * columns.MOST]
        # What follows the last field, or a blank line after the challenge rating, is prose.
        is_last = label is run[-1] or "cr" in table.fields
        if is_last or label.field == "cr":
            value = first_paragraph(value)
        value, *odd = _ODD_LABEL.split(value)
        _keep(table, label.printed, value)
        if label.field == "cr" and table.fields.keys() >= _ONCE:
            _keep_alignment(table, text, run[run.index(label) + 1 :][:3])
            break
        for printed, its_value in list(zip(odd[::2], odd[1::2], strict=True))[:_MOST_ODD_LABELS]:
            is_prose = is_last or label.field == "cr"
            if len(heading.names) == 1 and _keep_later_label(table, printed, its_value):
                continue
            if is_prose:
                break
            if label.field == "special" and len(heading.names) == 1 and _A_FIGURE.search(its_value):
                table.described.append(titled(printed, its_value))
            elif _field(printed):
                _keep(table, printed, its_value)
            elif label.field not in ("skipped", "alignment") and its_value.strip():
                line = one_line(f"{printed}: {its_value}")
                table.warn("statblock.skipped", text=excerpt(line))
                table.add("other", line)
    table.text = _rows_of(text, run, end)
    other_rows = {
        label.printed: first_paragraph(text[label.end : min(stop, run[0].start + len(table.text))])
        for label, stop in zip(run, stops, strict=True)
        if label.field == "skipped"
    }
    return columns.blocks(table, heading, other_rows)


def _rows_of(text: str, run: list[_Label], end: int) -> str:
    """The rows after the challenge rating take a line each. A longer gap is prose that happens to hold a label."""
    last = run[-1]
    is_rated = False
    for label, following in pairwise(run):
        is_rated = is_rated or label.field == "cr"
        if is_rated and following.start - label.end > _LONGEST_LAST_ROW:
            last = label
            break
    return text[run[0].start : last.end] + text[last.end : end].lstrip("\n").partition("\n")[0][:LONGEST_FIELD]


def _keep_later_label(table: Block, label: str, value: str) -> bool:
    """Notes mix the labels of the later layouts with the classic ones. Says whether this is one."""
    field = by_letters("opening", "anywhere", "before_a_number", "keys", "qualities").get(letters(label), "")
    if field in _LATER_FIELDS:
        table.add(field, value.strip(), label)
    elif field in ("qualities", "spells"):
        table.add(field, _with_label(label, value.strip()))
    return field in _LATER_FIELDS or field in ("qualities", "spells")


def _with_label(label: str, value: str) -> str:
    if letters(label) in by_letters("anywhere", "opening"):
        return value
    return f"{label}: {value}"


def _keep_alignment(table: Block, text: str, rest: list[_Label]) -> None:
    """It is the one row after the challenge rating that matters."""
    for label, following in pairwise(rest):
        if label.field == "alignment":
            _keep(table, label.printed, first_paragraph(text[label.end : following.start]))


def _keep(table: Block, label: str, value: str) -> None:
    field = _field(label)
    if field != "skipped" and field not in table.fields:
        table.fields[field] = value
        table.labels[field] = label
