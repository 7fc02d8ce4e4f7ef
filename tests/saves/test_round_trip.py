"""Save then load changes nothing, and undo restores the exact state."""

from pathlib import Path

import pytest

from saves.format.reader import read_save
from saves.format.tables import refuse_if_unreadable
from tests.support.fights import bytes_of
from tests.support.needs import seeds
from tests.support.random_play import SYSTEMS, random_play

pytestmark = [pytest.mark.parametrize("system", SYSTEMS), pytest.mark.parametrize("seed", seeds(1, 2, 40))]


def reloaded(game, ending=b""):
    return read_save(bytes_of(game) + ending, Path("test.fight.toml"))


@pytest.mark.sample(1)
def test_save_then_load_changes_nothing(system, seed):
    for table, before, command in random_play(system, seed):
        refuse_if_unreadable(table.fight, before)
        assert reloaded(table.game).fight == table.fight, command
    for again in (reloaded(table.game), reloaded(table.game, b"# the history is now parsed in full")):
        assert list(again.log) == list(table.game.log)
        assert bytes_of(again) == bytes_of(table.game)


@pytest.mark.sample(1)
def test_undo_and_redo_restore_each_state_from_the_file(system, seed):
    states = []
    for table, before, _ in random_play(system, seed):
        states = [*(states or [before])[: len(table.game.log)], table.fight]
    game = reloaded(table.game)
    for state in reversed(states[:-1]):
        game = game.undone()
        assert game.fight == state
    game = reloaded(game)
    for state in states[1:]:
        game = game.redone()
        assert game.fight == state
    assert list(game.log) == list(table.game.log)
