import pytest

from tests.support.fighters import HERO, ORC, fight


def test_a_small_cr_moves_one_step_up():
    ladder = ["1/10", "1/8", "1/6", "1/4", "1/3", "1/2", "1", "1.5"]
    assert [fight(ORC | {"cr": cr})["Orc"]["cr"] for cr in [*ladder, 2]] == [*ladder[1:], "1.5", "2"]


@pytest.mark.parametrize("keys", [{"size": "gargantuan"}, {"size": "colossal"}, {"con": "none", "hp": 5}])
def test_the_largest_creatures_and_those_without_con_keep_their_cr(keys):
    assert fight(ORC | keys)["Orc"]["cr"] == "1/2"


@pytest.mark.parametrize(
    ("level", "cr", "xp"),
    [
        *((4, cr, xp) for cr, xp in ((4, 1200), (6, 2400), (3, 800), (2, 600))),
        *((4, cr, xp) for cr, xp in ((5, 1600), (7, 3200), (9, 6400), (11, 12800))),
        (5, 6, 2250),
        (1, 1, 300),
        (1, 2, 600),
        (3, 4, 1350),
        (7, 1, 263),
        (8, 1, 200),
        (9, 1, 0),
        (1, "1/3", 100),
        (7, "1/2", 132),
    ],
)
def test_the_award_follows_the_gap_between_cr_and_level(level, cr, xp):
    table = fight(ORC | {"cr": cr}, HERO | {"level": level}, cr_steps=False)
    assert table.run("set state=dead", "xp")[-1].startswith(f"Hero earns {xp} XP")


def test_the_award_is_worked_out_at_each_level_then_divided_among_the_pcs_alone():
    party = HERO, HERO | {"name": "Elder", "level": 8}, HERO | {"name": "Guard", "side": "ally"}
    table = fight(ORC, *party)
    assert sorted(table.run("set state=dead", "xp")[-2:]) == ["Elder earns 100 XP.", "Hero earns 150 XP."]


def test_only_defeated_foes_count_even_once_removed():
    table = fight(HERO, ORC | {"count": 5})
    table.run("set state=dead on Orc 1", "remove Orc 1", "remove Orc 2", "set state=dying on Orc 3")
    assert table.run("hit 12 nonlethal on Orc 4", "xp")[-2:] == ["3 foes defeated, of CR 1 (×3).", "Hero earns 900 XP."]


def test_xp_needs_a_party_and_warns_of_a_foe_with_no_cr():
    assert "no PC" in fight(ORC).refusal("xp")
    table = fight(HERO | {"name": "Rival", "side": "foe"}, HERO)
    table.run("set state=dead", "xp")
    assert table.warnings == ["Rival has no CR, and counts for nothing"]
