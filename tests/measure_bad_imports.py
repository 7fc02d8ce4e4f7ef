"""Measures the CPU time that bad input takes the importers: python tests/measure_bad_imports.py"""

import sys
import time
from contextlib import suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from rules.refusal import Refusal
from saves.importers.block import LONGEST_TEXT
from saves.importers.reading import read_blocks
from tests.support.monster_files import DRAGON, PATHFINDER, SAMPLES

SCRAPS = [" ", "\n\t", "(", "9", "[", "*a", "> ", "<b>", "<!--", "<a ", "|", "Init +1 ", "Hit Dice: 1 ", "\u0301"]
REPEATED_LENGTH = 100_000


def seconds(text):
    started = time.process_time()
    with suppress(Refusal):
        read_blocks(text)
    return time.process_time() - started


def main():
    files = [*SAMPLES.values(), DRAGON]
    too_much = [text * copies for text in files for copies in (1_001, LONGEST_TEXT // len(text), 20_000)]
    heaps = [scrap * (REPEATED_LENGTH // len(scrap)) for scrap in SCRAPS]
    repeated = [start + heap for heap in heaps for start in ("", "# Title\n", "<html>", PATHFINDER)]
    refusing = max(map(seconds, too_much))
    print(f"The slowest refusal of input past a limit took {refusing:.2f} s.")
    print(f"The slowest {REPEATED_LENGTH:,} characters of one repeated scrap took {max(map(seconds, repeated)):.2f} s.")
    return int(refusing > 1)


if __name__ == "__main__":
    sys.exit(main())
