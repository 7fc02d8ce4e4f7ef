"""Turns what a word processor or a French keyboard made of TOML back into TOML, line for line."""

import json
import re

from rules import limits
from rules.notation.words import fold, plain
from rules.refusal import Refusal
from saves.text.tokens import Token, scan

_BARE_KEY = re.compile(r"[A-Za-z0-9_-]*")
_TOML_NUMBER = re.compile(r"[+-]?(0|[1-9][0-9]*(_[0-9]+)*)(\.[0-9]+)?")
_LOOKS_LIKE_A_NUMBER = re.compile(r"[+x-]? ?[0-9][0-9 ./%]*")
_BOOLEANS = {"true": "true", "vrai": "true", "false": "false", "faux": "false"}


def mend(text: str) -> str:
    pieces: list[str] = []
    parts = 0
    for token in scan(text):
        parts = 0 if token.role == "value" or token.kind == "newline" else parts + _dots(token)
        if max(token.depth, parts) > limits.NESTING:
            raise Refusal("file.too-deep", most=limits.NESTING, line=token.line)
        if _is_decimal_part(token, pieces):
            pieces[-2:] = [json.dumps(f"{pieces[-2]},{token.text}")]
        else:
            pieces.append(_mended(token))
    return "".join(pieces)


def _dots(token: Token) -> int:
    return token.text.count(".") if token.kind == "bare" else 0


def _is_decimal_part(token: Token, pieces: list[str]) -> bool:
    """1,5 is a number only outside a list."""
    is_digits = token.kind == "bare" and token.role == "value" and not token.depth and token.text.isdecimal()
    return is_digits and len(pieces) > 2 and pieces[-1] == "," and _TOML_NUMBER.fullmatch(pieces[-2]) is not None


def _mended(token: Token) -> str:
    match token.kind, token.role:
        case "space", _:
            return " "
        case (("newline" | "comment"), _):
            return "\n" * token.text.count("\n")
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
    return name if _BARE_KEY.fullmatch(name) else json.dumps(name, ensure_ascii=False)


def _value(written: str) -> str:
    """An odd number is quoted, for its key's reader to judge. An unquoted word stays an error."""
    simple = plain(written)
    if _TOML_NUMBER.fullmatch(simple):
        return simple
    if _LOOKS_LIKE_A_NUMBER.fullmatch(simple):
        return json.dumps(written, ensure_ascii=False)
    return _BOOLEANS.get(simple.lower(), written)
