"""A description may stand between a creature's name and its numbers. The name is then a heading further up."""

import re
from collections.abc import Collection

from saves.importers.block import Block
from saves.importers.heading import could_be_name
from saves.importers.labels import by_letters, letters
from saves.importers.text import one_line

_FARTHEST_TITLE = 20_000


def lacks_name(block: Block) -> bool:
    name = block.name.strip(" :;,")
    is_sentence = name.endswith((".", "!", "?")) and not name.endswith(("Jr.", "Sr."))
    return is_sentence or _is_generic(name) or not any(letter.isalpha() for letter in name)


def _is_generic(line: str) -> bool:
    words = re.sub(r"\(.*|D&D|[0-9.]+e?\b", "", line[:80])  # as in "Stat block (3.5)"
    return letters(words) in by_letters("headings", "not_names")


def give_title(block: Block, above: str, headings: Collection[str]) -> None:
    """Where the text marks no headings, the last short line is a guess, and is said to be one."""
    lines = [one_line(line) for line in reversed(above[-_FARTHEST_TITLE:].split("\n"))]
    titles = [line for line in lines if line and not _is_generic(line)]
    marked = [title for title in titles if title in headings]
    short = [title for title in titles if could_be_name(title) and title[0].isupper() and len(title) <= 40]
    if marked:
        block.name = marked[0]
    elif short:
        block.name = short[0]
        block.warn("statblock.name-guessed")
    else:
        block.name = ""
