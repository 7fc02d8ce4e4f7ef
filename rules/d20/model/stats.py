"""The words of a bonus: the number that it changes, and its type."""

from rules.notation.words import Vocabulary

_LATER_STATS = {
    "int": "intelligence",
    "wis": "sag, sagesse",
    "cha": "charisme",
    "melee": "mêlée",
    "ranged": "distance",
    "melee_damage": "dégâts_mêlée",
    "power_attack": "attaque_en_puissance",
    "grapple": "lutte",
    "fear": "terreur",
    "poison": "",
    "ranged_miss": "raté_à_distance",
    "swings": "coups",
    "size": "taille",
    "fast_healing": "guérison_accélérée",
}
STATS = Vocabulary(
    "stat",
    {
        "attack": "attaque",
        "damage": "dégâts",
        "ac": "ca",
        "fort": "vig, vigueur",
        "ref": "réflexes",
        "will": "vol, volonté",
        "saves": "sauvegardes, js",
        "init": "initiative",
        "str": "for, force",
        "dex": "dextérité",
        "con": "constitution",
        "miss": "camouflage, raté",
        **_LATER_STATS,
    },
    {"attacks": "attack", "fortitude": "fort", "reflex": "ref", "strength": "str", "wisdom": "wis", "charisma": "cha"},
    later=_LATER_STATS,
)
BONUS_TYPES = Vocabulary(
    "bonus-type",
    {
        "alchemical": "alchimie",
        "armour": "armure",
        "circumstance": "circonstances",
        "competence": "aptitude",
        "deflection": "parade",
        "dodge": "esquive",
        "enhancement": "altération",
        "insight": "intuition",
        "luck": "chance",
        "morale": "moral",
        "natural": "naturelle",
        "profane": "malfaisance",
        "racial": "",
        "resistance": "",
        "sacred": "sainteté",
        "shield": "bouclier",
        "size": "taille",
    },
    {"armor": "armour"},
)
