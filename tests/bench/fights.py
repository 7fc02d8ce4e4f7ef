"""Long fights, played in memory with the mix of actions of a real table."""

from contextlib import suppress
from random import Random

from rules.refusal import Refusal
from saves.format.writer import pieces_of
from tests.support.table import Table

_PC = """
[[creature]]
name = "{}"
side = "pc"
level = 9
hp = 80
con = 14
ac = 20
fort = 8
ref = 5
will = 4
attacks = ["longsword +14/+9 melee (1d8+6/19-20)"]
"""
PARTY = ("Brakka", "Sylf", "Oriane", "Malo")
_PREP = 'title = "Benchmark"\n[options]\nrolls = "auto"\n' + "".join(map(_PC.format, PARTY))
_FOES = ("orc", "ogre", "wolf", "troll", "bugbear", "goblin")
_MIX = {
    "next": 35, "hit {n} on {one}": 20, "attack on {one}": 12, "attack full on {one}": 5, "heal 2d8+5 on {one}": 10,
    "crit 1d8+3 on {one}": 3, "hit 4d6 fire ref 15 on {one}, {other}": 3, "effect shaken 3 on {one}": 5,
    "effect Bless 10 attack+1 on pcs": 2, "temp {n} on {one}": 2, "undo": 2, "note flanked on {one}": 1,
}  # fmt: skip


def save_of(creatures, actions):
    """The dead are replaced, so that the fight keeps its size."""
    table, random = Table(_PREP), Random(1)
    while len(table.fight.creatures) < creatures:
        table.run(f"add {random.choice(_FOES)}")
    while len(table.game.entries) < actions:
        one, other = (each.name for each in random.sample(table.fight.creatures, 2))
        [command] = random.choices(list(_MIX), list(_MIX.values()))
        with suppress(Refusal):
            table.run(command.format(n=random.randint(1, 12), one=one, other=other))
        for fallen in [each for each in table.fight.creatures if table.game.system.state(each) == "dead"]:
            table.run(f"set wounds=14 on {fallen.name}" if fallen.side == "pc" else f"remove on {fallen.name}")
        while len(table.fight.creatures) < creatures:
            table.run(f"add {random.choice(_FOES)}")
    return b"".join(pieces_of(table.game))
