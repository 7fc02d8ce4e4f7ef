"""The demos, played by doing just what each hint says."""

import re

import pytest

from saves.fights.opening import EXAMPLES
from tests.support.desk import Desk
from tests.support.needs import seeds
from tui.dashboard.tutorial import lesson, next_lesson

TAUGHT = {
    "vitality": {"spell", "rider", "full-attack", "own-roll", "critical", "hit", "forecast"},
    "hit-points": {"spell", "rider", "full-attack", "own-roll", "critical", "hit", "forecast"},
    "rhapsody": {"attack", "hit", "charge", "forecast"},
}
# The keys that a hint spells, after its colon.
SPELT = {"Enter": "\r", "Entrée": "\r", "fireball": "fireball ", "feu": "boule de feu "}
FIXED = {"start": "n", "next": "n", "initiative": "\r\r", "owed": "\r\r", "reveal": ":reveal\r", "forecast": "%%"}


def demo(system, language, seed):
    family = "rhapsody" if system == "rhapsody" else "d20"
    prep = (EXAMPLES / (f"{family}.toml" if language == "en" else f"{family}.fr.toml")).read_text(encoding="utf-8")
    if system == "hit-points":
        prep = f'system = "{system}"\n{prep}'
    return Desk(prep, language=language, seed=seed)


def hint_of(desk):
    machine = desk.dashboard.machine
    name = next_lesson(desk.session.game, machine.keys, machine.used)
    return name, lesson(desk.session, machine.keys, machine.used)


def keys_in(name, hint):
    if name in FIXED:
        return FIXED[name]
    keys = ""
    for word in re.findall(r"[=\w']+", hint.rpartition(":")[2]):
        if word.startswith("="):
            keys += f"{word} "
        elif word in SPELT or len(word) == 1 or word.isupper():
            keys += SPELT.get(word, word)
    return keys


@pytest.mark.sample(1)
@pytest.mark.parametrize("seed", seeds(1, 6))
@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("system", TAUGHT)
def test_doing_what_each_hint_says_leads_through_every_lesson(system, language, seed):
    desk = demo(system, language, seed)
    seen = set()
    for _ in range(90):
        name, hint = hint_of(desk)
        assert len(hint) < 80, "it fits the smallest screen"
        if name == "done":
            break
        seen.add(name)
        desk.send(keys_in(name, hint))
        machine = desk.dashboard.machine
        assert (machine.complaint, machine.mode) == (None, None), hint
    assert name == "done" and "rest" not in seen
    assert TAUGHT[system] - seen <= {"forecast"} - set(desk.dashboard.machine.keys.values())
    if system != "rhapsody":
        assert {"class": "wizard", "level": 3, "left": 1, "max": 2} in desk["Malo"]["slots"]
    for entry in desk.session.game.log:
        sides = {each.name: each.side for each in desk.session.game.fight.creatures}
        assert all(sides[event.by] != sides[event.who] for event in entry.events if event.by), "nobody hits a friend"


@pytest.mark.sample(1)
@pytest.mark.parametrize("system", TAUGHT)
def test_undo_takes_the_hint_back_and_doing_it_again_moves_on(system):
    desk = demo(system, "en", 1)
    for _ in range(14):
        name, hint = hint_of(desk)
        actions = len(desk.session.game.log)
        desk.send(keys_in(name, hint))
        if len(desk.session.game.log) == actions + 1:
            following = hint_of(desk)
            desk.send("u")
            assert hint_of(desk) == (name, hint)
            desk.send("y")
            assert hint_of(desk) == following


def test_rest_is_taught_only_once_the_fight_is_won():
    desk = demo("vitality", "en", 1)
    assert "The fight is won" in desk.type("n:roll all\r:set state=dead on foes\r")
    assert "That is all you need" in desk.type("r\r")


@pytest.mark.parametrize("system", TAUGHT)
def test_the_french_demo_holds_the_same_fight(system, tmp_path):
    def numbers(language):
        desk = demo(system, language, 1)
        desk.session.close()
        creatures = desk.json["creatures"]
        for file in tmp_path.glob("*.toml"):
            file.unlink()
        return re.sub(r"'(?:public_)?name': (['\"]).*?\1,?", "", str(creatures))

    assert numbers("en") == numbers("fr")
