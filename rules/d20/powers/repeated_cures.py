"""A power such as a wand's is used again and again, until its targets are healed or its charges are gone."""

from collections.abc import Sequence

from rules.d20.combat import healing
from rules.d20.combat.health import D20Play, health_of, pool_changes
from rules.d20.model.creature import Fighter
from rules.d20.model.steps import Heal
from rules.d20.powers import aiming, costs
from rules.d20.powers.casting import Casting
from rules.refusal import Refusal

_MOST_CHARGES = 500  # in one command, where nothing else bounds them


def heal(play: D20Play, casting: Casting, targets: Sequence[int]) -> dict[int, int]:
    """Heals the worst hurt first, with no event, and gives the charges that each patient took."""
    patients = [id for id in targets if _can_heal(casting, play[id])]
    if not patients:
        raise Refusal("rule.heals-nobody", power=casting.power.label)
    available = _charges_available(casting)
    charges = dict.fromkeys(patients, 0)
    past_helping = set()  # a charge did nothing for these: dice alone do not heal wounds, for instance
    first_event = len(play.events)
    while sum(charges.values()) < available:
        hurt = [play[id] for id in patients if play[id].is_hurt(play.options) and id not in past_helping]
        if not hurt:
            break
        before = min(hurt, key=lambda patient: _share_left(play, patient))
        aiming.play_aimed(play, casting, casting.cause, aiming.aim(casting, [before]))
        charges[before.id] += 1
        if casting.user is not None:
            costs.spend(play, play[casting.user.id], casting.power, 1)
        after = play[before.id]
        if after.pools == before.pools and after.nonlethal == before.nonlethal:
            past_helping.add(before.id)
    del play.events[first_event:]
    still_hurt = [play[id].name for id in patients if play[id].is_hurt(play.options)]
    if still_hurt:
        play.warn("rule.still-hurt", who=still_hurt)
    return charges


def tell_healed(play: D20Play, before: Fighter, by: Fighter | None, charges: int) -> None:
    after = play[before.id]
    amount = after.points_left - before.points_left
    if not amount:
        amount = before.nonlethal - after.nonlethal
    play.tell("healed", before, by, amount=amount, charges=charges, **pool_changes(before, after))
    health_of(play).tell_how_it_stands(play, before)


def _can_heal(casting: Casting, fighter: Fighter) -> bool:
    (aimed,) = aiming.aim(casting, [fighter])
    heals = any(isinstance(step, Heal) and not healing.harms(step, fighter.sheet) for step in aimed.steps)
    return heals and not fighter.is_dead


def _charges_available(casting: Casting) -> int:
    if casting.user is None:
        return _MOST_CHARGES
    left = costs.readiness(casting.user, casting.options, casting.power).left
    if left is None:
        return _MOST_CHARGES
    return min(left, _MOST_CHARGES)


def _share_left(play: D20Play, fighter: Fighter) -> tuple[bool, float]:
    """The fallen come before all who stand."""
    full = sum(gauge.max for gauge in fighter.gauges(play.options))
    return fighter.state == "normal", fighter.points_left / max(1, full)
