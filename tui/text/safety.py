"""Users' text stays text: it can steer no terminal, and it fits one that has only ASCII."""

import re
import unicodedata

from rich.cells import cell_len

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_IN_ASCII = str.maketrans(
    "─│╭╮╰╯▶›█░▏■□●○·→−–—×…«»“”’‘\u00a0\u202f⚠†✸▼▲⏎≥œŒæ▀▄",
    '-|++++>*#.|#.*o->---x.""""\'\'  !+*v^<>oOa##',
)


def harmless(text: str) -> str:
    """Line breaks are kept."""
    return _CONTROLS.sub(lambda match: " " if match[0] == "\t" else "\ufffd", text)


def one_line(text: str) -> str:
    return text if text.isprintable() else harmless(text).replace("\n", " ")


def in_ascii(text: str) -> str:
    """Cell for cell, so that columns stay straight."""
    return text if text.isascii() else "".join(map(_letter, text.translate(_IN_ASCII)))


def _letter(letter: str) -> str:
    if letter.isascii():
        return letter
    base = unicodedata.normalize("NFD", letter)[0]
    return base if base.isascii() else "?" * cell_len(letter)
