"""What some steps would do to a creature, and their exact chance. It is for the preview, and rolls nothing."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from rules.d20.model.creature import Fighter
from rules.d20.model.damage_types import energy_of, whole_formula
from rules.d20.model.steps import (
    AnyStep,
    Apply,
    AttackRoll,
    CasterCheck,
    Cause,
    Contest,
    Dispel,
    Drain,
    DrainLevels,
    End,
    Heal,
    Hit,
    Immune,
    Incubate,
    OnUser,
    Restore,
    RestoreLevels,
    SavingThrow,
    Simple,
    Steps,
    Temporary,
)
from rules.d20.numbers import contests, offence, totals
from rules.d20.numbers.defences import defences_of, defend, reach
from rules.d20.powers import aiming, checks, effect_steps, hit_dice
from rules.d20.powers.casting import Casting
from rules.d20.powers.interpreter import contest_bonus, power_swing, roll_hit
from rules.dice.chances import chance, ways
from rules.dice.formula import Formula
from rules.dice.rolling import highest
from rules.fight.durations import lasting_for
from rules.fight.state import Options
from rules.refusal import Message

_NO_DAMAGE = Message("preview.step-no-damage")


class Outlook(NamedTuple):
    chance: Fraction  # that every roll goes against the target
    what: tuple[Message, ...]  # what it then suffers
    otherwise: tuple[Message, ...] = ()  # what it suffers if it saves
    times: int = 1  # the rays or missiles that each have this outlook
    may_miss: bool = False  # a roll before the save may spare it altogether


def outlook(user: Fighter | None, target: Fighter, options: Options, cause: Cause, steps: Steps) -> Outlook:
    steps = tuple(step for step in steps if not isinstance(step, OnUser)) or steps
    if len(steps) > 1 and len(set(steps)) == 1:
        return outlook(user, target, options, cause, steps[:1])._replace(times=len(steps))

    def within(share: Fraction, inner: Steps) -> Outlook:
        found = outlook(user, target, options, cause, inner)
        if all(message.key == "preview.step-immune" for message in found.what):
            return found  # nothing happens, whatever is rolled
        if _is_harmless(found):
            return found
        may_miss = bool(found.otherwise) and (found.may_miss or share < 1)
        return found._replace(chance=share * found.chance, may_miss=may_miss)

    match steps:
        case (CasterCheck() as check,):
            return within(checks.chance_to_reach(check.bonus, check.dc), check.passed)
        case (AttackRoll() as attack,) if user is not None:
            return within(power_swing(user, target, options, cause.power, attack).chance_to_hit, attack.hit)
        case (Contest() as contest,) if user is not None:
            return within(_chance_to_win(user, target, options, contest), contest.won)
        case (SavingThrow() as save,):
            return _of_a_save(user, target, options, cause, save)
    return Outlook(Fraction(1), _suffered(user, target, cause, steps))


def branches(
    user: Fighter | None, target: Fighter, options: Options, cause: Cause, step: AnyStep
) -> list[tuple[Fraction, Steps]] | None:
    """Gives each way that a roll can go, with its chance and what then follows. A step that is no roll gives None."""
    match step:
        case CasterCheck():
            passes = checks.chance_to_reach(step.bonus, step.dc)
            return [(passes, step.passed), (1 - passes, step.failed)]
        case AttackRoll() if user is not None:
            hits = power_swing(user, target, options, cause.power, step).chance_to_hit
            return [(hits, step.hit), (1 - hits, ())]
        case Contest() if user is not None:
            wins = _chance_to_win(user, target, options, step)
            return [(wins, step.won), (1 - wins, ())]
        case SavingThrow():
            bonus = totals.save(target, options, step.kind, cause.descriptors, user).total
            fails = checks.chance_to_fail(bonus, step.dc)
            failed, passed = _after_a_save(target, options, step)
            return [(fails, failed), (1 - fails, passed)]
    return None


def chance_to_be_reached(casting: Casting, target: Fighter) -> Fraction:
    """A turning check, or a pool of Hit Dice, may fall short of a creature even if it is the only target."""
    power = casting.power
    if power.contest == "turning":
        level = aiming.turning_level(casting)
        bonus = contests.turning(casting.require_user(""), casting.options).total
        needed = target.sheet.level + target.sheet.turn_resistance
        return chance(20, lambda face: hit_dice.strongest_turned(level, face + bonus) >= needed)
    if power.hd_pool is not None:
        pools = ways(casting.value(power.hd_pool))
        enough = sum(count for pool, count in pools.items() if pool >= target.sheet.level)
        return Fraction(enough, sum(pools.values()))
    return Fraction(1)


def _chance_to_win(user: Fighter, target: Fighter, options: Options, contest: Contest) -> Fraction:
    own = contest_bonus(user, options, contest, is_user=True).total
    other = contest_bonus(target, options, contest, is_user=False).total
    return checks.chance_to_win(own, other)


def _after_a_save(target: Fighter, options: Options, save: SavingThrow) -> tuple[Steps, Steps]:
    """Gives what follows a failure and a success, with the damage that a success halves."""
    if save.for_half is None:
        return save.failed, save.passed
    evasion = checks.usable_evasion(target, options, save.kind)
    half = replace(save.for_half, halved=True)
    failed = (half if evasion == "improved" else save.for_half, *save.failed)
    if evasion:
        return failed, save.passed
    return failed, (half, *save.passed)


def summed_up(outlooks: Sequence[tuple[str, Outlook]]) -> list[Message]:
    """Those who stand to suffer the same are listed together, and among them those with the same chance."""
    groups: dict[Outlook, dict[Fraction, list[str]]] = {}
    for name, each in outlooks:
        names_by_chance = groups.setdefault(each._replace(chance=Fraction(1)), {})
        names_by_chance.setdefault(each.chance, []).append(name)
    messages = []
    for each, names in groups.items():
        chances = [
            Message("preview.chance", who=who, chance=None if share == 1 else share) for share, who in names.items()
        ]
        times = each.times if each.times > 1 else None
        key = "preview.outlook-may-miss" if each.may_miss else "preview.outlook"
        messages.append(Message(key, who=chances, what=each.what, otherwise=each.otherwise, times=times))
    return messages


def described(steps: Steps) -> tuple[Message, ...]:
    messages = (_described(step) for step in steps if not _only_goes_on(step, steps))
    return tuple(message for message in messages if message is not None)


def _only_goes_on(step: AnyStep, steps: Steps) -> bool:
    """A failed daily save brings the harm and tomorrow's save. The harm need be told only once."""
    return isinstance(step, Incubate) and bool(step.harm) and all(harm in steps for harm in step.harm)


