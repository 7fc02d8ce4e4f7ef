"""A copy from a site, a PDF or a scan damages a block in ways of its own. The creatures are invented."""

import textwrap
from itertools import zip_longest

import pytest

from rules.d20.notation.attack_lines import read_attack_line
from rules.refusal import Refusal
from saves.importers.reading import read_blocks
from tests.saves.importers.test_habits import FRENCH, YAML, power, read, warned, weapons

APE = """Bog Ape CR 3
XP 800
N Large animal
Init +2; Senses scent
Defense
AC 14, touch 11, flat-footed 12 (+2 Dex, +3 natural, -1 size)
hp 29 (4d8+11)
Fort +6, Ref +6, Will +2
DR 5/silver; Resist cold 10
Offense
Speed 30 ft.
Melee 2 claws +7 (1d6+5), bite +7 (1d8+5 plus disease)
Special Attacks rend (2 claws, 1d6+7)
Statistics
Str 21, Dex 15, Con 14, Int 2, Wis 12, Cha 7
Base Atk +3; CMB +9; CMD 21
Special Abilities
Disease (Ex) Bite-injury; save Fort DC 14; onset 1 day; frequency 1/day; effect 1d3 Con damage; cure 2 saves.
"""
DRAGON_BASE = """Slate Dragon
CE dragon (water)
BASE STATISTICS
CR 3; Size Tiny; Hit Dice 4d12
Natural Armor +3; Breath Weapon line, 2d6 acid
Str 11, Dex 16, Con 13, Int 8, Wis 11, Cha 8
SPECIAL ABILITIES
Rockfall (Su) An old dragon can bring down a cave's roof.
Young adult\tDR 5/magic, spell resistance\t1st
"""


@pytest.fixture(scope="module")
def ape():
    return read(APE)


@pytest.mark.parametrize(
    "changes",
    [
        ("\nDefense\n", "Defense", "\nOffense\n", "Offense", "\nStatistics\n", "Statistics", "ties\n", "ties"),
        ("\nDefense\n", " DEFENSE ", "\nOffense\n", " OFFENSE\n", "\nSpecial Abilities\n", " SPECIAL ABILITIES "),
        ("\nXP", "XP", "\nhp", "hp", "\nMelee", "Melee", "\nBase", "Base"),
        ("Bog Ape", "Apes, Bog ApeBog Ape"),
        ("Bog Ape", "[sblock=Stats]Bog Ape"),
        ("Ref +6", "Ref\n\n57\n\n\fTHE SUNKEN KEEP\n\n+6"),
        ("cold 10", "cold\n\fChapter 2: Monsters\n143\n10"),
        ("Ref +6", "Ref\n142\n+6"),
        ("cold 10\n", "cold 10\n142\n"),
        ("Str 21, Dex 15, Con 14, Int 2, Wis 12, Cha 7", "21 (+5) 15 (+2) 14 (+2) 2 (-4) 12 (+1) 7 (-2)"),
        ("; Resist", "\nEnergy Resistance:"),
        ("; Resist", "\nDamage Resistances"),
        ("\nBase", "\n  • Base", "\nMelee", "\n  • Melee"),
    ],
)
def test_damage_changes_nothing(ape, changes):
    assert read(APE, *changes) == ape


def test_the_numbers_under_tactics_are_only_notes(ape):
    tactics = "During Combat It rages.\nBase Statistics When calm, AC 12; Melee claw +5 (1d6); Str 17.\n"
    reading = read(APE, "Statistics\n", tactics)
    assert reading.table | {"notes": ""} == ape.table | {"notes": ""}
    assert "When calm, AC 12; Melee claw +5 (1d6)" in reading.table["notes"]


def test_a_page_number_is_no_part_of_an_immunity():
    assert read(APE, "\nOffense", "\nImmune acid, fire\n142\nOffense").table["immune"] == ("acid", "fire")


def test_a_touch_ac_above_the_ac_is_doubted():
    assert warned(read(APE, "touch 11", "touch 141")) == ["misfit"]


