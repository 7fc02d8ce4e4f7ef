import pytest

from rules.d20.notation.attack_lines import read_attack_line
from rules.refusal import Refusal
from saves.importers.reading import read_blocks
from tests.support.monster_files import DRAGON, PATHFINDER, PCGEN_SHEET, PDF_COLUMNS, SAMPLES

NUMBERS = {"hp": 57, "level": 6, "con": 16, "dex": 14, "init": 2, "ac": 18, "touch": 11, "flat_footed": 16}
NUMBERS |= {"fort": 8, "ref": 7, "will": 5, "cr": "5", "size": "large", "type": "dragon"}


def one(text, **options):
    (reading,) = read_blocks(text, **options)
    return reading


def attacks(reading, key="attacks"):
    lines = [read_attack_line(str(line))[0] for line in reading.table[key]]
    return [[(attack.bonuses[0], str(attack.damage[0].formula)) for attack in line] for line in lines]


def warned(reading):
    return [warning.key.removeprefix("statblock.") for warning in reading.warnings]


def texts(values):
    return [str(value) for value in values]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("kind", SAMPLES)
def test_every_kind_of_file_gives_the_same_creature(kind, ending):
    reading = one(SAMPLES[kind].replace("\n", ending))
    assert reading.name == "Fen Drake"
    assert NUMBERS.items() <= reading.table.items()
    assert attacks(reading)[0][0] == (9, "2d6+4")


@pytest.mark.parametrize("kind", ["pathfinder", "pathfinder-french"])
def test_a_pathfinder_heading_swallows_no_defence_and_joins_no_weapon(kind):
    reading = one(SAMPLES[kind])
    assert (texts(reading.table["dr"]), texts(reading.table["resist"])) == (["5/magic"], ["cold 10"])
    assert "acid" in reading.table["immune"]
    assert attacks(reading) == [[(9, "2d6+4"), (4, "1d8+2")]]


def test_pathfinder_says_what_stops_a_regeneration_beside_it():
    assert str(one(PATHFINDER).table["regeneration"]) == "2/cold iron or fire"


def test_a_block_on_one_line_is_read():
    flat = " ".join(PATHFINDER.replace("This long-necked beast smells of peat.", "").split())
    assert NUMBERS.items() <= one(flat).table.items()


def test_blocks_of_different_layouts_may_share_a_page(blocks):
    page = [PATHFINDER, blocks["classic"], SAMPLES["inline-french"], DRAGON, SAMPLES["pcgen"], blocks["late"]]
    assert [each.table["hp"] for each in read_blocks("\n".join(page))] == [57, 45, 57, 22, 157, 57, 45]


def test_the_numbers_of_a_rage_are_a_note_and_no_second_creature(blocks):
    rage = "Rage (Ex): While it rages:\nAC 15, touch 6, flat-footed 15\nhp 55 (5 HD)\nFort +9\nMelee bite +10 (1d8+6)\n"
    reading = one(blocks["late"] + rage)
    assert (reading.table["hp"], reading.table["ac"], attacks(reading)[0][0]) == (45, 17, (8, "1d8+4"))
    assert "variant" in warned(reading) and "hp 55" in reading.table["notes"]


def test_a_template_is_no_creature(blocks):
    template = (
        "Bog Spawn\nHit Dice: Raise every die to d12.\nArmor Class: Add 2.\nSaves: As before.\nAbilities: +2 Str."
    )
    assert one(f"{blocks['classic']}\n{template}").name == "Mire Stalker"


def test_a_name_above_a_description_is_sure_only_if_it_is_a_heading(blocks):
    text = blocks["classic"].replace("Mire Stalker\n", "Mire Stalker\n\nIt waits in the reeds.\n\n")
    assert (one(text).name, warned(one(text))) == ("Mire Stalker", ["name-guessed"])
    assert (one(f"# {text}").name, warned(one(f"# {text}"))) == ("Mire Stalker", [])


def test_a_nameless_note_is_named_by_its_front_matter_or_its_file(blocks):
    text = blocks["classic"].replace("Mire Stalker\n", "")
    assert one(text, file_name="Reed Cat").name == "Reed Cat"
    assert one(f"---\ntitle: Bog Cat\n---\n## Stats\n{text}", file_name="Reed Cat").name == "Bog Cat"


