"""`--system` plays an unplayed prep file under another system of its family."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from saves.fights import opening, recent
from saves.fights.paths import locate
from saves.fights.store import Store
from saves.prep.defaults import under_system
from tests.support.fights import contents, refused
from tests.support.processes import estocade
from tests.support.table import example
from tui.config import Config
from tui.stream.follower import Follower

HIT_POINTS = ("--system", "hit-points")
PARTY = """
[[creature]]
name = "Brakka"
side = "pc"
level = 5
hp = 40
con = 14

[[creature]]
name = "Sylf"
side = "pc"
vitality = 20
con = 10
"""


@pytest.fixture(autouse=True)
def files():
    Path("party.toml").write_text(PARTY)
    Path("ford.toml").write_text('party = "party.toml"\n[[creature]]\nfrom = "ogre"')
    Path("crypt.toml").write_text('party = "ford.toml"')


def run(*arguments):
    finished = estocade("run", *arguments, "--json")
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


def hit_points(state):
    return {each["name"]: (each["hp"]["current"], each["hp"]["max"]) for each in state["creatures"]}


def test_a_prep_file_and_its_party_file_are_played_with_hit_points_and_the_save_keeps_them():
    state = run("ford.toml", *HIT_POINTS, "hit 7 on Brakka")
    assert hit_points(state) == {"Brakka": (33, 40), "Sylf": (20, 20), "Ogre": (29, 29)}
    assert run("ford.toml") == run("ford.toml", *HIT_POINTS) == state


@pytest.mark.sample(2)
@pytest.mark.parametrize("subcommand", ["run", "show", "log", "odds", "check", "recap"])
def test_every_subcommand_takes_it_and_refuses_a_played_fight_or_another_family(subcommand):
    before = contents()
    assert estocade(subcommand, "crypt.toml", *HIT_POINTS).returncode == 0
    assert "not Rhapsody" in refused(subcommand, "crypt.toml", "--system", "rhapsody")
    assert contents() == before
    run("crypt.toml", "hit 1 A")
    assert "has been played with Vitality and Wounds" in refused(subcommand, "crypt.fight.toml", *HIT_POINTS)


def test_fresh_starts_a_played_fight_over_under_it_but_not_across_families():
    run("ford.toml", "hit 1 A")
    before = contents()
    assert "not Rhapsody" in refused("run", "ford.toml", "--fresh", "--system", "rhapsody")
    assert contents() == before
    assert run("ford.toml", "--fresh", *HIT_POINTS)["system"] == "hit-points"
    assert run("ford-old")["system"] == "vitality"


def test_it_holds_for_the_prep_files_that_are_opened_next():
    assert run("ford.toml", *HIT_POINTS, "open ford", "hit 1 A", "open crypt")["system"] == "hit-points"


def test_the_bundled_fight_plays_and_an_option_of_the_other_system_is_named():
    Path("demo.toml").write_text(example().replace("[options]", "[options]\nsize_factors = false"), encoding="utf-8")
    finished = estocade("run", "demo.toml", *HIT_POINTS, "next")
    assert finished.returncode == 0 and "are not played: size_factors" in finished.stderr


@pytest.mark.parametrize(
    ("commands", "left"), [(["hit 12 A"], 28), (["set vitality=30 A", "set wounds=9 A"], 25), (["set vitality=0 A"], 1)]
)
def test_a_party_that_played_vitality_keeps_the_total_damage_taken(commands, left):
    run("ford.toml", *commands, "effect Blessed 5 min attack+1 A")
    finished = estocade("show", "crypt.toml", *HIT_POINTS, "--json")
    state = json.loads(finished.stdout)
    assert hit_points(state) == {"Brakka": (left, 40), "Sylf": (20, 20)}
    assert "Blessed" in state["creatures"][0]["conditions"] and "keeps the total damage" in finished.stderr


def test_the_dead_stay_dead_and_the_dying_must_be_seen_to_first():
    run("ford.toml", "hit 30 B")
    assert "see to: Sylf" in refused("show", "crypt.toml", *HIT_POINTS)
    run("ford.toml", "set state=dead B")
    assert [each["state"] for each in run("crypt.toml", *HIT_POINTS)["creatures"]] == ["normal", "dead"]


def test_a_party_that_played_hit_points_changes_system_only_when_asked():
    run("ford.toml", *HIT_POINTS, "hit 12 A")
    assert "Choose with --system hit-points or --system vitality" in refused("show", "crypt.toml")
    assert run("crypt.toml", "--system", "vitality")["creatures"][0]["vitality"] == {"current": 28, "max": 40}


def test_the_stream_shows_the_dashboards_system_before_the_first_action():
    asked = under_system({}, "hit-points")
    with closing(Store(opening.resume(locate(Path("ford.toml")), asked))) as store:
        store.go_on_air()
        assert recent.asked_system(recent.last()) == "hit-points"
        assert Follower(None, Config()).board == Follower(Path("ford.toml"), Config(options=asked)).board
    with closing(Store(opening.resume(locate(Path("ford.toml")), {}))) as store:
        store.go_on_air()
        assert Follower(None, Config()).board != Follower(Path("ford.toml"), Config(options=asked)).board
