"""What every health model does alike for the disabled, the dying and the stable."""

from rules.d20.combat.health import D20Play, system_of
from rules.d20.model.creature import Fighter, State
from rules.d20.numbers.conditions import is_conscious, why_unable
from rules.fight import effects
from rules.fight.clock import DAY, HOUR
from rules.notation.words import Vocabulary

STATES = Vocabulary(
    "state",
    {
        "normal": "normale",
        "disabled": "neutralisé, neutralisée, hors de combat",
        "dying": "mourant, mourante",
        "stable": "",
        "dead": "mort, morte",
    },
)
HEAL_CHECK_DC = 15
GRACE_DC = 10
PERCENT_TO_RALLY = 10


def become(play: D20Play, fighter: Fighter, fate: State, **reasons: bool) -> None:
    """Each new bout starts its count afresh, and dying again undoes the aid that was given."""
    keeps_aid = fate in ("disabled", "stable") and play[fighter.id].aided
    play.update(fighter, fate=fate, fate_for=0, aided=keeps_aid, recovering=False)
    if fate != "dead":
        play.tell(fate, fighter, **reasons)
        return
    play.tell("dies", fighter, **reasons)
    for effect in play[fighter.id].effects:
        if effect.form is not None:  # the slain take back their own form
            effects.end_one(play, fighter.id, effect)
    for power in fighter.sheet.powers:
        if "death" in power.on:
            play.tell("death-throes", fighter, power=power.label)
    _remind_of_spawn(play, fighter)


def end_at_zero(play: D20Play, fighter: Fighter) -> bool:
    """Some creatures are never dying. Says whether this one is such, and has met its own end."""
    if system_of(play).play_moment(play, fighter, "zero", fighter):
        return True
    if "swarm" in fighter.sheet.traits:
        become(play, fighter, "dead", dispersed=True)
    elif not fighter.sheet.has_con:
        become(play, fighter, "dead", destroyed=True)
    return play[fighter.id].is_dead


def _remind_of_spawn(play: D20Play, victim: Fighter) -> None:
    """Only the GM knows whose blow has killed it. One creature speaks for all of its kind."""
    killers = {each.kind: each for each in play.creatures.values() if "kill" in each.sheet.reactions}
    for killer in killers.values():
        if killer.is_enemy_of(victim) and not killer.is_dead:
            system_of(play).play_moment(play, killer, "kill", victim)


def set_fate(play: D20Play, fighter: Fighter, fate: State) -> None:
    """Unlike `become`, it tells nothing and sets off nothing."""
    play.update(fighter, fate=fate, fate_for=0, aided=False, recovering=False)


def aid(play: D20Play, patient: Fighter) -> None:
    if patient.state == "dying":
        become(play, patient, "stable")
    if not patient.aided:
        play.update(patient, aided=True, fate_for=0)  # its first hour begins now


def warn_if_unfit(play: D20Play, actor: int | None) -> None:
    """Where the table rolled, only the GM knows whether the deed was this creature's own action."""
    fighter = play.find(actor)
    if fighter is None:
        return
    reason = why_unable(fighter, play.options)
    if reason:
        play.warn("rule.cannot-act", who=fighter.name, condition=reason)
    if fighter.is_disabled and is_conscious(fighter):
        play.warn("rule.may-strain", who=fighter.name)


def rounds_to_next_roll(fighter: Fighter) -> int | None:
    if fighter.state == "dying":
        return 1
    period = _period(fighter)
    if period is None:
        return None
    return period - fighter.fate_for % period


def count_rounds(play: D20Play, fighter: Fighter, rounds: int) -> bool:
    """Says whether a roll has come due. The stable roll each hour, and the disabled who are alone each day."""
    period = _period(fighter)
    if period is None:
        return False
    elapsed = play.update(fighter, fate_for=fighter.fate_for + rounds).fate_for
    return elapsed // period > fighter.fate_for // period


def _period(fighter: Fighter) -> int | None:
    if fighter.state == "stable":
        return HOUR
    if fighter.state == "disabled" and not fighter.is_aided and not fighter.recovering and fighter.needs_aid:
        return DAY
    return None