def test_the_columns_of_a_pdf_keep_their_names_and_numbers():
    read = [(each.name, each.table["size"], each.table["ac"], each.table["fort"]) for each in read_blocks(PDF_COLUMNS)]
    assert read == [("Crapaud des brumes, jeune", "small", 12, 2), ("Crapaud des brumes, ancien", "large", 13, 6)]


def test_columns_headed_only_by_an_age_or_a_count_take_their_tables_title(blocks):
    first = blocks["table"].replace("Cinder Moth, Larva\tCinder Moth, Imago", "Young\tAdult")
    second = first.replace("Cinder Moth\n\tYoung\tAdult", "\tTwo wings\tFour wings")
    names = [each.name.removeprefix("Cinder Moth") for each in read_blocks(first + second)]
    assert names == [", Young", ", Adult", ", Two wings", ", Four wings"]


def test_a_table_of_ages_gives_a_dragon_for_each_row():
    wyrmling, grown = read_blocks(DRAGON)
    assert (wyrmling.name, wyrmling.table["hp"], wyrmling.table["cr"]) == ("Peat Dragon, Wyrmling", 22, "2")
    assert (grown.name, grown.table["ac"], grown.table["cr"]) == ("Peat Dragon, Young adult", 23, "9")
    assert attacks(grown, "full_attack") == [[(20, "2d8+7"), (15, "2d6+3"), (15, "1d8+3"), (15, "2d6+10")]]
    assert "acid" in grown.table["immune"]
    assert (texts(grown.table["dr"]), "dr" in wyrmling.table) == (["5/magic"], False)


def test_a_table_of_ages_may_give_each_cell_a_line():
    assert [each[:3] for each in read_blocks(DRAGON.replace("\t", "\n"))] == [each[:3] for each in read_blocks(DRAGON)]


def test_pcgens_plain_sheet_is_read_and_says_what_it_assumes():
    reading = one(PCGEN_SHEET)
    assert (reading.name, reading.table["hp"], reading.table["level"], reading.table["touch"]) == (
        "Orla Tew",
        33,
        4,
        11,
    )
    assert attacks(reading) == [[(7, "1d8+3")], [(6, "1d3+3")]]
    assert reading.table["size"] == "medium"
    assert one(PCGEN_SHEET.replace("Human", "Halfling")).table["size"] == "small"


def test_a_combat_manager_party_keeps_the_names_that_the_gm_gave():
    party = SAMPLES["combat-manager"].replace("<Monster>", "<Character><Name>Old Mossback</Name><Monster>")
    assert one(party.replace("</Monster>", "</Monster></Character>")).name == "Old Mossback"


@pytest.mark.parametrize("entity", ['"ha ha"', 'SYSTEM "secret.txt"'])
def test_no_xml_entity_is_expanded(entity):
    with pytest.raises(Refusal, match="xml-entities"):
        read_blocks(f"<!DOCTYPE m [<!ENTITY e {entity}>]><Monster><Name>&e;</Name></Monster>")


def test_no_yaml_tag_is_run(tmp_path):
    tag = f"name: !!python/object/apply:os.mkdir ['{tmp_path / 'made'}']"
    assert one(SAMPLES["obsidian"].replace("name: Fen Drake", tag)).table["hp"] == 57
    assert not (tmp_path / "made").exists()


def test_no_yaml_alias_is_expanded():
    levels = "".join(f"\n  - &n{n + 1} [{f'*n{n}, ' * 9}]" for n in range(12))
    reading = one(SAMPLES["obsidian"].replace("resist: cold 10", f"senses:\n  - &n0 [ha]{levels}"))
    assert reading.table["notes"].count("ha") == 1


@pytest.mark.parametrize("kind", ["pathfinder", "obsidian", "combat-manager"])
def test_too_many_creatures_are_refused(kind):
    with pytest.raises(Refusal, match="too-many"):
        read_blocks(SAMPLES[kind] * 1001)
