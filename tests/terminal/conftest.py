from pathlib import Path

import pytest

from tests.support.sparring import PREP


@pytest.fixture
def fight():
    Path("ford.toml").write_text(PREP, encoding="utf-8")
    return "ford.toml"
