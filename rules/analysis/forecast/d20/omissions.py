"""What a forecast of one d20 fight leaves out. What could most change its answer comes first."""

from collections.abc import Iterable, Mapping

from rules.analysis.forecast.d20.repertoire import Repertoire
from rules.analysis.forecast.tally import Tally
from rules.d20.model.classes import CLASSES
from rules.d20.model.creature import Fighter, fighters_of
from rules.d20.model.power import Power
from rules.d20.model.sheet import Sheet
from rules.d20.model.steps import Apply
from rules.d20.powers import costs, riders
from rules.fight.state import Fight, Options
from rules.refusal import Message


def of(fight: Fight, repertoires: Mapping[Sheet, Repertoire], tally: Tally) -> list[Message]:
    living = list({(each.kind, each.sheet): each for each in fighters_of(fight) if not each.is_dead}.values())
    living.sort(key=lambda each: each.side != "foe")  # what a foe could do matters most
    messages = []
    if tally.any_falls and tally.winners["foes"] > tally.any_dies:
        messages.append(Message("forecast.beaten"))
    if any(map(_brings_stone, living)):
        messages.append(Message("forecast.stone"))
    unarmed = [each.kind for each in living if not each.sheet.weapons and not repertoires[each.sheet].attacks]
    if unarmed:
        messages.append(Message("forecast.no-attack", who=unarmed))
    casters = [each.kind for each in living if _lacks_its_spells(each.sheet)]
    if casters:
        messages.append(Message("forecast.no-spells", who=casters))
    for fighter in living:
        messages += _of_powers(fighter, fight.options, repertoires[fighter.sheet])
    for fighter in living:
        messages += _of_their_use(fighter, fight.options, repertoires[fighter.sheet], tally)
    diseases = _labels(power for each in living for power in each.sheet.powers if power.incubation)
    if diseases:
        messages.append(Message("forecast.diseases", powers=diseases))
    with_notes = [each.kind for each in living if each.notes]
    if with_notes:
        messages.append(Message("forecast.notes", who=with_notes))
    hidden = [each.kind for each in living if each.hidden]
    if hidden:
        messages.append(Message("forecast.hidden", who=hidden))
    rogues = [each.kind for each in living if each.sheet.sneak_attack]
    if rogues:
        messages.append(Message("forecast.no-flanking", who=rogues))
    if any(power.aim == "area" and not power.aura for each in living for power in repertoires[each.sheet].attacks):
        messages.append(Message("forecast.areas", share=fight.options.area_share))
    messages.append(Message("forecast.no-mercy-blow"))
    return messages


def _of_powers(fighter: Fighter, options: Options, known: Repertoire) -> list[Message]:
    messages: list[Message] = [Message("forecast.fault", cause=fault) for fault in known.faults]
    unplayed = _labels(known.unplayed)
    for weapon in fighter.sheet.weapons:
        if weapon.rider and not riders.weapon_riders(fighter, weapon) and weapon.rider not in unplayed:
            unplayed.append(weapon.rider)
    unplayed += [str(remark.facts["power"]) for remark in riders.unmatched_riders(fighter)]
    if unplayed:
        messages.append(Message("forecast.powers", who=fighter.kind, powers=unplayed))
    limited = [power for power in known.attacks + known.cures if _should_run_out(power, fighter)]
    endless = [power for power in limited if costs.readiness(fighter, options, power).left is None]
    if endless:
        messages.append(Message("forecast.at-will", who=fighter.kind, powers=_labels(endless)))
    return messages


def _should_run_out(power: Power, user: Fighter) -> bool:
    """Only a monster casts at will."""
    has_spell_slots = user.side != "foe" or bool(user.sheet.class_levels)
    return power.uses is not None or (power.kind == "spell" and power.recharge is None and has_spell_slots)


def _of_their_use(fighter: Fighter, options: Options, known: Repertoire, tally: Tally) -> list[Message]:
    """The tactics may never choose a power, and one that they do choose may leave something to the GM."""
    messages = []
    choices = [power for power in known.attacks + known.boosts if power not in known.cures]
    unused = [power for power in choices if tally.fights and (fighter.kind, power.label) not in tally.used]
    passed_over = [power for power in unused if costs.readiness(fighter, options, power).left != 0]
    if passed_over:
        messages.append(Message("forecast.never-used", who=fighter.kind, powers=_labels(passed_over)))
    partly = [power for power in fighter.sheet.powers if power.note and power not in (*known.unplayed, *unused)]
    if partly:
        messages.append(Message("forecast.in-part", who=fighter.kind, powers=_labels(partly)))
    return messages


def _brings_stone(fighter: Fighter) -> bool:
    """It is petrified, or one of its powers petrifies."""
    steps = [line.step for power in fighter.sheet.powers for line in power.on_trial(power.does + power.second)]
    effects = [*fighter.effects, *(step.effect for step in steps if isinstance(step, Apply))]
    return any(effect.answers_to("petrified") for effect in effects)


def _lacks_its_spells(sheet: Sheet) -> bool:
    """A caster level may also be that of a monster's powers, which are listed if they are not played."""
    if any(CLASSES[name].casts_with for name in sheet.class_levels):
        return not any(power.kind == "spell" and not power.item for power in sheet.powers)
    return bool(sheet.caster_level) and not any(power.kind != "extraordinary" for power in sheet.powers)


def _labels(powers: Iterable[Power]) -> list[str]:
    return list(dict.fromkeys(power.label for power in powers))
