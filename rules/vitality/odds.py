"""Exact chances, from the very functions that play a swing."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, product
from math import prod
from typing import NamedTuple

from rules.dice.chances import chance, spread, ways
from rules.vitality import criticals, swings
from rules.vitality.conditions import conditions, is_conscious
from rules.vitality.creature import Fighter
from rules.vitality.damage import at_least
from rules.vitality.damage_types import Part, Points
from rules.vitality.defences import harm
from rules.vitality.options import HouseRules
from rules.vitality.swings import Order, Swing

_MOST_TOTALS = 2_000  # beyond this the sum would hold up the prompt, and `drop` is left unknown


class Odds(NamedTuple):
    hit: Fraction  # criticals included
    critical: Fraction
    drop: Fraction | None  # of reaching 0 wounds


class Threat(NamedTuple):
    attacker: Fighter
    attack: str
    target: Fighter
    odds: Odds


def of(swing: Swing, target: Fighter, options: HouseRules) -> Odds:
    sheet, lands = target.sheet, chance(100, lambda face: face > swing.miss_chance)
    confirms = chance(20, swing.hits_on)
    hit = confirms * lands
    confirmed = chance(20, swing.threatens_on) * lands * confirms * criticals.takes_criticals(sheet)
    unfortified = 1 - Fraction(sheet.fortification, 100)
    plain = criticals.without_sneak_attack(swing.parts)
    parts = swing.parts if criticals.takes_sneak_attacks(sheet) else plain
    outcomes = (
        (hit * (1 - unfortified), plain, False),
        ((hit - confirmed) * unfortified, parts, False),
        (confirmed * unfortified, parts and criticals.converted(parts, swing.attack.multiplier, options), True),
    )
    drops = [(share, _drops(damage, target, options, critical)) for share, damage, critical in outcomes if share]
    known = [share * drop for share, drop in drops if drop is not None]
    return Odds(hit, confirmed * unfortified, sum(known, Fraction()) if len(known) == len(drops) else None)


def threats(attackers: Iterable[Fighter], targets: Iterable[Fighter], options: HouseRules) -> Iterator[Threat]:
    """One swing of each weapon at its best bonus, between creatures of opposite sides that still stand."""
    standing = [target for target in targets if target.state == "normal"]
    for attacker in filter(is_conscious, attackers):
        for target in standing:
            if (attacker.side == "foe") != (target.side == "foe"):
                for name, odds in _each_weapon(attacker, target, options):
                    yield Threat(attacker, name, target, odds)


def worst_threat(creatures: Iterable[Fighter], target: Fighter, options: HouseRules) -> Threat | None:
    # Copies in the same condition are one threat, which keeps a horde cheap.
    able = (each for each in creatures if each.side == "foe" and is_conscious(each))
    distinct = {(each.sheet, each.effects, conditions(each, options)): each for each in reversed(list(able))}
    return max(threats(distinct.values(), [target], options), key=danger, default=None)


def danger(threat: Threat) -> tuple[Fraction, ...]:
    return (Fraction(1) if threat.odds.drop is None else threat.odds.drop, threat.odds.critical, threat.odds.hit)


@lru_cache(maxsize=4096)
def _each_weapon(attacker: Fighter, target: Fighter, options: HouseRules) -> list[tuple[str, Odds]]:
    best = ((weapon, max(weapon.bonuses, default=None)) for weapon in swings.weapons(attacker.sheet))
    made = (swings.swing(attacker, target, options, weapon, usual, Order()) for weapon, usual in best)
    return [(swing.attack.name, of(swing, target, options)) for swing in made]


@lru_cache(maxsize=4096)
def _drops(parts: tuple[Part, ...], target: Fighter, options: HouseRules, critical: bool) -> Fraction | None:
    """More damage never harms less, so the widest part is searched rather than walked."""
    if not parts or not target.wounds:
        return Fraction()
    widest = max(range(len(parts)), key=lambda index: spread(parts[index].formula))
    others = parts[:widest] + parts[widest + 1 :]
    if max(spread(parts[widest].formula), prod(spread(part.formula) for part in others)) > _MOST_TOTALS:
        return None
    totals = ways(parts[widest].formula)
    candidates = [at_least(parts[widest], total) for total in totals]
    ways_from = [*list(accumulate(reversed(totals.values())))[::-1], 0]
    dropping = every = 0
    for rolls in product(*(ways(part.formula).items() for part in others)):
        rest = [at_least(part, total) for part, (total, _) in zip(others, rolls, strict=True)]

        def wound_damage(points: Points, rest: list[Points] = rest) -> int:
            return harm(target, options, [*rest[:widest], points, *rest[widest:]], critical=critical).wounds

        least = bisect_left(candidates, target.wounds, key=wound_damage)
        weight = prod(count for _, count in rolls)
        dropping += weight * ways_from[least]
        every += weight * ways_from[0]
    return Fraction(dropping, every)
