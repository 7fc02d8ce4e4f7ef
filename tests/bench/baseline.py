"""The forecast's yardstick: a loop of `next` and full attacks through release 1.0.0's `resolve`.

It is run on that release's code, and prints how many fights it plays in a second of CPU time.
"""

import sys
from pathlib import Path
from random import Random
from time import process_time

from rules.dice.rolling import fair_dice
from rules.fight import turns
from rules.fight.action import resolve
from rules.systems import system_named
from rules.vitality import attacks, swings
from saves.prep.prep_file import read_prep

SYSTEM = system_named("vitality")


def play(fight, seed):
    dice = fair_dice(seed)
    pick = Random(seed).choice
    while fight.round <= 50:
        fight = resolve(SYSTEM, fight, turns.next_turn, dice).fight
        standing = [each for each in fight.creatures if each.state == "normal" and not each.is_knocked_out]
        if len({each.side for each in standing}) < 2:
            return
        actor = fight.creature(fight.turn)
        if actor not in standing or any(effect.name == "stunned" for effect in actor.effects):
            continue
        enemies = [each for each in standing if each.side != actor.side]
        if actor.side == "pc":
            target = min(enemies, key=lambda each: each.vitality + each.wounds - each.nonlethal)
        else:
            target = next((each for each in enemies if each.id == actor.last_target), None) or pick(enemies)
        fight = resolve(SYSTEM, fight, full_attack(actor, target), dice).fight


def full_attack(actor, target):
    return lambda play: attacks.attack(play, actor.id, (target.id,), swings.Order(full=True))


def main(prep, count):
    fight = read_prep(prep.read_text(encoding="utf-8"), prep, {}, None).fight
    began = process_time()
    for seed in range(count):
        play(fight, seed)
    print(count / (process_time() - began))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
