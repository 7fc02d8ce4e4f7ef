"""Exact chances, from the very functions that play a swing."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, product
from math import prod
from typing import NamedTuple

from msgspec import Struct

from rules.d20.combat.damage import without_sneak_attack
from rules.d20.combat.health import AnyHealth
from rules.d20.combat.swings import Swing
from rules.d20.model.creature import Fighter
from rules.d20.model.damage_types import Part, at_least_one, energy_of, is_weapon
from rules.d20.model.sheet import Sheet
from rules.d20.model.steps import Hit
from rules.d20.notation.bypass import read_guard
from rules.d20.numbers import immunities
from rules.d20.numbers.abilities import AVERAGE_SCORE
from rules.d20.numbers.defences import INCORPOREAL_CHANCE, Defences, Defended, defences_of, defend, reach
from rules.dice.chances import added, spread, ways
from rules.dice.rolling import highest, lowest, roll
from rules.fight.state import Options
from rules.notation.parsed import Parsed

# Beyond these the sum would hold up the prompt, and `drop` is left unknown unless it is certain.
_MOST_TOTALS = 600
_MOST_STEPS = 4_000
_D20 = range(1, 21)
_NEVER = Fraction(0)

Spread = tuple[tuple[int, int, float], ...]
"""Each lethal damage that a blow may deal, with the points that damage reduction turned aside, and its chance."""


class Odds(NamedTuple):
    hit: Fraction  # criticals included
    critical: Fraction
    drop: Fraction | None  # the chance that the target falls


class Outcome(NamedTuple):
    chance: Fraction
    parts: tuple[Part, ...]
    critical: bool


class Chances(NamedTuple):
    """What a swing may do, however hurt its target is."""

    hit: Fraction
    critical: Fraction
    outcomes: list[Outcome]


def of(health: AnyHealth, swing: Swing, target: Fighter, options: Options, sharing: int = 1) -> Odds:
    """`sharing` is how many swings divide the time that may be spent on them."""
    chances = chances_of(health, swing, target.sheet, options)
    if target.state != "normal":
        return Odds(chances.hit, chances.critical, _NEVER)
    return against(chances, footing_of(target), sharing)


def chances_of(health: AnyHealth, swing: Swing, sheet: Sheet, options: Options) -> Chances:
    hitting, threatening = _faces(swing)
    if not immunities.takes_criticals(sheet):
        threatening = 0
    shares = _shares(hitting, threatening, swing.miss_chance, swing.images, sheet.fortification)
    hit, fortified, usual, critical = shares
    plain = without_sneak_attack(swing.parts)
    parts = swing.parts if immunities.takes_sneak_attacks(sheet) else plain
    critical_parts = _critical_parts(health, parts, swing.attack.multiplier, options) if parts else ()
    outcomes = [Outcome(fortified, plain, False), Outcome(usual, parts, False), Outcome(critical, critical_parts, True)]
    return Chances(hit, critical, _possible(outcomes, sheet))


_faces_known: dict[tuple[int | None, int, bool], tuple[int, int]] = {}


def _faces(swing: Swing) -> tuple[int, int]:
    """Counts the faces of the d20 that hit, and those that threaten."""
    gap = None if swing.bonus is None else max(-20, min(20, swing.ac.total - swing.bonus.total))
    key = (gap, swing.attack.threat, bool(swing.parts or swing.drains))
    if key not in _faces_known:
        _faces_known[key] = (sum(map(swing.hits_on, _D20)), sum(map(swing.threatens_on, _D20)))
    return _faces_known[key]


@lru_cache(maxsize=1024)
def _shares(hitting: int, threatening: int, miss_chance: int, images: int, fortification: int) -> tuple[Fraction, ...]:
    """Gives the chance of a hit, and then its parts: one that fortification makes plain, a usual one, a critical."""
    lands = (1 - Fraction(miss_chance, 100)) / (images + 1)
    confirms = Fraction(hitting, 20)
    hit = confirms * lands
    confirmed = Fraction(threatening, 20) * lands * confirms
    unfortified = 1 - Fraction(fortification, 100)
    return hit, hit * (1 - unfortified), (hit - confirmed) * unfortified, confirmed * unfortified


@lru_cache(maxsize=1024)
def _critical_parts(health: AnyHealth, parts: tuple[Part, ...], multiplier: int, options: Options) -> tuple[Part, ...]:
    return health.critical_parts(parts, multiplier, options)


def outcomes_of_a_hit(health: AnyHealth, hit: Hit, sheet: Sheet, options: Options, is_critical: bool) -> list[Outcome]:
    """Gives what the damage of a power may come to, once it has hit."""
    critical = Fraction(0)
    if is_critical and hit.parts and immunities.takes_criticals(sheet):
        critical = 1 - Fraction(sheet.fortification, 100)
    parts = hit.parts
    if hit.half_untyped:  # at worst, no defence stops any of it
        parts = tuple(Part(part.formula, ("spell",)) for part in parts)
    outcomes = [Outcome(1 - critical, parts, False)]
    if critical:
        outcomes.append(Outcome(critical, health.critical_parts(parts, 2, options), True))
    return _possible(outcomes, sheet)


def spread_of(parts: tuple[Part, ...], defences: Defences, is_halved: bool) -> Spread | None:
    """Gives None where the dice are too many to sum."""
    if _is_too_long(parts, 1):
        return None
    return _spread(parts, _stripped(defences), is_halved)


@lru_cache(maxsize=1024)
def _spread(parts: tuple[Part, ...], defences: Defences, is_halved: bool) -> Spread:
    whole = {(0, 0): 1.0}
    for group in _groups(parts):
        all_ways = prod(sum(ways(part.formula).values()) for part in group)
        own: dict[tuple[int, int], float] = defaultdict(float)
        for defended, count in _each_roll(group, defences, is_halved):
            turned = sum(each.reduced for each in defended.portions if not (each.is_nonlethal or each.is_regenerated))
            own[defended.lethal, turned] += count / all_ways
        sums: dict[tuple[int, int], float] = defaultdict(float)
        for (one, share), (other, other_share) in product(whole.items(), own.items()):
            sums[one[0] + other[0], one[1] + other[1]] += share * other_share
        whole = sums
    return tuple((lethal, turned, share) for (lethal, turned), share in whole.items())


@lru_cache(maxsize=1024)
def _stripped(defences: Defences) -> Defences:
    """Leaves only what stops damage, so that creatures which differ in other ways are summed once."""
    sheet = defences.sheet
    is_a_swarm = "swarm" in sheet.traits
    bare = Sheet(
        con=AVERAGE_SCORE if sheet.has_con else "none",
        size=sheet.size if is_a_swarm else "medium",
        subtypes=("swarm",) if is_a_swarm else (),
        dr=tuple(Parsed(str(guard), read_guard) for guard in sheet.reductions),
        resist=sheet.resist,
        immune=sheet.immune,
        vulnerable=sheet.vulnerable,
        regeneration=sheet.regeneration,
    )
    return _first_equal(Defences(bare, defences.wards))


@lru_cache(maxsize=1024)
def _first_equal(defences: Defences) -> Defences:
    return defences


def _each_roll(group: list[Part], defences: Defences, is_halved: bool) -> Iterator[tuple[Defended, int]]:
    for rolls in product(*(ways(part.formula).items() for part in group)):
        blow = [at_least_one(part, total) for part, (total, _) in zip(group, rolls, strict=True)]
        yield defend(defences, blow, half=is_halved), prod(count for _, count in rolls)


@lru_cache(maxsize=1024)
def _is_too_long(parts: tuple[Part, ...], sharing: int) -> bool:
    steps = sum(len(group) * prod(spread(part.formula) for part in group) for group in _groups(parts))
    return steps * sharing > _MOST_STEPS or sum(spread(part.formula) for part in parts) * sharing > _MOST_TOTALS


def _possible(outcomes: list[Outcome], sheet: Sheet) -> list[Outcome]:
    possible = []
    for outcome in outcomes:
        if outcome.chance:
            possible += _reaching(outcome, sheet)
    return possible


def _reaching(outcome: Outcome, sheet: Sheet) -> list[Outcome]:
    """Against an incorporeal creature, some parts land only half the time, or never."""
    if "incorporeal" not in sheet.traits or not outcome.parts:
        return [outcome]
    magic = False if is_weapon(outcome.parts[0].tags) else None
    pairs = list(zip(outcome.parts, reach(sheet, [part.tags for part in outcome.parts], magic), strict=True))
    ignored = Fraction(INCORPOREAL_CHANCE, 100)
    at_worst = tuple(part for part, how_often in pairs if how_often == "always")
    at_best = tuple(part for part, how_often in pairs if how_often != "never")
    return [
        outcome._replace(chance=outcome.chance * ignored, parts=at_worst),
        outcome._replace(chance=outcome.chance * (1 - ignored), parts=at_best),
    ]


class Footing(Struct, frozen=True):
    """It holds all that decides whether a blow which has landed drops a creature."""

    defences: Defences
    points: int
    points_by_a_critical: int


def footing_of(target: Fighter) -> Footing:
    defences = _stripped(defences_of(target))
    return Footing(defences, target.points_to_drop(critical=False), target.points_to_drop(critical=True))


def against(chances: Chances, footing: Footing, sharing: int) -> Odds:
    """The sum is kept in whole numbers, since fractions are slow to add."""
    numerator = 0
    denominator = 1
    for chance, parts, is_critical in chances.outcomes:
        needed = footing.points_by_a_critical if is_critical else footing.points
        least, most = lethal_range(parts, footing.defences)
        if most < needed:
            continue
        top, bottom = chance.as_integer_ratio()
        if least < needed:
            reaching = _ways_to_reach(parts, footing.defences, sharing)
            if reaching is None:
                return Odds(chances.hit, chances.critical, None)
            amounts, counts = reaching
            top *= counts[bisect_left(amounts, needed)]
            bottom *= counts[0]
        numerator = numerator * bottom + top * denominator
        denominator *= bottom
    return Odds(chances.hit, chances.critical, Fraction(numerator, denominator) if numerator else _NEVER)


@lru_cache(maxsize=1024)
def _ways_to_reach(parts: tuple[Part, ...], defences: Defences, sharing: int) -> tuple[list[int], list[int]] | None:
    """Gives each amount of lethal damage in order, and the ways to roll at least as much."""
    if _is_too_long(parts, sharing):
        return None
    lethal = lethal_ways(parts, defences)
    amounts = sorted(lethal)
    return amounts, list(accumulate((-lethal[amount] for amount in amounts), initial=lethal.total()))


@lru_cache(maxsize=4096)
def lethal_range(parts: tuple[Part, ...], defences: Defences) -> list[int]:
    ends = []
    for dice in (lowest, highest):
        blow = [at_least_one(part, roll(part.formula, dice).total) for part in parts]
        ends.append(defend(defences, blow).lethal)
    return sorted(ends)


@lru_cache(maxsize=1024)
def lethal_ways(parts: tuple[Part, ...], defences: Defences) -> Counter[int]:
    """Counts the ways to roll each amount of lethal damage that gets past the defences."""
    whole = Counter({0: 1})
    for group in _groups(parts):
        lethal = Counter[int]()
        for defended, count in _each_roll(group, defences, False):
            lethal[defended.lethal] += count
        whole = added(whole, lethal)
    return whole


def _groups(parts: tuple[Part, ...]) -> list[list[Part]]:
    """Parts share a defence only if they share an energy, or have none. So each such group is walked alone."""
    groups: dict[str | None, list[Part]] = {}
    for part in parts:
        groups.setdefault(energy_of(part.tags), []).append(part)
    return list(groups.values())
