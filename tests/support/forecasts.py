"""Forecasts in memory, and the party that the bestiary is tried against."""

import math

from rules.analysis.forecast.question import question_about
from rules.analysis.forecast.scenario import Scenario
from tests.support.table import Table
from tui.forecasting.kit import equipped

SPARED = '[options]\nbeaten = "spared"\n'
PARTY = """
[[creature]]
name = "Barbarian"
side = "pc"
class = "barbarian"
level = 8
hp = 85
str = 18
con = 16
ac = 18
fort = 9
ref = 3
will = 3
attacks = ["+1 greataxe +13/+8 melee (1d12+7/x3 plus 1d6 fire)"]
powers = ["rage"]

[[creature]]
name = "Rogue"
side = "pc"
level = 8
hp = 40
con = 12
dex = 20
ac = 20
ref = 11
fort = 3
will = 2
evasion = true
sneak = "4d6"
attacks = ["silver rapier +11/+6 melee (1d6+1/18-20)", "shortbow +11/+6 ranged (1d6/x3)"]

[[creature]]
name = "Cleric"
side = "pc"
class = "cleric"
level = 8
hp = 55
con = 14
wis = 18
cha = 14
ac = 21
fort = 8
ref = 2
will = 10
attacks = ["heavy mace +8/+3 melee (1d8+2)"]
powers = ["cure serious wounds 2/day", "hold person 2/day", "turn undead"]

[[creature]]
name = "Wizard"
side = "pc"
class = "wizard"
level = 8
hp = 30
con = 12
int = 19
dex = 14
ac = 14
fort = 3
ref = 4
will = 7
attacks = ["quarterstaff +3 melee (1d6-1)"]
powers = ["fireball 2/day", "magic missile 3/day", "sleep 1/day", "confusion 1/day", "acid arrow 1/day"]
"""


def creature(name, side="foe", **keys):
    """Gives one table of a prep file."""
    lines = [f'name = "{name}"', f'side = "{side}"']
    for key, value in keys.items():
        written = str(value).lower() if isinstance(value, bool) else repr(value)
        lines.append(f"{key} = {written}")
    return "[[creature]]\n" + "\n".join(lines) + "\n"


def monster(name, count=1):
    return f'[[creature]]\nfrom = "{name}"\ncount = {count}\n'


def scenario_of(*fights, **settings):
    """Each fight is a `Table`, or the text of a prep file."""
    tables = [Table(each) if isinstance(each, str) else each for each in fights]
    question = question_about([each.fight for each in tables], tables[0].game.log)
    return Scenario(equipped(question), **settings)


def tally_of(*fights, count=200):
    return scenario_of(*fights).play(1, range(count))[-1]


def assert_near(seen, fights, chance):
    """The count must lie within four standard errors of the exact chance."""
    allowed = 4 * math.sqrt(chance * (1 - chance) / fights)
    assert abs(seen / fights - chance) <= allowed, f"{seen / fights:.4f} was seen, and {float(chance):.4f} is exact"
