import pytest

from tests.support.fighters import HERO, SKELETON, fight, hero, owed, pools


def test_a_number_is_the_final_figure_and_goes_straight_to_wounds():
    assert pools(hero("crit 9 x3")) == (40, 5)


@pytest.mark.parametrize(
    ("usual", "critical"),
    [
        ("1d8+3/19-20", "1d8+3"),
        ("1d12+3/x3", "2d12+3"),
        ("2d4+6/x4", "6d4+6"),
        ("1d6+1/x5", "4d6+1"),
        ("1d8+1/x3 plus 2d6 fire plus 1 cold", "2d8+4"),
    ],
)
def test_a_multiplier_adds_base_dice_and_each_bonus_die_counts_1(usual, critical):
    assert hero(attacks=[f"blade +5 ({usual})"])["Hero"]["attacks"][0]["critical"] == critical


def test_a_bonus_die_keeps_its_own_damage_type():
    table = hero(immune=["fire"])
    table.run("crit 1d8+1 + 3d6 fire + 2d6 cold", dice=[4])
    assert pools(table) == (40, 14 - 5 - 2)


@pytest.mark.parametrize("type", ["construct", "undead", "elemental", "ooze", "plant", "swarm"])
@pytest.mark.parametrize("verb", ["crit", "grace"])
def test_a_creature_without_vitals_takes_an_ordinary_hit_and_no_sneak_attack(type, verb):
    table = hero(type=type)
    (said,) = table.run(f"{verb} 1d12+3 x3 + 5d6 sneak", dice=[7])
    assert (pools(table), owed(table)) == ((30, 14), [])
    assert said == "Hero takes 1d12+3 (7) = 10, no vitals · vitality 40 → 30"
    assert "no vitals" in table.warnings[0]


def test_dr_subtracts_from_a_critical_that_counts_as_an_ordinary_hit():
    table = fight(SKELETON | {"dr": "5/bludgeoning"})
    table.run("crit 12")
    assert (pools(table, "Skeleton"), table["Skeleton"]["nonlethal"]) == ((0, 13), 0)


@pytest.mark.parametrize(("percentile", "expected"), [(25, (35, 14)), (26, (40, 7))])
def test_fortification_undoes_a_critical_and_its_sneak_attack_at_or_under_its_chance(percentile, expected):
    table = hero(fortification=25)
    table.run("crit 1d6+1 + 2d6 sneak", dice=[percentile, 4])
    assert pools(table) == expected


def test_fortification_is_rolled_against_a_sneak_attack_but_not_a_plain_hit():
    table = hero(fortification=75)
    table.run("hit 3", "hit 3 + 9 sneak", dice=[75])
    assert pools(table) == (34, 14)


def test_the_preview_shows_the_critical_and_says_that_fortification_may_stop_it():
    preview = hero(fortification=25).preview("crit 9")
    assert "wounds 14 → 5 " in preview
    assert "25% of the time" in preview


def test_a_coup_de_grace_on_someone_who_is_not_helpless_warns_and_is_dealt():
    table = fight(HERO)
    table.run("grace 5")
    assert (table.warnings, pools(table)) == (["Hero is not helpless"], (40, 9))
