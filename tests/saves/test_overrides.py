"""A key over a monster's, in a prep file, a library, `add` or `set`, leaves no figure as it was."""

import pytest

from saves.disk import folders
from tests.support.built import built, fault, lines, power_names, prep, saves
from tests.support.table import Table

DRAGON = "mature adult black dragon"
CLUB = "greatclub +9 melee (2d8+9)"


def in_a_file(base, keys):
    return Table(prep({"from": base} | keys)).fight.creatures[0].sheet


def in_a_library(base, keys):
    path = folders.library_file("hit-points")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(prep({"name": base, "from": base} | keys).partition("\n")[2], encoding="utf-8")
    return built(base).sheet


def typed(keys):
    return " ".join(f"{key}={str(value).replace(chr(39), chr(34))}" for key, value in keys.items())


def with_add(base, keys):
    table = Table('system = "hit-points"')
    table.run(f"add {base} {typed(keys)}")
    return table.fight.creatures[0].sheet


def with_set(base, keys):
    table = Table(prep({"from": base}))
    table.run(f"set {typed(keys)}")
    return table.fight.creatures[0].sheet


each_way = pytest.mark.parametrize("over", [in_a_file, in_a_library, with_add, with_set])


@each_way
def test_powers_are_added_and_replaced_by_name_and_without_takes_one_away(over):
    own = power_names(built(DRAGON).sheet)
    sheet = over(DRAGON, {"powers": ["shield", "darkness 9/day"], "without": ["crush"]})
    assert power_names(sheet) == [name for name in own if name != "Crush"] + ["Shield"]
    assert {"Breath weapon", "Frightful presence"} < set(own)
    assert next(str(power.uses) for power in sheet.powers if power.name == "Darkness") == "9/day"


@each_way
def test_new_attacks_are_the_full_attack(over):
    assert lines(over("troll", {"attacks": [CLUB]})) == [CLUB]


@each_way
def test_str_moves_attacks_damage_grapple_and_a_rend(over):
    sheet = over("troll", {"str": 27})
    assert (lines(sheet), sheet.grapple) == (["2 claws +11 melee (1d6+8) and bite +6 melee (1d6+4)"], 16)
    assert str(sheet.powers[0].does[0]) == "hit 2d6+12 piercing slashing"


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    ("keys", "figures"),
    [
        ({"dex": 18}, {"init": 4, "ac": 18, "touch": 13, "flat_footed": 14, "ref": 6}),
        ({"con": 25}, {"hp": 69, "fort": 12}),
        ({"wis": 13}, {"will": 5}),
        ({"ac": 20}, {"touch": 11, "flat_footed": 18}),
        ({"ac": 9}, {"touch": 9, "flat_footed": 7}),
        ({"armour": 4}, {"ac": 20, "touch": 11, "flat_footed": 18}),
        ({"size": "huge"}, {"ac": 15, "touch": 10, "grapple": 18}),
        ({"bab": 6}, {"grapple": 16}),
        ({"level": 10}, {"hp": 105, "bab": 7, "fort": 13, "cr": "6"}),
        ({"type": "undead"}, {"con": "none", "fort": 5}),
        ({"class": "fighter 2", "hp": 90}, {"level": 8, "bab": 6, "fort": 14, "cr": "7", "hp": 90}),
        ({"dex": 18, "ac": 17, "init": 1}, {"ac": 17, "init": 1, "ref": 6}),
        ({"without": ["regeneration"]}, {"regeneration": None}),
    ],
)
def test_each_total_follows_its_parts_unless_it_is_given(keys, figures):
    sheet = in_a_file("troll", keys)
    assert {key: getattr(sheet, key) for key in figures} == figures


def test_a_dc_follows_its_own_score():
    assert str(built("wight", cha=19).sheet.powers[0].dc) == "16"
    assert str(built("viper", con=15, cha=18).sheet.powers[0].dc) == "13"


def test_a_full_attack_rolls_the_new_attacks():
    table = Table(prep({"from": "troll", "attacks": [CLUB], "initiative": 9}, {"from": "ogre", "initiative": 1}))
    log = " ".join(table.run("next", "attack full B"))
    assert ("greatclub" in log, "claw" in log) == (True, False)


def test_a_new_class_level_moves_a_characters_level_saves_and_attacks():
    fighter = {"name": "Ayla", "side": "pc", "class": "fighter 5", "level": 5, "hp": 44, "fort": 6}
    table = Table(prep(fighter | {"attacks": ["longsword +9 melee (1d8+4)"]}))
    said = table.run("set class=fighter 6")
    sheet = table.fight.creatures[0].sheet
    assert (sheet.level, sheet.hp, saves(sheet), lines(sheet)) == (6, 44, (7, 2, 2), ["longsword +10/+5 melee (1d8+4)"])
    assert "Ayla, as a result: Fort +6 → +7." in said


def test_a_key_that_was_unknown_only_says_what_the_totals_hold():
    table = Table(prep({"name": "Ayla", "side": "pc", "level": 5, "hp": 44, "ac": 18, "fort": 6, "ref": 3}))
    table.run("set dex=14 con=16 armour=6 size=small class=fighter 5")
    sheet = table.fight.creatures[0].sheet
    assert (sheet.hp, sheet.ac, sheet.fort, sheet.ref) == (44, 18, 6, 3)


def test_taking_away_what_it_lacks_is_refused():
    assert "no power, feat or key named “rnd”. Did you mean “Rend”?" in fault(prep({"from": "troll", "without": "rnd"}))
