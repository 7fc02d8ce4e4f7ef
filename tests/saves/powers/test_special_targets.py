"""Creatures that some powers treat apart: swarms, those that sunlight harms, and those of an unusual size."""

import pytest

from tests.support.party import BARBARIAN, CLERIC, DRUID, THUG, WIZARD, acting

SWARM = THUG | {"type": "swarm", "size": "tiny"}
UNDEAD = THUG | {"type": "undead", "con": "none"}
WRAITH = UNDEAD | {"vulnerable": ["sunlight"]}


def taken(table):
    return 60 - table["Thug"]["hp"]["current"]


@pytest.mark.parametrize(
    ("command", "dice", "points"),
    [
        ("use fireball 5 B", [2, 2, 2, 2, 2, 2], 15),
        ("use fireball 5 B", [2, 2, 2, 2, 2, 20], 7),
        ("hit 10 fire area B", [], 15),
        ("hit 10 fire B", [], 10),
        ("hit 9 slashing B", [], 4),
        ("hit 9 bludgeoning B", [], 9),
        ("use magic missile B", [], 0),
        ("use scorching ray B", [], 0),
    ],
)
def test_a_swarm_fears_areas_and_shrugs_off_blades_and_aimed_spells(command, dice, points):
    table = acting(WIZARD, SWARM)
    table.run(command, dice=dice)
    assert taken(table) == points


def test_the_odds_know_that_a_blade_does_half_to_a_swarm():
    table = acting(BARBARIAN, SWARM | {"hp": 20}, THUG | {"hp": 10})
    table.run("set hp=10 B")
    assert "drop 0%" in table.preview("attack B")
    assert "drop 0%" not in table.preview("attack C")


@pytest.mark.parametrize(("target", "dice"), [(THUG, "3d8"), (UNDEAD, "7d6"), (WRAITH, "7d8")])
def test_searing_light_knows_whom_sunlight_harms(target, dice):
    assert f"{dice} damage" in acting(CLERIC, target).preview("use searing light B")


@pytest.mark.parametrize(("target", "state"), [(UNDEAD, "normal"), (WRAITH, "dead")])
def test_a_sunbeam_destroys_an_undead_that_sunlight_harms(target, state):
    table = acting(DRUID, target)
    table.run("use sunbeam 3 B", dice=[1, 1, 1, 2])
    assert table["Thug"]["state"] == state


def test_a_sneak_attack_on_the_undead_is_not_promised():
    table = acting(BARBARIAN | {"sneak": "4d6"}, UNDEAD)
    preview = table.preview("attack sneak B")
    assert "Thug takes no sneak attack" in preview
    assert "4d6" not in preview


@pytest.mark.parametrize(("dice", "warnings"), [("1d12", 0), ("5d4", 1)])
def test_a_weapon_whose_dice_cannot_grow_is_named(dice, warnings):
    table = acting(WIZARD, BARBARIAN | {"attacks": [f"maul +9 melee ({dice}+6)"]})
    table.run("use enlarge person now B")
    assert sum("Barbarian's maul" in warning for warning in table.warnings) == warnings


@pytest.mark.slow
@pytest.mark.parametrize(("size", "is_tried"), [("large", True), ("huge", False)])
def test_a_choker_grabs_up_to_the_size_that_its_own_text_gives(size, is_tried):
    table = acting({"from": "choker"}, THUG | {"size": size, "side": "ally", "grapple": 0})
    told = table.run("attack B", dice=[19, 1, 10, 20] if is_tried else [19, 1])
    assert ("in the grapple check" in " ".join(told)) == is_tried


@pytest.mark.parametrize(("disease", "saves"), [("red ache", 2), ("devil chills", 3), ("mummy rot", None)])
def test_each_disease_needs_its_own_number_of_saves_in_a_row(disease, saves):
    table = acting(WIZARD, THUG)
    table.run(f"use {disease} B", dice=[1] if saves is None else [1, 1])
    for day in range(1, (saves or 5) + 1):
        told = " ".join(table.run("wait 24h", dice=[20]))
        assert ("thrown off" in told) == (day == saves)


@pytest.mark.parametrize(
    ("system", "fall"), [("hit-points", "set hp=0"), ("hit-points", "set hp=-5"), ("vitality", "set wounds=0")]
)
def test_a_creature_with_ferocity_fights_on_until_it_is_dead(system, fall):
    table = acting(THUG | {"ferocity": True}, BARBARIAN, system=system)
    table.run(f"{fall} A")
    state = table["Thug"]["state"]
    table.run("attack full B", dice=[1])
    assert (table.warnings, table["Thug"]["state"]) == ([], state)
    assert "unconscious" not in table["Thug"]["conditions"]
    assert table.game.system.is_standing(table.fight.creatures[0])
