"""Saves of each released format, which every version must open whole. Never regenerate them: mend the reader."""

import tomllib
from zlib import crc32

import pytest

from saves.format.reader import read_save
from tests.support.fights import SAVE, bytes_of, holds
from tests.support.frozen import frozen, frozen_text
from tui.wording.events import sentence
from tui.wording.words import Words

CHECKSUMS = {
    (1, "vitality"): 2818281375,
    (1, "rhapsody"): 3304467968,
    (2, "vitality"): 2314376347,
    (2, "hit-points"): 835028697,
    (2, "rhapsody"): 950773670,
}
pytestmark = pytest.mark.parametrize(("number", "system"), CHECKSUMS)


def test_the_files_are_as_they_were_first_written(number, system):
    assert crc32(frozen_text(number, system).encode()) == CHECKSUMS[number, system]


def test_nothing_is_lost_in_reading_and_writing_again(number, system):
    text = frozen_text(number, system)
    game = read_save(f"{text}# the history is now parsed in full".encode(), SAVE)
    old = {key: value for key, value in tomllib.loads(text).items() if key not in ("format", "end")}
    assert holds(tomllib.loads(bytes_of(game).decode()), old)


def test_every_event_has_words_and_every_step_can_be_undone_and_redone(number, system):
    game = first = frozen(number, system)
    for event in (event for entry in game.log for event in entry.events):
        assert not sentence(Words("en", system), event).startswith("log.")
    for _ in first.log:
        game = game.undone()
    assert (game.fight.round, game.fight.owed, len(game.log)) == (0, (), 0)
    for _ in first.log:
        game = game.redone()
    assert game.fight == first.fight
