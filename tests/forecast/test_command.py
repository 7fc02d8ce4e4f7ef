"""`estocade forecast`, and `%` in the dashboard."""

import json
import os
import signal
import time
from pathlib import Path

import pytest

from tests.support.desk import Desk
from tests.support.forecasts import PARTY, creature, monster
from tests.support.processes import PATIENCE, Terminal, estocade
from tests.support.table import example

HERO = creature("Hero", "pc", level=5, hp=44, con=14, ac=19, attacks=["sword +10 melee (1d10+6)"])
needs_proc = pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="it finds the workers in /proc")


def written(text, name="fight.toml"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def forecast(*arguments):
    finished = estocade("forecast", "--seed", 1, "--fights", 30, "--jobs", 1, *arguments)
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout) if "--json" in arguments else finished.stdout


@pytest.mark.sample(1)
@pytest.mark.parametrize("system", ["vitality", "hit-points", "rhapsody"])
def test_the_json_adds_up_and_no_file_is_changed(system):
    file = written(example("rhapsody" if system == "rhapsody" else "vitality"))
    answer = forecast(file, "--system", system, "--json")
    assert (answer["fights"], answer["system"]) == (30, system)
    assert answer["party_wins"] + answer["foes_win"] + answer["draw"] == pytest.approx(1)
    assert 0.05 < answer["margin"] <= 0.169
    assert 1 <= answer["rounds"]["median"] <= answer["rounds"]["p90"]
    assert max(each["falls"] for each in answer["creatures"] if each["side"] == "pc") <= answer["any_falls"]
    assert all(each["dies"] <= each["falls"] for each in answer["creatures"])
    assert answer["wiped_out"] == answer["foes_win"]
    assert answer["any_dies"] <= answer["any_dies_worst"]
    assert [each.name for each in Path().glob("*.toml")] == [file]


def test_what_was_never_seen_is_under_a_bound():
    text = forecast(written(HERO + creature("Rat", hp=1, con=1)))
    assert "Someone dies under 9.6%   The party is wiped out under 9.6%   Someone falls under 9.6%" in text
    assert "attacks by Rat (none on the sheet)" in text


def test_it_says_what_it_leaves_out():
    cleric = creature("Oriane", "pc", hp=9, con=10, level=3, wis=15, **{"class": "cleric"})
    mage = creature("Malo", "pc", hp=9, con=10, int=16, powers=["haste", "magic missile"], **{"class": "wizard"})
    said = forecast(written(cleric + mage + monster("orc")), "--json")["not_played"]
    assert "the true spells of Oriane (our usual ones stand in)" in said
    assert any(each.startswith("any limit on Malo's Haste") for each in said)


@pytest.mark.parametrize(
    ("prep", "said", "result"),
    [
        (HERO, "No foe is standing", "party_wins"),
        (monster("orc"), "Nobody stands on the party's side", "foes_win"),
        ('title = "Empty"', "Nobody is standing", "draw"),
        (HERO + creature("Wall", hp=9, con=10, immune=["weapons"]), "Nobody can hurt anyone", "draw"),
    ],
)
def test_a_fight_that_needs_no_playing_gets_a_plain_answer_at_once(prep, said, result):
    assert said in forecast(written(prep), "--fights", 10**9)
    assert forecast("fight.toml", "--fights", 10**9, "--json")[result] == 1


def test_vary_gives_a_row_for_each_number():
    file = written(HERO + monster("orc", 2))
    rows = forecast(file, "--vary", "orcs=0..1,12", "--json")["rows"]
    assert [(row["count"], len(row["creatures"])) for row in rows] == [(0, 1), (1, 2), (12, 13)]
    assert rows[1]["party_wins"] > rows[2]["party_wins"]
    assert [text.split()[0] for text in forecast(file, "--vary", "orc=1..2").splitlines()[2:5]] == ["Orc", "1", "2"]


def test_a_day_gives_each_fight_and_the_whole():
    written(HERO + monster("ogre", 2), "a.toml")
    written('party = "a.toml"\n' + monster("orc"), "b.toml")
    answer = forecast("a.toml", "b.toml", "--json")
    first, second = answer["day"]
    assert second["fights"] == round(30 * first["party_wins"]) < 30
    assert answer["party_wins"] == pytest.approx(first["party_wins"] * second["party_wins"])
    assert "The whole day · 30 days" in forecast("a.toml", "b.toml")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--vary", "orc"], "as in orc=2..8"),
        (["--vary", "orc=8..2"], "as in orc=2..8"),
        (["--vary", "elf=1..2"], "It has: Hero, Orc"),
        (["--vary", "orc=1", "--vary", "hero=2"], "--vary"),
        (["--fights", "0"], "--fights"),
        (["--foe-tactics", "cunning"], "cunning"),
        (["crypt.toml"], "crypt.toml is played under"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, said):
    written(example("rhapsody"), "crypt.toml")
    finished = estocade("forecast", written(HERO + monster("orc")), *arguments)
    assert finished.returncode in (1, 2)
    assert said in finished.stderr


@pytest.mark.slow
def test_a_seed_gives_the_same_answer_on_any_number_of_cores():
    file = written(PARTY + monster("ghoul", 3) + monster("troll"))
    one, three = (forecast(file, "--json", "--fights", 150, "--jobs", jobs) for jobs in (1, 3))
    assert one == three


