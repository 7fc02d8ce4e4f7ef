"""A damaged save is left alone or kept aside, and its backup is offered. A newer one is not touched."""

from pathlib import Path

import pytest

from rules.refusal import Refusal
from saves.fights.paths import locate
from saves.format.reader import read_save
from tests.support.fights import BACKUP, FORD, PREP, SAVE, bytes_of, contents, edit, loaded, lost, played, ran, refused
from tests.support.processes import estocade


@pytest.mark.slow
def test_a_save_cut_at_any_length_is_refused_or_whole():
    played("note épée A", "next", "crit 3 A", "hit 1 B", "undo")
    whole = SAVE.read_bytes()
    history_end = whole.rindex(b"[end]")
    for length in range(len(whole)):
        try:
            game = read_save(whole[:length], SAVE)
        except Refusal:
            continue
        assert length > history_end
        assert bytes_of(game) == whole


@pytest.mark.parametrize("name", ["ford.fight.toml", "copy.toml"])
def test_a_cut_save_is_never_taken_for_a_prep_file(name):
    played("hit 1 A", f"save {name}")
    whole = Path(name).read_bytes()
    for length in (*range(20), len(whole) // 2):
        Path(name).write_bytes(whole[:length])
        assert locate(Path(name)).save.name == name
        with pytest.raises(Refusal, match=r"file\.damaged"):
            loaded(name)


@pytest.mark.sample(1)
@pytest.mark.parametrize("damage", [b"", b"\0" * 4096, bytes(range(256)), b"format = 1\n"], ids=len)
def test_the_latest_backup_is_offered_and_restoring_keeps_the_damaged_file(damage):
    played("hit 1 A")
    played("hit 2 A")
    played("hit 4 A")
    SAVE.write_bytes(damage)
    error = refused("run", PREP, "next")
    assert "after “hit 2 A”" in error
    assert f"estocade --restore {SAVE}" in error
    assert SAVE.read_bytes() == damage
    ran("--restore")
    assert (lost(), contents()["ford-damaged.fight.toml"]) == (3, damage)


def test_a_save_written_only_once_has_a_backup():
    played("hit 5 A")
    SAVE.write_text("")
    ran("--restore")
    assert lost() == 5


def test_a_deleted_save_with_no_prep_file_can_be_restored():
    played("hit 5 A")
    PREP.unlink()
    SAVE.unlink()
    assert "--restore" in refused("show", "ford")
    ran("--restore", file="ford")
    assert lost() == 5


def test_without_a_backup_the_prep_file_is_offered():
    played("hit 5 A")
    SAVE.write_text("format = 1\n")
    BACKUP.unlink()
    assert f"estocade --fresh {PREP}" in refused("show", PREP)
    assert "no backup" in refused("run", PREP, "--restore")


@pytest.mark.parametrize(
    ("damage", "cost"),
    [
        (lambda text: text.replace("con = 14", "con = many"), "drops 3 actions: hit 2 A, hit 3 A"),
        (lambda text: text[:200], "drops 3 actions."),
        (lambda text: "", "too little is left to count them"),
    ],
)
def test_restoring_says_how_many_actions_it_drops_before_and_after(damage, cost):
    played("hit 1 A")
    played("hit 2 A", "hit 3 A", "hit 4 A")
    SAVE.write_text(damage(SAVE.read_text()))
    assert cost in refused("show", PREP)
    assert cost in estocade("run", PREP, "--restore").stderr


def test_a_sound_save_is_not_restored_over():
    played("hit 5 A")
    assert "is not damaged" in refused("run", PREP, "--restore")


def test_starting_afresh_over_a_damaged_save_keeps_its_backup_too():
    played("hit 5 A")
    SAVE.write_text("")
    ran("hit 1 A", "--fresh")
    ran("--restore", file="ford-old")
    assert (lost(), lost("ford-old")) == (1, 5)


@pytest.mark.parametrize("flags", [(), ("--fresh",), ("--restore",), ("--take-over",)])
def test_a_newer_format_is_refused_and_left_untouched(flags):
    played("hit 1 A")
    edit("format = 3\n", "format = 4\n<syntax of the future>\n")
    before = contents()
    assert "from a newer Estocade" in refused("run", PREP, "next", *flags)
    assert contents() == before


def test_a_newer_format_is_known_wherever_its_key_stands():
    played("hit 1 A")
    edit("format = 3\n", "".join(f"key{number} = 1\n" for number in range(300)) + "format = 4\n")
    assert "from a newer Estocade" in refused("run", PREP, "--fresh")


def test_a_prep_file_named_like_a_save_is_told_so():
    SAVE.write_text(FORD)
    assert "a name that does not end in .fight.toml" in refused("show", SAVE)
