"""`estocade recap`."""

import json
import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.support.powers import duel
from tests.support.processes import estocade
from tests.support.table import example
from tui.reports.recap import recap_json, recap_markdown
from tui.stream.recap import Evening, recap_of

PARTY = """creature = [
    {name="Ayla", side="pc", level=3, vitality=20, wounds=12, con=12, initiative=20},
    {name="Bo", side="pc", level=5, vitality=30, wounds=10, con=10, initiative=15},
]
"""
FORD = """title = "The ford"
party = "party.toml"
options = {rolls="ask", foes_die_at_zero=true}
creature = [
    {name="Orc", count=2, level=1, vitality=5, wounds=5, con=10, cr=1, initiative=10},
    {name="SECRET", alias="Brute", level=5, vitality=50, wounds=10, con=10, cr=3, initiative=5},
    {name="SECRET spy", hidden=true, level=1, vitality=5, wounds=5, con=10, cr=9, initiative=1},
]
"""
PAGE = """# Recap

## The ford

- 1 round. Orc 1 and Orc 2 are dead. Brute is still standing.
- Criticals: Brute on Bo (10), Ayla on Orc 2 (6).
- Fall in the party: Bo (round 1).
- Dealt the most: Ayla (18); among the foes, Brute (10).
- Took the most: Bo (10); among the foes, Orc 1 (12).
- XP: 450 each.

## The crypt

- 1 round. Ghoul is dead.
- Dealt the most: Bo (40); among the foes, Ghoul (4).
- Took the most: Ayla (4); among the foes, Ghoul (40).
- XP: Ayla 450, Bo 375.

## In all

- Dealt the most: Bo (40); among the foes, Brute (10).
- Took the most: Bo (10); among the foes, Ghoul (40).

## The party

- Ayla: Vitality 16/20, Wounds 12/12. Earned 900 XP.
- Bo: Vitality 30/30, Wounds 10/10. Earned 825 XP.
"""


def run(file, *commands):
    finished = estocade("run", file, *commands)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def recap(*arguments):
    finished = estocade("recap", *arguments)
    assert (finished.returncode, finished.stderr) == (0, "")
    return finished.stdout


@pytest.fixture
def evening():
    """Two fights with a rest between them, joined by `party` and by `new`. The last file is not yet played."""
    Path("party.toml").write_text(PARTY)
    Path("ford.toml").write_text(FORD)
    start = ("init 20 A", "init 15 B", "next")
    run("ford", *start, "hit 12 C", "crit 6 D", "remove C", "hit 30 Z", "remove Z", "crit 10 B by E", "roll 2")
    run("ford", "new Camp", "set wounds=10 B", "new The crypt")
    run("the-crypt", "add ghoul cr=3 initiative=1", *start, "hit 4 A by C", "hit 40 C by B", "new The finale")
    run("the-finale", "add troll name=SECRET")
    return "the-finale"


def test_it_follows_new_and_party_back_and_leaves_out_what_was_not_fought_or_not_seen(evening):
    assert recap(evening) == PAGE


def test_last_counts_fights_and_the_json_holds_the_same_figures(evening):
    whole = json.loads(recap(evening, "--json"))
    assert [each["title"] for each in whole["fights"]] == ["The ford", "The crypt"]
    assert whole["xp"] == {each["name"]: each["xp"] for each in whole["party"]} == {"Ayla": 900, "Bo": 825}
    assert whole["fights"][0]["criticals"][0] == {"round": 1, "who": "Orc 2", "by": "Ayla", "damage": 6}
    last = json.loads(recap(evening, "--json", "--last", 1))
    assert (last["fights"], last["xp"]) == (whole["fights"][1:], {"Ayla": 450, "Bo": 375})
    assert re.findall(r"(\w+) earns (\d+)", run("the-crypt", "xp")) == [("Ayla", "450"), ("Bo", "375")]


def test_it_reads_well_in_french(evening):
    page = recap(evening, "--lang", "fr").replace("\u00a0", " ")
    assert "- 1 round. Orc 1 et Orc 2 ont péri. Brute tient encore debout.\n" in page
    assert "- Ayla : Vitalité 16/20, Blessures 12/12. A gagné 900 PX.\n" in page


@pytest.mark.sample(1)
@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text("format = 2\nSECRET")])
def test_a_lost_fight_is_owned_up_to_on_the_page(evening, damage):
    damage(Path("camp.fight.toml"))
    finished = estocade("recap", evening)
    assert finished.returncode == 0
    assert "the totals leave it out" in finished.stdout
    assert "Earned 450 XP" in finished.stdout
    assert "moved or is damaged" in finished.stderr
    assert "SECRET" not in finished.stdout + finished.stderr
    assert json.loads(estocade("recap", evening, "--json").stdout)["complete"] is False


def test_a_name_stays_text_and_a_system_without_xp_gives_none():
    name = "<b>*Isa*[a](b)"
    Path("cistern.toml").write_text(example("rhapsody").replace("Isaure", name))
    assert "No fight has been played yet." in recap("cistern")
    run("cistern", "next", "lose 9 A", "hit 1 D by A")
    page = MarkdownIt().render(recap("cistern"))
    assert "Fall in the party: &lt;b&gt;*Isa*[a](b) (round 1)." in page
    assert "XP" not in page


@pytest.mark.parametrize(
    ("arguments", "cause"), [(["gone"], "no such file"), (["bad"], "check"), (["bad", "--last", 0], "--last")]
)
def test_what_stops_it_is_named_without_a_secret(arguments, cause):
    Path("bad.toml").write_text('[[creature]]\nname = "SECRET"\ncon = "high"')
    finished = estocade("recap", *arguments)
    assert finished.returncode
    assert cause in finished.stderr
    assert "SECRET" not in finished.stderr


def test_the_party_keeps_its_lost_abilities_and_levels_but_a_poison_to_come_is_secret():
    venom = {"name": "SECRET", "save": "fort", "dc": 15, "does": ["drain 3 str", "drain 1 levels"]}
    table = duel(venom | {"second": ["drain 2 con"]})
    table.run("use SECRET A", "roll 1")
    recap = recap_of(table.game)
    evening = Evening([recap], recap, is_whole=True)
    page = "\n".join(recap_markdown("en", evening))
    assert "Str −3, 1 negative level" in page and "SECRET" not in page
    assert "XP" not in page  # the fight is not over, and nothing has been earned yet
    (hero,) = recap_json(evening)["party"]
    assert (hero["abilities_lost"], hero["negative_levels"]) == ({"str": 3}, 1)
