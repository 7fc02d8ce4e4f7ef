"""The keys that every rule system shares, and the creatures that a table of keys describes."""

from collections.abc import Mapping
from typing import Any

from rules import limits
from rules.fight.state import Creature, Options
from rules.fight.system import AnySystem
from rules.notation import values
from rules.notation.keys import Key, Keys
from rules.notation.words import Vocabulary

SIDES = Vocabulary("side", {"pc": "pj", "ally": "allié, alliée", "foe": "ennemi, ennemie, adversaire"})
_ROLLS = Vocabulary("value", {"players": "joueurs", "auto": "automatique", "ask": "demander"})
_HEALTH = Vocabulary("value", {"words": "mots", "bar": "barre", "numbers": "nombres, chiffres", "none": "aucune, rien"})
TACTICS = Vocabulary(
    "value",
    {"random": "hasard", "weakest": "faible, plus faible", "strongest": "fort, plus fort", "passive": "passif"},
)

CREATURE_KEYS = Keys(
    {
        "name": Key(values.name, "nom"),
        "side": Key(values.choice(SIDES), "camp"),
        "hidden": Key(values.flag, "caché, cachée"),
        "alias": Key(values.label),
        "notes": Key(values.text, "note"),
        "initiative": Key(values.whole(-999, 999)),
        "tactics": Key(values.choice(TACTICS), "tactique"),
    }
)
COUNT_KEY = Keys({"count": Key(values.whole(1, limits.CREATURES), "nombre")})
OPTION_KEYS = Keys(
    {
        "rolls": Key(values.choice(_ROLLS), "jets"),
        "enemy_health": Key(values.choice(_HEALTH), "santé ennemie, santé des ennemis"),
        "tutorial": Key(values.flag, "tutoriel"),
        "group_initiative": Key(values.flag, "initiative de groupe"),
        "party_tactics": Key(values.choice(TACTICS), "tactique du groupe"),
        "foe_tactics": Key(values.choice(TACTICS), "tactique ennemie"),
        "area_share": Key(values.whole(1, 100), "part de zone"),
    }
)


def recruits(system: AnySystem, options: Options, given: Mapping[str, Any]) -> list[Creature]:
    """Makes as many unhurt creatures as these clean values ask for, not yet in any fight."""
    sheet = system.make_sheet({key: value for key, value in given.items() if key in system.sheet_keys.words})
    common = {key: value for key, value in given.items() if key in CREATURE_KEYS.words}
    return [system.recruit(sheet, options, common)] * int(given.get("count", 1))
