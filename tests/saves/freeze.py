"""`python -m tests.saves.freeze [SAVE...]` freezes today's format, once, just before it is released.

It writes the last format's frozen saves again, and any that are named, which should use what the format has added.
"""

import json
import sys
from pathlib import Path
from zlib import crc32

from saves.format.reader import read_save
from saves.format.writer import FORMAT
from tests.support.fights import bytes_of
from tests.support.frozen import FROZEN
from tui.reports.as_json import fight_json


def freeze(save, folder):
    game = read_save(save.read_bytes(), save)
    data = bytes_of(game)
    last = fight_json(game.fight)
    while game.undos:
        game = game.undone()
    shown = json.dumps({"checksum": crc32(data), "last": last, "first": fight_json(game.fight)}, ensure_ascii=False)
    (folder / save.name).write_bytes(data)
    (folder / save.name.replace(".fight.toml", ".json")).write_text(shown + "\n", encoding="utf-8")


if __name__ == "__main__":
    folder = FROZEN / f"format-{FORMAT}"
    folder.mkdir()  # it refuses a format that is frozen already
    for save in [*FROZEN.glob(f"format-{FORMAT - 1}/*.fight.toml"), *map(Path, sys.argv[1:])]:
        freeze(save, folder)
