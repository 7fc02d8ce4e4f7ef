"""An error names what is really wrong, and its advice loses nothing."""

from pathlib import Path

import pytest

from saves.disk import folders
from tests.support.fights import FORD, PREP, SAVE, contents, edit, line_of, lost, played, refused
from tests.support.processes import estocade

ORC = '[[creature]]\nfrom = "orc"\n'
CONFLICT = "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> laptop\n"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (ORC + 'title = "Ford"', 3, "belongs at the top of the file"),
        (ORC + 'titre = "Gué"', 3, "belongs at the top of the file"),
        (ORC + 'party = "pcs.toml"', 3, "belongs at the top of the file"),
        ('[options]\ntitle = "Ford"', 2, "belongs at the top of the file"),
        ('[[creature]]\nname = "Wyrm"\nphysical = 8\nsystem = "rhapsody"', 4, "belongs at the top of the file"),
        (ORC + 'rolls = "auto"', 3, "belongs under [options]"),
        ('rolls = "auto"', 1, "belongs under [options]"),
        ('name = "Orc"', 1, "below a line that says [[creature]]"),
        ("[options]\nhp = 5", 2, "below a line that says [[creature]]"),
    ],
)
def test_a_key_in_the_wrong_table_is_told_where_it_belongs(text, line, cause):
    PREP.write_text(text)
    [error] = refused("check", PREP).splitlines()
    assert f"line {line}:" in error and cause in error


def test_a_title_typed_below_a_creature_of_a_save_is_told_where_it_belongs():
    played("hit 1 A")
    edit("vitality = 8999", 'vitality = 8999\ntitle = "Ford"')
    assert "belongs at the top" in refused("show", SAVE)


@pytest.mark.parametrize("key", ["vitality = 8999", 'command = "hit 1 A"', 'title = "The ford"'])
def test_a_merge_conflict_in_a_save_is_named_and_the_backup_is_not_advised(key):
    played("hit 1 A")
    edit(key + "\n", CONFLICT.format(key, key))
    before = contents()
    error = refused("run", PREP, "next")
    assert f"line {line_of('<<<<<<<')}: git has left a merge conflict" in error
    assert "--restore" not in error and contents() == before


def test_a_merge_conflict_is_named_in_a_prep_file_a_library_and_a_config_file():
    for path in (PREP, folders.library_file("vitality"), folders.config_file()):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n" + CONFLICT.format("a = 1", "a = 2"))
        assert "line 2: git has left a merge conflict" in refused("check", path)


def test_the_same_marks_in_a_note_are_text():
    PREP.write_text(f'{FORD}notes = """\n{CONFLICT.format("left", "right")}"""\n')
    played("hit 1 A")
    assert lost() == 1


@pytest.mark.slow
def test_a_long_chain_of_party_files_is_not_called_a_loop():
    Path("0.toml").write_text(FORD)
    for number in range(1, 52):
        Path(f"{number}.toml").write_text(f'party = "{number - 1}.toml"')
    assert estocade("show", "50.toml").returncode == 0
    assert refused("show", "51.toml").startswith("51.toml: its party is passed down through more than 50 prep files")
    played("hit 1 A", file="0.toml")
    assert lost("51.toml") == 1


def large_library(last_entry=""):
    path = folders.library_file("vitality")
    path.parent.mkdir(parents=True)
    entries = [f'[[creature]]\nname = "Beast {number}"\nhp = {number}\ncon = 10\n' for number in range(1, 301)]
    path.write_text("".join(entries) + last_entry)
    return path


@pytest.mark.parametrize(
    "entry",
    [
        '[[creature]]\nname = "Yeti"\nfrench = "Migou"\nhp = 77\ncon = 10',
        "[[Créature]]\nNom = « Yeti »\nfrançais = 'Migou'\nhp = 77\ncon = 10",
        '[[creature]]\nname = "Yeti"\n"français" = "Migou"\nnotes = """\n[[creature]]\n"""\nhp = 77\ncon = 10',
    ],
)
def test_a_large_library_gives_each_monster_however_it_is_written(entry):
    large_library(entry)
    fight = played("add beast 250", "add migou").fight
    assert [(each.name, each.vitality) for each in fight.creatures[2:]] == [("Beast 250", 250), ("Migou", 77)]


def test_a_fault_in_a_large_library_is_named_when_its_monster_is_used_and_by_check():
    path = large_library('[[creature]]\nname = "Yeti"\nhpp = 77\n')
    played("add goblin")
    assert "line 1203: " in refused("run", PREP, "add yeti")
    assert "line 1203: " in refused("check", path)


def test_a_setting_typed_below_a_table_of_the_config_file_is_told_where_it_belongs():
    path = folders.config_file()
    path.parent.mkdir(parents=True)
    path.write_text('[options]\nlanguage = "en"\n[keys]\ntheme = "light"')
    assert refused("check", path).count("belongs at the top of the file") == 2
