"""What a use of a power comes to for one target, as steps. Nothing is rolled here.

The rolls nest in the rulebook's order: spell resistance, the attack roll, immunity, the opposed check, the save.
"""

from collections.abc import Callable, Sequence

from msgspec import json
from msgspec.structs import replace

from rules.d20.combat import healing
from rules.d20.model.clauses import Trigger
from rules.d20.model.creature import Fighter
from rules.d20.model.damage_types import Part, energy_of, is_weapon
from rules.d20.model.features import THE_TARGET
from rules.d20.model.power import AS_THE_POWER, THE_POWERS_DC, Power, Script
from rules.d20.model.sheet import SIZE_TO_AC
from rules.d20.model.steps import (
    UNAFFECTED,
    AbilityCheck,
    AnyStep,
    Apply,
    AttackRoll,
    CasterCheck,
    Chance,
    Contest,
    D20Effect,
    Dispel,
    Drain,
    DrainLevels,
    End,
    Heal,
    Hit,
    Immune,
    Incubate,
    OnUser,
    Repeat,
    Restore,
    RestoreLevels,
    Row,
    SavingThrow,
    Simple,
    Steps,
    Targeted,
    Within,
)
from rules.d20.numbers import immunities, sight, totals
from rules.d20.numbers.abilities import usual_modifier
from rules.d20.numbers.conditions import CONDITIONS
from rules.d20.powers import dispelling, diversion, effect_steps, imbuing, manoeuvres, ongoing, targeting, wards
from rules.d20.powers.casting import Casting
from rules.d20.powers.targeting import Target
from rules.fight.clock import MINUTE
from rules.fight.durations import Duration, lasting
from rules.fight.effects import bonus_to

_HARMLESS_AIMS = ("self", "ally", "allies")


def plan_steps(casting: Casting, target: Target, *, with_user_steps: bool = True) -> Steps:
    """Without `with_user_steps`, the commands that fall on the user are left to `plan_user_steps`."""
    steps = _plan_with_parts(casting, target, with_user_steps=with_user_steps)
    user = casting.user
    is_hostile = casting.power.aim not in _HARMLESS_AIMS and not is_spared(steps)
    if casting.power.real and is_hostile:
        steps = diversion.add_disbelief(casting, steps)
    ward = diversion.find_turning(target.fighter)
    if ward and user and user.id != target.fighter.id and _picks_its_targets(casting.power):
        on_caster = _plan_with_parts(casting, replace(target, fighter=user), with_user_steps=False)
        return diversion.turn_back(casting, ward, steps, on_caster)
    return steps


def is_spared(steps: Steps) -> bool:
    return all(isinstance(step, Immune) or step == UNAFFECTED for step in steps)


def _plan_with_parts(casting: Casting, target: Target, *, with_user_steps: bool) -> Steps:
    casting = replace(casting, target=target.fighter, targets=target.among)
    own = _plan_alone(casting, target, with_user_steps=with_user_steps)
    if not casting.power.parts:
        return own
    resistance: list[CasterCheck] = []

    def past_resistance(steps: Steps) -> Steps:
        """A power meets spell resistance once, for all its parts."""
        if casting.power.sr and len(steps) == 1 and isinstance(steps[0], CasterCheck):
            resistance.append(steps[0])
            return steps[0].passed
        return steps

    def plan_part(part: Power) -> Steps:
        steps = past_resistance(_plan_alone(replace(casting, power=part), target))
        if is_spared(steps):
            return steps
        if all(_is_idle(step, target.fighter) for step in steps):
            return (UNAFFECTED,)
        if (part.descriptors, part.is_instant) == (casting.power.descriptors, casting.power.is_instant):
            return steps
        return (Within(steps, part.descriptors, part.is_instant),)

    plans = [past_resistance(own), *(plan_part(part) for part in casting.power.parts if "use" in part.when)]
    random_parts = [part for part in casting.power.parts if "random" in part.when]
    if random_parts:
        plans.append((_one_of(random_parts, plan_part),))
    steps = tuple(step for plan in dict.fromkeys(plans) if plan != (UNAFFECTED,) for step in plan) or (UNAFFECTED,)
    return (replace(resistance[0], passed=steps),) if resistance else steps


