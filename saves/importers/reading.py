"""Pasted or imported text becomes creatures, whatever its format."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from saves.importers.block import Block, Source, refuse_too_many
from saves.importers.formats import combat_manager, foundry, hero_lab, obsidian, pages
from saves.importers.interpreter.sheet import Reading, interpret
from saves.importers.markup.html import is_html
from saves.importers.markup.markdown import in_front_matter, is_markdown

_FENCE_AROUND_DATA = re.compile(r"\A\s*```(?:json\w?|xml)\n(.*)```\s*\Z", re.S)  # as a chat gives it

Progress = Callable[[str, int, int], None]
"""It is told what is being read, "page" or "creature", how many are done, and of how many."""


class Format(NamedTuple):
    applies: Callable[[str], bool]
    read: Callable[[Source], list[Block]]


# The first that applies reads the text.
FORMATS = (
    Format(foundry.applies, foundry.read),
    Format(hero_lab.applies, hero_lab.read),
    Format(combat_manager.applies, combat_manager.read),
    Format(is_html, pages.read_html),
    Format(obsidian.applies, obsidian.read),
    Format(is_markdown, pages.read_markdown),
    Format(lambda _: True, pages.read_text),
)


def read_blocks(
    text: str, progress: Progress | None = None, file_name: str = "", neighbours: Sequence[str] = ()
) -> list[Reading]:
    """Gives every creature in the text, in order. One that is alone and nameless takes the name of its note or file."""
    text = re.sub(r"\r\n?", "\n", text).lstrip("\ufeff")
    text = _FENCE_AROUND_DATA.sub(r"\1", text)
    read = next(each.read for each in FORMATS if each.applies(text))
    blocks = read(Source(text, neighbours))
    if not blocks:
        raise pages.explain_absence(text)
    refuse_too_many(len(blocks))
    if len(blocks) == 1:
        blocks[0].name = blocks[0].name or in_front_matter(text, "name", "nom", "title") or file_name
        blocks[0].fields["cr"] = blocks[0]["cr"] or in_front_matter(text, "cr", "fp")
    readings = []
    for block in blocks:
        readings.append(interpret(block))
        if progress:
            progress("creature", len(readings), len(blocks))
    return readings
