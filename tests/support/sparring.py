"""A fight with no surprises, for tests of what lies between the keyboard and the rules."""

from tests.support.processes import state_of

NAMES = ("Brakka", "Sylf", "Orc")
READY = "Initiative"


def prep_with(*names):
    creature = '[[creature]]\nname = "{}"\nvitality = 50\nwounds = 10\ninitiative = {}\n'
    return 'title = "Ford"\n' + "".join(creature.format(name, 30 - index) for index, name in enumerate(names))


PREP = prep_with(*NAMES)


def vitality_in(file):
    return {creature["name"]: creature["vitality"]["current"] for creature in state_of(file)["creatures"]}
