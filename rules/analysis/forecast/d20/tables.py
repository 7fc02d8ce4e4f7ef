"""What the rules say of a stance, or of one stance against another. Each figure is asked of them once."""

from bisect import bisect_left
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rules.analysis.forecast.quiet_play import Status
from rules.analysis.stances import Stance, stance_of, timeless
from rules.d20.actions.attack import swing_for
from rules.d20.combat import damage, swings
from rules.d20.combat.health import AnyHealth, Loss
from rules.d20.combat.swings import PlannedSwing, Swing
from rules.d20.model.creature import AttackRequest, Fighter
from rules.d20.model.damage_types import Part, at_least_one
from rules.d20.model.power import Power
from rules.d20.model.steps import Hit
from rules.d20.numbers import immunities, totals
from rules.d20.numbers.conditions import conditions, first_with, is_standing, why_unable
from rules.d20.numbers.defences import Defences, Defended, Portion, defences_of, defend
from rules.d20.powers import aiming, grappling, riders
from rules.d20.powers.casting import Casting
from rules.dice.rolling import Dice
from rules.fight.state import Options
from rules.refusal import Refusal

_FACES = range(21)
_MOST_ROLLS_KEPT = 128
_NO_FACTS: dict[str, int] = {}  # they are only for the log
_MOST_STATUSES_KEPT = 6_000
_TELLING_FIELDS = (
    "sheet", "side", "temporary", "nonlethal", "fate", "has_yet_to_act",
    "con_change", "ability_damage", "ability_drain", "negative_levels",
)  # fmt: skip


class Profile:
    """It holds what a creature's stance lets it do."""

    def __init__(self, stance: Stance) -> None:
        fighter = stance.fighter
        options = stance.options
        present = conditions(fighter, options)
        self.stance = stance
        self.can_act = fighter.is_up and not why_unable(fighter, options)  # the disabled hold still
        self.is_dying = fighter.state == "dying"
        self.has_one_action = first_with("one_action", fighter, options) is not None
        self.is_prone = "prone" in present
        self.is_grappling = bool(grappling.opponents(fighter))
        self.has_quiet_turns = "confused" not in present and not _changes_each_turn(fighter)

    @cached_property
    def initiative(self) -> int:
        return totals.initiative(self.stance.fighter, self.stance.options).total

    @cached_property
    def fortitude(self) -> int:
        return totals.save(self.stance.fighter, self.stance.options, "fort").total


class Harm(Struct, frozen=True, eq=False):
    """A blow, once it has met the defences. There is one object for each, so it is quick to hash."""

    portions: tuple[Portion, ...]
    is_critical: bool
    wounds: bool  # some of it got through


class Damage:
    """It holds the damage of one swing or one rider, against one creature's defences."""

    __slots__ = ("_defences", "_is_critical", "_known", "_parts", "_sides")

    def __init__(self, parts: tuple[Part, ...], defences: Defences, is_critical: bool) -> None:
        self._sides = [[sides for count, sides in part.formula.dice for _ in range(count)] for part in parts]
        self._is_critical = is_critical
        self._parts = parts
        self._defences = defences
        self._known: dict[tuple[int, ...], Harm] = {}

    def roll(self, dice: Dice) -> Harm:
        sums: tuple[int, ...] = ()
        for sides in self._sides:
            total = 0
            for each in sides:
                total += dice(each)
            sums += (total,)
        return self._known.get(sums) or self._defend(sums)

    def _defend(self, sums: tuple[int, ...]) -> Harm:
        pairs = zip(self._parts, sums, strict=True)
        defended = defend(self._defences, [at_least_one(part, part.formula.flat + total) for part, total in pairs])
        harm = _harm(tuple(defended.portions), self._is_critical, defended.through > 0)
        if len(self._known) < _MOST_ROLLS_KEPT:
            self._known[sums] = harm
        return harm


_harm = lru_cache(maxsize=2048)(Harm)
_damage = lru_cache(maxsize=512)(Damage)


class Row:
    """It holds one swing at one target: the lowest faces that hit and that threaten, and the damage."""

    __slots__ = ("attack", "critical", "miss_chance", "riders", "to_hit", "to_threaten", "usual")

    def __init__(self, health: AnyHealth, swing: Swing, attacker: Fighter, target: Stance) -> None:
        sheet = target.fighter.sheet
        defences = defences_of(target.fighter)
        parts = swing.parts if immunities.takes_sneak_attacks(sheet) else damage.without_sneak_attack(swing.parts)
        self.attack = swing.attack
        self.to_hit = bisect_left(_FACES, True, key=swing.hits_on)
        self.to_threaten = len(_FACES)
        if immunities.takes_criticals(sheet):
            self.to_threaten = bisect_left(_FACES, True, key=swing.threatens_on)
        self.miss_chance = swing.miss_chance
        self.usual = _damage(parts, defences, False)
        self.critical = _damage(health.critical_parts(parts, swing.attack.multiplier, target.options), defences, True)
        self.riders = riders.weapon_riders(attacker, swing.attack)


