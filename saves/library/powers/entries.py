"""The [[power]] tables of a file, each known by its names before it is read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import rtoml

from rules.d20.notation.power_keys import POWER_KEYS
from rules.notation.words import fold

Clean = dict[str, Any]
"""A power's clean values, under their English keys."""

_SPELLS = tuple(f"spells-{level}" for level in range(10))
_FILES = (
    "actions",
    "class-features",
    "granted",
    *_SPELLS,
    "forms",
    "poisons",
    "special-attacks",
    "spells-other",
    "caster-items",
)


@dataclass(frozen=True, eq=False)
class PowerEntry:
    name: str
    french: str
    read: Callable[[], Clean]
    is_template: bool = False  # others start from it, and `use` does not offer it
    is_first: bool = False  # it is well known, so it has the first claim on a few letters
    is_own: bool = False

    @cached_property
    def given(self) -> Clean:
        return self.read()

    @cached_property
    def folded_names(self) -> tuple[str, str]:
        return fold(self.name), fold(self.french or self.name)


def own_entry(given: Mapping[str, Any]) -> PowerEntry:
    name = given.get("name") or given["from"]
    return PowerEntry(name, given.get("french", ""), partial(dict, given), given.get("template", False), is_own=True)


def kept_entry(table: Mapping[str, Any]) -> PowerEntry:
    """Gives one of the copies that a fight keeps."""
    return PowerEntry(table["name"], table.get("french", ""), partial(POWER_KEYS.read, table), is_own=True)


@cache
def built_in() -> tuple[PowerEntry, ...]:
    """The keys of a table are read when it is first used."""
    entries = []
    for name in _FILES:
        for table in rtoml.load(Path(__file__).with_name(f"{name}.toml")).get("power", ()):
            entry = PowerEntry(
                table["name"],
                table["french"],
                partial(POWER_KEYS.read, table),
                is_template=table.get("template", False),
                is_first=table.get("first", False),
            )
            entries.append(entry)
    return tuple(sorted(entries, key=lambda entry: not entry.is_first))
