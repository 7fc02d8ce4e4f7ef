"""A web page, a Markdown note or plain text may hold blocks in any layout, among other things."""

import re
from collections.abc import Iterable
from itertools import islice, pairwise

from rules import limits
from rules.refusal import Refusal
from saves.importers.block import Block, BlockStart, Source, refuse_if_too_long, refuse_too_many
from saves.importers.layouts import classic, compact, dragons, myth_weavers, pathfinder_dragons, pcgen, unread
from saves.importers.layouts.titles import give_title, lacks_name
from saves.importers.markup.html import headings_of_html, text_of_html
from saves.importers.markup.markdown import headings_of_markdown, text_of_markdown
from saves.importers.paragraphs import paragraphs
from saves.importers.repairs.mending import mended
from saves.importers.text import cleaned, one_line

_ONCE_A_CREATURE = re.compile(r"Init(?:iative)?[^\w.,;)]{1,10}[0-9]|d12\+[0-9]+ \([0-9]+\)\t[0-9]+\t")
_NEAR = 200
_LONGEST_PROSE_ABOVE = 6_000
# The compact layout takes what these leave.
_LAYOUTS = (pcgen.places, myth_weavers.places, dragons.places, pathfinder_dragons.places, classic.places)


def read_html(source: Source) -> list[Block]:
    _refuse_too_much(source.text)
    return _blocks(text_of_html(source.text), headings_of_html(source.text))


def read_markdown(source: Source) -> list[Block]:
    _refuse_too_much(source.text)
    return _blocks(text_of_markdown(source.text), headings_of_markdown(source.text))


def read_text(source: Source) -> list[Block]:
    _refuse_too_much(source.text)
    return _blocks(source.text, [])


def explain_absence(text: str) -> Refusal:
    """Says why a text gave no block."""
    if text.startswith("PCGVERSION"):
        return Refusal("statblock.pcg")
    text = cleaned(text[:100_000])
    if pathfinder_dragons.BASE.search(text):
        return Refusal("statblock.dragon-base")
    if dragons.is_named_in(text):
        return Refusal("statblock.dragon-table")
    return unread.other_edition(text) or Refusal("statblock.none")


def _refuse_too_much(text: str) -> None:
    refuse_if_too_long(text)
    refuse_too_many(len(_ONCE_A_CREATURE.findall(text)))  # initiatives and dragons' rows are quick to count


def _blocks(text: str, headings: list[str]) -> list[Block]:
    text = mended(text)
    places = _places(text)
    starts = [place.start for place in places] + [len(text)]
    groups = [place.read(end) for place, end in zip(places, starts[1:], strict=True)]
    titles = {one_line(cleaned(heading)) for heading in headings}
    blocks = unread.find_unread(text[: starts[0]], [])
    floor = 0
    for place, end, group in zip(places, starts[1:], groups, strict=True):
        if len(group) == 1 and lacks_name(group[0]):
            give_title(group[0], text[floor : place.start], titles)
        for block in group:
            block.prose_above = text[max(floor, place.start - _LONGEST_PROSE_ABOVE) : place.start]
            block.fault = unread.other_edition(
                text[max(floor, place.start - _NEAR) : min(end, place.claimed + _NEAR + len(block.text))]
            )
        blocks += group + unread.find_unread(text[place.start : end], group)
        floor = place.claimed
    _share_prose(groups)
    pathfinder_dragons.share_abilities(text, places, groups)
    return blocks


def _places(text: str) -> list[BlockStart]:
    found: list[BlockStart] = []
    for layout in _LAYOUTS:
        found += _at_most(layout(text), len(found))
    found.sort(key=lambda place: place.start)
    gap_starts = [0] + [place.claimed for place in found]
    gap_ends = [place.start for place in found] + [len(text)]
    for start, end in zip(gap_starts, gap_ends, strict=True):
        found += _at_most(compact.places(text, start, end), len(found))
    return sorted(found, key=lambda place: place.start)


def _at_most(places: Iterable[BlockStart], already: int) -> list[BlockStart]:
    found = list(islice(places, limits.CREATURES + 1))
    refuse_too_many(already + len(found))
    return found


def _share_prose(groups: list[list[Block]]) -> None:
    """A family may fill several tables in a row, with one description before the first or after the last."""
    in_a_row = [
        (table, following)
        for table, following in pairwise(groups)
        if len(table) > 1 and len(following) > 1 and not any(each.sort for each in paragraphs(table[0].prose))
    ]
    for table, following in in_a_row:
        for block in following:
            block.prose_above = table[0].prose_above
    for table, following in reversed(in_a_row):
        for block in table:
            block.prose = following[0].prose
