"""Small Vitality and Wounds fights, whose numbers can be worked out by hand."""

import tomli_w

from tests.support.table import Table

# 40 vitality, 14 wounds, AC 17 with +2 Dex.
HERO = {
    "name": "Hero",
    "side": "pc",
    "level": 5,
    "hp": 40,
    "con": 14,
    "initiative": 10,
    "dex": 14,
    "ac": 17,
    "touch": 12,
    "flat_footed": 15,
    "fort": 5,
    "ref": 3,
    "will": 1,
    "attacks": ["sword +8/+3 melee (1d8+3/19-20)", "bow +7 ranged (1d8/x3)"],
}
# No vitality, 12 wounds.
ORC = {
    "name": "Orc",
    "npc": True,
    "con": 12,
    "ac": 13,
    "fort": 3,
    "cr": "1/2",
    "initiative": 20,
    "attacks": ["greataxe +3 melee (1d12+3/x3)"],
}
SKELETON = {"name": "Skeleton", "type": "undead", "mindless": True, "con": "none", "hp": 20, "initiative": 5}


def fight(*creatures, language="en", seed=1, **options):
    """The first creature is selected. Every roll is asked for, unless the options say otherwise."""
    prep = tomli_w.dumps({"options": {"rolls": "ask", **options}, "creature": list(creatures)})
    table = Table(prep, seed, language)
    table.selection = (next(each.id for each in table.fight.creatures if each.name == creatures[0]["name"]),)
    return table


def hero(*lines, options=None, **keys):
    """The hero alone, with these keys changed, after these commands."""
    table = fight(HERO | keys, **(options or {}))
    table.run(*lines)
    return table


def pools(table, name="Hero"):
    return table[name]["vitality"]["current"], table[name]["wounds"]["current"]


def maximums(table, name="Hero"):
    return table[name]["vitality"]["max"], table[name]["wounds"]["max"]


def owed(table):
    return [(roll["roll"], roll["dc"]) for roll in table.json["pending"]]
