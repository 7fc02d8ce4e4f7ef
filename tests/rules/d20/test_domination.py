"""A dominated creature fights for its master's side, and stays what it was in all else."""

import pytest

from tests.support.powers import D20_SYSTEMS, duel, pending

WIZARD = {"class": "wizard 11", "level": 11, "int": 20}


def dominated_hero(**more):
    table = duel(brute=WIZARD, **more)
    table.run("use dominate person now A", "roll 3")
    return table


@pytest.mark.parametrize("system", D20_SYSTEMS)
def test_a_dominated_pc_changes_sides_until_the_spell_ends(system):
    table = dominated_hero(system=system)
    assert (table["Hero"]["side"], table["Hero"]["fights_for"]) == ("pc", "foes")
    assert "dominated" in table["Hero"]["conditions"]
    table.run("end dominate A")
    assert table["Hero"]["fights_for"] == "party"


def test_a_dominated_pc_still_rolls_its_own_saves_and_earns_experience():
    table = dominated_hero()
    table.run("check will 12 A")
    assert pending(table) == [("Hero", "save", 12)]
    table.run("roll 15", "hit 500 B")
    assert "Hero" in " ".join(table.run("xp"))


def test_what_a_dominated_caster_summons_fights_for_its_master():
    table = dominated_hero(victim={"class": "druid 8", "wis": 16})
    table.run("use summon wolf by A")
    assert table["Wolf"]["fights_for"] == "foes"


def test_the_fight_is_won_when_its_last_foe_is_dominated():
    table = duel(victim=WIZARD)
    assert not table.context.is_won
    table.run("use dominate person B by A", dice=[1])
    assert (table["Brute"]["side"], table["Brute"]["fights_for"]) == ("foe", "party")
    assert table.context.is_won


def test_a_domination_typed_by_hand_turns_a_creature_against_its_side():
    table = duel()
    table.run("effect dominated 3 AB")
    assert [table[name]["fights_for"] for name in ("Hero", "Brute")] == ["foes", "party"]
