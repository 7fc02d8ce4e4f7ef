"""From the terminal's bytes to keys, however a slow link has split or merged them.

A key is its character, or a name such as "enter" or "ctrl+g".
"""

import codecs
import re
from typing import NamedTuple

NOT_ESCAPE = "not-escape"
"""Takes back the last Escape, which turned out to be the first byte of an arrow key that came late."""


class Paste(NamedTuple):
    text: str


Key = str | Paste

_NAMES = {"\r": "enter", "\n": "enter", "\t": "tab", "\x7f": "backspace", "\x08": "backspace", "\x1b": "escape"}
_LETTERS = {"A": "up", "B": "down", "C": "right", "D": "left", "H": "home", "F": "end", "Z": "shift+tab"}
_TILDES = {1: "home", 3: "delete", 4: "end", 5: "pageup", 6: "pagedown", 7: "home", 8: "end"} | {
    code: f"f{number}" for number, code in enumerate((11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24), 1)
}
_SS3 = (
    {letter: _LETTERS[letter] for letter in "ABCDHF"}
    | dict(zip("jklmnopqrstuvwxyX", "*+,-./0123456789=", strict=True))
    | {"M": "enter", "P": "f1", "Q": "f2", "R": "f3", "S": "f4"}
)
_KITTY_KEYPAD = dict(
    enumerate(
        (*"0123456789./*-+", "enter", "=", ",", "left", "right", "up", "down", "pageup", "pagedown", "home", "end"),
        57399,
    )
)
_CSI = re.compile(r"\x1b\[(\[?[0-?]{0,32})[ -/]{0,2}([@-~])")
_BEGUN_CSI = re.compile(r"\x1b\[\[?[0-?]{0,32}[ -/]{0,2}")
_PASTE_END = "\x1b[201~"
# A terminal that does not bracket its pastes sends them as typing. No command has these words.
_STAT_BLOCK = re.compile(r"hit dice|armou?r class|d[ée]s de vie|classe d.armure|\bhp \d+ ?[;(]", re.I)


class Decoder:
    """An ESC followed by anything but `[` or `O` is the Escape key, so cancelling never confirms."""

    def __init__(self, encoding: str = "utf-8") -> None:
        self._decode = codecs.getincrementaldecoder(encoding)("replace").decode
        self._held = ""
        self._pasted: list[str] | None = None
        self._is_bracketed = False
        self._just_escaped = False

    @property
    def is_waiting(self) -> bool:
        """For what only a pause can settle: a lone ESC, or the end of a paste without brackets."""
        return not self._is_bracketed if self._pasted is not None else self._held in ("\x1b", "\x1bO")

    def feed(self, data: bytes) -> list[Key]:
        keys: list[Key] = []
        text = self._decode(data)
        if self._just_escaped and (text[:1] == "[" or (text[:1] == "O" and text[1:] in _SS3)):
            keys.append(NOT_ESCAPE)
            text = "\x1b" + text
        self._just_escaped = self._just_escaped and not text
        text, self._held = self._held + text, ""
        if self._pasted is None and "\x1b" not in text and len(text) > 60 and _STAT_BLOCK.search(text):
            self._pasted, self._is_bracketed = [], False
        position = 0
        while position < len(text):
            read = self._read_paste if self._pasted is not None else self._read_key
            position = read(text, position, keys)
        return keys

    def pause(self) -> list[Key]:
        """Nothing more has come for a moment."""
        if not self.is_waiting:
            return []
        if self._pasted is not None:
            return [self._end_paste()]
        held, self._held = self._held, ""
        self._just_escaped = held == "\x1b"
        return ["escape", *held[1:]]

    def _read_key(self, text: str, at: int, keys: list[Key]) -> int:
        if text[at] != "\x1b":
            keys.append(_named(text[at]))
            return at + (2 if text.startswith("\r\n", at) else 1)
        if text[at : at + 3] in ("\x1b", "\x1bO") or _BEGUN_CSI.fullmatch(text, at):
            self._held = text[at:]
            return len(text)
        if sequence := _CSI.match(text, at):
            if sequence[0] == "\x1b[200~":
                self._pasted, self._is_bracketed = [], True
            keys.extend(filter(None, [_csi(sequence[1], sequence[2])]))
            return sequence.end()
        if text[at + 1] == "O" and text[at + 2] in _SS3:
            keys.append(_SS3[text[at + 2]])
            return at + 3
        keys.append("escape")
        return at + 1

    def _read_paste(self, text: str, at: int, keys: list[Key]) -> int:
        assert self._pasted is not None
        if self._is_bracketed and (end := text.find(_PASTE_END, at)) >= 0:
            self._pasted.append(text[at:end])
            keys.append(self._end_paste())
            return end + len(_PASTE_END)
        cut = text.rfind("\x1b", at)
        cut = cut if self._is_bracketed and cut >= 0 and _PASTE_END.startswith(text[cut:]) else len(text)
        self._pasted.append(text[at:cut])
        self._held = text[cut:]
        return len(text)

    def _end_paste(self) -> Paste:
        text, self._pasted = "".join(self._pasted or ()), None
        return Paste(text.replace("\r\n", "\n").replace("\r", "\n"))


def _named(character: str) -> str:
    return _NAMES.get(character) or (f"ctrl+{chr(ord(character) + 96)}" if character < " " else character)


def _csi(parameters: str, final: str) -> str | None:
    fields = [[int(n) if n.isdecimal() else 0 for n in field.split(":")] for field in parameters.split(";")]
    if parameters.startswith("["):  # the Linux console's first function keys
        return f"f{ord(final) - 64}"
    if final == "u":
        return _kitty(fields)
    if final == "~":
        return _TILDES.get(fields[0][0])
    is_by_word = final in "CD" and fields[1:] in ([[3]], [[5]])
    return f"ctrl+{_LETTERS[final]}" if is_by_word else _LETTERS.get(final)


def _kitty(fields: list[list[int]]) -> str | None:
    """The app never asks for this protocol, but another program may have left it on."""
    codes, modifiers, text = (*fields, [0], [0])[:3]
    held, is_release = max(0, modifiers[0] - 1), modifiers[1:] == [3]
    code = text[0] or (codes[1] if held & 1 and codes[1:] and codes[1] else codes[0])
    if is_release or code in _KITTY_KEYPAD:
        return None if is_release else _KITTY_KEYPAD[code]
    if not 0 < code < 0xD800:
        return None
    character = chr(code).upper()[0] if held & 65 and not text[0] else chr(code)
    return f"ctrl+{character.lower()}" if held & 4 else _named(character)
