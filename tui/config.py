"""The GM's habits. A mistake in the file is named with its line, and the rest of it still applies."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from rules.notation import values
from rules.notation.keys import Key, KeyRefusal, Keys
from rules.notation.words import Vocabulary, fold
from rules.refusal import Refusal, Refusals, causes_of
from saves import folders
from saves.text.decoding import exists, read_text

if TYPE_CHECKING:
    from tui.keymap import Rebinding

THEMES = Vocabulary("theme", {"dark": "sombre", "light": "clair", "high-contrast": "contraste élevé, contrasté"})
_LANGUAGES = Vocabulary("language", {"en": "anglais", "fr": "français"}, {"english": "en", "french": "fr"})
_KEY_NAMES = {"space": " ", "espace": " ", "tab": "tab", "home": "home", "end": "end", "delete": "delete"}
_FREE_KEY = re.compile(r"[^A-Z0-9\s\[]|ctrl\+[abdefknopqrstuvwxyz]|f([1-9]|1[0-2])")


@dataclass(frozen=True)
class Config:
    language: str = "en"
    theme: str = "dark"
    options: Mapping[str, Any] = field(default_factory=dict)
    keys: "Rebinding" = ()
    macros: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    mistakes: tuple[Refusal, ...] = ()


def read_config(language: str | None = None) -> Config:
    """The language is the one given, else the file's, else the locale's."""
    given: dict[str, Any] = {"language": _language_of_locale()}
    if exists(path := folders.config_file()):
        from saves.text.document import Document

        try:
            document = Document(path, read_text(path))
            settings, faults = _settings(document.table)
            given |= settings | {"mistakes": tuple(document.faults(Refusals(faults)))}
        except Refusal as refusal:
            given["mistakes"] = (refusal,)
    given["language"] = language or given["language"]
    return Config(**given)


def _language_of_locale() -> str:
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    preferred = os.environ.get("LANGUAGE", "") if locale not in ("C", "POSIX") else ""
    return "fr" if (preferred or locale).lower().startswith("fr") else "en"


def _table(value: object) -> Mapping[str, object]:
    if not isinstance(value, Mapping):
        raise Refusal("value.not-table", value=values.quoted(value))
    return value


_KEYS = Keys(
    {
        "language": Key(values.choice(_LANGUAGES), "langue", ("lang",)),
        "theme": Key(values.choice(THEMES)),
        "options": Key(_table),
        "keys": Key(_table, "touches"),
        "macros": Key(_table),
    }
)


def _settings(table: Mapping[str, object]) -> tuple[dict[str, Any], list[Refusal]]:
    given, faults = _KEYS.sift(table)
    spelling = {_KEYS.words.exact(key): key for key in table}

    def each(section: str, read: Callable[[str, object], tuple[str, Any]]) -> list[tuple[str, Any]]:
        pairs = []
        for name, value in given.get(section, {}).items():
            try:
                pairs.append(read(name, value))
            except Refusal as refusal:
                causes = (cause if section == "options" else KeyRefusal(name, cause) for cause in causes_of(refusal))
                faults.extend(KeyRefusal(spelling[section], cause) for cause in causes)
        return pairs

    macros = dict(each("macros", _macro))
    keys: dict[str, tuple[str, ...]] = {name: (name,) for name in macros if len(name) == 1}
    for name, bound in each("keys", lambda name, value: _binding(name, value, macros)):
        keys[name] = keys.get(name, ()) + bound
    return given | {"options": dict(each("options", _option)), "macros": macros, "keys": tuple(keys.items())}, faults


def _option(name: str, value: object) -> tuple[str, Any]:
    from rules.fight.keys import OPTION_KEYS
    from rules.systems import SYSTEMS, system_named

    keys = OPTION_KEYS
    for system in SYSTEMS if keys.words.exact(name) is None else ():
        keys |= system_named(system).option_keys
    return keys.read({name: value}).popitem()


def _every_verb() -> Vocabulary:
    from rules.systems import SYSTEMS
    from tui.commands.registry import commands_of

    return Vocabulary(
        "command", {verb: each.french for system in SYSTEMS for verb, each in commands_of(system).items()}
    )


def _macro(name: str, value: object) -> tuple[str, tuple[str, ...]]:
    """A name of one character is a key too."""
    if not re.fullmatch(r"[^\W\d][\w-]{1,39}", name) and not (len(name) == 1 and _FREE_KEY.fullmatch(name)):
        raise Refusal("config.macro-name")
    if _every_verb().exact(name):
        raise Refusal("config.macro-is-a-command")
    if not (commands := values.several(values.text, ";")(value)) or not all(commands):
        raise Refusal("value.empty")
    for verb in (command.split()[0] for command in commands if not command[0].isdigit()):
        if not _every_verb().candidates(verb):
            raise _every_verb().unknown(verb)
    return name, commands


def _binding(name: str, value: object, macros: Mapping[str, object]) -> tuple[str, tuple[str, ...]]:
    """`next = "x"`, or the other way round."""
    from tui.keymap import DOINGS

    if len(name) == 1 and isinstance(value, str) and len(value) > 1 and name not in macros:
        name, value = value, name
    verbs = _every_verb()
    names = Vocabulary(
        "command", {verb: ", ".join(verbs.french(verb)) for verb in verbs} | DOINGS | dict.fromkeys(macros, "")
    )
    return values.choice(names)(name), values.several(_key, None)([value] if isinstance(value, str) else value)


def _key(value: object) -> str:
    written = " " if value == " " else values.text(value)
    key = written if len(written) == 1 else _KEY_NAMES.get(fold(written), written.lower())
    if key not in _KEY_NAMES.values() and not _FREE_KEY.fullmatch(key):
        raise Refusal("config.not-a-key", typed=written[:20])
    return key
