import pytest

from rules.refusal import Refusal
from tests.support.fighters import HERO, fight
from tests.support.table import Table

OGRE = """
[[creature]]
name = "Ogre"
size = "huge"
hp = 30
con = 10
cr = "1/2"
attacks = ["axe +1 (1d12/x3)", "pick +1 (1d6/x4)", "spike +1 (1d4/x5)"]
"""


def ogre(option):
    return Table(f"[options]\n{option}\n{OGRE}")["Ogre"]


@pytest.mark.parametrize(
    "option",
    [
        "size_factors = { huge = 2.5 }",
        'size_factors = { Huge = "5/2", colossal = 8 }',
        'facteurs_de_taille = { TG = "2,5" }',
        "[options.size_factors]\nhuge = 2.5",
        'size_factors = ["1/8", 0.25, 0.5, 1, 1, 1, 2.5, 4, 8]',
        "size_factors = [0.125, 0.25, 0.5, 1, 2.5, 4, 8]",
        'size_factors = "1/8, 1/4, 1/2, 1, 2,5, 4, 8"',
    ],
)
def test_size_factors_are_a_table_of_changes_or_the_whole_list(option):
    assert ogre(option)["wounds"]["max"] == 25


@pytest.mark.parametrize(
    "option",
    [
        "critical_dice = [1, 1, 3]",
        'critical_dice = "1,1,3"',
        "critical_dice = { 4 = 1 }",
        "critical_dice = { x3 = 1, x4 = 1, x5 = 3 }",
        'critical_dice = { "×4" = 1 }',
    ],
)
def test_critical_dice_are_a_table_of_changes_or_the_whole_list(option):
    assert [attack["critical"] for attack in ogre(option)["attacks"]] == ["2d12", "2d6", "4d4"]


@pytest.mark.parametrize(
    ("option", "cr"),
    [
        ('cr_steps = { "1/2" = 1.5 }', "1.5"),
        ('cr_steps = { "1" = 2 }', "1"),
        ('cr_steps = ["1/4", 0.5, 2]', "2"),
        ('cr_steps = "1/4, 1/2, 2"', "2"),
        ('cr_steps = [["1/2", 2]]', "2"),
        ("cr_steps = []", "1/2"),
        ("cr_steps = false", "1/2"),
    ],
)
def test_cr_steps_are_a_table_of_changes_a_ladder_or_off(option, cr):
    assert ogre(option)["cr"] == cr


@pytest.mark.parametrize(
    "option",
    [
        "size_factors = [1, 2]",
        "size_factors = { enormous = 2 }",
        "size_factors = { huge = 0 }",
        "critical_dice = [-1]",
        "critical_dice = { 9 = 1 }",
        "cr_steps = 3",
        'cr_steps = { "1/2" = [1, 2] }',
        'damage_reduction = "halve"',
        'no_vitality_injury = "none"',
        'foes_die_at_zero = "maybe"',
    ],
)
def test_a_wrong_option_is_refused_by_name(option):
    with pytest.raises(Refusal) as refusal:
        ogre(option)
    assert option.split()[0] in Table().words.say(refusal.value)


def test_an_option_may_be_set_during_the_fight():
    table = fight(HERO)
    table.run("set critical_dice=2,3,4")
    assert table["Hero"]["attacks"][1]["critical"] == "3d8"
