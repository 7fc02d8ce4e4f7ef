"""A scan of TOML as people type it. It tells keys from values, and builds nothing."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from rules import limits

Role = Literal["header", "key", "value"]

LONGEST_TOKEN = 12 * limits.TEXT  # the longest text, with every character escaped
_SPACE = r" \t\u00a0\u202f\u2009\u2007\u200b\ufeff"
_ENDS_A_STRING = rf"(?=[{_SPACE}]*+(?:[,\]}}=#\n]|\Z))"
_SOME = f"{{0,{LONGEST_TOKEN}}}"
# No alternative may fail after a long search and then be tried again further on, or scanning would be quadratic.
# A group is atomic, never possessive: Python 3.11.0 to 3.11.4 get a possessive repeat of a group wrong.
_TOKEN = rf"""(?P<space>[{_SPACE}]++)
    |(?P<newline>\n[{_SPACE}\n]*+(?:\#[^\n]*+[{_SPACE}\n]*+){_SOME})
    |(?P<comment>\#[^\n]*+)
    |(?P<string>"{{3}}(?>(?:[^"\\]++|\\.|"(?!"")){_SOME})(?:"{{3,5}}|.*+)
        |'{{3}}(?>(?:[^']++|'(?!'')){_SOME})(?:'{{3,5}}|.*+)
        |"(?>(?:[^"\\\n]++|\\[^\n]){_SOME})"|'[^'\n]*+')
    |(?P<curly>(?:[“”„"][^\n]{_SOME}?[“”"]|«[^\n]{_SOME}?»|[‘’'][^\n]{_SOME}?[’']){_ENDS_A_STRING})
    |(?P<mark>[][{{}}=,])
    |(?P<bare>(?![“”„«‘’])[^][{{}}=,\#\n"']{_SOME}[^][{{}}=,\#\n"'{_SPACE}])
    |(?P<stray>[^\n]++)"""
# Most lines are `key = value` and need no mending. A run of them is one token, which is many times quicker.
_PLAIN_LINE = r"""[A-Za-z0-9_-]{1,80}+\ *+=\ *+(?:-?[1-9][0-9]{0,8}+|0|true|false|"[^"\\\n]{0,200}+")(?=\n)"""
_PLAIN_LINES = rf"(?P<plain>{_PLAIN_LINE}(?:\n{_PLAIN_LINE}){{0,9}})"


class Token(NamedTuple):
    kind: str  # the name of a group, above
    text: str
    role: Role
    line: int
    start: int  # in the text
    depth: int  # of arrays and inline tables


def scan(text: str) -> Iterator[Token]:
    plain_lines, any_token = _patterns()
    role: Role = "key"
    opened: list[str] = []  # the brackets that are still to be closed
    line = 1
    position = 0
    is_at_line_start = True
    while position < len(text):
        match = plain_lines.match(text, position) if is_at_line_start else None
        if match is None:
            match = any_token.match(text, position)
        assert match and match.lastgroup  # every character starts some token
        kind = match.lastgroup
        piece = match[0]
        is_at_line_start = kind == "newline" and not opened
        if is_at_line_start:
            role = "key"
        elif kind == "mark" and role != "header":
            role = _role_after(piece, role, opened)
        yield Token(kind, piece, role, line, position, len(opened))
        line += piece.count("\n")
        position = match.end()


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """These are slow to compile, and an untouched save never needs them."""
    return re.compile(_PLAIN_LINES, re.VERBOSE), re.compile(_TOKEN, re.VERBOSE | re.DOTALL)


def _role_after(mark: str, role: Role, opened: list[str]) -> Role:
    """Gives the role of what follows the mark, and keeps `opened` up to date."""
    if mark == "[" and role == "key" and not opened:
        return "header"
    if mark in "[{":
        opened.append(mark)
    elif mark in "]}" and opened:
        opened.pop()
    is_in_a_table = opened[-1:] == ["{"]
    if is_in_a_table and mark in "{,":
        return "key"
    return "value"
