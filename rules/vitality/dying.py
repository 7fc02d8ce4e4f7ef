"""At 0 wounds a creature is disabled, dying, stable or dead. Saves decide which."""

from collections.abc import Mapping
from typing import Literal

from rules.d20.combat import fallen
from rules.d20.model.creature import State
from rules.d20.model.steps import D20Effect, OwedRoll
from rules.d20.numbers.conditions import is_conscious
from rules.d20.numbers.immunities import can_be_stunned
from rules.fight import effects
from rules.fight.clock import HOUR
from rules.vitality.creature import VitalityFighter, VitalityPlay

ZERO_WOUNDS_DC = 15
DYING_DC = 10
ROLLS: Mapping[str, Literal["d20", "d100"]] = {
    "coup-de-grace": "d20",
    "zero-wounds": "d20",
    "stun": "d20",
    "dying": "d20",
    "stable": "d20",
    "wake": "d100",
    "recovery": "d100",
}


def reach_zero(play: VitalityPlay, before: VitalityFighter) -> None:
    """This is also for more wound damage at 0 wounds. Until the save is made, the creature counts as disabled."""
    if fallen.end_at_zero(play, before):
        return
    if before.side == "foe" and play.options.foes_die_at_zero:
        fallen.become(play, before, "dead", outright=True)
    elif before.state == "stable":
        fallen.become(play, before, "dying", hurt_again=True)
    elif before.state != "dying":
        fallen.set_fate(play, before, "disabled")
        play.owe(before, "zero-wounds", dc=ZERO_WOUNDS_DC)


def exert(play: VitalityPlay, fighter: VitalityFighter) -> None:
    """A standard or strenuous action makes a disabled creature dying."""
    play.tell("exerts", fighter)
    fallen.become(play, fighter, "dying")


def linger(play: VitalityPlay, fighter: VitalityFighter, rounds: int) -> None:
    if fighter.state == "dying":
        play.owe(fighter, "dying", dc=DYING_DC + fighter.fate_for)
    elif not fallen.count_rounds(play, fighter, rounds):
        return
    elif fighter.state == "disabled":
        play.owe(fighter, "recovery")
    elif fighter.is_aided:
        play.owe(fighter, "wake")
    else:
        play.owe(fighter, "stable", dc=DYING_DC + play[fighter.id].fate_for // HOUR)


def matters(fighter: VitalityFighter, owed: OwedRoll) -> bool:
    match owed.roll:
        case "stun":
            return is_conscious(fighter) and can_be_stunned(fighter)
        case "zero-wounds":
            return fighter.state == "disabled"
        case "dying":
            return fighter.state == "dying"
        case "stable":
            return fighter.state == "stable" and not fighter.is_aided
        case "wake":
            return fighter.state == "stable" and fighter.is_aided
        case "recovery":
            return fighter.state == "disabled" and not fighter.is_aided
    return True


def settle(play: VitalityPlay, fighter: VitalityFighter, owed: OwedRoll, margin: int) -> None:
    fails = margin < 0
    match owed.roll:
        case "coup-de-grace" if fails:
            fallen.become(play, fighter, "dead")
        case "zero-wounds":
            fallen.become(play, fighter, "dying" if fails else "disabled")
        case "stun" if fails:
            rounds = play.dice(4)
            play.tell("stunned", fighter, rounds=rounds)
            effects.begin(play, fighter, D20Effect("stunned"), rounds)
        case "dying" if _after_dying_save(margin) == "dying":
            play.update(fighter, fate_for=fighter.fate_for + 1)
            play.tell("still-dying", fighter)
        case "dying":
            fallen.become(play, fighter, _after_dying_save(margin))
        case "stable" if fails:
            fallen.become(play, fighter, "dying")
        case "stable" if margin >= 5:
            fallen.become(play, fighter, "disabled")
        case "wake" if not fails:
            fallen.become(play, fighter, "disabled")
        case "recovery" if not fails:
            play.update(fighter, recovering=True)


def _after_dying_save(margin: int) -> State:
    if margin >= 10:
        return "disabled"
    if margin >= 5:
        return "stable"
    return "dying" if margin >= 0 else "dead"