def test_a_name_that_opens_a_page_is_no_running_title():
    assert [each.name for each in read_blocks(f"{APE}\n57\n\fMud Ape\nCR 4\n{APE[13:]}")] == ["Bog Ape", "Mud Ape"]
    french = FRENCH.replace("Crapaud des douves : FP 2 ; ", "Crapaud\n")
    assert read("Il attend sous le pont.\n57\n\f" + french).name == "Crapaud"


def test_letters_that_a_scanner_took_for_digits_are_read_with_a_warning(ape):
    reading = read(APE, "Con 14", "Con l4", "Wis 12", "Wis I2", "(1d8", "(ld8", "touch 11", "touch l1")
    assert reading.table | {"notes": ""} == ape.table | {"notes": ""}
    assert set(warned(reading)) == {"misprint"}


def test_a_name_may_stand_above_a_race_and_class_with_a_rating():
    reading = read(APE, "Bog Ape", "Odo Marsh\nHuman fighter 4")
    assert (reading.name, str(reading.table["class"])) == ("Odo Marsh", "fighter 4")
    assert read(APE, "Bog Ape", "Gear rope\nHuman fighter 4").name == "Human fighter 4"


def test_the_word_crit_is_no_rider():
    bite = read_attack_line(read(APE, " plus disease", ", ×3 crit").table["attacks"][0])[0][1]
    assert (bite.multiplier, bite.rider) == (3, "")


def test_a_disease_with_an_immediate_onset_is_a_power():
    reading = read(APE, "onset 1 day", "onset immediate")
    assert power(reading, "Disease")["incubation"] == "1 round"
    assert warned(reading) == ["onset"]


def test_a_pathfinder_dragons_base_is_no_creature_but_describes_its_ages():
    sample = APE.replace("Bog Ape", "Young Slate Dragon").replace("rend (2 claws, 1d6+7)", "rockfall")
    readings = read_blocks(DRAGON_BASE + sample + sample)
    assert [(each.name, each.table["con"]) for each in readings] == [("Young Slate Dragon", 14)] * 2
    assert "a cave's roof" in readings[1].table["notes"]
    with pytest.raises(Refusal, match="dragon-base"):
        read_blocks(DRAGON_BASE)


def test_a_creature_that_refers_to_a_book_is_named_as_incomplete():
    references = "Cave Bear CR 7\nXP 3,200\nhp 95 (Bestiary 31)\nD Bog Rats (3): hp 5, 4, 4; see Monster Manual.\n"
    _, *others = read_blocks(APE + references)
    assert [(each.name, each.fault.key) for each in others] == [
        ("Cave Bear", "statblock.reference"),
        ("Bog Rats", "statblock.reference"),
    ]


def test_an_ability_with_a_dc_or_dice_is_a_counted_note():
    reading = read(APE + "Freeze (Ex) It looks like a stump. A DC 20 Spot check shows that it is alive.\n")
    assert "DC 20 Spot" in reading.table["notes"]
    assert warned(reading) == ["other-notes"]


@pytest.mark.parametrize("title", [" Shriek (Ex) ", "\nShriek "])
def test_a_paragraph_may_lose_its_line_or_its_tag(title):
    reading = read(APE.rstrip() + title + "All within 30 feet must make a DC 12 Will save or be shaken for 1 round.")
    assert (power(reading, "Shriek")["dc"], power(reading, "Disease")["dc"]) == (12, 14)


def test_weapons_may_stand_under_no_label():
    reading = read(APE, "Melee 2 claws +7 (1d6+5), bite +7 (1d8+5 plus disease)", "\nActions\nClub. +8 melee (2d8+7)")
    assert weapons(reading) == [("Club", 8, "2d8+7")]


def test_a_wrapped_line_is_no_heading():
    howl = "Howl (Su) It howls.\nAll within 30 feet must make a DC\n12 Will save or be shaken.\n"
    assert power(read(APE + howl), "Howl")["dc"] == 12


@pytest.mark.parametrize(
    "changes",
    [
        ("Bog Ape", "B O G  A P E"),
        ("AC 14", "'''AC''' 14", "Melee", "'''Melee'''", "N Large animal", "''N Large animal''"),
        ("rend (", "rend[APG] ("),
    ],
)
def test_marks_of_style_change_nothing(ape, changes):
    assert read(APE, *changes) == ape


