"""Plays every creature of the bestiary against a party whose level is its CR, and lists the extremes.

    python -m tests.measure_forecast SYSTEM [FIGHTS [ONE_IN]]

Each line can be read as a fight: write it to a file with `prep_against`, and run `estocade forecast FILE --show`.
"""

import sys
from fractions import Fraction

from rules.systems import system_named
from saves.library.monsters import monsters
from tests.support.forecasts import monster, tally_of

_PARTY = (("dwarf", "fighter"), ("halfling", "rogue"), ("human", "cleric"), ("elf", "wizard"))
_LISTED = 20
_HIGHEST_LEVEL = 20


def prep_against(system, name, cr):
    level = max(1, min(_HIGHEST_LEVEL, int(cr)))
    member = '[[creature]]\nname = "{1}"\nfrom = "{0}"\nclass = "{1} {2}"\nside = "pc"\nalignment = "NG"\n'
    party = "".join(member.format(race, job, level) for race, job in _PARTY)
    return f'system = "{system}"\n{party}{monster(name, max(1, min(4, int(1 / cr))))}'


def main(system, fights=20, one_in=1):
    rows = []
    for each in monsters(system_named(system))[::one_in]:
        cr = Fraction(str(each.table.get("cr", 0)))
        if cr:
            tally = tally_of(prep_against(system, each.name, cr), count=fights)
            rows.append((tally.any_dies / fights, tally.points_spent / fights / 1000, each.name, cr, tally))
            print(_line(*rows[-1]), file=sys.stderr)
    rows.sort(key=lambda row: row[:3], reverse=True)
    for row in rows[:_LISTED] + rows[-_LISTED:]:
        print(_line(*row))
    print(f"{len(rows)} creatures; someone dies in {sum(row[0] for row in rows) / len(rows):.0%} of all fights")


def _line(dies, points, name, cr, tally):
    return f"{name:40} CR {cr!s:5} dies {dies:4.0%}  costs {points:4.0%}  draws {tally.winners['draw']}"


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
