"""A step of migration reaches every table of its kind, wherever an old save holds one."""

import tomllib

import pytest

from saves.format import migration
from saves.format.reader import read_save
from tests.support.fights import SAVE, bytes_of, complaint, played
from tests.support.frozen import frozen, frozen_text


def add_step(monkeypatch, kind, **keys):
    monkeypatch.setattr(migration, "_STEPS", [*migration._STEPS, (kind, lambda table, _: table.update(keys))])


def every_state(game):
    while game.redos:
        game = game.redone()
    yield game.fight
    while game.undos:
        game = game.undone()
        yield game.fight


def test_an_old_save_is_written_again_in_todays_format():
    assert tomllib.loads(bytes_of(frozen(1, "vitality")).decode())["format"] == 3


@pytest.mark.parametrize(("number", "name"), [(1, "vitality"), (1, "rhapsody"), (2, "rhapsody"), (2, "casting")])
def test_each_pc_has_a_lasting_id_and_each_roll_an_id_at_every_step_of_the_history(number, name):
    for fight in every_state(frozen(number, name)):
        assert all(bool(each.lasting_id) == (each.side != "foe") for each in fight.creatures)
        assert all(roll.id for roll in fight.owed)


def test_a_step_reaches_the_effects_in_the_history_and_in_owed_rolls(monkeypatch):
    monkeypatch.setattr(
        migration, "_STEPS", [*migration._STEPS, ("effect", lambda table, _: table.update(secret=True))]
    )
    game = frozen(2, "vitality")
    assert game.fight.owed[0].failed[0].effect.secret
    effects = [effect for fight in every_state(game) for each in fight.creatures for effect in each.effects]
    assert len(effects) > 20
    assert all(effect.secret for effect in effects)


def test_a_step_reaches_the_sheet_of_a_creature_that_is_being_summoned(monkeypatch):
    add_step(monkeypatch, "sheet", hp=77)
    assert summoned(after_the_casting()).sheet.hp == 77


def test_the_spells_under_way_in_an_old_save_come_to_pass():
    game = after_the_casting()
    assert summoned(game).name == "Fiendish ape"
    assert "Call lightning" in [effect.name for effect in game.fight.creatures[0].effects]


def after_the_casting():
    SAVE.write_text(frozen_text(2, "casting"), encoding="utf-8")
    return played("roll 30", "roll 30", *["roll all", "next"] * 4, file=SAVE)


def summoned(game):
    return next(each for each in game.fight.creatures if each.summoned)


def test_a_fault_in_an_old_save_is_still_named_with_its_line():
    text = frozen_text(2, "casting").replace('name = "Ysolde"', "name = 12", 1)
    line = text.split("\n").index("name = 12") + 1
    assert f"line {line}" in complaint(read_save, text.encode(), SAVE)


@pytest.mark.parametrize("name", ["vitality", "hit-points"])
def test_what_an_old_save_has_spent_is_still_spent_from_its_pools(name):
    spent = {each.pool: each for fighter in frozen(2, name).fight.creatures for each in fighter.spent}
    assert (spent["wand of cure light wounds"].uses, spent["cinder breath"].wait) == (1, 2)
    assert (spent["rage"].uses, spent["rage"].is_daily, spent["rage"].in_this_fight) == (1, True, True)
