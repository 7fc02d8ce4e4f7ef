"""The names of keys, in each of the ways that terminals send them."""

_CONTROLS = {"\r": "enter", "\n": "enter", "\t": "tab", "\x7f": "backspace", "\x08": "backspace", "\x1b": "escape"}
_LETTERS = {"A": "up", "B": "down", "C": "right", "D": "left", "H": "home", "F": "end", "Z": "shift+tab"}
_TILDES = {1: "home", 3: "delete", 4: "end", 5: "pageup", 6: "pagedown", 7: "home", 8: "end"} | {
    code: f"f{number}" for number, code in enumerate((11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24), 1)
}
_KITTY_KEYPAD = dict(enumerate([*"0123456789./*-+", "enter", "=", ",", "left", "right", "up", "down"], 57399)) | {
    57421: "pageup", 57422: "pagedown", 57423: "home", 57424: "end", 57426: "delete",
}  # fmt: skip
_SHIFT, _CTRL, _CAPS_LOCK = 1, 4, 64

SS3 = (
    {letter: _LETTERS[letter] for letter in "ABCDHF"}
    | dict(zip("jklmnopqrstuvwxyX", "*+,-./0123456789=", strict=True))
    | {"M": "enter", "P": "f1", "Q": "f2", "R": "f3", "S": "f4"}
)
"""What follows ESC O: the arrows and the keypad, in application mode."""


def plain_key(character: str) -> str:
    return _CONTROLS.get(character) or (f"ctrl+{chr(ord(character) + 96)}" if character < " " else character)


def csi_key(parameters: str, final: str) -> str | None:
    """What follows ESC [. Anything that is no key, such as a report of the mouse, has no name."""
    if parameters == "[":  # the Linux console's first function keys
        return f"f{ord(final) - 64}"
    fields = [[int(n) if n.isdecimal() else 0 for n in field.split(":")] for field in parameters.split(";")]
    codes, modifiers, text = (*fields, [0], [0])[:3]
    held, is_release = max(0, modifiers[0] - 1), modifiers[1:] == [3]
    if is_release:
        return None
    if final == "u":
        return _kitty_key(codes, held, text[0])
    if final == "~":
        return _TILDES.get(codes[0])
    is_by_word = final in "CD" and held in (2, _CTRL)
    return f"ctrl+{_LETTERS[final]}" if is_by_word else _LETTERS.get(final)


def _kitty_key(codes: list[int], held: int, text: int) -> str | None:
    """The app never asks for this protocol, but another program may have left it on."""
    shifted = codes[1] if held & _SHIFT and codes[1:] else 0
    code = text or shifted or codes[0]
    if code in _KITTY_KEYPAD:
        return _KITTY_KEYPAD[code]
    if not (0 < code < 0xD800 or 0xF900 <= code < 0x110000):  # between them lie Shift, Num Lock and their like
        return None
    character = chr(code)
    if character == "\t" and held & _SHIFT:
        return "shift+tab"
    if held & _CTRL and character.isprintable():
        return f"ctrl+{character.lower()}"
    is_capital = not text and held & (_SHIFT | _CAPS_LOCK) in (_SHIFT, _CAPS_LOCK)
    return plain_key(character.upper()[0] if is_capital else character)
