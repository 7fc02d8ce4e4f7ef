"""An owed roll's id is never given twice, and a member of the party keeps one id from fight to fight."""

from contextlib import closing
from pathlib import Path

import pytest

from rules.fight import owed
from rules.fight.state import Answer
from rules.refusal import Refusal
from tests.support.fights import PREP, SAVE, loaded, played, session_of

SAVE_OWED = "hit 4 fort 15 on Brakka"


def roll_ids(game):
    return [roll.id for roll in game.fight.owed]


def lasting_ids(game):
    return {each.name: each.lasting_id for each in game.fight.creatures}


def test_an_undone_roll_never_lends_its_id_even_to_another_process():
    assert roll_ids(played(SAVE_OWED, SAVE_OWED)) == [1, 2]
    played("undo")
    assert roll_ids(played(SAVE_OWED)) == [1, 3]


def test_a_roll_that_is_owed_again_by_undo_or_redo_is_the_same_roll():
    assert roll_ids(played(SAVE_OWED, "roll 20", "undo", "undo", "redo")) == [1]


def test_the_next_fight_goes_on_counting():
    played(SAVE_OWED, "roll 20")
    Path("next.toml").write_text('party = "ford.toml"')
    assert roll_ids(played(SAVE_OWED, file=Path("next.toml"))) == [2]
    assert roll_ids(played("new The tower", SAVE_OWED)) == [2]


def test_an_answer_that_comes_twice_settles_no_other_roll():
    played(SAVE_OWED, SAVE_OWED)
    with closing(session_of(PREP)) as session:
        session.act("roll", lambda play: owed.answer(play, 1, Answer(20)))
        with pytest.raises(Refusal):
            session.act("roll", lambda play: owed.answer(play, 1, Answer(20)))
        assert roll_ids(session.game) == [2]


def test_a_pc_keeps_its_id_under_a_new_name_and_in_the_next_fight():
    game = played("set name=Korg on Brakka", "add Brakka side=pc hp=9 con=10", "new The tower")
    assert lasting_ids(game) == {"Korg": "brakka", "Brakka": "brakka+"}


def test_a_foe_has_no_lasting_id_until_it_joins_the_party():
    played("hit 1 on Orc")
    assert lasting_ids(loaded(SAVE))["Orc"] == ""
    assert lasting_ids(played("set side=ally on Orc"))["Orc"] == "orc"