def _one_of(parts: Sequence[Power], plan_part: Callable[[Power], Steps]) -> Chance:
    """A part that does nothing itself stands for two more rolls among the others."""
    rows = [Row(face, plan_part(part)) for face, part in enumerate((each for each in parts if each.does), 1)]
    again = Chance(max(1, len(rows)), tuple(rows))
    rows += [Row(face + 1, (again, again)) for face in range(len(rows), len(parts))]
    return Chance(len(rows), tuple(rows))


def _plan_alone(casting: Casting, target: Target, *, with_user_steps: bool = True) -> Steps:
    """Leaves out the power's parts."""
    power = casting.power
    fighter = target.fighter
    if not targeting.can_affect(casting, target):
        return (UNAFFECTED,)
    if targeting.is_inured(casting, fighter):
        return (Immune("inured"),)
    does = _read_script(casting, power.does, target)
    does = tuple(step for step in does if not _is_idle(step, fighter)) or does[:1]
    on_user = plan_user_steps(casting, target) if with_user_steps else ()
    if not (does or on_user or power.second):
        return (UNAFFECTED,)
    ward = wards.find_ward(casting, fighter, is_a_cure=all(isinstance(step, Dispel | End) for step in does))
    if ward is not None:
        return (Immune(ward.name),)

    is_willing = _is_willing(casting, fighter, does)
    reason = _why_immune(casting, fighter, does, is_willing=is_willing)
    if reason:
        steps: Steps = (Immune(reason),)
    else:
        does = _add_endings(casting, target, _bearable(fighter, does), may_repeat=not is_willing) + on_user
        steps = does
        if not is_willing:
            steps = _add_delay(casting, fighter, _add_save(casting, target, does))
            steps = _add_averted_eyes(casting, fighter, steps)
            steps = _add_decoys(casting, fighter, _add_contest(casting, fighter, steps, does))
    if is_willing or reason in ("magic", "one target"):
        return steps * target.shots
    shots = _add_attack(casting, fighter, steps) * target.shots
    return _add_resistance(casting, fighter, _as_a_volley(shots, is_first=target.is_first))


def _as_a_volley(shots: Steps, *, is_first: bool) -> Steps:
    """Of several rays, only the first may be a sneak attack."""
    volley = list(shots)
    for index, step in enumerate(shots):
        if isinstance(step, AttackRoll) and (index or not is_first):
            volley[index] = replace(step, is_precise=False)
    return tuple(volley)


def plan_user_steps(casting: Casting, target: Target) -> Steps:
    steps = _read_script(replace(casting, target=target.fighter), casting.power.does, target, on_user=True)
    if not steps or casting.user is None:
        return ()
    foe = None if target.fighter.id == casting.user.id else target.fighter.id
    return (OnUser(tuple(_with_its_foe(step, foe) for step in steps)),)


def _with_its_foe(step: AnyStep, foe: int | None) -> AnyStep:
    """An effect that counts against the power's target counts against all, if its user names nobody else."""
    if not isinstance(step, Apply) or step.effect.when.foe != THE_TARGET:
        return step
    return replace(step, effect=replace(step.effect, when=replace(step.effect.when, foe=foe)))


def is_harmful(step: AnyStep) -> bool:
    match step:
        case Apply(effect=effect, bonuses=bonuses):
            conditions = ({effect.name, *effect.conditions} - {"invisible"}) & CONDITIONS.keys()
            has_a_penalty = any(bonus.amount.flat < 0 or any(n < 0 for n, _ in bonus.amount.dice) for bonus in bonuses)
            return bool(conditions or effect.damage or has_a_penalty or not bonuses)
        case Simple(what=what):
            return what != "stabilise"
    return isinstance(step, Hit | Drain | DrainLevels | Dispel | SavingThrow | AbilityCheck | Chance | Incubate)


def _read_script(casting: Casting, script: Script, target: Target, *, on_user: bool = False) -> Steps:
    steps = []
    bearer = casting.user if on_user and casting.user else target.fighter
    for line in script:
        instruction = casting.value(line)
        if instruction.on_user == on_user and targeting.passes(instruction.test, casting, target):
            steps.append(_fit_step(casting, bearer, instruction.step))
    return tuple(steps)


def _is_idle(step: AnyStep, fighter: Fighter) -> bool:
    """Haste ends a slow spell, but there is usually none, and then nothing need be said of it."""
    match step:
        case End(names=names):
            return not effect_steps.find_effects(fighter, names)
        case Dispel(names=names):
            return bool(names) and dispelling.has_nothing_to_end(fighter, step)
        case Restore():
            return not any(fighter.ability_damage + fighter.ability_drain)
        case RestoreLevels():
            return not fighter.negative_levels
    return False


