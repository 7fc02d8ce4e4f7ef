"""A forgiving scan of TOML, which knows keys from values but builds nothing."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from rules import limits

_SPACE = r" \t\u00a0\u202f\u2009\u2007\u200b\ufeff"
_ENDS_A_STRING = rf"(?=[{_SPACE}]*+(?:[,\]}}=#\n]|\Z))"
LONGEST_TOKEN = 12 * limits.TEXT  # the longest text, with every character escaped
_SOME = f"{{0,{LONGEST_TOKEN}}}"
# No alternative may fail after a long search and then be tried again further on, or scanning would be quadratic.
# It is slow to compile, and an untouched save never needs it.
_TOKEN = rf"""(?P<space>[{_SPACE}]++)
    |(?P<newline>\n[{_SPACE}\n]*+(?:\#[^\n]*+[{_SPACE}\n]*+)*+)
    |(?P<comment>\#[^\n]*+)
    |(?P<string>"{{3}}(?:[^"\\]++|\\.|"(?!"")){_SOME}+(?:"{{3,5}}|.*+)
        |'{{3}}(?:[^']++|'(?!'')){_SOME}+(?:'{{3,5}}|.*+)
        |"(?:[^"\\\n]++|\\[^\n]){_SOME}+"|'[^'\n]*+')
    |(?P<curly>(?:[“”„"][^\n]{_SOME}?[“”"]|«[^\n]{_SOME}?»|[‘’'][^\n]{_SOME}?[’']){_ENDS_A_STRING})
    |(?P<mark>[][{{}}=,])
    |(?P<bare>(?![“”„«‘’])[^][{{}}=,\#\n"']{_SOME}[^][{{}}=,\#\n"'{_SPACE}])
    |(?P<stray>[^\n]++)"""


class Token(NamedTuple):
    kind: str  # a group's name, above
    text: str
    role: Literal["header", "key", "value"]
    line: int
    start: int  # in the text
    depth: int  # of arrays and inline tables


def scan(text: str) -> Iterator[Token]:
    role: Literal["header", "key", "value"] = "key"
    line, opened = 1, list[str]()
    for match in re.finditer(_TOKEN, text, re.VERBOSE | re.DOTALL):
        kind, piece = match.lastgroup or "", match[0]
        if kind == "newline" and not opened:
            role = "key"
        elif kind == "mark" and role != "header":
            if piece == "[" and role == "key" and not opened:
                role = "header"
            elif piece in "[{":
                opened.append(piece)
            elif piece in "]}" and opened:
                opened.pop()
            if role != "header":
                role = "key" if piece in "{," and opened[-1:] == ["{"] else "value"
        yield Token(kind, piece, role, line, match.start(), len(opened))
        line += piece.count("\n")
