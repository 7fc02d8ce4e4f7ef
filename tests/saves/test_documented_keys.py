"""docs/files.md gives every key, with its French spellings."""

from pathlib import Path

import pytest

from rules.fight.shared_keys import OPTION_KEYS
from rules.systems import SYSTEMS, system_named
from saves.prep.keys import creature_keys

PAGE = Path(__file__).parents[2] / "docs" / "files.md"


@pytest.mark.parametrize("system", list(SYSTEMS))
def test_every_key_has_a_row_with_its_french(system):
    rows = PAGE.read_text(encoding="utf-8").splitlines()
    words = (creature_keys(system_named(system)) | OPTION_KEYS | system_named(system).option_keys).words
    for key in words:
        own = " ".join(row for row in rows if row.startswith(f"| `{key}`"))
        assert [spelling for spelling in (key, *words.french(key)) if f"`{spelling}`" not in own] == []
