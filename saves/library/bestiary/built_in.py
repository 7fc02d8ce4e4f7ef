"""The list of built-in monsters."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import rtoml

from rules.systems import system_named
from saves.library.bestiary.dragons import true_dragons
from saves.library.bestiary.entry import Monster
from saves.library.bestiary.templates import listed_with_templates
from saves.text.document import Table

_FOLDER = Path(__file__).parent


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
    growth = _read("growth")
    by_file = {name: _monsters_in(name, growth) for name in index["files"]}
    printed = [monster for found in by_file.values() for monster in found]
    every = [*printed, *_monsters_in("people", {}), *true_dragons(_read("dragons")), *listed_with_templates(by_file)]

    glossary = index["weapons"] | index["riders"]
    places = {name: place for place, name in enumerate(index["common"])}
    every.sort(key=lambda monster: places.get(monster.name, len(places)))
    return [replace(monster, glossary=glossary) for monster in every]


def _monsters_in(file_name: str, growth: Table) -> list[Monster]:
    found = []
    for table in _read(file_name)["creature"]:
        aliases = tuple(table.pop("aliases", ()))
        if table["name"] in growth:
            table.setdefault("advancement", growth[table["name"]])
        found.append(Monster(table["name"], table["french"], table.copy, aliases=aliases))
    return found


def _read(file_name: str) -> Table:
    return rtoml.load(_FOLDER / f"{file_name}.toml")