def workers_of(pid):
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            command = stat.with_name("cmdline").read_bytes()
            state, parent = stat.read_text().rpartition(")")[2].split()[:2]
        except OSError:
            continue
        if int(parent) == pid and state != "Z" and b"spawn_main" in command:
            found.append(int(stat.parent.name))
    return found


def assert_they_end(pids):
    def is_running(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
        except OSError:
            return False

    assert pids
    deadline = time.monotonic() + PATIENCE
    while any(map(is_running, pids)):
        assert time.monotonic() < deadline, "a worker lives on"
        time.sleep(0.05)


@pytest.mark.slow
@needs_proc
def test_ctrl_c_prints_what_there_is():
    with Terminal("forecast", written(HERO + monster("ogre")), "--fights", 10**8, "--jobs", 2) as terminal:
        terminal.wait_for("Ctrl+C")
        workers = workers_of(terminal.process.pid)
        terminal.type("\x03")
        assert terminal.wait_for_exit() == 130
        assert "Someone dies" in terminal.text
        assert "Stopped after" in terminal.text
    assert_they_end(workers)


@pytest.mark.slow
@needs_proc
def test_the_fights_of_a_worker_that_dies_are_still_played():
    file = written(HERO + monster("ogre"))
    with Terminal("forecast", file, "--fights", 4000, "--jobs", 2) as terminal:
        terminal.wait_for("Ctrl+C")
        os.kill(workers_of(terminal.process.pid)[0], signal.SIGKILL)
        assert terminal.wait_for_exit() == 0
        assert "4,000 fights" in terminal.text


@pytest.mark.slow
@needs_proc
@pytest.mark.parametrize("ending", ["close", "clean view", "quit", "hang up", "kill"])
def test_the_workers_end_with_the_pane_or_the_dashboard(ending):
    with Terminal(written(PARTY + monster("troll", 3))) as terminal:
        terminal.wait_for("help")
        terminal.type("%")
        terminal.wait_for("Someone dies")
        workers = workers_of(terminal.process.pid)
        if ending == "kill":
            terminal.process.kill()
        elif ending == "hang up":
            terminal.hang_up()
        else:
            terminal.type({"close": "%", "clean view": "v", "quit": "q"}[ending])
        if ending in ("close", "clean view"):
            terminal.wait_for(lambda text: "Someone dies" not in text)
        assert_they_end(workers)


@pytest.mark.slow
def test_an_action_starts_the_forecast_afresh():
    with Terminal(written(HERO + monster("orc"))) as terminal:
        terminal.wait_for("help")
        terminal.type(":forecast\r")
        terminal.wait_for("Someone falls")
        terminal.type(":remove Orc\r")
        terminal.wait_for("No foe is standing")
        terminal.type("u")
        terminal.wait_for("Someone dies")


def test_the_prompt_knows_the_word():
    assert "Show or hide the forecast" in Desk(HERO).type(":forecast")


def test_the_clean_view_never_opens_it():
    desk = Desk()
    for keys in ("v%", ":forecast\r"):
        assert "Forecast" not in desk.type(keys)
    assert not desk.dashboard.machine.is_forecast_shown


@pytest.mark.slow
def test_one_more_foe_is_tried_and_the_fight_does_not_change():
    with Terminal(written(HERO + monster("orc"))) as terminal:
        terminal.wait_for("help")
        terminal.type("B>>")
        terminal.wait_for("if there were 3 × Orc")
        assert "Orc 2" not in terminal.text
        terminal.type("<<<")
        terminal.wait_for("No foe is standing")


def test_trying_another_number_needs_a_foe():
    assert "Select a foe first" in Desk(HERO + monster("orc")).type("A>")


@pytest.mark.parametrize("system", ["vitality", "hit-points"])
def test_the_fight_that_is_shown_is_the_first_that_is_counted(system):
    file = written(HERO + monster("orc", 5))
    shown = forecast(file, "--system", system, "--show")
    counted = forecast(file, "--system", system, "--fights", 1, "--json")
    assert shown.count("Round ") + 1 == counted["rounds"]["median"]
    assert ("The party wins." in shown) == bool(counted["party_wins"])
    assert "log." not in shown


@pytest.mark.slow
def test_warnings_stand_above_the_figures_and_few_notes_below():
    foes = "".join(creature(f"Imp{n}x", hp=9, con=10, notes="Sly.", powers=[f"Wile{n}"]) for n in range(5))
    wiles = "".join(f'[[power]]\nname = "Wile{n}"\nunplayed = "all"\ndoes = ["hit 1"]\n' for n in range(5))
    file = written(wiles + HERO + foes + creature("Rat", hp=1, con=1))
    text = " ".join(forecast(file).split())
    assert text.index("attacks by Rat") < text.index("Someone dies") < text.index("Not played: ")
    assert text.count("part of") == 3
    answer = forecast(file, "--json")
    assert answer["warnings"] == ["attacks by Rat (none on the sheet)"]
    assert len(answer["not_played"]) == 7


@pytest.mark.slow
@pytest.mark.parametrize(("orcs", "is_early"), [(1, True), (4, False)])
def test_it_stops_once_every_figure_is_within_two_points(orcs, is_early):
    file = written(HERO + monster("orc", orcs))
    one, two = (json.loads(estocade("forecast", file, "--seed", 1, "--json", "--jobs", n).stdout) for n in (1, 2))
    assert one == two
    assert one["margin"] <= 0.02
    assert (one["fights"] < 1000) == is_early
