"""The table of conditions, and those that a creature has now."""

from functools import lru_cache
from typing import NamedTuple

from rules.notation.words import Vocabulary
from rules.vitality.creature import Fighter
from rules.vitality.injury import FATIGUE, injury
from rules.vitality.options import HouseRules


class Condition(NamedTuple):
    french: str
    attack: int = 0
    melee: int = 0
    damage: int = 0
    ac: int = 0
    saves: int = 0
    init: int = 0
    strength: int = 0
    dex: int = 0
    no_dex_bonus: bool = False
    helpless: bool = False
    cannot_attack: bool = False


_HELPLESS = Condition("", no_dex_bonus=True, helpless=True, cannot_attack=True)

# What depends on the other creature (prone, invisible, the blinded's miss chance) is in numbers.py.
CONDITIONS = {
    "blinded": Condition("aveuglé, aveuglée", ac=-2, no_dex_bonus=True),
    "cowering": Condition("recroquevillé, recroquevillée", ac=-2, no_dex_bonus=True, cannot_attack=True),
    "dazed": Condition("hébété, hébétée", cannot_attack=True),
    "dazzled": Condition("ébloui, éblouie", attack=-1),
    "deafened": Condition("assourdi, assourdie", init=-4),
    "entangled": Condition("enchevêtré, enchevêtrée", attack=-2, dex=-4),
    "exhausted": Condition("exténué, exténuée, épuisé, épuisée", strength=-6, dex=-6),
    "fatigued": Condition("fatigué, fatiguée", strength=-2, dex=-2),
    "flat-footed": Condition("pris au dépourvu, prise au dépourvu, dépourvu", no_dex_bonus=True),
    "frightened": Condition("effrayé, effrayée", attack=-2, saves=-2),
    "grappling": Condition("agrippé, agrippée", no_dex_bonus=True),
    "helpless": _HELPLESS._replace(french="sans défense"),
    "invisible": Condition("invisible", attack=2),
    "nauseated": Condition("nauséeux, nauséeuse", cannot_attack=True),
    "panicked": Condition("paniqué, paniquée", attack=-2, saves=-2),
    "paralysed": _HELPLESS._replace(french="paralysé, paralysée"),
    "pinned": Condition("immobilisé, immobilisée", ac=-4, no_dex_bonus=True),
    "prone": Condition("à terre", melee=-4),
    "shaken": Condition("secoué, secouée", attack=-2, saves=-2),
    "sickened": Condition("fiévreux, fiévreuse", attack=-2, damage=-2, saves=-2),
    "stunned": Condition("assommé, assommée, étourdi, étourdie", ac=-2, no_dex_bonus=True, cannot_attack=True),
    "unconscious": _HELPLESS._replace(french="inconscient, inconsciente"),
}
CONDITION_WORDS = Vocabulary(
    "condition",
    {name: condition.french for name, condition in CONDITIONS.items()},
    {"paralyzed": "paralysed", "grappled": "grappling", "flatfooted": "flat-footed"},
)
FEARS = ("shaken", "frightened", "panicked")


@lru_cache(maxsize=4096)
def conditions(fighter: Fighter, options: HouseRules) -> tuple[str, ...]:
    """Derived and applied alike. Of fatigues the worst applies, and fear stacks upward."""
    if fighter.state == "dead":
        return ()
    names = [effect.name for effect in fighter.effects]
    if fear := sum(FEARS.index(name) + 1 for name in names if name in FEARS):
        names = [FEARS[min(fear, len(FEARS)) - 1] if name in FEARS else name for name in names]
    if fighter.state in ("dying", "stable") or fighter.is_knocked_out:
        names.insert(0, "unconscious")
    if level := injury(fighter, options):
        names.append(FATIGUE[level])
    if fighter.has_yet_to_act:
        names.append("flat-footed")
    return tuple(name for name in dict.fromkeys(names) if name != "fatigued" or "exhausted" not in names)


def is_conscious(fighter: Fighter) -> bool:
    is_put_to_sleep = any(effect.name == "unconscious" for effect in fighter.effects)
    return fighter.state in ("normal", "disabled") and not fighter.is_knocked_out and not is_put_to_sleep


def first_with(flag: str, fighter: Fighter, options: HouseRules) -> str | None:
    """The first of its conditions that has this flag of the table."""
    listed = (name for name in conditions(fighter, options) if name in CONDITIONS)
    return next((name for name in listed if getattr(CONDITIONS[name], flag)), None)


def can_be_stunned(fighter: Fighter) -> bool:
    """Elementals, oozes and plants are immune by their type."""
    is_immune_type = fighter.sheet.type in ("elemental", "ooze", "plant")
    return fighter.sheet.has_con and not is_immune_type and "stun" not in fighter.sheet.immune
