"""A footnote may say which spells are already cast. Its marks are spelt out, before they are lost as noise."""

import re
from collections.abc import Iterator

from saves.importers.repairs.edits import Edit

_FOOTNOTE = re.compile(
    r"(?<![\w)*†‡])(\*{1,2}|[†‡]) ?(?:[\w']+ ){0,4}?"
    r"(?:already (?:been )?cast|cast (?:already|before)|pre-?cast|déjà lanc)",
    re.I,
)
_LONGEST_LIST = 3_000


def spell_out_marks(text: str) -> Iterator[Edit]:
    floor = 0
    for footnote in _FOOTNOTE.finditer(text):
        floor = max(floor, footnote.start() - _LONGEST_LIST)
        lists = list(re.finditer(r"Spells|Spell-|Sorts|Pouvoirs", text[floor : footnote.start()]))
        mark = re.compile(rf"(?<=[a-zé)]){re.escape(footnote[1])}(?![*†‡\w])")
        if lists:
            for found in mark.finditer(text, floor + lists[0].start(), footnote.start()):
                yield Edit(found.start(), found.end(), " (already cast)")
        floor = footnote.end()
