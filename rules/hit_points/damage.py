"""Damage takes hit points. A critical multiplies it, and a great blow may kill by shock."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules.d20.combat.fallen import GRACE_DC
from rules.d20.combat.health import HitKind, Loss, Shock
from rules.d20.model.damage_types import Part, is_weapon
from rules.d20.numbers.defences import Defended, ignores_nonlethal
from rules.dice.formula import Formula
from rules.hit_points import dying
from rules.hit_points.creature import DEAD_AT, HitPointFighter, HitPointOptions, HitPointPlay

MASSIVE_DAMAGE = 50
MASSIVE_DAMAGE_DC = 15


def multiplied(parts: Sequence[Part], multiplier: int | None, _options: HitPointOptions) -> tuple[Part, ...]:
    """The weapon's dice and its flat bonus are multiplied, but no bonus dice.

    A plain number with no multiplier is the table's own total.
    """
    weapon, *extras = parts
    dice = weapon.formula.dice
    if multiplier is None:
        multiplier = 2 if dice else 1
    own_dice = tuple((count * multiplier, sides) for count, sides in dice[:1])
    for index, extra in enumerate(extras):  # in `1d8 + 3`, the flat bonus is a part of its own
        if dice and not extra.formula.dice and is_weapon(extra.tags) and "sneak" not in extra.tags:
            extras[index] = Part(Formula((), extra.formula.flat * multiplier), extra.tags)
    formula = replace(weapon.formula, dice=own_dice + dice[1:], flat=weapon.formula.flat * multiplier)
    return (Part(formula, weapon.tags), *extras)


def loss(target: HitPointFighter, _options: HitPointOptions, defended: Defended, _critical: bool) -> Loss:
    facts = {"dr": 0, "regenerated": 0}
    lethal = 0
    nonlethal = 0
    for portion in defended.portions:
        facts["dr"] += portion.reduced
        if portion.is_regenerated:
            facts["regenerated"] += portion.through
        if portion.is_regenerated or portion.is_nonlethal:
            nonlethal += portion.through
        else:
            lethal += portion.through
    if ignores_nonlethal(target.sheet):
        facts["ignored"] = nonlethal
        nonlethal = 0
    temporary = min(target.temporary, lethal)
    floor = DEAD_AT if target.sheet.has_con else 0
    pools = {
        "temporary": target.temporary - temporary,
        "hp": max(floor, target.hp - (lethal - temporary)),
        "nonlethal": target.nonlethal + nonlethal,
    }
    return Loss(pools, lethal, {name: points for name, points in facts.items() if points})


def owe_saves(play: HitPointPlay, before: HitPointFighter, loss: Loss, kind: HitKind) -> None:
    dying.follow_a_loss(play, before)
    if play[before.id].is_dead or not loss.dc_damage:
        return
    if kind == "grace":
        play.owe(before, "coup-de-grace", dc=GRACE_DC + loss.dc_damage, damage=loss.dc_damage)
    massive = shock(before, play.options, loss.dc_damage)
    if massive:
        play.owe(before, "massive-damage", dc=massive.dc, damage=loss.dc_damage)


def shock(target: HitPointFighter, options: HitPointOptions, damage: int) -> Shock | None:
    if damage >= MASSIVE_DAMAGE and target.sheet.has_con and options.massive_damage:
        return Shock(MASSIVE_DAMAGE_DC, kills=True)
    return None
