import textwrap

import pytest

from rules.d20.notation.attack_lines import read_attack_line
from rules.refusal import Message, Refusal
from saves.importers.reading import read_blocks

LAYOUTS = ["classic", "french", "inline", "late"]
NUMBERS = {"hp": 45, "level": 5, "con": 16, "dex": 8, "init": -1, "ac": 17, "touch": 8, "flat_footed": 17}
NUMBERS |= {"fort": 7, "ref": 3, "will": -1, "cr": "4", "size": "large", "type": "magical beast", "toughness": 1}
PROSE = "\nIt waits in the reeds. Its nest has AC 5 and hp 12, and is a CR 1 trap.\n\nSkills: It hides well.\n\n"


def attacks(reading):
    return [attack for line in reading.table["attacks"] for attack in read_attack_line(line)[0]]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_numbers_without_a_warning(stalker, layout):
    reading = stalker(layout=layout)
    assert NUMBERS.items() <= reading.table.items()
    assert (reading.missing, reading.warnings) == ((), ())
    bite = attacks(reading)[0]
    assert (bite.bonuses, str(bite.damage[0].formula), bite.threat) == ((8,), "1d8+4", 19)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_lines_may_break_anywhere(blocks, layout):
    (whole,) = read_blocks(blocks[layout])
    for width in range(24, 90, 5):
        lines = [textwrap.fill(line, width, break_long_words=False) for line in blocks[layout].split("\n")]
        (wrapped,) = read_blocks("\r\n".join(lines))
        assert (wrapped.name, attacks(wrapped)) == (whole.name, attacks(whole))
        assert NUMBERS.items() <= wrapped.table.items()


@pytest.mark.parametrize("between", ["", PROSE])
def test_blocks_that_follow_one_another_read_as_they_do_alone(blocks, between):
    texts = [*blocks.values(), *reversed(blocks.values())]
    alone = [each for text in texts for each in read_blocks(text)]
    for reading, expected in zip(read_blocks(between + between.join(texts)), alone, strict=True):
        assert reading.table["notes"].startswith(expected.table["notes"])
        assert reading._replace(table=reading.table | {"notes": expected.table["notes"]}) == expected


def test_a_word_hyphenated_at_the_end_of_a_line_is_mended(stalker):
    assert stalker("Scent", "Dam-\nage reduc\xad\ntion 5/magic").table["dr"] == ("5/magic",)


def test_a_misspelt_label_is_understood(stalker):
    assert stalker("Attaque à outrance", "Atatque à outrance", layout="french") == stalker(layout="french")


def test_labels_need_no_colon_before_a_tab(stalker):
    assert stalker(":\t", "\t") == stalker()


def test_a_line_with_an_unknown_label_is_reported(stalker):
    assert stalker("Saves:", "Mood: dour\nSaves:").warnings == (Message("statblock.skipped", text="Mood: dour"),)


def test_the_late_layout_says_melee_or_ranged_in_its_label(stalker):
    reading = stalker("Melee bite", "Melee javelin +5 (1d8) or\nMelee bite", layout="late")
    assert [attack.ranged for attack in attacks(reading)] == [False, False, False, True]


def test_the_late_layout_spreads_defences_over_several_lines(stalker):
    lines = "(5 HD); fast healing 2; DR 5/silver\nImmune acid, gaze attacks, poison\nResist cold 5, fire 10; SR 14"
    table = stalker("(5 HD)", lines, layout="late").table
    assert (table["fast_healing"], table["dr"]) == (2, ("5/silver",))
    assert (table["immune"], table["resist"]) == (("acid", "poison"), ("cold 5", "fire 10"))


def test_damage_on_a_line_of_its_own_joins_its_attacks(stalker, blocks):
    old = blocks["classic"][blocks["classic"].index("\nAttack:") : blocks["classic"].index("\nSpace")]
    reading = stalker(old, "\nAttacks: 2 claws +8 melee, bite +3 melee\nDamage: Claw 1d4+4, bite 1d8+2")
    assert [str(attack.damage[0].formula) for attack in attacks(reading)] == ["1d4+4", "1d8+2"]


def test_a_table_gives_a_creature_for_each_column(blocks):
    read = [
        (each.name, each.table["hp"], each.table["size"], each.table["cr"]) for each in read_blocks(blocks["table"])
    ]
    assert read == [("Cinder Moth, Larva", 2, "tiny", "1/8"), ("Cinder Moth, Imago", 16, "small", "2")]


def test_columns_may_be_parted_by_spaces_only(blocks):
    spaced = read_blocks(blocks["table"].replace("\t", " "))
    assert [each[:3] for each in spaced] == [each[:3] for each in read_blocks(blocks["table"])]


@pytest.mark.parametrize("gap", ["\t", " "])
def test_cells_may_continue_on_a_row_without_a_label(blocks, gap):
    text = blocks["table"].replace(" touch 12, flat-footed 12", "").replace(" touch 14", "\n\ttouch 12\ttouch 14")
    assert [each.table["touch"] for each in read_blocks(text.replace("\t", gap))] == [12, 14]


def test_a_row_broken_at_any_space_keeps_its_columns(blocks):
    text = blocks["table"].replace("\t", " ")
    for at in range(text.index("Armor"), text.index("Attack:")):
        if text[at] == " ":
            readings = read_blocks(f"{text[:at]}\n{text[at + 1 :]}")
            assert [(each.table["ac"], each.table["flat_footed"]) for each in readings] == [(12, 12), (14, 11)]


def test_a_row_that_cannot_be_shared_out_is_given_to_no_column(blocks):
    for reading in read_blocks(blocks["table"].replace("30 ft.\tDamage", "30 ft., damage")):
        assert "dr" not in reading.table
        assert [warning.key for warning in reading.warnings] == ["statblock.columns"]


def test_a_table_of_dragon_ages_is_refused_as_such():
    with pytest.raises(Refusal, match="dragon-table"):
        read_blocks("Peat Dragons by Age\nAge\tSize\tHit Dice (hp)\tStr\nWyrmling\tS\t3d12+3 (22)\t11\n")


@pytest.mark.parametrize("text", ["", " \n", PROSE, "Initiative: roll it."])
def test_finding_no_creature_is_an_error(text):
    with pytest.raises(Refusal, match=r"statblock\.none"):
        read_blocks(text)
