"""The GM's habits."""

import os
from collections.abc import Mapping
from typing import Any

from msgspec import Struct, field

from rules.refusal import Refusal
from saves.disk import folders
from tui.keymap import Rebinding


class Config(Struct, frozen=True):
    language: str = "en"
    theme: str = "dark"
    options: Mapping[str, Any] = field(default_factory=dict)
    keys: Rebinding = ()
    macros: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    mistakes: tuple[Refusal, ...] = ()


def read_config(language: str | None = None) -> Config:
    """The language is the one given, else the file's, else the locale's."""
    given: dict[str, Any] = {}
    path = folders.config_file()
    if os.path.lexists(path):
        from tui.config_file import read_settings

        given = read_settings(path)
    given["language"] = language or given.get("language") or _language_of_locale()
    return Config(**given)


def _language_of_locale() -> str:
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if locale not in ("C", "POSIX"):
        locale = os.environ.get("LANGUAGE") or locale
    return "fr" if locale.lower().startswith("fr") else "en"
