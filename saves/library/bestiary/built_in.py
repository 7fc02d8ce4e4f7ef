"""The list of built-in monsters. Making it finds their names, and parses no creature."""

import re
import tomllib
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from rules.systems import system_named
from saves.library.bestiary.dragons import true_dragons
from saves.library.bestiary.entry import Monster
from saves.library.bestiary.planar import planar_creatures
from saves.text.document import Table

_FOLDER = Path(__file__).parent
_HEADER = "\n[[creature]]\n"
_NAMES = re.compile(r'name = "(?P<name>.+)"\nfrench = "(?P<french>.+)"\n(?:aliases = (?P<aliases>.+)\n)?')


def built_in(system_name: str) -> list[Monster]:
    """Every d20 system has the same monsters."""
    by_family = {"d20": _d20, "rhapsody": _rhapsody}
    return by_family[system_named(system_name).family]()


@cache
def _rhapsody() -> list[Monster]:
    book = _read("rhapsody")
    glossary = book.get("weapons", {}) | book.get("riders", {})
    return [Monster(table["name"], table["french"], table.copy, glossary) for table in book["creature"]]


@cache
def _d20() -> list[Monster]:
    index = _read("index")
    by_file = {name: _monsters_in(name) for name in index["files"]}
    printed = [monster for found in by_file.values() for monster in found]
    every = [*printed, *true_dragons(_read("dragons")), *planar_creatures(_read("planar"), by_file)]

    glossary = index["weapons"] | index["riders"]
    places = {name: place for place, name in enumerate(index["common"])}
    every.sort(key=lambda monster: places.get(monster.name, len(places)))
    return [replace(monster, glossary=glossary) for monster in every]


def _monsters_in(file_name: str) -> list[Monster]:
    found = []
    for text in _text_of(file_name).split(_HEADER)[1:]:
        names = _NAMES.match(text)
        if names is None:
            raise ValueError(f"a creature of {file_name}.toml does not start with its names: {text[:40]!r}")
        aliases = tuple(re.findall(r'"([^"]+)"', names["aliases"] or ""))
        found.append(Monster(names["name"], names["french"], partial(_parse_creature, text), aliases=aliases))
    return found


def _parse_creature(text: str) -> Table:
    table: Table = tomllib.loads(_HEADER + text)["creature"][0]
    table.pop("aliases", None)
    return table


def _read(file_name: str) -> Table:
    return tomllib.loads(_text_of(file_name))


def _text_of(file_name: str) -> str:
    return (_FOLDER / f"{file_name}.toml").read_text(encoding="utf-8")
