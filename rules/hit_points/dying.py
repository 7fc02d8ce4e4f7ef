"""A creature is disabled at 0 hit points, dying from −1, and dead at −10."""

from collections.abc import Mapping
from typing import Literal

from rules.d20.combat import fallen
from rules.d20.combat.health import pool_changes
from rules.d20.model.steps import OwedRoll
from rules.d20.numbers import benefits
from rules.hit_points.creature import DEAD_AT, HitPointFighter, HitPointPlay

ROLLS: Mapping[str, Literal["d20", "d100"]] = {
    "coup-de-grace": "d20",
    "massive-damage": "d20",
    "dying": "d100",
    "wake": "d100",
    "recovery": "d100",
}


def follow_a_loss(play: HitPointPlay, before: HitPointFighter) -> None:
    """It is given the creature as it was. Any loss below 0 makes it dying again."""
    fighter = play[before.id]
    if fighter.hp > 0 or fighter.hp >= before.hp or fallen.end_at_zero(play, fighter):
        return
    if fighter.hp <= DEAD_AT:
        fallen.become(play, fighter, "dead")
    elif fighter.side == "foe" and play.options.foes_die_at_zero:
        fallen.become(play, fighter, "dead", outright=True)
    elif fighter.hp == 0 or benefits.has(fighter, "diehard"):
        fallen.become(play, fighter, "disabled")
    elif before.state != "dying":
        fallen.become(play, fighter, "dying", hurt_again=before.state == "stable")


def tell_how_it_stands(play: HitPointPlay, before: HitPointFighter) -> None:
    """Healing of even 1 point makes the dying stable."""
    fighter = play[before.id]
    if fighter.is_dead:
        return
    if before.hp <= 0 < fighter.hp:
        fallen.set_fate(play, fighter, "normal")
        play.tell("revives", fighter)
    elif before.hp < 0 and fighter.hp == 0 and before.state != "disabled":
        fallen.become(play, fighter, "disabled")
    elif before.hp < fighter.hp < 0 and before.state == "dying":
        fallen.become(play, fighter, "stable")

    if fighter.hp < 0:  # it is unconscious anyway
        return
    facts = {"nonlethal": fighter.nonlethal, "pools": fighter.hp + fighter.temporary}
    if fighter.is_knocked_out != before.is_knocked_out:
        play.tell("knocked-out" if fighter.is_knocked_out else "comes-round", fighter, **facts)
    if fighter.is_staggered and not before.is_staggered:
        play.tell("staggered", fighter, **facts)


def after_healing(play: HitPointPlay, before: HitPointFighter) -> None:
    """Whoever has been healed by magic counts as aided."""
    fighter = play[before.id]
    if before.hp < fighter.hp < 0:
        fallen.aid(play, fighter)


def move_pools(play: HitPointPlay, before: HitPointFighter) -> HitPointFighter:
    after = play[before.id]
    return play.update(after, hp=max(DEAD_AT, before.hp + after.max_hp - before.max_hp))


def exert(play: HitPointPlay, fighter: HitPointFighter) -> None:
    """A standard or strenuous action costs a disabled creature 1 hit point."""
    after = play.update(fighter, hp=fighter.hp - 1)
    play.tell("exerts", fighter, **pool_changes(fighter, after))
    follow_a_loss(play, fighter)


def linger(play: HitPointPlay, fighter: HitPointFighter, rounds: int) -> None:
    if fighter.state == "dying":
        play.owe(fighter, "dying")
    elif fallen.count_rounds(play, fighter, rounds):
        play.owe(fighter, "wake" if fighter.state == "stable" else "recovery")


def matters(fighter: HitPointFighter, owed: OwedRoll) -> bool:
    match owed.roll:
        case "dying":
            return fighter.state == "dying"
        case "wake":
            return fighter.state == "stable"
        case "recovery":
            return fighter.state == "disabled" and fighter.needs_aid and not fighter.is_aided
    return True


def settle(play: HitPointPlay, fighter: HitPointFighter, owed: OwedRoll, margin: int) -> None:
    if ROLLS[owed.roll] == "d20":
        if margin < 0:
            fallen.become(play, fighter, "dead", slain=True)
    elif margin < 0:
        if owed.roll == "dying" or not fighter.is_aided:
            _bleed(play, fighter)
    elif owed.roll == "recovery":
        play.update(fighter, recovering=True)
    else:
        fallen.become(play, fighter, "stable" if owed.roll == "dying" else "disabled")


def _bleed(play: HitPointPlay, fighter: HitPointFighter) -> None:
    after = play.update(fighter, hp=fighter.hp - 1)
    play.tell("bleeds", fighter, **pool_changes(fighter, after))
    if after.hp <= DEAD_AT:
        fallen.become(play, fighter, "dead")
