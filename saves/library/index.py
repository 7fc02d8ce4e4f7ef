"""The names in a large library, found without parsing it. An entry is parsed only when it is used."""

import re
from typing import NamedTuple

POWER_HEADERS = ("power", "pouvoir")
_HEADER = r"^[ \t]*\[\[([^].\n]+)\]\]"
_HEADER_OR_LONG_STRING = re.compile(rf"{_HEADER}|\"{{3}}(?s:.*?)\"{{3}}|'{{3}}(?s:.*?)'{{3}}|#[^\n]*", re.MULTILINE)
_PLAIN_VALUE = r"""[ \t]*=[ \t]*"([^"\\\n]+)"[ \t\r]*$"""
_NAME = re.compile(rf"^(?:name|nom){_PLAIN_VALUE}", re.MULTILINE)
_FRENCH_KEY = re.compile(r"""^\W*+(?:french|fran[cç]ais)\W*=""", re.MULTILINE | re.IGNORECASE)
_FRENCH = re.compile(rf"^french{_PLAIN_VALUE}", re.MULTILINE)


class Section(NamedTuple):
    """The text of one [[table]] of a library."""

    header: str
    text: str
    lines_before: int

    @property
    def in_place(self) -> str:
        """The text at its own line numbers, so that a fault is named where it is."""
        return "\n" * self.lines_before + self.text

    def names(self) -> tuple[str, str] | None:
        """Gives its English and French names, if each is a plain string on a line of its own."""
        own_keys = self.text.partition("\n[")[0]  # a table below it, such as its armour, has a name too
        name = _NAME.search(own_keys)
        if name is None:
            return None
        french = _FRENCH.search(own_keys)
        if french:
            return name[1], french[1]
        if _FRENCH_KEY.search(own_keys):
            return None
        return name[1], name[1]


def sections_of(text: str) -> list[Section]:
    """Cuts the text before each [[table]]. What stands above the first has an empty header."""
    sections = []
    header = ""
    start = 0
    lines_before = 0
    for match in _HEADER_OR_LONG_STRING.finditer(text):
        if match[1] is None:  # a long string or a comment, in which brackets start no table
            continue
        piece = text[start : match.start()]
        sections.append(Section(header, piece, lines_before))
        lines_before += piece.count("\n")
        header = match[1].strip()
        start = match.start()
    sections.append(Section(header, text[start:], lines_before))
    return sections
