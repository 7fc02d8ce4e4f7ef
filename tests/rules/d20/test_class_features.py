"""What a creature has from its `class` alone."""

import pytest

from rules.d20.numbers.armour import armour_class
from tests.support.powers import duel, lost

BLAST = {"name": "Blast", "save": "ref", "dc": 15, "does": ["hit 10 fire"], "saved": "half"}


@pytest.mark.parametrize(("sheet", "dice"), [({"class": "rogue 5, fighter 1"}, 3), ({"class": "rogue"}, 3)])
def test_a_rogue_has_a_sneak_attack_die_for_every_two_levels(sheet, dice):
    assert f"1d6+4+{dice}d6" in duel(brute=sheet).run("attack sneak A", dice=[15, *[1] * (1 + dice)])[1]


def test_the_sneak_attack_follows_a_corrected_level_unless_the_sheet_gives_it():
    table = duel(brute={"class": "rogue"})
    table.run("set level=7 B")
    assert "+4d6" in table.preview("attack sneak A")
    table.run("set sneak=2d8 B")
    assert "+2d8" in table.preview("attack sneak A")


@pytest.mark.parametrize(
    ("sheet", "total", "taken"),
    [
        ({"class": "rogue 1"}, 15, 5),
        ({"class": "rogue 2"}, 15, 0),
        ({"class": "rogue 2", "evasion": False}, 15, 5),
        ({"class": "ranger 8"}, 15, 5),
        ({"class": "ranger 9"}, 15, 0),
        ({"class": "monk 8"}, 14, 10),
        ({"class": "monk 9"}, 14, 5),
    ],
)
def test_evasion(sheet, total, taken):
    table = duel(BLAST, victim=sheet)
    table.run("set ac=12 A", "use blast A", f"roll {total}")
    assert lost(table) == taken


@pytest.mark.parametrize(("level", "taken"), [(6, 10), (7, 9), (10, 8), (19, 5), (25, 5)])
def test_a_barbarians_damage_reduction(level, taken):
    table = duel(victim={"class": f"barbarian {level}"})
    table.run("hit 10 A")
    assert lost(table) == taken


@pytest.mark.parametrize(
    ("classes", "ac"), [("barbarian 1", 12), ("barbarian 2", 14), ("rogue 3", 12), ("rogue 4", 14)]
)
def test_uncanny_dodge(classes, ac):
    table = duel(brute={"class": classes, "dex": 14})
    table.run("effect flat-footed B")
    assert table["Brute"]["ac"] == ac


@pytest.mark.parametrize(
    ("classes", "descriptor", "is_immune"),
    [
        ("paladin 2", "fear", False),
        ("paladin 3", "fear", True),
        ("paladin 3", "disease", True),
        ("druid 8", "poison", False),
        ("druid 9", "poison", True),
        ("monk 11", "poison", True),
    ],
)
def test_immunities(classes, descriptor, is_immune):
    table = duel(BLAST | {"descriptors": [descriptor]}, victim={"class": classes})
    assert ("ignores Blast" in " ".join(table.run("use blast A"))) == is_immune


@pytest.mark.parametrize(
    ("before", "attack", "is_added"),
    [
        ("effect stunned A", "attack A", True),
        ("effect invisible B", "attack full A", True),
        ("effect shaken A", "attack flanking A", True),
        ("effect shaken A", "attack A", False),
        ("effect stunned A", "attack plain A", False),
        ("effect Blur 3 stunned miss+20 A", "attack A", False),
    ],
)
def test_a_sneak_attack_comes_by_itself_where_it_counts(before, attack, is_added):
    table = duel(brute={"class": "rogue"})
    table.run(before)
    table.roll_with(lambda sides: sides - 1)
    assert ("sneak" in " ".join(table.run(attack))) == is_added


@pytest.mark.parametrize(("change", "ac", "touch"), [("dex+4", 19, 11), ("dex-4", 19, 11), ("dex-8", 18, 10)])
def test_armour_caps_the_dex_bonus_in_every_armour_class(change, ac, touch):
    table = duel()
    table.run("add Knight hp=30 con=12 dex=18 armour=8 max_dex=1 initiative=1", "end flat-footed C")
    table.run(f"effect Spell {change} C")
    knight = next(each for each in table.fight.creatures if each.name == "Knight")
    manners = ({}, {"touch": True}, {"unaware": True})
    assert [armour_class(knight, table.fight.options, **each).total for each in manners] == [ac, touch, 18]
