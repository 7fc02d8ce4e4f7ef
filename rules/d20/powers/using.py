"""Aims one use of a power at its targets, and brings on the riders that follow a hit or a hold."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from msgspec.structs import replace

from rules.d20.combat import damage
from rules.d20.combat.health import D20Play, health_of
from rules.d20.model.creature import Fighter
from rules.d20.model.damage_types import Blow
from rules.d20.model.power import Power
from rules.d20.model.sheet import Sheet
from rules.d20.model.steps import Aimed, AnyStep, CasterCheck, Cause, Hit, Immune, SavingThrow, Simple, Steps, Turning
from rules.d20.model.weapons import Attack
from rules.d20.numbers import totals
from rules.d20.powers import hit_dice, plans, targeting, uses
from rules.d20.powers.casting import Casting
from rules.d20.powers.playing import play_steps, rolled_blow
from rules.d20.powers.targeting import Target
from rules.dice.rolling import roll
from rules.refusal import Message, Refusal

_PALADINS_TURN_LATER = 3
_NOT_WEAPONS = ("hit", "grapple", "death", "start")
_NEED_A_WOUND = ("poison", "disease")  # damage reduction that stops the whole hit stops these too


def aim(casting: Casting, fighters: Sequence[Fighter]) -> list[Aimed]:
    """Gives each target's steps. Rays and missiles are dealt out among the targets in turn."""
    count = len(fighters)
    if casting.power.count is not None:
        count = casting.value(casting.power.count)
    aimed = []
    for index, fighter in enumerate(fighters):
        shots = len(range(index, count, len(fighters)))
        target = Target(fighter, is_first=index == 0, shots=shots, among=len(fighters))
        steps: Steps = (plans.UNAFFECTED,)
        if shots:
            steps = plans.plan(casting, target, with_users_share=len(fighters) == 1)
        if index == 0 and len(fighters) > 1:
            steps = plans.users_share(casting, target) + steps
        aimed.append(Aimed(fighter.id, steps))
    return aimed


def bring_about(play: D20Play, casting: Casting, cause: Cause, ids: Sequence[int]) -> None:
    play_aimed(play, casting, cause, aim(casting, [play[id] for id in ids]))


def play_aimed(play: D20Play, casting: Casting, cause: Cause, aimed: list[Aimed]) -> None:
    power = casting.power
    if power.hd_pool is not None:
        aimed = _within_the_pool(play, aimed, roll(casting.value(power.hd_pool), play.dice).total)
    if power.contest == "turning":
        user = casting.user_for("")
        play_steps(play, cause, user.id, (Turning(turning_level(casting), tuple(aimed)),))
        return
    if power.attack is None and power.count is None:
        blows: dict[Hit, Blow] = {}
        aimed = [Aimed(each.target, _with_damage_rolled(play, cause, each.steps, blows)) for each in aimed]
    for each in aimed:
        play_steps(play, cause, each.target, each.steps)


def turning_level(casting: Casting) -> int:
    """A paladin turns as a cleric of three levels lower."""
    classes = casting.user_for("").sheet.class_levels
    if casting.typed_level is None and "paladin" in classes and "cleric" not in classes:
        return casting.level - _PALADINS_TURN_LATER
    return casting.level


def is_spared(steps: Steps) -> bool:
    return all(isinstance(step, Immune) or step == plans.UNAFFECTED for step in steps)


def levels_in_a_pool(play: D20Play, aimed: Sequence[Aimed]) -> hit_dice.Levels:
    """Those with the fewest Hit Dice are affected first."""
    exposed = sorted(_exposed(play, aimed), key=lambda fighter: fighter.sheet.level)
    return {fighter.id: fighter.sheet.level for fighter in exposed}


def levels_to_turn(play: D20Play, aimed: Sequence[Aimed]) -> hit_dice.Levels:
    return {undead.id: undead.sheet.level + undead.sheet.turn_resistance for undead in _exposed(play, aimed)}


def only_on(aimed: Sequence[Aimed], ids: Collection[int]) -> list[Aimed]:
    """Leaves the others unaffected. One that was spared anyway keeps its own reason."""
    kept = []
    for each in aimed:
        if each.target in ids or is_spared(each.steps):
            kept.append(each)
        else:
            kept.append(Aimed(each.target, (plans.UNAFFECTED,)))
    return kept


def _exposed(play: D20Play, aimed: Sequence[Aimed]) -> list[Fighter]:
    fighters = [play.find(each.target) for each in aimed if not is_spared(each.steps)]
    return [fighter for fighter in fighters if fighter is not None and not fighter.is_dead]


def riders_of(attacker: Fighter, attack: Attack) -> list[Power]:
    return _riders(attacker.sheet, attack.name)


@lru_cache(maxsize=1024)
def _riders(sheet: Sheet, weapon: str) -> list[Power]:
    return [power for power in sheet.powers if power.comes_with(weapon)]


