"""A typed line as words: quotes hold several together, and a vocabulary's word may be two words long."""

import re

from rules.notation.words import Vocabulary, fold
from rules.refusal import Refusal

_ABILITIES = ("con", "cha", "for")  # each also begins a type of damage
_QUOTED = re.compile(r'"([^"]*)"|“(.*)”|«(.*)»|\'(.*)\'', re.DOTALL)
_WORD = re.compile(r'(?:"[^"]*"|“[^”]*”|«[^»]*»|\S)+')


def words_of(line: str) -> list[str]:
    return _WORD.findall(line)


def unquoted(text: str) -> str:
    match = _QUOTED.fullmatch(text)
    if match is None:
        return text
    return match[match.lastindex or 0].strip()


def take_word(vocabulary: Vocabulary, word: str, following: list[str]) -> str:
    """A word may be two words long, as cold iron is. It then takes the second from those that follow."""
    if fold(word) in _ABILITIES and vocabulary.candidates(word):
        raise Refusal("command.ability-damage", typed=word)
    if following and following[0].isalpha():
        found = vocabulary.candidates(f"{word} {following[0]}")
        if len(found) == 1:
            del following[0]
            return found[0]
    return vocabulary.read(word)
