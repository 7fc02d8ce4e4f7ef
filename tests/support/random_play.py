"""Seeded commands, of every kind, that a GM might type next. Some of them will be refused."""

from contextlib import suppress
from random import Random

from rules.refusal import Refusal
from tests.support.table import Table, example

SYSTEMS = ("vitality", "rhapsody", "hit-points")

_SHARED = (
    *["next"] * 8,
    *("roll", "roll all", "roll {small}", "delay", "ready", "act {one}", "init {n} {one}", "move up {one}"),
    *("move down {one}", "remove {one}", "hide {one}", "reveal {one}", "note watch out {one}", "dice 2d6"),
    *("add goblin", "add 2 wolf", "add ogre hidden=true alias=Shape", "effect Marked {small} {some}"),
    *("effect Luck {small} attack+1 {some}", "effect Burning {small} 1d4 {one}", "end Marked {one}"),
    *("wait {small} rounds", "wait 2h", "rest night", "attack {one}", "attack {one}", "undo", "redo"),
)
_OWN = {
    "vitality": (
        *("hit {n} {some}", "hit {n} {one}", "hit {n} fire {one}", "hit {n} nonlethal {one}", "hit 1d8+2 silver {one}"),
        *(
            "hit 3d6 fire ref 14 {some}",
            "crit {n} {one}",
            "crit 1d12+3 x3 {one}",
            "grace 1d8+2 {one}",
            "temp {n} {one}",
        ),
        *("heal {n} {one}", "heal 2d8+5 {one}", "heal cure light 3 {one}", "con -{small} {one}", "con +2 {one}"),
        *("effect stunned {small} {one}", "effect shaken {small} {one}", "effect Rage 3 con+4 str+4 {one}"),
        *("stabilise {n} {one}", "exert {one}", "tend {one}", "attack full {one}", "set wounds={small} {one}", "xp"),
        *("surprise {one}", "rest 2 days", "roll {n}", "roll nat {n}"),
    ),
    "rhapsody": (
        *(
            "hit {one}",
            "hit {small} {one}",
            "miss {one}",
            "charge",
            "charge {one}",
            "lose 1 {some}",
            "lose 2 mental {one}",
        ),
        *("heal {small} {one}", "heal 1 mental {one}", "recover {small} {one}", "sequela bad knee {one}", "roll 0"),
        "set physical={small} {one}",
    ),
}
_POWERS = (
    *(
        "use fireball 7 dc 15 {some}",
        "use haste 7 {some}",
        "use scorching ray 7 {some}",
        "use hold person 5 dc 18 {one}",
    ),
    *("use trip {one}", "use grapple {one}", "use escape", "use rage", "use mirror image 5", "use stoneskin 7 {one}"),
    *("use dispel magic 9 {one}", "use poison 7 dc 15 {one}", "use wand of cure light wounds full", "use turn undead"),
    *("use enervation 7 {one}", "use sleep 3 dc 20 {some}", "use confusion 7 dc 20 {one}", "check will 12 {some}"),
    *("drain 1d6 str {one}", "drain {small} con fort 15 {one}", "drain 1 levels dc 14 {one}", "restore all {one}"),
    *("flee {one}", "add 1d2 wolf for {small}", "effect blinded 2 will 14 {some}", "effect Plot 2 secret {one}"),
    *("effect Ward 3 dr=5/- pool=8 temp+4 {one}", "add ghoul", "add wight", "add owlbear", "add shadow"),
    *(
        "attack ={n} {one}",
        "attack nat 20 {one}",
        "attack full =25 =30 {one}",
        "opportunity {one}",
        "hit {n} plain {one}",
    ),
    *("use disarm {one}", "use sunder {one}", "use feint {one}", "use bull rush {one}", "effect haste {small} {some}"),
    *("use summon monster I owl 2", "use call lightning 5 dc 15 {one}", "use restoration 7 {one}"),
)
_OWN["vitality"] += _POWERS
_OWN["hit-points"] = tuple(each.replace("set wounds", "set hp") for each in _OWN["vitality"])


def random_command(table, random):
    handles = [creature.handle for creature in table.fight.creatures if creature.handle] or ["A"]
    if table.fight.owed and random.random() < 0.6:
        return random.choice(("roll", "roll all"))
    if len(handles) < 4:
        return "add 2 goblin"
    some = "".join(random.sample(handles, min(3, len(handles))))
    template = random.choice(_SHARED + _OWN[table.fight.system])
    return template.format(n=random.randint(1, 20), small=random.randint(1, 3), one=random.choice(handles), some=some)


def random_play(system, seed, steps=60):
    """Yields the table, the fight as it was, and the command, after each one that was accepted."""
    table = Table(example(system), seed)
    random = Random(seed)
    for _ in range(steps):
        before = table.fight
        command = random_command(table, random)
        with suppress(Refusal):
            table.run(command)
        if table.fight is not before:
            yield table, before, command
