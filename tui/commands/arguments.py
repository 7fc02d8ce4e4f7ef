"""Arguments that several commands share: numbers, words, and key=value pairs."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rules import limits
from rules.notation import values
from rules.notation.keys import Keys
from rules.notation.phrases import unquoted
from rules.notation.words import Vocabulary
from rules.refusal import Refusal
from rules.systems import foreign_key
from saves.text.document import Document
from tui.commands.command import Request

_WORD = re.compile(r'(?:"[^"]*"|“[^”]*”|«[^»]*»|\{[^}]*\}|\S)+')  # quotes and braces may hold spaces
_PAIR = re.compile(r'([^\s="“«]+)=(.*)', re.DOTALL)


def number(request: Request, least: int = 0, most: int = limits.NUMBER) -> int:
    """Reads the one argument as a whole number."""
    if not request.words:
        raise request.usage()
    return values.whole(least, most)(" ".join(request.words))


def split_pairs(text: str) -> tuple[str, list[tuple[str, str]]]:
    """Gives what stands before the first key, and each key with its value, which runs to the next key."""
    lead: list[str] = []
    pairs: list[tuple[str, list[str]]] = []
    for word in _WORD.findall(re.sub(r"(?<=\w) = ", "=", text)):
        pair = _PAIR.fullmatch(word)
        if pair:
            pairs.append((pair[1], [pair[2]]))
        elif pairs:
            pairs[-1][1].append(word)
        else:
            lead.append(word)
    return unquoted(" ".join(lead)), [(key, " ".join(value).strip()) for key, value in pairs]


def read_pairs(request: Request, keys: Keys, pairs: Sequence[tuple[str, str]]) -> dict[str, Any]:
    """Keys may be shortened, and a value in braces or brackets is TOML."""
    table: dict[str, object] = {}
    for typed, value in pairs:
        if not keys.words.candidates(typed):
            foreign = foreign_key(request.context.system, typed)
            if foreign:
                raise foreign
        key = keys.words.spelling(keys.words.read(typed), request.in_french)  # as errors name it
        if key in table:
            raise Refusal("value.twice", name=key)
        table[key] = _structured(value) if value.startswith(("{", '["', "[{")) else unquoted(value)
    return keys.read(table)


def _structured(value: str) -> object:
    try:
        return Document(Path(), f"value = {value}").table["value"]
    except Refusal:
        raise Refusal("value.not-table", value=value[:40]) from None


def pair_starts(keys: Keys) -> Vocabulary:
    """Gives each key with its equals sign, for Tab."""
    french = {key: "".join(keys.words.french(key)[:1]).replace(" ", "_") for key in keys.words}
    return Vocabulary("key", {f"{key}=": spelling and f"{spelling}=" for key, spelling in french.items()})
