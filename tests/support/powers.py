"""Small d20 fights whose creatures have powers of their own."""

import tomli_w

from tests.support.fighters import HERO
from tests.support.table import Table

D20_SYSTEMS = ("vitality", "hit-points")
VICTIM = HERO | {"str": 14, "int": 10, "wis": 12, "cha": 10, "bab": 5}
BRUTE = {
    "name": "Brute",
    "level": 6,
    "hp": 50,
    "con": 14,
    "str": 18,
    "dex": 10,
    "cha": 12,
    "ac": 14,
    "fort": 0,
    "ref": 0,
    "will": 0,
    "cr": 3,
    "initiative": 20,
    "attacks": ["claw +10 melee (1d6+4)"],
    "full_attack": ["2 claws +10 melee (1d6+4)"],
}


def prep(*creatures, system="vitality", powers=(), **options):
    tables = {"system": system, "options": options, "power": list(powers), "creature": list(creatures)}
    return tomli_w.dumps(tables)


def duel(*powers, system="vitality", brute=None, victim=None, others=(), **options):
    """The brute has these powers, and it is its turn. The hero is A, and only the hero's rolls are asked for."""
    creatures = (VICTIM | (victim or {}), BRUTE | {"powers": list(powers)} | (brute or {}), *others)
    table = Table(prep(*creatures, system=system, **options))
    table.run("next", "end flat-footed on all")
    return table


def lost(table, name="Hero"):
    """Gives the points that it has lost, from all its pools."""
    pools = [table[name][pool] for pool in ("vitality", "wounds", "hp") if pool in table[name]]
    return sum(pool["max"] - pool["current"] for pool in pools)


def pending(table):
    return [(roll["creature"], roll["roll"], roll["dc"]) for roll in table.json["pending"]]
