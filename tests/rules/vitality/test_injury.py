import pytest

from tests.support.fighters import SKELETON, fight, hero, owed


@pytest.mark.parametrize(
    ("pools", "conditions", "penalty"),
    [
        ("vitality=1", [], 0),
        ("vitality=0", ["fatigued"], 1),
        ("wounds=13", ["fatigued"], 1),
        ("vitality=0 wounds=13", ["exhausted"], 3),
    ],
)
def test_injury_lowers_attacks_melee_damage_ac_reflex_and_initiative(pools, conditions, penalty):
    table = hero(f"set {pools}")
    sheet, (sword, bow) = table["Hero"], table["Hero"]["attacks"]
    assert (sheet["conditions"], sheet["fort"], sheet["will"]) == (conditions, 5, 1)
    assert (sheet["ac"], sheet["ref"], sword["bonus"], bow["bonus"]) == tuple(n - penalty for n in (17, 3, 8, 7))
    assert (sword["critical"], bow["critical"]) == ({0: "1d8+3", 1: "1d8+2", 3: "1d8"}[penalty], "2d8")
    table.run("init", dice=[10, 1])  # then the roll-off
    assert table["Hero"]["initiative"] == 12 - penalty


def test_injury_lasts_exactly_as_long_as_its_cause():
    table = hero("set vitality=0 wounds=13", "heal 1 vitality")
    assert table["Hero"]["conditions"] == ["fatigued"]
    assert "ends with its cause" in table.refusal("end fatigued")
    table.run("heal 1")
    assert table["Hero"]["conditions"] == []


def test_of_several_fatigues_the_worst_applies():
    assert hero("set wounds=13", "effect fatigued")["Hero"]["ac"] == 16
    assert hero("set wounds=13", "effect exhausted")["Hero"]["ac"] == 14


def test_a_creature_that_never_had_vitality_is_gravely_wounded_from_its_first_wound():
    assert hero(npc=True)["Hero"]["conditions"] == []
    assert hero("hit 1", npc=True)["Hero"]["conditions"] == ["exhausted"]
    assert hero("hit 1", npc=True, options={"no_vitality_injury": "fatigued"})["Hero"]["conditions"] == ["fatigued"]


def test_a_creature_without_con_suffers_nothing_until_it_is_destroyed():
    table = fight(SKELETON)
    table.run("hit 19", "hit 50 nonlethal")
    assert (table["Skeleton"]["conditions"], table["Skeleton"]["nonlethal"], owed(table)) == ([], 0, [])
    assert table.run("hit 1")[-1] == "Skeleton is destroyed."
    assert (table["Skeleton"]["state"], owed(table)) == ("dead", [])


def test_stunning_a_creature_without_con_warns():
    table = fight(SKELETON)
    table.run("effect stunned 1")
    assert table.warnings == ["Skeleton is immune to stunning"]
