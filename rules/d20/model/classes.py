"""Character classes, as far as they decide a caster level, a DC, a base attack bonus or a lasting feature."""

from fractions import Fraction

from msgspec import Struct

from rules.notation.words import Vocabulary

_GOOD = Fraction(1)
_AVERAGE = Fraction(3, 4)
_POOR = Fraction(1, 2)


class CharacterClass(Struct, frozen=True):
    french: str
    attack: Fraction  # base attack bonus for each level
    casts_with: str = ""  # the ability that sets its spells' DCs
    levels_per_caster_level: int = 1


# A spell-like ability takes its spell level from the first of these classes that has the spell.
CLASSES = {
    "sorcerer": CharacterClass("ensorceleur, ensorceleuse", _POOR, "cha"),
    "wizard": CharacterClass("magicien, magicienne", _POOR, "int"),
    "cleric": CharacterClass("prêtre, prêtresse", _AVERAGE, "wis"),
    "druid": CharacterClass("druide, druidesse", _AVERAGE, "wis"),
    "bard": CharacterClass("barde", _AVERAGE, "cha"),
    "paladin": CharacterClass("paladin, paladine", _GOOD, "wis", 2),
    "ranger": CharacterClass("rôdeur, rôdeuse", _GOOD, "wis", 2),
    "barbarian": CharacterClass("barbare", _GOOD),
    "fighter": CharacterClass("guerrier, guerrière", _GOOD),
    "monk": CharacterClass("moine", _AVERAGE),
    "rogue": CharacterClass("roublard, roublarde", _AVERAGE),
}
CLASS_WORDS = Vocabulary("class", {name: each.french for name, each in CLASSES.items()})

_ATTACK_BY_TYPE = {
    "dragon": _GOOD,
    "magical beast": _GOOD,
    "monstrous humanoid": _GOOD,
    "outsider": _GOOD,
    "fey": _POOR,
    "undead": _POOR,
}

# The level at which each class gains a feature that is always in force.
_FEATURES = {
    "uncanny dodge": {"barbarian": 2, "rogue": 4},
    "evasion": {"monk": 2, "ranger": 9, "rogue": 2},
    "improved evasion": {"monk": 9},
}
_IMMUNITIES = {"disease": {"paladin": 3}, "fear": {"paladin": 3}, "poison": {"druid": 9, "monk": 11}}
_LAST_LEVEL = 20


def has_feature(class_levels: dict[str, int], feature: str) -> bool:
    return _has_reached(class_levels, _FEATURES[feature])


def immunities(class_levels: dict[str, int]) -> tuple[str, ...]:
    return tuple(name for name, gained in _IMMUNITIES.items() if _has_reached(class_levels, gained))


def sneak_attack_dice(class_levels: dict[str, int]) -> int:
    """A rogue has one at level 1, and one more every two levels."""
    return (class_levels.get("rogue", 0) + 1) // 2


def damage_reduction(class_levels: dict[str, int]) -> int:
    """A barbarian has 1 at level 7, and 1 more every three levels."""
    level = min(class_levels.get("barbarian", 0), _LAST_LEVEL)
    return max(0, (level - 4) // 3)


def _has_reached(class_levels: dict[str, int], gained: dict[str, int]) -> bool:
    return any(class_levels.get(name, 0) >= level for name, level in gained.items())


def base_attack(class_levels: dict[str, int], type: str, hit_dice: int) -> int:
    """Each class gives its own bonus, and the creature's type gives that of its other Hit Dice."""
    from_classes = sum(int(CLASSES[name].attack * level) for name, level in class_levels.items())
    other_dice = max(0, hit_dice - sum(class_levels.values()))
    return from_classes + int(_ATTACK_BY_TYPE.get(type, _AVERAGE) * other_dice)