class Statuses:
    """It remembers the status that goes with each value of the fields that can change one."""

    def __init__(self, health: AnyHealth) -> None:
        self._health = health
        self._fields = attrgetter(*health.pools, *_TELLING_FIELDS)
        self._after: dict[tuple[Status, Harm], tuple[Loss, Status]] = {}
        self._known: dict[tuple[object, ...], Status] = {}

    def of(self, fighter: Fighter, options: Options) -> Status:
        key: tuple[object, ...] = self._fields(fighter)
        if fighter.effects:
            key += (timeless(fighter.effects), fighter.id)  # its id counts in a grapple
        status = self._known.get(key)
        if status is None:
            if len(self._known) >= _MOST_STATUSES_KEPT:
                self._known.clear()
            status = status_of(fighter, options)
            self._known[key] = status
        return status

    def after(self, fighter: Fighter, status: Status, harm: Harm) -> tuple[Loss, Status]:
        """Gives what a blow takes from a creature of that status, and the status that it is left with."""
        found = self._after.get((status, harm))
        if found is None:
            if len(self._after) >= _MOST_STATUSES_KEPT:
                self._after.clear()
            options = status.profile.stance.options
            loss = self._health.loss(fighter, options, Defended.of(harm.portions), harm.is_critical)
            moved: dict[str, Any] = {name: left for name, left in loss.pools.items() if left != getattr(fighter, name)}
            found = (Loss(moved, loss.dc_damage, _NO_FACTS), self.of(replace(fighter, **moved), options))
            self._after[status, harm] = found
        return found


def status_of(fighter: Fighter, options: Options) -> Status:
    points = fighter.points_left + fighter.temporary - fighter.nonlethal
    return Status(is_standing(fighter), points, _profile(stance_of(fighter, options)))


@lru_cache(maxsize=2048)
def plan_of(attacker: Stance, request: AttackRequest) -> list[PlannedSwing]:
    return swings.planned(attacker.fighter, request)


@lru_cache(maxsize=4096)
def row_of(
    health: AnyHealth, attacker: Stance, target: Stance, planned: PlannedSwing, request: AttackRequest
) -> Row | None:
    """A swing that does more than roll, deal its damage and bring its riders has no row."""
    swing = swing_for(health, attacker.fighter, target.fighter, attacker.options, planned, request)
    if swing.bonus is None or swing.images or not damage.without_sneak_attack(swing.parts):
        return None
    if not _lands_plainly(swing.parts, target.fighter):
        return None
    if any(effect.once for effect in attacker.fighter.effects):
        return None
    if any(effect.retaliates for effect in target.fighter.effects):
        return None
    return Row(health, swing, attacker.fighter, target)


@lru_cache(maxsize=2048)
def damage_of(rider: Power, user: Stance, target: Stance) -> Damage | None:
    """A rider that does more than deal damage, every time, has none."""
    is_limited = rider.uses or rider.recharge or rider.shares or rider.once or rider.counts_points
    if is_limited or rider.descriptors or rider.hd_pool or rider.contest or rider.incubation:
        return None
    try:
        steps = aiming.aim(Casting(rider, user.fighter, user.options), [target.fighter])[0].steps
    except Refusal:
        return None
    match steps:
        case (Hit(halved=False, half_untyped=False) as hit,) if _lands_plainly(hit.parts, target.fighter):
            return _damage(hit.parts, defences_of(target.fighter), False)
    return None


def _lands_plainly(parts: tuple[Part, ...], target: Fighter) -> bool:
    if target.sheet.fortification or "incorporeal" in target.sheet.traits:
        return False
    if any(count < 0 for part in parts for count, _ in part.formula.dice):
        return False
    return not any(damage.is_worn_by_blows(effect) for effect in target.effects)


@lru_cache(maxsize=2048)
def _profile(stance: Stance) -> Profile:
    return Profile(stance)


def _changes_each_turn(fighter: Fighter) -> bool:
    if fighter.sheet.fast_healing or fighter.is_dead:
        return True
    for effect in fighter.effects:
        if effect.damage or effect.repeat or any(bonus.stat == "fast_healing" for bonus in effect.bonuses):
            return True
    return False