def riders_without_a_weapon(fighter: Fighter) -> list[Message]:
    """A misspelt weapon would otherwise leave its rider unplayed in silence."""
    remarks = []
    for power in fighter.sheet.powers:
        named = [name for name in power.on if name not in _NOT_WEAPONS]
        if named and not any(power.comes_with(weapon.name) for weapon in fighter.sheet.weapons):
            remarks.append(Message("rule.rider-without-weapon", who=fighter.kind, power=power.label, weapon=named[0]))
    return remarks


def follow_a_hit(
    play: D20Play, by: int, id: int, attack: Attack, hits: Sequence[str], *, critical: bool, wounded: bool
) -> None:
    """`hits` names each weapon that has hit this target in this turn, and `wounded` says that damage got through."""
    for power in riders_of(play[by], attack):
        if power.hits > 1 and sum(power.comes_with(weapon) for weapon in hits) != power.hits:
            continue
        if not wounded and any(descriptor in _NEED_A_WOUND for descriptor in power.descriptors):
            play.tell("rider-stopped", play[id], play[by], power=power.label)
            continue
        _bring_rider(play, by, id, power, weapon=attack.name, critical=critical)


def follow_a_hold(play: D20Play, by: int, id: int) -> None:
    for power in play[by].sheet.powers:
        if "grapple" in power.on:
            _bring_rider(play, by, id, power, follows_a_grapple=True)


def _bring_rider(
    play: D20Play,
    by: int,
    id: int,
    power: Power,
    *,
    weapon: str = "",
    critical: bool = False,
    follows_a_grapple: bool = False,
) -> None:
    user = play[by]
    target = play.find(id)
    if target is None:
        return
    casting = Casting(power, user, play.options)
    try:
        if has_nothing_to_add(casting, user, target):
            return
        aimed = aim(casting, [target])
    except Refusal as refusal:  # the hit stands, though its rider cannot be worked out
        play.warn("rule.rider-unplayed", power=power.label, cause=refusal)
        play.tell("rider", target, user, power=power.label, unplayed=True)
        return
    play.tell("rider", target, user, power=power.label, unplayed=not power.is_played, note=power.note)
    if not power.is_played:
        return
    uses.spend(play, user, power, 1)
    # A critical doubles a drain that needs no save, and nothing else that comes with the hit.
    doubles = critical and health_of(play).multiplies_criticals and power.save is None
    cause = replace(casting.cause, weapon=weapon, critical=doubles, follows_a_grapple=follows_a_grapple)
    play_aimed(play, casting, cause, aimed)


def has_nothing_to_add(casting: Casting, user: Fighter, target: Fighter) -> bool:
    """Such a rider is neither played nor previewed."""
    power = casting.power
    if target.is_dead or not uses.readiness(user, casting.options, power).is_ready:
        return True
    if not targeting.can_affect(casting, Target(target)) or targeting.is_inured(casting, target):
        return True
    steps = [casting.value(line).step for line in power.does]
    if Simple("hold") in steps and totals.is_grappling_with(user, target):
        return True
    if power.contest == "trip" and any(effect.answers_to("prone") for effect in target.effects):
        return True
    return power.incubation is not None and any(effect.name == power.label for effect in target.effects)


def _within_the_pool(play: D20Play, aimed: list[Aimed], pool: int) -> list[Aimed]:
    play.tell("hit-dice", hit_dice=pool)
    weakest_first = sorted(aimed, key=lambda each: play[each.target].sheet.level)
    return only_on(weakest_first, hit_dice.reached(levels_in_a_pool(play, aimed), pool))


def _with_damage_rolled(play: D20Play, cause: Cause, steps: Steps, blows: dict[Hit, Blow]) -> Steps:
    """An area's damage is rolled once, for all its targets."""

    def with_blow(hit: Hit, save: SavingThrow | None = None) -> Hit:
        key = replace(hit, halved=False)
        if key not in blows:
            blows[key] = rolled_blow(play.dice, cause, hit)
            if save is not None:  # it is told at once, since the saves may be a while coming
                facts = damage.described(replace(blows[key], source=""))
                play.tell("area", save=save.kind, dc=save.dc, **facts)
                blows[key] = replace(blows[key], dice="", faces="")
        return replace(hit, blow=blows[key])

    rolled: list[AnyStep] = []
    for step in steps:
        if isinstance(step, Hit):
            step = with_blow(step)
        elif isinstance(step, SavingThrow) and step.for_half is not None:
            step = replace(step, for_half=with_blow(step.for_half, step))
        elif isinstance(step, SavingThrow) and step.failed and isinstance(step.failed[0], Hit):
            step = replace(step, failed=_with_damage_rolled(play, cause, step.failed, blows))
        elif isinstance(step, CasterCheck):
            step = replace(step, passed=_with_damage_rolled(play, cause, step.passed, blows))
        rolled.append(step)
    return tuple(rolled)
