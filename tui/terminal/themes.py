"""How each role looks. No role relies on colour alone: a word or a glyph always says the same."""

import os

from tui.text.lines import Role

Theme = dict[Role, str]

_NO_COLOUR: Theme = {
    "plain": "", "strong": "bold", "muted": "", "border": "", "accent": "", "selected": "reverse", "cursor": "reverse",
    "friend": "", "foe": "", "secret": "italic", "good": "", "warning": "bold", "danger": "bold",
    "alarm": "bold reverse",
}  # fmt: skip

# Dark keeps the terminal's own background and its first 16 colours, which also take the fewest bytes.
_DARK: Theme = _NO_COLOUR | {
    "muted": "color(246)", "border": "color(242)", "accent": "cyan", "selected": "bold reverse",
    "friend": "bright_cyan", "secret": "bright_magenta", "good": "green", "warning": "yellow", "danger": "bright_red",
    "alarm": "bold bright_white on red",
}  # fmt: skip

_LIGHT: Theme = _DARK | {
    "muted": "color(240)", "border": "color(245)", "accent": "color(24)", "friend": "color(25)", "secret": "color(90)",
    "good": "color(22)", "warning": "color(94)", "danger": "color(124)",
}  # fmt: skip

_HIGH_CONTRAST: Theme = _DARK | {
    "muted": "", "border": "", "accent": "color(51)", "friend": "bold color(51)", "secret": "color(219)",
    "good": "color(46)", "warning": "bold color(226)", "danger": "bold color(210)",
    "alarm": "bold color(16) on color(226)",
}  # fmt: skip

_THEMES = {
    "dark": ("", _DARK),
    "light": ("color(16) on color(231)", _LIGHT),
    "high-contrast": ("color(231) on color(16)", _HIGH_CONTRAST),
}

# The nearest of 16 colours would often be a grey, so these are chosen one by one.
_DARK_16: Theme = _DARK | {"muted": "white", "border": "bright_black"}

_LIGHT_16: Theme = _DARK_16 | {
    "muted": "bright_black", "accent": "blue", "friend": "blue", "secret": "italic magenta", "warning": "magenta",
    "good": "blue", "danger": "red",
}  # fmt: skip

_HIGH_CONTRAST_16: Theme = _DARK_16 | {
    "muted": "", "border": "", "accent": "bright_cyan", "friend": "bold bright_cyan", "good": "bright_green",
    "warning": "bold bright_yellow", "danger": "bold bright_red", "alarm": "bold black on bright_yellow",
}  # fmt: skip

_THEMES_16 = {
    "dark": ("", _DARK_16),
    "light": ("black on bright_white", _LIGHT_16),
    "high-contrast": ("bright_white on black", _HIGH_CONTRAST_16),
}


def theme_named(name: str, *, has_256_colours: bool = True) -> Theme:
    """Each role's style, in Rich's notation."""
    themes = _THEMES if has_256_colours else _THEMES_16
    ground, roles = ("", _NO_COLOUR) if os.environ.get("NO_COLOR") else themes[name]
    return {role: f"{ground} {style}".strip() for role, style in roles.items()}


def has_256_colours() -> bool:
    """By Rich's own rule, so that it never has to round a colour."""
    term, claim = (os.environ.get(name, "").strip().lower() for name in ("TERM", "COLORTERM"))
    return claim in ("truecolor", "24bit") or term.endswith(("-256color", "-kitty"))
