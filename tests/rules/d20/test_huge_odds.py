"""The short cuts that keep `odds` quick in a huge fight give the same figures as the long way, or none."""

import pytest

from rules.analysis.threats import listing
from tests.support.forecasts import creature, monster
from tests.support.table import Table
from tui.reports.as_json import odds_json
from tui.reports.as_text import odds_text

SYSTEMS = pytest.mark.parametrize("system", ["vitality", "hit-points"])
STAB = ["dagger +3 melee (1d4)"]
CROWD = (
    creature("Frail", "pc", hp=4, con=6, ac=14, attacks=STAB)
    + creature("Stout", "pc", hp=300, con=18, ac=14, attacks=STAB)
    + creature("Nimble", "pc", hp=12, con=10, dex=18, ac=14, attacks=STAB)
    + creature("Plated", "pc", hp=12, con=10, ac=14, fortification=75, attacks=STAB)
    + creature("Sly", "pc", hp=12, con=10, ac=14, sneak="6d6", attacks=STAB)
    + creature("Giant", hp=40, con=14, ac=14, attacks=["club +9 melee (1d4+55)"])
    + creature("Rat", hp=9, con=10, ac=14, attacks=["2 claws +1 melee (1d3)"])
    + monster("ghoul")
    + monster("shadow")
)


def table_of(system):
    return Table(f'system = "{system}"\n' + CROWD)


def rows_of(table):
    return {(row["attacker"], row["attack"], row["target"]): row for row in odds_json(table.fight)["threats"]}


def treat_as_huge(monkeypatch, work):
    monkeypatch.setattr(listing, "_LEAST_WORK", work)
    monkeypatch.setattr(listing, "_MOST_WORK", 0)


@pytest.mark.sample(1)
@SYSTEMS
def test_a_turn_that_is_not_summed_is_null_unless_it_cannot_drop(monkeypatch, system):
    table = table_of(system)
    with monkeypatch.context() as without_bounds:
        without_bounds.setattr(listing, "_is_harmless", lambda *_: False)
        exact = rows_of(table)
    assert not any(row["round_is_skipped"] for row in exact.values())
    treat_as_huge(monkeypatch, work=0)
    rows = rows_of(table)
    for key, row in rows.items():
        if not row["round_is_skipped"]:
            assert row == exact[key]
        elif key in exact:
            assert (row["round_drop"], row["drop"]) == (None, exact[key]["drop"])
    assert exact.keys() <= rows.keys()
    assert rows["Rat", "claws", "Stout"]["round_drop"] == 0
    assert rows["Giant", "club", "Stout"]["round_is_skipped"]  # massive damage, or a critical
    assert rows["Sly", "dagger", "Rat"]["round_is_skipped"]


@SYSTEMS
def test_the_work_goes_to_the_worst_threat_and_the_text_says_what_is_left(monkeypatch, system):
    table = table_of(system)
    assert "too large" not in list(odds_text(table.words, table.fight))[-1]
    exact = rows_of(table)
    treat_as_huge(monkeypatch, work=1)
    worst = ("Giant", "club", "Frail")
    assert [row for row in rows_of(table).values() if row["round_drop"]] == [exact[worst]]
    lines = list(odds_text(table.words, table.fight))
    assert "too large" in lines[-1]
    assert any(line.split()[:3] == ["Rat", "Frail", "?"] for line in lines)
