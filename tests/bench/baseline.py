"""The forecast's yardstick: a loop of `next` and full attacks, each played as the dashboard plays it."""

from random import Random

from rules.d20.actions.attack import MakeAttack
from rules.d20.model.creature import AttackRequest
from rules.dice.rolling import fair_dice
from rules.fight import turns
from rules.fight.action import resolve
from rules.systems import system_named


def play(fight, seed):
    system = system_named(fight.system)
    dice = fair_dice(seed)
    pick = Random(seed).choice
    while fight.round <= 50:
        fight = resolve(system, fight, turns.next_turn, dice).fight
        standing = [each for each in fight.creatures if each.state == "normal" and not each.is_knocked_out]
        if len({each.side for each in standing}) < 2:
            return
        actor = fight.creature(fight.turn)
        if actor not in standing or any(effect.name == "stunned" for effect in actor.effects):
            continue
        enemies = [each for each in standing if each.side != actor.side]
        if actor.side == "pc":
            target = min(enemies, key=lambda each: each.points_left - each.nonlethal)
        else:
            target = next((each for each in enemies if each.id == actor.last_target), None) or pick(enemies)
        fight = resolve(system, fight, MakeAttack(actor.id, (target.id,), AttackRequest(full=True)), dice).fight
