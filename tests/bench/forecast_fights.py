"""The three fights that the forecast is timed on, and the party that `suggest` is timed on."""

from tests.support.forecasts import creature, monster

_KNIGHT = {"level": 5, "hp": 44, "con": 14, "ac": 19, "fort": 6, "attacks": ["sword +10 melee (1d10+6)"]}
_WIZARD = {"class": "wizard 5", "hp": 18, "con": 12, "int": 17, "ac": 14}
_SPELLS = ["fireball 1/day", "scorching ray 2/day", "magic missile 3/day", "haste 1/day"]
_CLERIC = {"class": "cleric 5", "hp": 33, "con": 12, "wis": 17, "ac": 19, "attacks": ["mace +5 melee (1d8+2)"]}
_PRAYERS = ["cure moderate wounds 2/day", "hold person 1/day", "bless 1/day", "searing light 1/day"]
_HEAD = '[options]\nrolls = "auto"\n'


def fighters(times=1):
    foes = monster("orc", 4 * times) + monster("troll", times) + monster("ogre", times)
    return _HEAD + creature("Hero", "pc", count=4 * times, **_KNIGHT) + foes


def party():
    heroes = creature("Hero", "pc", count=2, **_KNIGHT) + creature("Malo", "pc", powers=_SPELLS, **_WIZARD)
    return _HEAD + heroes + creature("Oriane", "pc", powers=_PRAYERS, **_CLERIC)


def casters():
    return party() + monster("troll") + monster("orc", 3)


def grapples():
    foes = monster("constrictor snake", 2) + monster("large monstrous scorpion") + monster("medium viper", 2)
    return _HEAD + creature("Hero", "pc", count=4, **_KNIGHT) + foes


FIGHTS = {"fighters": fighters, "casters": casters, "grapples": grapples}
