"""Arguments that several commands share: numbers, words, and key=value pairs."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rules import limits
from rules.notation import values
from rules.notation.keys import Keys
from rules.notation.words import Vocabulary, fold
from rules.refusal import Refusal
from rules.systems import foreign_key
from saves.text.document import Document
from tui.commands.command import Request

_ABILITIES = ("con", "cha", "for")  # each also begins a type of damage
_PAIR = re.compile(r'([^\s="“«]+)=(.*)', re.DOTALL)
_QUOTED = re.compile(r'"([^"]*)"|“(.*)”|«(.*)»|\'(.*)\'', re.DOTALL)


def number(request: Request, least: int = 0, most: int = limits.NUMBER) -> int:
    """The one argument."""
    if not request.words:
        raise request.usage()
    return values.whole(least, most)(" ".join(request.words) if len(request.words) > 1 else request.words[0])


def unquoted(text: str) -> str:
    return match[match.lastindex or 0].strip() if (match := _QUOTED.fullmatch(text)) else text


def split_pairs(text: str) -> tuple[str, list[tuple[str, str]]]:
    """What stands before the first key, and each key with its value, which runs to the next key."""
    lead: list[str] = []
    pairs: list[tuple[str, list[str]]] = []
    for word in re.findall(r'(?:"[^"]*"|“[^”]*”|«[^»]*»|\{[^}]*\}|\S)+', re.sub(r"(?<=\w) = ", "=", text)):
        if pair := _PAIR.fullmatch(word):
            pairs.append((pair[1], [pair[2]]))
        else:
            (pairs[-1][1] if pairs else lead).append(word)
    return unquoted(" ".join(lead)), [(key, " ".join(value).strip()) for key, value in pairs]


def read_pairs(request: Request, keys: Keys, pairs: Sequence[tuple[str, str]]) -> dict[str, Any]:
    """Keys may be shortened, and a value in braces or brackets is TOML."""
    table: dict[str, object] = {}
    for typed, value in pairs:
        if not keys.words.candidates(typed) and (refusal := foreign_key(request.context.system, typed)):
            raise refusal
        key = word_in(keys.words, typed, in_french=request.in_french)
        if (key := keys.words.spelling(key, request.in_french)) in table:  # as errors name it
            raise Refusal("value.twice", name=key)
        table[key] = _structured(value) if value.startswith(("{", '["')) else unquoted(value)
    return keys.read(table)


def _structured(value: str) -> object:
    try:
        return Document(Path(), f"value = {value}").table["value"]
    except Refusal:
        raise Refusal("value.not-table", value=value[:40]) from None


def word_in(vocabulary: Vocabulary, typed: str, *, in_french: bool) -> str:
    """After a French verb, a whole French word comes before the English one that it begins: « for » is not Fort."""
    return (vocabulary.exact(typed) if in_french else None) or vocabulary.read(typed)


def take_word(vocabulary: Vocabulary, word: str, following: list[str]) -> str:
    """It may be two words long, as cold iron is, and then takes the second from those that follow."""
    if fold(word) in _ABILITIES and vocabulary.candidates(word):
        raise Refusal("command.ability-damage", typed=word)
    if following and following[0].isalpha() and len(found := vocabulary.candidates(f"{word} {following[0]}")) == 1:
        del following[0]
        return found[0]
    return vocabulary.read(word)


def pair_starts(keys: Keys) -> Vocabulary:
    """Each key with its equals sign, for Tab."""
    french = {key: "".join(keys.words.french(key)[:1]).replace(" ", "_") for key in keys.words}
    return Vocabulary("key", {f"{key}=": spelling and f"{spelling}=" for key, spelling in french.items()})
