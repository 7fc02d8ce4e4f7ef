"""The manual gives every key and every option, with its French spellings."""

from pathlib import Path

import pytest

from rules.fight.shared_keys import OPTION_KEYS
from rules.systems import SYSTEMS, system_named
from saves.prep.keys import creature_keys

DOCS = Path(__file__).parents[2] / "docs"


def undocumented(words, page):
    """A key stands in a row's first cell, and its French in the second."""
    lines = (DOCS / page).read_text(encoding="utf-8").splitlines()
    rows = [line.split("|")[1:3] for line in lines if line.startswith("| `")]
    missing = []
    for key in words:
        own = " ".join(english + french for english, french in rows if f"`{key}`" in english)
        missing += [spelling for spelling in (key, *words.french(key)) if f"`{spelling}`" not in own]
    return missing


@pytest.mark.parametrize("system", list(SYSTEMS))
def test_every_key_has_a_row_with_its_french(system):
    assert undocumented(creature_keys(system_named(system)).words, "files.md") == []


@pytest.mark.parametrize("system", list(SYSTEMS))
def test_every_option_has_a_row_with_its_french(system):
    assert undocumented((OPTION_KEYS | system_named(system).option_keys).words, "house-rules.md") == []
