import re
from pathlib import Path

from tests.support.processes import estocade


def test_a_checksum_too_large_to_write_again_is_refused_with_its_line():
    Path("ford.toml").write_text('[[creature]]\nfrom = "orc"')
    estocade("run", "ford.toml", "hit 1")
    save = Path("ford.fight.toml")
    save.write_text(re.sub(r"(?m)^checksum = \d+", f"checksum = {10**30}", save.read_text()))
    finished = estocade("run", "ford.toml", "hit 1")
    assert finished.returncode == 1 and re.search(r"line \d+: checksum", finished.stderr)
