"""A hero who is acting, against creatures that are no longer flat-footed, in a game of hit points."""

import tomli_w

from tests.support.table import Table

AXE = "greataxe +10/+5 (1d12+4/x3)"
BOW = "longbow +9/+4 (1d8/x3)"
DUMMY = {"name": "Dummy", "hp": 200, "ac": 12}


def hero(**keys):
    return {"name": "Hero", "side": "pc", "hp": 60, "attacks": [AXE, BOW], **keys}


def fight(first, *others, language="en"):
    creatures = [first, *(others or [DUMMY])]
    ranked = [creature | {"initiative": 20 - rank} for rank, creature in enumerate(creatures)]
    table = Table(tomli_w.dumps({"system": "hit-points", "creature": ranked}), language=language)
    table.run(*["next"] * (len(creatures) + 1))
    return table


def attack_line(keys, foe, manner=""):
    """Gives the preview of the hero's first weapon against such a foe."""
    return fight(hero(**keys), DUMMY | foe).preview(f"attack {manner} B")
