"""Which key does what. Handles, digits, Enter and the arrows are not in it, since they cannot be moved."""

from collections.abc import Mapping
from functools import cache

from rules.systems import SYSTEMS
from tui.systems.presenter import presenter_of

# What each stands for: a verb, a macro, or one of the dashboard's own doings.
_SHARED = {
    "next": ("n", " "),
    "down": ("j",),
    "up": ("k",),
    "find": ("/",),
    "hit": ("h",),
    "attack": ("a",),
    "heal": ("+",),
    "add": ("i",),
    "effect": ("e",),
    "rest": ("r",),
    "delay": ("d",),
    "undo": ("u",),
    "redo": ("y",),
    "why": ("w",),
    "view": ("v",),
    "save": ("s",),
    "open": ("o",),
    "command": (":",),
    "help": ("?",),
    "quit": ("q",),
}
DOINGS = {
    "down": "bas",
    "up": "haut",
    "find": "chercher",
    "view": "vue",
    "command": "commande",
    "help": "aide",
    "quit": "quitter",
}

Rebinding = tuple[tuple[str, tuple[str, ...]], ...]


@cache
def keymap(system: str, own: Rebinding = ()) -> Mapping[str, str]:
    """From each key to what it stands for. The GM's own keys for something replace the usual ones."""
    usual = _SHARED | {verb: (key,) for verb, key in presenter_of(system).keys.items()}
    kept = {name: keys for name, keys in usual.items() if name not in dict(own)}
    return {key: name for name, keys in (*kept.items(), *own) for key in keys}


def verb_of_another_system(system: str, key: str) -> str:
    """So that a key pressed out of habit gets a reason, and not silence."""
    return "" if key in keymap(system) else next((keymap(other)[key] for other in SYSTEMS if key in keymap(other)), "")


def keys_for(keys: Mapping[str, str], name: str) -> list[str]:
    return [key for key, bound in keys.items() if bound == name]
