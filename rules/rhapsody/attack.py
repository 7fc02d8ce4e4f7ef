"""Attack. Damage is fixed: the weapon's, less the armour's reduction, and at least 1."""

from collections.abc import Sequence

from rules.fight.state import Answer
from rules.rhapsody import health, numbers, odds, successes
from rules.rhapsody.creature import Character, Scene, Test, warn_if_out


def attack(scene: Scene, by: int, targets: Sequence[int]) -> None:
    """The app rolls the attacker's dice against each target's."""
    for id in targets:
        attacker, target = scene[by], scene[id]
        attacking, defending = numbers.attack_dice(attacker), numbers.defence_dice(target)
        for who, key, given in ((attacker, "attack", attacker.sheet.attack), (target, "defence", target.sheet.defence)):
            if given is None:
                scene.warn("rule.no-dice", who=who.name, key=key, dice=numbers.ASSUMED_DICE)
        damage = numbers.weapon_damage(attacker)
        if scene.is_rehearsal:
            chance = odds.chance_to_hit(attacking, defending, scene.options)
            scene.forecast.append(odds.forecast_hit(attacker, target, damage, scene.options, chance))
        rolled, against = successes.roll(attacking, scene.dice), successes.roll(defending, scene.dice)
        tie = scene.options.ties if rolled == against else None
        scene.tell(
            "attacks", target, attacker, dice=attacking, rolled=rolled, defence=defending, against=against, tie=tie
        )
        if rolled >= scene.options.successes_to_hit(against):
            _land(scene, attacker, target, damage)
        else:
            miss(scene, by, [id])


def hit(scene: Scene, by: int | None, targets: Sequence[int], damage: int | None) -> None:
    """The table's own result, with the actor's weapon unless the damage is given."""
    if damage is None:
        damage = 1 if by is None else numbers.weapon_damage(scene[by])
    for id in targets:
        attacker = scene.find(by)
        if scene.is_rehearsal:
            scene.forecast.append(odds.forecast_hit(attacker, scene[id], damage, scene.options))
        _land(scene, attacker, scene[id], damage)


def miss(scene: Scene, by: int | None, targets: Sequence[int]) -> None:
    for id in targets:
        if attacker := scene.find(by):
            scene.tell("misses", scene[id], attacker, charged=bool(attacker.charge))
            _attempted(scene, attacker, scene[id])
        else:
            scene.tell("is-missed", scene[id])


def answer_charge(scene: Scene, attacker: Character, test: Test, given: Answer) -> None:
    extra = successes.answered(test.dice, given, scene.dice)
    scene.tell("charge-lands" if extra else "charge-fails", attacker)
    if target := scene.find(test.target):
        _deal(scene, attacker, target, test.damage, extra)


def _land(scene: Scene, attacker: Character | None, target: Character, damage: int) -> None:
    if attacker:
        _attempted(scene, attacker, target)
    if attacker and attacker.charge and not target.dead:
        scene.owe(attacker, "charge", target=target.id, damage=damage)
    else:
        _deal(scene, attacker, target, damage, 0)


def _deal(scene: Scene, attacker: Character | None, target: Character, damage: int, extra: int) -> None:
    """The charge's point comes after armour and the minimum, so a charge is always worth half a point."""
    armour = numbers.reduction(target)
    health.take_hit(
        scene,
        target,
        attacker,
        numbers.after_armour(target, damage) + extra,
        damage=damage,
        armour=armour or None,
        minimum=damage - armour < 1,
        charge=extra or None,
        modified=bool(armour or extra or damage < 1),
        announced=max(1, damage) + extra,
    )


def _attempted(scene: Scene, attacker: Character, target: Character) -> None:
    """Hit or miss, the charge is used up."""
    warn_if_out(scene, attacker)
    scene.update(attacker, charge="", last_target=target.id)
