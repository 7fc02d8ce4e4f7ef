"""Attack and Charge. Damage is fixed: the weapon's, less the armour's reduction, and at least 1."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from rules import limits
from rules.fight.effects import bonus_to
from rules.fight.events import Fact
from rules.fight.state import Answer
from rules.refusal import Message, Refusal
from rules.rhapsody import health, sequelae, successes
from rules.rhapsody.creature import Character, HouseRules, Scene, Test


def attack_dice(character: Character) -> int | None:
    return _dice(character, "attack", character.sheet.attack, character.sheet.weapon.penalty)


def defence_dice(character: Character) -> int | None:
    return _dice(character, "defence", character.sheet.defence, character.sheet.armour.penalty)


def weapon_damage(character: Character | None) -> int:
    return 1 if character is None else character.sheet.weapon.damage + sum(bonus_to(character, "damage").values())


def reduction(character: Character) -> int:
    return max(0, character.sheet.armour.reduction + sum(bonus_to(character, "armour").values()))


def beats(attack: int, defence: int, options: HouseRules) -> bool:
    return attack > defence or (attack == defence and options.ties == "attacker")


def chance_to_hit(attack: int, defence: int, options: HouseRules) -> Fraction:
    # A dS fails as often as it succeeds, so both pools are one roll: attack's successes plus defence's failures.
    rolls = successes.chances(attack + defence)
    return sum((chance for rolled, chance in rolls if beats(rolled, defence, options)), Fraction())


def odds(attacker: Character, target: Character, options: HouseRules) -> dict[str, Fraction] | None:
    """Of one attack as things stand, if both have their dice."""
    attacking, defending = attack_dice(attacker), defence_dice(target)
    if attacking is None or defending is None:
        return None
    hits = chance_to_hit(attacking, defending, options)
    return _chances(target, _health_left(attacker, target, weapon_damage(attacker)), hits, options) | {"hit": hits}


def attack(scene: Scene, by: int, targets: Sequence[int]) -> None:
    for id in targets:
        attacker, target = scene[by], scene[id]
        attacking, defending = attack_dice(attacker), defence_dice(target)
        if attacking is None or defending is None:
            who, key = (attacker, "attack") if attacking is None else (target, "defence")
            raise Refusal("rule.no-dice", who=who.name, key=key)
        if scene.is_rehearsal:
            chance = chance_to_hit(attacking, defending, scene.options)
            scene.forecast.append(_forecast(scene, attacker, target, weapon_damage(attacker), chance))
        rolled, against = successes.roll(attacking, scene.dice), successes.roll(defending, scene.dice)
        scene.tell("attacks", target, attacker, dice=attacking, rolled=rolled, defence=defending, against=against)
        if beats(rolled, against, scene.options):
            _land(scene, attacker, target, weapon_damage(attacker))
        else:
            miss(scene, by, [id])


def hit(scene: Scene, by: int | None, targets: Sequence[int], damage: int | None) -> None:
    """The table's own result."""
    for id in targets:
        attacker = scene.find(by)
        before_armour = weapon_damage(attacker) if damage is None else damage
        if scene.is_rehearsal and attacker and attacker.charge:
            scene.forecast.append(_forecast(scene, attacker, scene[id], before_armour, None))
        _land(scene, attacker, scene[id], before_armour)


def miss(scene: Scene, by: int | None, targets: Sequence[int]) -> None:
    for id in targets:
        attacker = scene.find(by)
        scene.tell(
            "misses" if attacker else "is-missed", scene[id], attacker, charged=bool(attacker and attacker.charge)
        )
        _attempted(scene, attacker, scene[id])


def charge(scene: Scene, id: int) -> None:
    """Charging again adds nothing, and renews the time limit."""
    _warn_if_out(scene, scene[id])
    scene.tell("charges", scene.update(scene[id], charge="fresh"))


def answer_charge(scene: Scene, attacker: Character, test: Test, given: Answer) -> None:
    """The point comes after armour and the minimum, so a charge is always worth half a point."""
    extra = successes.answered(test.dice, given, scene.dice)
    scene.tell("charge-lands" if extra else "charge-fails", attacker)
    if target := scene.find(test.target):
        _deal(scene, attacker, target, test.damage, extra)


def turn_begins(scene: Scene, character: Character) -> None:
    if character.charge == "fresh" and not scene.fight.passage:
        scene.update(character, charge="due")
    elif character.charge:
        _lapse(scene, character)


def turn_ends(scene: Scene, character: Character) -> None:
    if character.charge == "due":
        _lapse(scene, character)


def _lapse(scene: Scene, character: Character) -> None:
    scene.tell("charge-lapses", scene.update(character, charge=""))


def _land(scene: Scene, attacker: Character | None, target: Character, damage: int) -> None:
    if attacker and attacker.charge:
        scene.owe(attacker, "charge", target=target.id, damage=max(0, damage))
    else:
        _deal(scene, attacker, target, damage, 0)
    _attempted(scene, attacker, target)


def _deal(scene: Scene, attacker: Character | None, target: Character, damage: int, extra: int) -> None:
    facts: dict[str, Fact] = {"damage": damage, "announced": max(1, damage) + extra}
    facts |= {name: points for name, points in (("armour", reduction(target)), ("charge", extra)) if points}
    kind = "hit" if attacker else "takes-hit"
    health.drop(scene, target, "physical", _after_armour(target, damage) + extra, kind, attacker, facts)


def _after_armour(target: Character, damage: int) -> int:
    return max(1, damage - reduction(target))


def _attempted(scene: Scene, attacker: Character | None, target: Character) -> None:
    if attacker:
        _warn_if_out(scene, attacker)
        scene.update(attacker, charge="", last_target=target.id)


def _warn_if_out(scene: Scene, character: Character) -> None:
    if character.state != "normal":
        scene.warn("rule.cannot-act", who=character.name, condition=character.state)


def _health_left(attacker: Character, target: Character, damage: int) -> list[int]:
    """After a hit, in each equally likely case: a charge makes two."""
    return [
        max(0, target.physical - _after_armour(target, damage) - extra) for extra in range(1 + bool(attacker.charge))
    ]


def _chances(target: Character, cases: list[int], hits: Fraction, options: HouseRules) -> dict[str, Fraction]:
    """Of each verdict, and of `drop`: being out of the fight, dead or not."""
    found: dict[str, Fraction] = defaultdict(Fraction)
    for left in cases:
        verdicts = sequelae.chances(target.sheet, 0 if health.dies_of_any_hit(target, options) else left)
        for name, chance in (*verdicts.items(), ("drop", verdicts.get("death", Fraction()) if left else Fraction(1))):
            found[name] += hits * chance / len(cases)
    return found


def _forecast(scene: Scene, attacker: Character, target: Character, damage: int, hits: Fraction | None) -> Message:
    """The chances are those of the whole attack, a miss and the charge's die included."""
    left, *charged = cases = _health_left(attacker, target, damage)
    chances = _chances(target, cases, Fraction(1) if hits is None else hits, scene.options)
    facts = {"who": target.name, "hit": hits, "was": target.physical, "left": left, "charged": charged}
    return Message("preview.attack", **facts, **chances)


def _dice(character: Character, stat: str, usual: int | None, penalty: int) -> int | None:
    if usual is None:
        return None
    return min(limits.DICE, max(0, usual - penalty + sum(bonus_to(character, stat).values())))