def _is_harmless(found: Outlook) -> bool:
    """A chance of nothing is no news."""
    nothings = ("preview.step-immune", _NO_DAMAGE.key)
    return not found.otherwise and all(message.key in nothings for message in found.what)


def _of_a_save(user: Fighter | None, target: Fighter, options: Options, cause: Cause, save: SavingThrow) -> Outlook:
    fails = checks.chance_to_fail(totals.save(target, options, save.kind, cause.descriptors, user).total, save.dc)
    failed = tuple(step for step in save.failed if step not in save.passed) or save.failed
    otherwise = _suffered(user, target, cause, tuple(step for step in save.passed if step not in save.failed))
    if save.for_half is None:
        return Outlook(fails, _suffered(user, target, cause, failed) or (Message("preview.step-fails"),), otherwise)

    evasion = checks.usable_evasion(target, options, save.kind)
    hit = replace(save.for_half, halved=save.for_half.halved or evasion == "improved")
    what = _suffered(user, target, cause, (hit, *failed))
    if what == (_NO_DAMAGE,) and not otherwise:
        return Outlook(Fraction(1), what)
    if not evasion and what[0] != _NO_DAMAGE:
        otherwise = (Message("preview.step-half"), *otherwise)
    return Outlook(fails, what, otherwise)


def _suffered(user: Fighter | None, target: Fighter, cause: Cause, steps: Steps) -> tuple[Message, ...]:
    """Describes the steps, with what this target's defences do to their damage."""
    messages: list[Message] = []
    for step in steps:
        if isinstance(step, Hit):
            messages.append(_against_defences(user, target, cause, step))
        elif isinstance(step, Apply):
            messages += described((_as_wielded(target, step),))
        else:
            messages += described((step,))
    return tuple(messages)


