"""Which key does what. Handles, digits, Enter and the arrows are not in it, since they cannot be moved."""

from collections.abc import Mapping
from functools import cache

from rules.systems import SYSTEMS
from tui.systems.presenter import presenter_of
from tui.wording.words import Words

Rebinding = tuple[tuple[str, tuple[str, ...]], ...]
"""Each verb, macro or command of the dashboard that has keys of the GM's own, with those keys."""

# What each stands for: a verb, a macro, or one of the dashboard's own commands.
_SHARED = {
    "next": ("n", " "),
    "down": ("j",),
    "up": ("k",),
    "find": ("/",),
    "details": ("tab",),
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
    "forecast": ("%",),
    "fewer": ("<",),
    "more": (">",),
    "save": ("s",),
    "open": ("o",),
    "command": (":",),
    "help": ("?",),
    "take": ("t",),
    "amend": ("m",),
    "drop": ("z",),
    "quit": ("q",),
}
FIXED = {"hit": "0-9", "roll": "enter"}  # the verbs whose keys cannot be moved
DASHBOARD_COMMANDS = {
    "down": "bas",
    "up": "haut",
    "find": "chercher",
    "details": "fiche",
    "view": "vue",
    "command": "commande",
    "help": "aide",
    "quit": "quitter",
    "full-attack": "outrance",
    "forecast": "pronostic",
    "fewer": "moins",
    "more": "plus",
    "take": "accepter",
    "amend": "modifier",
    "drop": "refuser",
}


@cache
def keymap(system: str, own: Rebinding = (), macros: tuple[str, ...] = ()) -> Mapping[str, str]:
    """Maps each key to what it stands for. The GM's own keys for something replace the usual ones.

    A macro that bears a command's name hides that command, and does not inherit its key.
    """
    usual = _SHARED | {verb: (key,) for verb, key in presenter_of(system).keys.items()}
    kept = {name: keys for name, keys in usual.items() if name not in dict(own) and name not in macros}
    return {key: name for name, keys in (*kept.items(), *own) for key in keys}


def verb_of_another_system(system: str, key: str) -> str:
    """A key that is pressed out of habit gets a reason, and not silence."""
    if key in keymap(system):
        return ""
    return next((keymap(other)[key] for other in SYSTEMS if key in keymap(other)), "")


def key_for(keys: Mapping[str, str], name: str) -> str:
    """Gives the first key that stands for it, if any."""
    return next((key for key, bound in keys.items() if bound == name), "")


def labels_for(words: Words, keys: Mapping[str, str], name: str) -> str:
    """Gives every key that stands for it, those that cannot be moved included."""
    fixed = [FIXED[name]] if name in FIXED else []
    return " ".join(shown(words, key) for key in (*fixed, *(key for key, bound in keys.items() if bound == name)))


def shown(words: Words, key: str) -> str:
    if key == " ":
        return words("screen.space")
    if key == "enter":
        return words("screen.enter")
    return key.title() if len(key) > 1 else key
