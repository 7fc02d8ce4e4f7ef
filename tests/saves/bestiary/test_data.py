"""The built-in bestiary's own consistency."""

import re
import tomllib
from fractions import Fraction

from rules.d20.model.sheet import SIZES, TYPES
from rules.d20.notation import weapon_names
from rules.d20.notation.attack_lines import read_attack_line
from tests.support.srd_monsters import LIBRARY, MONSTERS, PLANAR, powers_of

TABLES = {name: monster.table for name, monster in MONSTERS.items()}
INDEX = tomllib.loads((LIBRARY / "bestiary" / "index.toml").read_text(encoding="utf-8"))


def attacks_of(table):
    lines = table.get("attacks", []) + table.get("full_attack", [])
    return [attack for line in lines for routine in read_attack_line(line) for attack in routine]


def every_attack():
    return [attack for table in TABLES.values() for attack in attacks_of(table)]


def test_every_creature_has_what_its_powers_and_checks_need():
    needed = {"cr", "type", "alignment", "str", "dex", "con", "int", "wis", "cha", "bab"}
    assert [name for name, table in TABLES.items() if not needed <= table.keys()] == []


def test_every_type_and_size_is_covered():
    assert {table["type"] for table in TABLES.values()} == set(TYPES)
    assert {table.get("size", "medium") for table in TABLES.values()} == set(SIZES)


def test_cr_spans_a_tenth_to_twenty_seven():
    ratings = [Fraction(table["cr"]) for table in TABLES.values()]
    assert (min(ratings), max(ratings)) == (Fraction(1, 10), 27)


def test_each_attack_name_has_a_french_name_and_none_is_spare():
    assert {attack.name for attack in every_attack()} == set(INDEX["weapons"])


def test_a_french_attack_name_gets_past_the_same_damage_reduction():
    for english, french in INDEX["weapons"].items():
        assert weapon_names.tags_of(french) == weapon_names.tags_of(english), english


def test_each_rider_has_a_french_name_and_none_is_spare():
    riders = {rider for attack in every_attack() for rider in attack.rider.split(", ") if rider}
    assert riders == set(INDEX["riders"])


def test_a_note_gives_the_same_dcs_and_dice_in_both_languages():
    figures = re.compile(r"(?:DC|DD) (\d+)|(\d+d\d+(?:\+\d+)?|[+-]\d+)")
    for name, table in TABLES.items():
        notes = [(table.get("notes", ""), table.get("french_notes", ""))]
        notes += [(power.get("unplayed", ""), power.get("french_unplayed", "")) for power in powers_of(name)]
        for english, french in notes:
            assert bool(english) == bool(french), name
            assert figures.findall(english) == figures.findall(french), name


def test_elementals_oozes_and_plants_cannot_be_stunned():
    for name, table in TABLES.items():
        if table["type"] in ("elemental", "ooze", "plant"):
            assert "stun" in table["immune"], name


def test_no_base_creature_has_a_defence_that_a_planar_template_would_replace():
    for name in PLANAR:
        base = TABLES[name.partition(" ")[2].capitalize()]
        assert not base.keys() & {"resist", "dr", "sr", "strikes_as"}, name


def test_a_fiendish_spider_is_a_magical_beast_with_a_mind():
    spider = TABLES["Fiendish huge spider"]
    assert (spider["type"], spider["int"], spider.get("mindless")) == ("magical beast", 3, None)
    assert [power["name"] for power in powers_of("Fiendish huge spider")] == ["Poison", "Throw web", "Smite a good foe"]


def test_a_planar_creature_gains_defences_by_its_hit_dice():
    def gains(name):
        table = TABLES[name]
        return table["cr"], table["sr"], table.get("dr"), table["resist"]

    assert gains("Celestial dog") == ("1/3", 6, None, {"acid": 5, "cold": 5, "electricity": 5})
    assert gains("Fiendish ape") == ("3", 9, "5/magic", {"cold": 5, "fire": 5})
    assert gains("Fiendish rhinoceros") == ("6", 13, "5/magic", {"cold": 10, "fire": 10})
    assert gains("Fiendish colossal spider") == ("13", 25, "10/magic", {"cold": 10, "fire": 10})
