"""The registration of rule systems. Each is the SYSTEM of rules/NAME/system.py."""

from functools import cache
from importlib import import_module

from rules.fight.system import AnySystem
from rules.notation.words import Vocabulary
from rules.refusal import Refusal

SYSTEMS = Vocabulary(
    "system",
    {"vitality": "vitalité, vitalité et blessures", "rhapsody": "rhapsodie", "hit-points": "points de vie"},
)
DEFAULT_SYSTEM = "vitality"
# The families of several systems are listed here, so that finding a message or a folder imports no system.
FAMILIES = {"d20": ("vitality", "hit-points")}


def family_of(name: str) -> str:
    """A system that is listed in no family is a family of its own."""
    for family, members in FAMILIES.items():
        if name in members:
            return family
    return name


@cache
def system_named(name: str) -> AnySystem:
    system: AnySystem = import_module(f"rules.{name.replace('-', '_')}.system").SYSTEM
    return system


def foreign_key(system: AnySystem, typed: str) -> Refusal | None:
    """Gives a refusal if this key belongs to another system alone."""
    if _has_key(system, typed):
        return None
    for name in SYSTEMS:
        if _has_key(system_named(name), typed):
            return Refusal("value.foreign-key", typed=typed, theirs=name, ours=system.name)
    return None


def _has_key(system: AnySystem, typed: str) -> bool:
    return any(keys.words.exact(typed) for keys in (system.sheet_keys, system.correction_keys, system.option_keys))
