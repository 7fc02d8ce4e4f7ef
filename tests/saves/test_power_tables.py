"""[[power]] tables: where they may stand, how their faults are named, and what a fight keeps of them."""

import json

import pytest

from saves.disk import folders
from tests.support.powers import BRUTE, VICTIM, prep
from tests.support.processes import estocade

CREATURE = '\n[[creature]]\nname = "Korg"\nhp = 20\ncon = 12\n'


def written(folder, name, text):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def library(text):
    path = folders.library_file("vitality")
    return written(path.parent, path.name, text)


def hero_after(path, *lines):
    finished = estocade("run", path, *lines, "--json")
    assert finished.returncode == 0, finished.stderr
    return next(each for each in json.loads(finished.stdout)["creatures"] if each["name"] == "Hero")


@pytest.mark.parametrize(
    ("keys", "line", "words"),
    [
        ('svae = "fort"', 3, "Did you mean “save”?"),
        ('does = ["hti 3"]', 3, "“hti” is not a command"),
        ('does = ["hit 3 fyre"]', 3, "“fyre” is not a type of damage"),
        ('does = ["hit {levle}d6"]', 3, "Did you mean “level”?"),
        ('does = ["hit {level**2}d6"]', 3, "is not a sum"),
        ('does = ["hit {1/0}"]', 3, "is not a sum"),
        ('does = ["if purple: hit 3"]', 3, "“purple” is not a test"),
        ('fait = ["drain 1d6"]', 3, "Say how much, and of what"),
        ('does = ["hit 3"]\nsave = "ref"', 4, "“dc” is missing"),
        ('does = ["hit 3"]\nsaved = "half"', 4, "“save” is missing"),
        ('recharge = "soon"', 3, "is not a duration"),
        ('from = "Hex"', 3, "It starts from itself"),
        ('from = "Jinx"\n[[power]]\nname = "Jinx"\nfrom = "Hex"', 3, "It starts from itself: Hex, Jinx, Hex"),
        ('from = "firebal"', 3, "Did you mean “Fireball”?"),
    ],
)
def test_check_names_a_powers_fault_at_its_line(tmp_path, keys, line, words):
    path = written(tmp_path, "f.toml", f'[[power]]\nname = "Hex"\n{keys}\n{CREATURE}powers = ["Hex"]\n')
    finished = estocade("check", path)
    said = finished.stdout + finished.stderr
    assert finished.returncode != 0
    assert any(f"line {line}:" in row and words in row for row in said.splitlines()), said


def test_check_names_an_unknown_power_on_a_sheet(tmp_path):
    finished = estocade("check", written(tmp_path, "f.toml", f'{CREATURE}powers = ["rgae"]\n'))
    assert finished.returncode != 0
    assert "line 6:" in finished.stdout + finished.stderr


def test_check_names_a_fault_in_the_librarys_powers():
    finished = estocade("check", library('[[power]]\nname = "Hex"\ndoes = ["hti 3"]\n'))
    assert finished.returncode != 0
    assert "“hti”" in finished.stdout + finished.stderr


def test_a_party_files_power_serves_in_the_fight(tmp_path):
    written(tmp_path, "party.toml", prep(VICTIM, powers=[{"name": "Zap", "does": ["hit 7"]}]))
    path = written(tmp_path, "f.toml", f'party = "party.toml"\n{CREATURE}')
    assert hero_after(path, "use zap on Hero by Korg")["vitality"]["current"] == 33


def test_the_gms_own_power_wins_and_the_fight_keeps_its_copy(tmp_path):
    library('[[power]]\nname = "Fireball"\nfrom = "fireball"\nsave = ""\nsaved = []\ndoes = ["hit 7"]\n')
    path = written(tmp_path, "f.toml", prep(VICTIM, BRUTE))
    assert hero_after(path, "use fireball 5 on Hero by Brute")["vitality"]["current"] == 33
    library('[[power]]\nname = "Fireball"\ndoes = ["hit 1"]\n')
    assert hero_after(path, "use fireball 5 on Hero by Brute")["vitality"]["current"] == 26


def test_an_owed_save_keeps_its_consequences_from_one_process_to_the_next(tmp_path):
    hex = {"name": "Hex", "save": "will", "dc": 15, "does": ["drain 2 wis", "effect Hex 3 shaken"]}
    path = written(tmp_path, "f.toml", prep(VICTIM, BRUTE | {"powers": [hex]}))
    hero_after(path, "use hex on Hero")
    hero = hero_after(path, "roll 2")
    assert (hero["abilities"]["wis"], hero["conditions"]) == (10, ["Hex", "shaken"])
    assert hero_after(path, "undo")["conditions"] == []
