"""Files as people really save them read the same as clean ones, or get a message that names the cause."""

from functools import cache
from pathlib import Path

import pytest

from rules.systems import system_named
from saves.disk import folders
from saves.fights.opening import EXAMPLES
from saves.library.monsters import read_library
from saves.text.decoding import read_text
from saves.text.document import Document
from tests.support.fights import FORD, PREP, SAVE, bytes_of, complaint, loaded, played
from tests.support.spellings import ENCODINGS, SPELLINGS
from tui.config import read_config
from tui.reports.as_json import fight_json

BUNDLED = sorted([*EXAMPLES.glob("*.toml"), *(Path(__file__).parents[1] / "support/prep").glob("*.toml")])
ACCENTED = 'titre = "Z"\n"système" = "vitalité"\n[[créature]]\nnom = "Zoé"\ncamp = "allié"\n"vitalité" = 9\ncon = 10\n'
ORC = '[[creature]]\nname = "Orque zélé"\nside = "ally"\nnpc = true\ncon = 12\nwill = -2\ncr = "1/2"\n'


def as_read(path):
    fight = loaded(path).fight
    return fight.title, fight.options, fight_json(fight), [(each.alias, each.notes) for each in fight.creatures]


as_written = cache(as_read)


@pytest.mark.sample(1)
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_bundled_example_reads_the_same(spelling):
    changed = 0
    Path("accents.toml").write_text(ACCENTED, encoding="utf-8")
    for example in (*BUNDLED, Path("accents.toml")):
        PREP.write_bytes(SPELLINGS[spelling](example.read_text(encoding="utf-8")))
        changed += PREP.read_bytes() != example.read_bytes()
        assert as_read(PREP) == as_written(example), example.name
    assert changed


@pytest.mark.sample(12)
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_party_file_a_library_and_a_config_file_read_the_same(spelling):
    PREP.write_text('party = "party.toml"')
    Path("party.toml").write_bytes(SPELLINGS[spelling](ORC))
    [orc] = loaded(PREP).fight.creatures
    assert (orc.name, orc.side, orc.wounds, orc.sheet.will, orc.sheet.cr) == ("Orque zélé", "ally", 12, -2, "1/2")

    library = Document(Path("party.toml"), read_text(Path("party.toml")))
    assert [each.name for each in read_library(system_named("vitality"), library)] == ["Orque zélé"]

    folders.config_file().parent.mkdir(parents=True)
    folders.config_file().write_bytes(SPELLINGS[spelling]('theme = "light"\n[options]\nfoes_die_at_zero = true\n'))
    config = read_config()
    assert (config.mistakes, config.theme, config.options) == ((), "light", {"foes_die_at_zero": True})


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_save_reads_the_same(encoding):
    clean = bytes_of(played("note épée A", "next", "crit 3 A", "hit 1 B", "undo"))
    SAVE.write_bytes(ENCODINGS[encoding](clean.decode()))
    assert bytes_of(loaded(SAVE)) == clean


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_any_other_text_such_as_a_stat_block_reads_the_same(encoding):
    text = "Rôdeur\nDés de vie\u00a0: 5d10+18\nAttaque\u00a0: épine +3 (1d6–1/×3)\nFP ½\n"
    Path("block.txt").write_bytes(ENCODINGS[encoding](text))
    assert read_text(Path("block.txt")) == text


@pytest.mark.parametrize("written", ["1,5", '"1,5"', "1.5", "1½", '"1 ½"', '"1 1/2"', "3/2"])
def test_one_and_a_half(written):
    PREP.write_text(ORC.replace('"1/2"', written))
    assert loaded(PREP).fight.creatures[0].sheet.cr == "1.5"


@pytest.mark.parametrize("written", ["1,500", "1.500", "1.000", '"1.000"', "12,5", "1/2"])
def test_a_number_that_may_be_meant_two_ways_is_refused(written):
    PREP.write_text(FORD.replace("9000", written))
    message = complaint(loaded, PREP)
    assert message.startswith("ford.toml, line 6: Brakka: vitality: ")
    assert message.endswith("is not a whole number.")


def test_a_file_in_two_encodings_is_refused_at_the_odd_line():
    PREP.write_bytes('title = "Le gué"\n'.encode() + ORC.encode("cp1252"))
    assert complaint(loaded, PREP).startswith("ford.toml, line 3: This line is not in UTF-8")


def test_a_word_processors_own_file_is_not_text():
    PREP.write_bytes(b"PK\x03\x04\x14\0\x06\0\x08\0" + bytes(range(256)))
    assert "It is not text" in complaint(loaded, PREP)
