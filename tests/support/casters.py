"""A small fight in which it is the turn of a PC who casts spells."""

from tests.support.powers import BRUTE, prep
from tests.support.table import Table


def caster(sheet, *, brute=None, system="hit-points", language="en", **options):
    """Hero is A and has this sheet. Brute is B."""
    hero = {"name": "Hero", "side": "pc", "hp": 90, "con": 14, "initiative": 30} | sheet
    table = Table(prep(hero, BRUTE | {"hp": 200} | (brute or {}), system=system, **options), language=language)
    table.run("next", "end flat-footed on all")
    return table


def slots(table, name="Hero"):
    """Gives the slots that are left at each level."""
    return {each["level"]: each["left"] for each in table[name]["slots"]}
