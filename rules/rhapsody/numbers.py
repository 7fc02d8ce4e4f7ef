"""A creature's dice and damage as they stand, with the penalties of its gear and its sequelae, and its effects."""

from rules import limits
from rules.fight.effects import bonus_to
from rules.rhapsody.creature import Character, HouseRules

ASSUMED_DICE = 3  # where its sheet gives none


def attack_dice(character: Character, options: HouseRules) -> int:
    return _dice(character, options, "attack", character.sheet.attack, character.sheet.weapon.penalty)


def defence_dice(character: Character, options: HouseRules) -> int:
    """Where the defence is fixed, these are the successes to beat."""
    return _dice(character, options, "defence", character.sheet.defence, character.sheet.armour.penalty)


def weapon_damage(character: Character) -> int:
    return max(1, character.sheet.weapon.damage + _bonus(character, "damage"))


def reduction(character: Character) -> int:
    return max(0, character.sheet.armour.reduction + _bonus(character, "armour"))


def after_armour(target: Character, damage: int) -> int:
    """A hit always deals at least 1, so armour only helps against powerful weapons."""
    return max(1, damage - reduction(target))


def _dice(character: Character, options: HouseRules, stat: str, usual: int | None, penalty: int) -> int:
    if usual is None:
        usual = ASSUMED_DICE
    for sequela in character.sequelae:
        penalty += options.penalty(sequela)
    return min(limits.DICE, max(0, usual - penalty + _bonus(character, stat)))


def _bonus(character: Character, stat: str) -> int:
    if not character.effects:
        return 0
    return sum(bonus_to(character, stat).values())
