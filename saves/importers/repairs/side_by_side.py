"""Some tools keep a page's two columns side by side, with spaces between them. They are read one after the other."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from saves.importers.repairs.edits import Edit

_FEWEST_ROWS = 6
_FEWEST_FULL_LINES = 3
_NARROWEST_COLUMN = 30
_GAP = re.compile(r"(?<=\S) {2,200}(?=\S)")
# A table of the SRD also has gaps, but it writes its labels in full.
_COMPACT_LABEL = re.compile(r"\b(?:Init|AC|CA|hp|pv) [+–−-]?[0-9]")


def stack_columns(text: str) -> Iterator[Edit]:
    for page in re.finditer(r"[^\f]+", text):
        stacked = _page(page[0])
        if stacked != page[0]:
            yield Edit(page.start(), page.end(), stacked)


def _page(page: str) -> str:
    lines = page.split("\n")
    starts = Counter(gap.end() for line in lines for gap in _GAP.finditer(line, _NARROWEST_COLUMN // 3, 200))
    wide = [(count, start) for start, count in starts.items() if start >= _NARROWEST_COLUMN and count >= _FEWEST_ROWS]
    if not wide:
        return page
    _, start = max(wide)
    found = []
    for has_gutter, run in groupby(lines, key=lambda line: not line[start - 2 : start].strip()):
        rows = list(run)
        left = [row[:start].rstrip() for row in rows]
        right = [row[start:] for row in rows]
        if has_gutter and _are_columns(left, right):
            found += left + right
        else:
            found += rows
    return "\n".join(found)


def _are_columns(left: list[str], right: list[str]) -> bool:
    """A list of labels beside their values is no column of text."""
    full_lines = min(sum(len(line.strip()) >= _NARROWEST_COLUMN for line in side) for side in (left, right))
    return full_lines >= _FEWEST_FULL_LINES and any(_COMPACT_LABEL.search(line) for line in left + right)
