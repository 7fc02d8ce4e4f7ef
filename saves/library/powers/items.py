"""A potion, a scroll or a wand of any spell."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from rules.d20.powers.casting import BASE_DC
from rules.notation.french import after
from rules.notation.words import Vocabulary
from rules.refusal import Refusal
from saves.library.powers.entries import Clean

ITEMS = Vocabulary("item", {"wand": "baguette", "potion": "", "scroll": "parchemin"})
_CHARGES = {"wand": "50", "potion": "1", "scroll": "1"}
_ITEM = re.compile(r"(\w+) (?:of |de |d['’ ] ?)(.+)", re.IGNORECASE)

# The lowest caster level for each spell level. An item is made by the first kind of class that has its spell.
_FULL_CASTER = (1, 1, 3, 5, 7, 9, 11, 13, 15, 17)
_HALF_CASTER = (2, 2, 4, 5, 7)
_MAKERS = (
    (("cleric", "druid", "wizard"), _FULL_CASTER),
    (("sorcerer",), (1, 1, 4, 6, 8, 10, 12, 14, 16, 18)),
    (("bard",), (1, 2, 4, 7, 10, 13, 16)),
    (("paladin", "ranger"), _HALF_CASTER),
)


class ItemName(NamedTuple):
    item: str
    spell: str
    in_french: bool


def read_item_name(typed: str) -> ItemName | None:
    match = _ITEM.fullmatch(typed)
    item = ITEMS.exact(match[1]) if match else None
    if match is None or item is None:
        return None
    return ItemName(item, match[2], in_french=" of " not in typed.lower())


def item_of(item: str, spell: Clean) -> Clean:
    """An item has the lowest caster level that can cast its spell, and the DC of the lowest score that can."""
    spell_level, caster_level = _levels(spell)
    french = spell.get("french") or spell["name"]
    of_the_spell = after("de", _lower_first(french))
    keys = {
        "name": f"{item.capitalize()} of {_lower_first(spell['name'])}",
        "french": f"{ITEMS.spelling(item, in_french=True).capitalize()} {of_the_spell}",
        "item": True,
        "level": caster_level,
        "uses": _CHARGES[item],
    }
    if spell.get("save"):
        keys["dc"] = str(BASE_DC + spell_level + spell_level // 2)
    if item == "potion" and spell.get("casting_time"):
        keys["casting_time"] = 0
    if item == "potion" and spell.get("aim") in ("ally", "allies"):
        keys["aim"] = "self"
    return keys


def lowest_caster_level(levels: Mapping[str, int]) -> int | None:
    found = _as_made(levels)
    return found[1] if found else None


def _levels(spell: Clean) -> tuple[int, int]:
    found = _as_made(dict(spell.get("levels", ())))
    if found is None or spell.get("kind") != "spell":
        raise Refusal("value.not-a-spell", power=spell["name"])
    return found


def _as_made(levels: Mapping[str, int]) -> tuple[int, int] | None:
    """Gives the spell level and the caster level that an item of such a spell has."""
    for classes, caster_levels in _MAKERS:
        known = [levels[name] for name in classes if name in levels and levels[name] < len(caster_levels)]
        if known:
            return min(known), caster_levels[min(known)]
    return None


def _lower_first(name: str) -> str:
    return name[0].lower() + name[1:]
