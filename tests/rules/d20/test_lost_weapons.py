"""A creature that has been disarmed is still drawn, and attacks with what it has left."""

import pytest

from tests.support.powers import duel
from tui.dashboard.panes.creature import details
from tui.text.lines import text_of
from tui.wording.words import Words

SWORD = "longsword +10/+5 melee (1d8+4)"
CLAW = "claw +10 melee (1d6)"


def disarmed(single_attack):
    table = duel(brute={"attacks": [single_attack], "full_attack": [SWORD]}, rolls="auto")
    assert "disarms" in " ".join(table.run("use disarm B by A", dice=[1, 20]))
    return table


@pytest.mark.parametrize("single_attack", [SWORD, CLAW])
def test_its_panel_offers_no_attack_with_the_lost_weapon(single_attack):
    fight = disarmed(single_attack).fight
    rows = [text_of(row) for row in details(Words("en", fight.system), fight, fight.creature(fight.turn), 60)]
    assert any("disarmed" in row for row in rows)
    assert not any("longsword +" in row for row in rows)


def test_a_full_attack_passes_over_a_routine_of_which_nothing_is_left():
    assert "claw" in disarmed(CLAW).run("attack full A", dice=[1])[0]