def _fit_step(casting: Casting, fighter: Fighter, step: AnyStep) -> AnyStep:
    """Gives the step what only this use and this target can tell."""
    power = casting.power
    match step:
        case Heal() if healing.harms(step, fighter.sheet):
            return Hit((Part(step.formula, (step.energy, "sparing") if step.is_sparing else (step.energy,)),))
        case Hit():
            parts = tuple(_tag_part(casting, part) for part in step.parts)
            if power.aim == "area":
                parts = tuple(Part(part.formula, (*part.tags, "area")) for part in parts)
            return replace(step, parts=parts)
        case SavingThrow() | AbilityCheck():
            dc = casting.dc if isinstance(step, SavingThrow) and step.dc == THE_POWERS_DC else step.dc
            failed = _fit_steps(casting, fighter, step.failed)
            if step.failed and not failed and not step.passed:
                return Immune(_why_unbearable(fighter, step.failed[0]) or "")
            return replace(step, dc=dc, failed=failed, passed=_fit_steps(casting, fighter, step.passed))
        case Chance():
            return replace(
                step, rows=tuple(Row(row.highest, _fit_steps(casting, fighter, row.steps)) for row in step.rows)
            )
        case DrainLevels(dc=None, duration=()):
            return replace(step, dc=casting.known_dc)
        case Apply():
            effect = imbuing.imbue(casting, fighter, step.effect)
            if effect.name == AS_THE_POWER or effect.name.casefold() == power.name.casefold():
                name = effect.name if effect.name in CONDITIONS else power.label
                effect = replace(effect, name=name)
            if effect.has("remind") or ("entangled" in (effect.name, *effect.conditions) and not effect.clauses):
                effect = replace(effect, note=power.note)
            if effect.has("inside", "sustained"):
                step = replace(step, duration=step.duration or _time_it_runs(casting))
            if effect.damage and power.kind == "spell" and is_weapon(effect.tags):
                effect = replace(effect, tags=(*effect.tags, "spell"))
            return replace(step, effect=replace(effect, due=tuple(_fit_step(casting, fighter, s) for s in effect.due)))
    return step


def _fit_steps(casting: Casting, fighter: Fighter, steps: Steps) -> Steps:
    return _bearable(fighter, tuple(_fit_step(casting, fighter, step) for step in steps))


def _time_it_runs(casting: Casting) -> Duration:
    """The effect ends with its running spell, and by this time even if its caster has gone."""
    power = casting.power
    if power.lasts is not None:
        return casting.value(power.lasts)
    if power.duration is None:
        return ()
    kind, time = casting.value(power.duration)
    return () if kind == "concentration +" and casting.user else time


def _tag_part(casting: Casting, part: Part) -> Part:
    """Magic ignores damage reduction. A rend or a constriction strikes as its user's weapons do."""
    if not is_weapon(part.tags) or "magic" in part.tags:
        return part
    if casting.power.kind == "spell" or (casting.power.kind == "supernatural" and not casting.power.on):
        return Part(part.formula, (*part.tags, "spell"))
    return Part(part.formula, part.tags + (casting.user.sheet.strikes_as if casting.user else ()))


def _is_willing(casting: Casting, fighter: Fighter, does: Steps) -> bool:
    """Whoever a power helps makes no roll against it."""
    if casting.power.aim in _HARMLESS_AIMS:
        return not _may_refuse(casting, fighter, does) and not any(isinstance(step, Hit) for step in does)
    if does and all(isinstance(step, Heal) for step in does):
        return True
    is_friend = casting.user is not None and not fighter.is_enemy_of(casting.user)
    is_a_plain_spell = not (casting.power.second or casting.power.contest)
    return is_friend and is_a_plain_spell and not any(is_harmful(step) for step in does)


def _may_refuse(casting: Casting, fighter: Fighter, does: Steps) -> bool:
    """A wizard's enemy saves against being enlarged. If its class lacks the spell, the GM means another caster."""
    power = casting.power
    if casting.user is None or power.save is None or not fighter.is_enemy_of(casting.user):
        return False
    return casting.casting_class in dict(power.levels) and any(isinstance(step, Apply) for step in does)