def test_columns_may_be_lined_up_with_spaces(blocks):
    rows = [row.split("\t") for row in blocks["table"].splitlines()[1:]]
    lines = [
        "".join(cell.ljust(32) for cell in line).rstrip()
        for row in rows
        for line in zip_longest(*(textwrap.wrap(cell, 31) for cell in row), fillvalue="")
    ]
    assert read_blocks("\n".join(lines)) == read_blocks(blocks["table"])


def test_a_note_may_have_a_table_of_weapons_and_untagged_abilities():
    head = APE[: APE.index("Melee")] + "Str 21, Dex 15, Con 14, Int 2, Wis 12, Cha 7\n"
    reading = read(
        f"{head}\n## Attacks\n\n| Weapon | Bonus | Damage | Critical |\n|-|-|-|-|\n| Bite | +6 | 1d8+3 | x3 |\n"
        "| Spit (ranged) | +4 | 1d6 | |\n\n## Special Abilities\n\n"
        "- **Howl.** All who hear it make a DC 11 Will save or be shaken for 1 round.\n- **Fast Healing 2:** In mud.\n"
    )
    assert weapons(reading) == [("Bite", 6, "1d8+3"), ("Spit", 4, "1d6")]
    assert read_attack_line(reading.table["attacks"][1])[0][0].ranged
    assert (power(reading, "Howl")["dc"], reading.table["fast_healing"]) == (11, 2)
    assert "defence-described" in warned(reading)


def test_a_line_with_a_dc_counts_under_any_label(stalker):
    assert power(read(APE, "CMD 21", "CMD 21\nSpit: 2d6 acid, Reflex DC 16 half"), "Spit")["dc"] == 16
    assert power(stalker("Attacks:\t—", "Attacks:\t—\nTrample: 2d6+6, Reflex DC 17 half"), "Trample")["dc"] == 17


def test_a_paragraph_among_the_weapons_is_no_weapon():
    reading = read(APE, "Special Attacks", "Breath Weapon (Su) Cone, 3d6 acid, Reflex DC 16 half.\nSpecial Attacks")
    assert (len(weapons(reading)), power(reading, "Breath Weapon")["dc"]) == (1, 16)


def test_shorthand_is_understood():
    listed = "poison (DC 14, 1d6 Str/2d6 Con), channel negative energy 4/day (DC 13, 3d6), +2d6 sneak attack"
    reading = read(APE, "rend (2 claws, 1d6+7)", listed, "DR 5/silver", "DR 5/magic & silver; Regen 3 (fire)")
    assert power(reading, "Poison")["second"] == ["drain 2d6 con"]
    assert power(reading, "Channel negative energy")["does"] == ["hit 3d6 negative"]
    assert [str(reading.table[key]) for key in ("sneak", "regeneration")] == ["2d6", "3/fire"]
    assert str(reading.table["dr"][0]) == "5/magic and silver"


def test_front_matter_alone_gives_one_creature_with_all_its_traits():
    reading = read(
        f"---\n{YAML}hit_dice: 3d8+6\nAC: 14\nHD: 3d8\ntraits:\n  - [Fast Healing 2, It mends.]\n"
        "  - Stench: All nearby make a DC 15 Fortitude save or be sickened for 10 rounds.\n"
        "actions:\n  - name: Claw\n    desc: 'Melee: +9 to hit, reach 5 ft. Hit: 9 (1d6+6) damage.'\n---\n"
    )
    assert (reading.table["fast_healing"], power(reading, "Stench")["dc"]) == (2, 15)
    assert weapons(reading) == [("Claw", 9, "1d6+6")]


def test_an_adventure_may_abbreviate_the_label_of_damage():
    reading = read(FRENCH, ", 1d6+3) ;", ") ; Dég morsure (1d6+3) ;", "des douves", "des douves, nain prêtre 3")
    assert (reading.name, weapons(reading)) == ("Crapaud des douves", [("morsure", 4, "1d6+3")])
