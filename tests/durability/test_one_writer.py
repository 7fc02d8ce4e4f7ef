"""A fight has one writer. Readers never wait."""

import os
import signal
from pathlib import Path

import pytest

from rules.refusal import Refusal
from saves.fights import opening
from saves.fights.opening import FightFile, TakenOver
from tests.support.fights import PREP, SAVE, contents, dashboard, loaded, lost, played, ran, refused


@pytest.mark.parametrize("flags", [(), ("--fresh",)])
@pytest.mark.slow
def test_a_second_writer_is_refused_and_told_who_holds_the_fight(flags):
    played("hit 1 A")
    with dashboard(SAVE) as holder:
        before = contents()
        error = refused("run", PREP, "hit 1 A", *flags)
        assert f"process {holder.process.pid} on {os.uname().nodename}" in error
        assert "--take-over" in error
        assert lost() == 1
        assert contents() == before


@pytest.mark.slow
def test_a_dashboard_that_is_taken_over_says_so_and_ends():
    played("hit 1 A")
    with dashboard(PREP) as old, dashboard("--take-over") as new:
        assert old.wait_for_exit() == 1
        assert b"was taken over" in old.received
        assert str(new.process.pid) in refused("run", PREP, "next")  # the old one has not freed the new one's lock
        new.type("A2\r")
        new.wait_for("8997")
    assert lost() == 3


@pytest.mark.slow
def test_a_frozen_dashboard_is_taken_over_and_never_writes_again():
    played("hit 1 A")
    with dashboard(PREP) as old:
        old.process.send_signal(signal.SIGSTOP)
        old.type("A50\r")
        ran("hit 2 A", "--take-over")
        after = SAVE.read_bytes()
        old.process.send_signal(signal.SIGCONT)
        old.wait_for_exit()
    assert SAVE.read_bytes() == after
    assert lost() == 3


def test_a_writer_taken_over_after_its_last_check_cannot_finish(monkeypatch):
    played("hit 1 A")
    old, game, before = FightFile(SAVE.resolve()), loaded(SAVE), SAVE.read_bytes()
    monkeypatch.setattr(opening, "back_up", lambda path: FightFile(path, take_over=True).close())
    with pytest.raises(TakenOver):
        old.write(game.undone())
    old.close()
    assert SAVE.read_bytes() == before


def test_a_lock_file_that_nobody_holds_needs_nothing():
    played("hit 1 A")
    Path(f".{SAVE}.lock").write_text(f"{os.getpid()}\n")  # a dead holder's number may be a live process's by now
    ran("hit 1 A")
    assert lost() == 2


def test_a_new_fight_does_not_take_a_name_that_was_taken_meanwhile():
    played("hit 1 A")
    with pytest.raises(Refusal, match=r"file\.exists"):
        FightFile.create(SAVE.resolve())
