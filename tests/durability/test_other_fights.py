"""No way of starting, naming or opening a fight destroys another, or writes to a prep file."""

from pathlib import Path

import pytest

from saves.disk import folders
from tests.support.fights import FORD, PREP, SAVE, contents, dashboard, loaded, lost, played, ran, refused


def test_a_prep_file_is_never_written_to():
    PREP.write_text(FORD)
    before = PREP.stat()
    ran("hit 1 A", "save", "save ford", "save ford.toml", "new ford", "open ford.toml", "hit 1 A")
    ran("hit 1 A", "--fresh")
    assert (PREP.read_text(), PREP.stat().st_ino, PREP.stat().st_mtime_ns) == (FORD, before.st_ino, before.st_mtime_ns)


def test_a_prep_file_with_an_editors_backup_is_still_a_prep_file():
    Path("ford.toml.bak").write_text(FORD)
    ran("hit 1 A", "--fresh")
    assert (PREP.read_text(), lost(SAVE)) == (FORD, 1)


@pytest.mark.parametrize("name", ["ford.txt", "FORD.TOML", "ford", "le gué (2).toml", "gu\udce9.toml"], ids=ascii)
def test_a_prep_file_of_any_name_and_its_save_are_one_fight(name):
    Path(name).write_text(FORD.replace('title = "The ford"', ""))
    played("hit 1 A", file=name)
    [save] = Path().glob("*.fight.toml")
    assert lost(name) == 1
    ran("hit 2 A", "--fresh", file=save)
    assert lost(save) == 2


def test_each_fresh_start_keeps_the_old_fight():
    for damage in (1, 2, 3):
        ran(f"hit {damage} A", "--fresh")
    assert [lost(name) for name in ("ford-old", "ford-old-2", "ford")] == [1, 2, 3]


def test_fresh_does_not_move_a_folder_aside():
    Path("campaign").mkdir()
    assert "not a file" in refused("run", "campaign", "--fresh")
    assert [path.name for path in Path().iterdir()] == ["campaign"]


def test_a_folder_does_not_hide_the_fight_of_the_same_name():
    played("hit 1 A")
    Path("ford").mkdir()
    assert lost("ford") == 1


def test_a_misspelt_file_gets_a_suggestion_and_is_not_made():
    PREP.write_text(FORD)
    assert "Did you mean ford.toml?" in refused("run", "frod.toml", "next")
    assert list(contents()) == [PREP.name]


@pytest.mark.parametrize("name", ["crypt", "crypt.toml", "crypt.fight.toml", "keep", "keep.toml", "notes.txt"])
def test_save_never_overwrites(name):
    Path("crypt.toml").write_text(FORD)
    Path("notes.txt").write_text("mine")
    played("hit 1 A", "save keep")
    before = contents()
    assert "never overwritten" in refused("run", PREP, f"save {name}")
    assert contents() == before


def test_after_save_name_play_goes_on_in_the_new_file():
    ran("hit 1 A", "save keep", "hit 2 A")
    assert (lost(), lost("keep")) == (1, 3)


def test_new_takes_a_name_that_no_fight_has_played_or_not():
    Path("crypt.toml").write_text(FORD)
    ran("hit 1 A", "new Crypt", "hit 2 A", "new Crypt", "hit 4 A")
    assert [lost(name) for name in ("ford", "crypt", "crypt-2", "crypt-3")] == [1, 0, 3, 7]


def test_open_saves_the_fight_that_it_leaves():
    Path("crypt.toml").write_text(FORD)
    ran("hit 1 A", "open crypt", "hit 2 A")
    assert (lost(), lost("crypt")) == (1, 2)


@pytest.mark.slow
def test_a_fight_that_cannot_be_opened_leaves_this_one_as_it_is():
    Path("crypt.toml").write_text("nonsense")
    played("hit 1 A")
    with dashboard(PREP) as terminal:
        terminal.type("ocrypt\r")
        terminal.wait_for("crypt.toml, line 1")
        terminal.type("\x07A2\r")
        terminal.wait_for("8997")
    assert lost() == 3


@pytest.mark.slow
def test_each_demo_is_a_fresh_copy():
    for keys in ("A5\rq", "q"):
        with dashboard("demo") as terminal:
            terminal.type(keys)
            assert terminal.wait_for_exit() == 0
    assert sorted(len(loaded(path).log) for path in folders.fights_folder().glob("*.toml")) == [0, 1]