def _why_immune(casting: Casting, fighter: Fighter, does: Steps, *, is_willing: bool) -> str | None:
    power = casting.power
    descriptors = list(power.descriptors)
    if not is_willing:
        if power.sr:
            descriptors.insert(0, "magic")
        if power.save == "fort" and "objects" not in power.descriptors:
            descriptors.append(immunities.FORTITUDE)
        if not power.is_an_escape:
            descriptors.append(power.contest)
        if power.kind == "extraordinary" and "incorporeal" in fighter.sheet.traits:
            return "what is not magic"
        if "swarm" in fighter.sheet.traits and _singles_out(power):
            return "one target"
    reason = immunities.first_among(fighter, descriptors, kind=power.kind)
    if reason is None and does and not _bearable(fighter, does):
        return _why_unbearable(fighter, does[0])
    return reason or _harmless_energy(fighter, does)


def _singles_out(power: Power) -> bool:
    """Such a spell cannot pick out a swarm. A flaming sphere fills a space, and a hive has one mind."""
    return _is_targeted(power) and "mind-affecting" not in power.descriptors


def _is_targeted(power: Power) -> bool:
    return power.kind == "spell" and power.aim == "foe" and power.lasts is None and not power.is_triggered


def _picks_its_targets(power: Power) -> bool:
    """It is a spell that names creatures, and needs no ray or touch to reach them."""
    is_for_several = power.kind == "spell" and power.most_targets is not None and power.area is None
    return power.attack is None and power.aim not in _HARMLESS_AIMS and (is_for_several or _is_targeted(power))


def _harmless_energy(fighter: Fighter, does: Steps) -> str | None:
    """A fireball asks no save of a red dragon. A ward's immunity is left out, since it counts what it stops."""
    energies = set()
    for step in does:
        if not isinstance(step, Hit) or step.half_untyped:
            return None
        energies |= {energy_of(part.tags) for part in step.parts}
    if energies and energies <= set(fighter.sheet.immunities):
        return energies.pop()
    return None


def _bearable(fighter: Fighter, steps: Steps) -> Steps:
    return tuple(step for step in steps if _why_unbearable(fighter, step) is None)


def _why_unbearable(fighter: Fighter, step: AnyStep) -> str | None:
    match step:
        case Apply(effect=effect):
            return immunities.against_conditions(fighter, (effect.name, *effect.conditions))
        case Drain():
            return immunities.against_drain(fighter, step.ability, permanent=step.permanent)
        case DrainLevels():
            return immunities.first_among(fighter, ["energy drain"])
    return None


def _add_endings(casting: Casting, target: Target, does: Steps, *, may_repeat: bool) -> Steps:
    """The first effect carries the save that ends them all, what follows its end, and the parts that come later."""
    power = casting.power
    for index, step in enumerate(does):
        if not isinstance(step, Apply):
            continue
        effect = replace(step.effect, then=_bearable(target.fighter, _read_script(casting, power.then, target)))
        if power.repeat and power.save and may_repeat:
            effect = replace(effect, repeat=Repeat(power.save, casting.dc))
        if power.parts:
            effect = replace(effect, triggers=_make_triggers(casting))
        return (*does[:index], replace(step, effect=effect), *does[index + 1 :])
    return does


def _make_triggers(casting: Casting) -> tuple[Trigger, ...]:
    triggers = []
    for part in casting.power.parts:
        if part.is_triggered:
            text = json.encode(replace(part, metamagic=casting.power.metamagic), enc_hook=str).decode()
            dc = replace(casting, power=part).dc if part.has_a_dc else None
            triggers.append(Trigger(when=part.when, part=text, dc=dc, choice=casting.choice))
    return tuple(triggers)


def _add_delay(casting: Casting, fighter: Fighter, steps: Steps) -> Steps:
    """A delayed poison waits as a countdown, which its ward holds back."""
    if not any(name in casting.power.descriptors for effect in fighter.effects for name in effect.words("delays")):
        return steps
    return (Apply(D20Effect(casting.power.label, secret=True, countdown=True, due=steps), lasting(1)),)


def _add_decoys(casting: Casting, fighter: Fighter, steps: Steps) -> Steps:
    has_decoys = any(effect.images for effect in fighter.effects) or bonus_to(fighter, "spell_miss")
    if not has_decoys or not _picks_its_targets(casting.power) or casting.cause.by == fighter.id:
        return steps
    if any(isinstance(step, Dispel) for step in steps):
        return steps
    return (Targeted(steps),)