def _as_wielded(target: Fighter, step: Apply) -> Apply:
    bonuses = []
    for bonus in step.bonuses:
        flat = offence.as_wielded(target, bonus.stat, bonus.amount.flat)
        bonuses.append(replace(bonus, amount=Formula(bonus.amount.dice, flat)))
    return replace(step, bonuses=tuple(bonuses))


def _against_defences(user: Fighter | None, target: Fighter, cause: Cause, step: Hit) -> Message:
    """The defences are tried on the highest roll."""
    blow = roll_hit(highest, cause, step)
    reaches = reach(target.sheet, [points.tags for points in blow.points], blow.magic)
    if user is not None and "incorporeal" in user.sheet.traits:
        reaches = ["always"] * len(reaches)
    reaching = [points for points, how_often in zip(blow.points, reaches, strict=True) if how_often != "never"]
    defended = defend(defences_of(target), reaching, half=step.halved)
    if not defended.through:
        return _NO_DAMAGE
    stopped = defended.facts["immune"] + defended.facts["resisted"] + sum(each.reduced for each in defended.portions)
    weak_to = [tag for points in reaching for tag in points.tags if tag in target.sheet.vulnerable]
    return _hit(
        step,
        stopped=stopped or None,
        weak_to=weak_to[0] if 0 < len(weak_to) < len(reaching) else None,
        vulnerable=defended.facts["vulnerable"] > 0,
        incorporeal="half the time" in reaches,
    )


def _hit(step: Hit, **defences: object) -> Message:
    energy = energy_of(step.parts[0].tags) if step.parts else None
    dice = str(whole_formula(step.parts))
    return Message("preview.step-hit", dice=dice, energy=energy, halved=step.halved, **defences)


def _described(step: AnyStep) -> Message | None:
    match step:
        case Hit():
            return _hit(step)
        case Heal():
            return Message("preview.step-heal", dice=str(step.formula))
        case Temporary():
            return Message("preview.step-temp", dice=str(step.formula or ""))
        case Apply() if step.effect.countdown:
            second = [each for save in step.effect.due if isinstance(save, SavingThrow) for each in save.failed]
            return Message("preview.step-later", what=described(tuple(second)))
        case Apply():
            return _effect(step)
        case End():
            return Message("preview.step-end", names=step.names, bonus=step.save_bonus)
        case Drain():
            return Message(
                "preview.step-drain",
                dice=str(step.formula),
                ability=step.ability,
                permanent=step.permanent,
                halved=step.halved,
            )
        case DrainLevels():
            count = 2 if step.formula.dice else step.formula.flat
            return Message("preview.step-levels", dice=str(step.formula), count=count)
        case Restore(formula=Formula() as formula):
            return Message("preview.step-restore-some", dice=str(formula))
        case Restore() | RestoreLevels():
            return Message("preview.step-restore", levels=isinstance(step, RestoreLevels))
        case Incubate():
            return Message("preview.step-disease", what=described(step.harm))
        case Dispel():
            return Message("preview.step-dispel", bonus=step.bonus)
        case Immune():
            return Message("preview.step-immune", reason=step.reason)
        case Simple() if step.what != "inured":
            return Message(f"preview.step-{step.what}")
        case SavingThrow():
            what = described(step.failed)
            return Message("preview.step-save", save=step.kind, what=what, otherwise=described(step.passed))
        case OnUser():
            return Message("preview.step-self", what=described(step.steps))
    return None


def _effect(step: Apply) -> Message:
    effect = step.effect
    bonuses = [(bonus.stat, bonus.amount) for bonus in step.bonuses]
    bonuses += [(bonus.stat, Formula((), bonus.amount)) for bonus in effect.bonuses]
    return Message(
        "preview.step-effect",
        effect=effect.name,
        time=lasting_for(step.duration) if step.duration else None,
        image_dice=str(step.images or ""),
        then=described(tuple(stage for stage in effect.due if isinstance(stage, Apply))),
        bonuses=[Message("preview.step-bonus", stat=stat, amount=_signed(amount)) for stat, amount in bonuses],
        damage=effect.damage,
        temporary=str(step.temporary or ""),
        secret=effect.secret,
        **effect_steps.effect_facts(effect),
    )


def _signed(formula: Formula) -> str:
    written = str(formula).replace("-", "−")
    return written if written.startswith("−") else f"+{written}"
