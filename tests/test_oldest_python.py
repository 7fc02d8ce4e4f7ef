"""What the oldest Python that we allow gets wrong, caught on any Python."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[^{}]*\}+)\+")


def test_no_pattern_repeats_a_group_possessively():
    """Before 3.11.5, such a repeat may keep part of a turn that failed. `(?>(?:...)*)` is safe."""
    found = []
    for package in ("rules", "saves", "tui"):
        for path in (ROOT / package).rglob("*.py"):
            if POSSESSIVE_GROUP.search(path.read_text(encoding="utf-8")):
                found.append(str(path.relative_to(ROOT)))
    assert found == []
