"""The saves that each released format has left in `tests/saves/frozen/`."""

from pathlib import Path

from saves.format.reader import read_save
from tests.support.fights import SAVE

_FROZEN = Path(__file__).parents[1] / "saves/frozen"
_FOLDERS = {1: _FROZEN, 2: _FROZEN / "format-2"}


def frozen_text(number, system):
    return (_FOLDERS[number] / f"{system}.fight.toml").read_text(encoding="utf-8")


def frozen(number, system):
    return read_save(frozen_text(number, system).encode(), SAVE)
