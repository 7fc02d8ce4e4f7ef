"""The registration of rule systems. Each is the SYSTEM of rules/NAME/system.py."""

from functools import cache
from importlib import import_module

from rules.fight.system import AnySystem
from rules.notation.words import Vocabulary

SYSTEMS = Vocabulary("system", {"vitality": "vitalité, vitalité et blessures", "rhapsody": "rhapsodie"})
DEFAULT_SYSTEM = "vitality"


@cache
def system_named(name: str) -> AnySystem:
    system: AnySystem = import_module(f"rules.{name}.system").SYSTEM
    return system
