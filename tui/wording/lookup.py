"""The key `section.name` is the entry `name` of catalogue/section.toml, or of a system's own section.toml."""

import re
from functools import cache
from pathlib import Path

import rtoml

from rules.systems import FAMILIES, SYSTEMS, family_of

FOLDER = Path(__file__).with_name("catalogue")
_SHARED = ""  # the catalogue's own folder
_NEVER_BORROWED = ("log", "why", "public", "word", "condition")
_INCLUDED = re.compile(r"<([a-z-]+)>")  # stands for that entry of the same file
_FRENCH_SPACES = re.compile(r" (?=[:;?!»%](?:[ \n,.)\]\[]|$))|(?<=«) ")


@cache
def look_up(key: str, language: str, system: str) -> str | None:
    """A system's own wording comes first, then its family's. Another's serves for a file of that system."""
    section, _, name = key.partition(".")
    folder = _folder_with(section, name, system)
    if folder is None:
        return None

    def included(match: re.Match[str]) -> str:
        return look_up(f"{section}.{match[1]}", language, folder if folder in SYSTEMS else system) or ""

    text = _INCLUDED.sub(included, _section(folder, section)[name][language])
    if language == "fr":
        return _FRENCH_SPACES.sub("\u00a0", text)
    return text


def names_in(section: str, system: str) -> list[str]:
    """Gives the names of that section's entries for a system, its own first."""
    folders = (system, family_of(system), _SHARED)
    return list(dict.fromkeys(name for folder in folders for name in _section(folder, section)))


def _folder_with(section: str, name: str, system: str) -> str | None:
    folders = [system, family_of(system), _SHARED]
    if section not in _NEVER_BORROWED:
        folders += [*SYSTEMS, *FAMILIES]
    for folder in folders:
        if name in _section(folder, section):
            return folder
    return None


@cache
def _section(folder: str, section: str) -> dict[str, dict[str, str]]:
    """Gives each entry's text in each language."""
    path = FOLDER / folder / f"{section}.toml"
    if not path.exists():
        return {}
    return rtoml.load(path)
