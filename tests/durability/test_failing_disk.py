"""Play goes on when the disk refuses, and says so until it relents."""

import resource
import shutil
from pathlib import Path

import pytest

from saves.disk import folders
from saves.fights import recent
from tests.support.fights import FORD, PREP, SAVE, contents, dashboard, lost, played
from tests.support.processes import estocade

pytestmark = pytest.mark.slow

needs_prlimit = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux limits another process")
FOLDER = Path("game")


@pytest.fixture(autouse=True)
def no_bytecode(monkeypatch):
    """Past a limit on file sizes, Python leaves a `.pyc` cut short in the checkout, and every later start fails."""
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


def leave_room(terminal, room):
    resource.prlimit(terminal.process.pid, resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))


@pytest.fixture
def stranded():
    """A dashboard with 7 unsaved points of damage, whose folder has become a file."""
    FOLDER.mkdir()
    (FOLDER / PREP).write_text(FORD)
    with dashboard(FOLDER / PREP) as terminal:
        terminal.type("A1\r")
        terminal.wait_for("8999")
        while FOLDER.is_dir():  # the app puts back a folder that is merely missing
            shutil.rmtree(FOLDER, ignore_errors=True)
            if not FOLDER.exists():
                Path("obstacle").touch()
                Path("obstacle").rename(FOLDER)
        terminal.type("7\r")
        terminal.wait_for(lambda text: "8992" in text and "NOT SAVED" in text and "not a folder" in text)
        yield terminal


@needs_prlimit
def test_with_a_full_disk_play_goes_on_under_a_warning_and_saving_resumes_by_itself():
    played("hit 1 A")
    with dashboard(PREP) as terminal:
        before = contents()
        leave_room(terminal, 100)
        terminal.type("A2\r")
        terminal.wait_for(lambda text: "8997" in text and "NOT SAVED" in text and "The disk is full." in text)
        terminal.type("jk4\r")
        assert "NOT SAVED" in terminal.wait_for("8993")
        assert {name: data for name, data in contents().items() if not name.endswith(".tmp")} == before
        leave_room(terminal, resource.RLIM_INFINITY)
        terminal.wait_for(lambda text: "NOT SAVED" not in text)
        assert lost() == 7


def test_run_prints_nothing_that_it_could_not_save():
    played("hit 1 A")
    before = contents()
    finished = estocade("run", PREP, "hit 2 A", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)))
    assert (finished.returncode, finished.stdout) == (1, "")
    assert "The fight is not saved." in finished.stderr
    assert contents() == before


@pytest.mark.parametrize(("name", "file"), [("spare/copy", "spare/copy.fight.toml"), ("spare/", f"spare/{SAVE}")])
def test_saving_elsewhere_ends_the_warning_and_play_goes_on_there(stranded, name, file):
    stranded.type(f"s{name}\r2\r")
    stranded.wait_for(lambda text: "8990" in text and "NOT SAVED" not in text)
    assert lost(file) == 10


def test_saving_resumes_once_the_folder_can_be_made_again(stranded):
    FOLDER.unlink()
    stranded.wait_for(lambda text: "NOT SAVED" not in text)
    assert lost(FOLDER / SAVE) == 8


def test_quitting_unsaved_warns_first_and_then_keeps_a_copy(stranded):
    stranded.type("q")
    stranded.wait_for("quit again")
    stranded.type("q")
    stranded.wait_for_exit()
    assert b"ford-rescued.fight.toml" in stranded.received
    assert lost(folders.fights_folder() / "ford-rescued") == 8


def test_a_hang_up_while_unsaved_leaves_a_copy_that_estocade_alone_resumes(stranded):
    stranded.hang_up()
    stranded.process.wait(30)
    assert lost(recent.last().save) == 8


def test_an_unsaved_fight_is_not_left_for_another(stranded):
    stranded.type(":new The crypt\r")
    assert "The ford" in stranded.wait_for("This fight is not saved.")


def test_a_save_deleted_while_open_is_written_again():
    played("hit 3 A")
    with dashboard(PREP) as terminal:
        SAVE.unlink()
        terminal.type("q")
        assert terminal.wait_for_exit() == 0
    assert lost() == 3


@pytest.mark.slow
def test_a_kill_while_unsaved_loses_nothing_that_was_shown(stranded):
    stranded.process.kill()
    stranded.process.wait(30)
    FOLDER.unlink()
    with dashboard(FOLDER / SAVE, "--take-over") as terminal:
        assert "NOT SAVED" not in terminal.wait_for(lambda text: "8992" in text and "rescue copy" in text)
    assert "vitality = 8992" in (FOLDER / SAVE).read_text()
