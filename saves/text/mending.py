"""Mending turns what a word processor or a French keyboard made of TOML back into TOML."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from rules import limits
from rules.notation.words import fold, plain
from rules.refusal import Refusal
from saves.text.tokens import LONGEST_TOKEN, Token, scan

_BARE_KEY = re.compile(r"[A-Za-z0-9_-]*")
# 1.000 is left out: it is one to TOML, and a thousand to half of Europe.
_TOML_NUMBER = re.compile(r"[+-]?(0|[1-9](_?[0-9]){0,18})(\.(?!000\Z)[0-9]+)?")
_LOOKS_LIKE_A_NUMBER = re.compile(r"[+x-]? ?[0-9][0-9 ./%]*")
_LONGEST_ESCAPE = 9  # characters after its backslash
_BOOLEANS = {"true": "true", "vrai": "true", "false": "false", "faux": "false"}


class SourceLine(NamedTuple):
    """Where a mended line came from."""

    start: int  # in the text
    depth: int  # of the brackets that are still open before it


class Mended(Struct, frozen=True):
    text: str  # with no comments and no empty lines
    lines: list[SourceLine]


def mend(text: str) -> Mended:
    pieces: list[str] = []
    lines = [SourceLine(0, 0)]
    for token in _within_limits(text):
        lines += _lines_begun_by(token)
        if _is_decimal_part(token, pieces):
            pieces[-2:] = [json.dumps(f"{pieces[-2]},{token.text}")]
        else:
            pieces.append(_mended(token))
    return Mended("".join(pieces), lines)


def _lines_begun_by(token: Token) -> list[SourceLine]:
    if token.kind == "newline":
        return [SourceLine(token.start + len(token.text), token.depth)]
    if "\n" not in token.text:
        return []
    depth = token.depth
    if token.kind != "plain":  # a long string holds its lines as a bracket would
        depth += 1
    return [SourceLine(token.start + line_end.end(), depth) for line_end in re.finditer("\n", token.text)]


def _within_limits(text: str) -> Iterator[Token]:
    """tomllib's cost is quadratic in a key's parts, and it recurses into brackets."""
    key_parts = 0
    excess = 0
    for token in scan(text):
        if len(token.text) > limits.TEXT and token.kind not in ("space", "newline", "comment"):
            # A few texts that are too long are left to their keys' readers, which can say whose they are.
            escapes = _LONGEST_ESCAPE * token.text.count("\\")
            excess += max(0, len(token.text) - escapes - limits.TEXT)
            if max(len(token.text), excess) > LONGEST_TOKEN:
                raise Refusal("file.too-long", longest=limits.TEXT, line=token.line)
        if token.role == "value" or token.kind == "newline":
            key_parts = 0
        elif token.kind == "bare":
            key_parts += token.text.count(".")
        elif token.role == "header" and token.text == "[":
            key_parts += 1
        if max(token.depth, key_parts) > limits.NESTING:
            raise Refusal("file.too-deep", most=limits.NESTING, line=token.line)
        yield token


def _is_decimal_part(token: Token, pieces: list[str]) -> bool:
    """Says whether the token is the 5 of 1,5, which is a number only outside a list."""
    if token.kind != "bare" or token.role != "value" or token.depth or not token.text.isdecimal():
        return False
    return len(pieces) > 2 and pieces[-1] == "," and _TOML_NUMBER.fullmatch(pieces[-2]) is not None


def _mended(token: Token) -> str:
    match token.kind, token.role:
        case (("space" | "comment"), _):
            return " "
        case "newline", _:
            return "\n"
        case "curly", _:
            return json.dumps(token.text[1:-1].strip(), ensure_ascii=False)
        case "bare", "header":
            return ".".join(_key(fold(part).replace(" ", "_")) for part in token.text.split("."))
        case "bare", "key":
            return ".".join(_key(part.strip()) for part in token.text.split("."))
        case "bare", "value":
            return _value(token.text)
    return token.text


def _key(name: str) -> str:
    if _BARE_KEY.fullmatch(name):
        return name
    return json.dumps(name, ensure_ascii=False)


def _value(written: str) -> str:
    """An odd number is quoted, for its key's reader to judge. An unquoted word stays an error."""
    simple = plain(written)
    if _TOML_NUMBER.fullmatch(simple):
        return simple
    if _LOOKS_LIKE_A_NUMBER.fullmatch(simple):
        return json.dumps(written, ensure_ascii=False)
    return _BOOLEANS.get(simple.lower(), written)
