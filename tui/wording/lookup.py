"""The key `section.name` is the entry `name` of catalogue/section.toml, or of a system's own section.toml."""

import re
import tomllib
from functools import cache
from pathlib import Path

from rules.systems import SYSTEMS

LANGUAGES = ("en", "fr")
FOLDER = Path(__file__).with_name("catalogue")
_NEVER_BORROWED = ("log", "why", "public", "word", "condition")
_INCLUDED = re.compile(r"<([a-z-]+)>")  # stands for that entry of the same file
_FRENCH_SPACES = re.compile(r" (?=[:;?!»%](?:[ \n,.)\]\[]|$))|(?<=«) ")


@cache
def look_up(key: str, language: str, system: str) -> str | None:
    """A system's own wording comes first. Another's serves for a file of that system."""
    section, _, name = key.partition(".")
    folders = (system, "", *(() if section in _NEVER_BORROWED else SYSTEMS))
    if (folder := next((each for each in folders if name in _section(each, section)), None)) is None:
        return None
    text = _section(folder, section)[name][language]
    text = _INCLUDED.sub(lambda match: look_up(f"{section}.{match[1]}", language, folder or system) or "", text)
    return _FRENCH_SPACES.sub("\u00a0", text) if language == "fr" else text


@cache
def _section(folder: str, section: str) -> dict[str, dict[str, str]]:
    path = FOLDER / folder / f"{section}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
