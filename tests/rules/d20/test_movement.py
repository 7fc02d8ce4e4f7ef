import pytest

from rules.d20.numbers.movement import speeds
from tests.support.party import THUG, WIZARD, acting


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["use haste on Thug"], {"": 40, "swim": 70}),
        (["use haste on Thug", "use expeditious retreat 1 on Thug"], {"": 50, "swim": 70}),
        (["use fly on Thug"], {"": 20, "swim": 40, "fly": 60}),
        (["effect Lame moves=half on Thug", "effect blinded on Thug"], {"": 5, "swim": 10}),
        (["use solid fog on Thug"], {"": 5, "swim": 5}),
    ],
)
def test_spells_and_conditions_change_speeds(lines, expected):
    table = acting(WIZARD, THUG | {"speed": "20, swim 40"})
    table.run(*lines)
    assert speeds(table.fight.creatures[1], table.fight.options) == expected
