"""A sheet names its classes, its feats and its powers. They are looked up before the creature is made."""

from collections.abc import Mapping
from typing import Any

import msgspec

from rules.fight.state import Fight
from rules.fight.system import AnySystem

_POWER_LISTS = ("powers", "prepared", "known")
_GIVE_FEATURES = ("class", "race", "feats", "domains", "favoured_enemies", "attacks", "full_attack", *_POWER_LISTS)
_SHAPE_FEATURES = ("level", "alignment")


def with_powers(
    system: AnySystem, given: Mapping[str, Any], fight: Fight | None = None, *, in_french: bool = False
) -> dict[str, Any]:
    """Gives all of a creature's clean values, with its features worked out and its powers as whole tables.

    It may be given its own result. The fight's own powers come before those of the libraries.
    """
    if system.read_power is None or not any(given.get(key) for key in (*_GIVE_FEATURES, "features")):
        return dict(given)
    from saves.library.features.building import complete_keys  # kept off the start-up path

    return complete_keys(system, given, fight, in_french=in_french)


def with_changed_powers(
    system: AnySystem, sheet: object, changes: Mapping[str, Any], fight: Fight, *, in_french: bool = False
) -> dict[str, Any]:
    """Gives the changes to a sheet, with all that the libraries make of them. Other changes leave its features be."""
    if system.read_power is None or changes.keys().isdisjoint(_GIVE_FEATURES + _SHAPE_FEATURES):
        return dict(changes)
    old = system.sheet_keys.read(msgspec.to_builtins(sheet, enc_hook=str))
    for key in old.keys() & _POWER_LISTS:  # they keep their language
        old[key] = tuple({"in_french": False} | power for power in old[key])
    new = old | dict(changes)
    if "race" in changes and old.get("race") and "size" not in changes:
        new.pop("size", None)
    new = with_powers(system, new, fight, in_french=in_french)
    return {key: new.get(key) for key in old | new if key in changes or new.get(key) != old.get(key)}
