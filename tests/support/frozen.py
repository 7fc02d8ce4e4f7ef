"""The saves that each released format has left in `tests/saves/frozen/`, each beside what its release showed of it."""

import json
from pathlib import Path

from saves.format.reader import read_save
from tests.support.fights import SAVE

FROZEN = Path(__file__).parents[1] / "saves/frozen"


def frozen_names():
    """Gives the format and the name of each."""
    return sorted((int(path.parent.name.removeprefix("format-")), path.stem) for path in FROZEN.glob("*/*.json"))


def frozen_text(number, name):
    return (FROZEN / f"format-{number}/{name}.fight.toml").read_text(encoding="utf-8")


def frozen(number, name):
    return read_save(frozen_text(number, name).encode(), SAVE)


def as_released(number, name):
    """Gives the save's checksum, and its JSON as it stood `last` and, with all undone, `first`."""
    return json.loads((FROZEN / f"format-{number}/{name}.json").read_text(encoding="utf-8"))