def _add_save(casting: Casting, target: Target, does: Steps) -> Steps:
    power = casting.power
    if power.save is None or (power.no_save and targeting.passes(casting.value(power.no_save), casting, target)):
        return does
    dc = casting.dc
    failed = does
    passed = _bearable(target.fighter, _read_script(casting, power.saved, target))
    for_half = None
    if power.incubation:
        failed = (Incubate(power.incubation.value, dc, does, cure=power.cure),)
    elif power.half:
        for_half = _merge_hits([step for step in does if isinstance(step, Hit)])
        failed = tuple(step for step in does if not isinstance(step, Hit))
    if power.second:
        second_harm = _bearable(target.fighter, _read_script(casting, power.second, target))
        second_save = SavingThrow(power.save, dc, second_harm)
        countdown = Apply(D20Effect(power.label, secret=True, countdown=True, due=(second_save,)), lasting(MINUTE))
        failed += (countdown,)
        passed += (countdown,)
    if power.once:
        passed += (Simple("inured"),)
    if power.once == "always":
        failed += (Simple("inured"),)
    bonuses = [casting.value(line) for line in power.save_bonus]
    modifier = sum(bonus.amount for bonus in bonuses if targeting.passes(bonus.test, casting, target))
    return (SavingThrow(power.save, dc, failed, passed, for_half, modifier=modifier),)


def _merge_hits(hits: Sequence[Hit]) -> Hit | None:
    if not hits:
        return None
    return replace(hits[0], parts=tuple(part for hit in hits for part in hit.parts))


def _add_averted_eyes(casting: Casting, fighter: Fighter, steps: Steps) -> Steps:
    chance = sight.chance_to_avert(fighter) if sight.is_a_gaze(casting.power) else 0
    if not chance:
        return steps
    return (Chance(100, (Row(100 - chance, steps),)),)


def _add_contest(casting: Casting, fighter: Fighter, won: Steps, does: Steps) -> Steps:
    power = casting.power
    if not power.contest or power.contest == "turning":
        return won
    user = casting.require_user("")
    if power.is_an_escape and immunities.first_among(user, ["grapple"]):
        return won
    is_new_hold = Simple("hold") in does and not totals.is_grappling_with(user, fighter)
    reason = manoeuvres.why_impossible(power.contest, user, fighter)
    if is_new_hold and manoeuvres.is_too_large(user, fighter):
        reason = "too large"
    if reason and not (reason == "too large" and power.sets_a_size):
        return (Immune(reason),)
    bonus = None if power.bonus is None else casting.value(power.bonus)
    return (
        Contest(power.contest, won, bonus, manoeuvres.circumstances(power.contest, user, fighter, casting.options)),
    )


def _add_attack(casting: Casting, fighter: Fighter, hit: Steps) -> Steps:
    if casting.power.attack is None:
        return hit
    user = casting.require_user("")
    if casting.power.contest == "grapple" and totals.is_grappling_with(user, fighter):
        return hit
    ranged, touch, bonus, by_itself, threat = casting.value(casting.power.attack)
    if bonus is None:
        sheet = user.sheet
        ability = usual_modifier(sheet, "dex" if ranged or sheet.strength == "none" else "str")
        bonus = sheet.base_attack + ability + SIZE_TO_AC[sheet.size]
        bonus += sheet.printed_bonus("attack", using=frozenset(["ray"] if ranged and touch else []))
    return (AttackRoll(bonus, ranged, touch, hit, by_itself, threat),)


def _add_resistance(casting: Casting, fighter: Fighter, passed: Steps) -> Steps:
    """Spell resistance never stops a creature's own spells, and is checked only once for each casting."""
    traits = casting.user.sheet.traits if casting.user else ()
    resistance = totals.spell_resistance(fighter, (*traits, *casting.power.descriptors))
    is_own = casting.user is not None and casting.user.id == fighter.id
    if not casting.power.sr or not resistance or is_own:
        return passed
    has_overcome = ongoing.has_overcome(casting, fighter)
    if has_overcome is None:
        return (CasterCheck(resistance, casting.level + casting.bonus("penetration"), passed),)
    return passed if has_overcome else (Immune("resisted before"),)
