"""The key `section.name` is the entry `name` of catalogue/section.toml, or of a system's own section.toml."""

import re
import tomllib
from functools import cache
from pathlib import Path

from rules.systems import FAMILIES, SYSTEMS, family_of

FOLDER = Path(__file__).with_name("catalogue")
_SHARED = ""  # the catalogue's own folder
_NEVER_BORROWED = ("log", "why", "public", "word", "condition")
_ENTRY_START = re.compile(r'^([\w-]+|"[^"\n]+")\.en = ', re.MULTILINE)  # its French follows its English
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

    entry = tomllib.loads(_section(folder, section)[name])[name]
    text = _INCLUDED.sub(included, entry[language])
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
def _section(folder: str, section: str) -> dict[str, str]:
    """Gives each entry's TOML by its name. Parsing whole files would take a twentieth of the dashboard's start-up."""
    path = FOLDER / folder / f"{section}.toml"
    if not path.exists():
        return {}
    text = path.read_text(encoding="utf-8")
    starts = list(_ENTRY_START.finditer(text))
    ends = [match.start() for match in starts[1:]] + [len(text)]
    return {match[1].strip('"'): text[match.start() : end] for match, end in zip(starts, ends, strict=False)}
