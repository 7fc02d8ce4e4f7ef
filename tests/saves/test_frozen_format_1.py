"""What the frozen saves of format 1 hold, and how they play on."""

from unittest.mock import ANY

from tests.support.fights import SAVE, played
from tests.support.frozen import frozen, frozen_text
from tui.reports.as_json import fight_json


def test_what_the_vitality_save_holds():
    game = frozen(1, "vitality")
    fight, state = game.fight, fight_json(game.fight)
    assert (fight.title, fight.options.enemy_health, fight.options.critical_dice) == (
        "Le gué des aulnes",
        "bar",
        (1, 2, 4),
    )
    assert (state["round"], len(game.log), game.redone().log[-1].command) == (1, 11, "hit 2 nonlethal Z")
    assert state["pending"] == [
        {"id": ANY, "creature": "Brakka", "roll": "stun", "dc": 9},
        {"id": ANY, "creature": "Sylf", "roll": "save", "dc": 15},
    ]
    creatures = {each.name: each for each in fight.creatures}
    assert {name: (each.handle, each.vitality, each.wounds) for name, each in creatures.items()} == {
        "Brakka": ("A", 37, 13),
        "Sylf": ("B", 25, 12),
        "Orc 1": ("C", 0, 0),
        "Orc 2": ("D", 0, 12),
        "Troll": ("Z", 63, 23),
    }
    brakka, troll = creatures["Brakka"], creatures["Troll"]
    assert (brakka.holding, creatures["Sylf"].temporary, creatures["Orc 1"].state) == ("ready", 5, "dying")
    assert [(each.name, each.ends, each.bonuses[0].type) for each in brakka.effects] == [("Bless", 10, "morale")]
    assert (troll.hidden, troll.alias, troll.notes) == (True, "Something large", "Under the bridge.")
    assert [(each.name, each.damage, each.tags) for each in troll.effects] == [("Burning", "1d6", ("fire",))]


def test_the_vitality_save_can_be_played_on():
    SAVE.write_text(frozen_text(1, "vitality"), encoding="utf-8")
    fight = played("roll 20", "roll 2", "next", file=SAVE).fight
    sylf = next(each for each in fight.creatures if each.name == "Sylf")
    assert (sylf.temporary, sylf.vitality, fight.owed) == (0, 20, ())  # the 10 points that waited for her save


def test_what_the_rhapsody_save_holds():
    game = frozen(1, "rhapsody")
    fight, state = game.fight, fight_json(game.fight)
    assert (fight.title, fight.options.ties, state["round"], state["turn"]) == ("La citerne", "attacker", 1, "Isaure")
    assert (len(game.log), game.redone().log[-1].command) == (8, "lose 1 C")
    assert state["pending"] == [{"id": ANY, "creature": "Tancrède", "roll": "sequela", "dice": 2}]
    isaure, tancrede, wyrm, bandit = fight.creatures
    assert [(each.physical, each.mental) for each in fight.creatures] == [(2, 6), (6, 2), (8, 0), (6, 6)]
    assert [(each.track, each.severity, each.name) for each in isaure.sequelae] == [
        ("physical", "grave", "broken wrist")
    ]
    assert (isaure.charge, isaure.sheet.weapon.damage, isaure.sheet.armour.name) == ("fresh", 2, "Mail")
    assert [(each.name, each.ends) for each in tancrede.effects] == [("Inspired", 5)]
    assert (wyrm.sheet.role, bandit.hidden, bandit.alias, bandit.handle) == ("boss", True, "A masked figure", "Z")
