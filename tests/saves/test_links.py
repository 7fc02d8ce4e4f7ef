"""Which fight is on air, and the way from one fight's file to the next."""

import shutil
from pathlib import Path

import pytest

from saves.fights import recent
from saves.fights.campaign import fights_back_from, now_playing
from saves.fights.paths import locate, stem_of
from tests.support.fights import FORD, PREP, SAVE, complaint, edit, played, ran
from tests.support.processes import estocade


def on_air():
    return stem_of(recent.last().save)


def playing(name):
    return stem_of(now_playing(locate(Path(name))).save)


def evening(name):
    return [stem_of(place.save) for place, _ in fights_back_from(locate(Path(name)), {})]


@pytest.mark.sample(2)
@pytest.mark.parametrize(
    "arguments",
    [["why"], [], ["open"], ["save"], ["save copy"], ["--fresh"], ["--json"], ["hit 1 on Nobody"], ["undo"]],
)
def test_a_run_that_plays_nothing_puts_nothing_on_air(arguments):
    ran("hit 1 A")
    Path("finale.toml").write_text(FORD)
    estocade("run", "finale.toml", *arguments)
    assert on_air() == "ford"


def test_a_run_that_opens_another_fight_puts_it_on_air_only_by_playing_it():
    Path("finale.toml").write_text(FORD)
    ran("hit 1 A", "open finale")
    assert on_air() == "ford"
    ran("open finale", "hit 1 A")
    assert on_air() == "finale"
    ran("undo")
    assert on_air() == "ford"
    ran("save copy")
    assert on_air() == "copy"


def test_a_fight_leads_to_whichever_of_its_sequels_was_played_last():
    ran("hit 1 A", "new Tower", "new Cellar", "save elsewhere/vault")
    assert playing(PREP) == playing("tower") == "vault"
    ran("add orc", "--fresh", file="unrelated.toml")
    assert playing(PREP) == "vault"
    ran("hit 1 A")
    assert (playing(PREP), playing("tower")) == ("ford", "vault")


def test_new_leaves_a_file_of_pcs_unplayed_and_still_leads_on():
    ran("new Tower")
    assert (SAVE.exists(), playing(PREP), evening("tower")) == (False, "tower", ["tower", "ford"])


def test_a_fight_does_not_lead_to_one_that_only_names_it_as_party():
    ran("hit 1 A")
    Path("finale.toml").write_text('party = "ford.toml"')
    ran("hit 1 A", file="finale.toml")
    assert playing(PREP) == "ford"


def test_the_evening_is_walked_back_through_new_party_and_save_even_once_its_folder_has_moved():
    Path("night").mkdir()
    Path("night", PREP).write_text(FORD)
    ran("hit 1 A", "new Tower", "hit 1 A", file="night/ford.toml")
    Path("night/crypt.toml").write_text('party = "tower"')
    ran("hit 1 A", "save night/deep/vault", file="night/crypt.toml")
    shutil.move("night", "archive")
    assert evening("archive/deep/vault") == ["vault", "tower", "ford"]


def test_the_way_back_finds_a_fight_that_was_set_aside_by_fresh():
    ran("hit 1 A", "new Tower")
    ran("hit 2 A", "--fresh")
    assert evening("tower") == ["tower", "ford-old"]


def test_the_way_back_from_a_save_of_format_1_is_its_prep_files_party():
    played("hit 1 A")
    Path("crypt.toml").write_text('party = "ford.toml"')
    played("hit 1 A", file="crypt.toml")
    save = Path("crypt.fight.toml")
    lines = [line for line in save.read_text().split("\n") if not line.startswith("previous")]
    save.write_text("\n".join(lines).replace("format = 3", "format = 1"))
    assert evening("crypt") == ["crypt", "ford"]


def test_the_way_back_names_a_lost_fight_and_survives_a_loop():
    ran("hit 1 A", "new Tower")
    edit("format = 3\n", 'format = 3\nprevious = "tower.fight.toml"\ncontinues = "tower.fight.toml"\n')
    assert (evening("tower"), playing("elsewhere")) == (["tower", "ford"], "elsewhere")
    for path in Path().glob("ford*"):
        path.unlink()
    assert complaint(evening, "tower") == "ford.fight.toml: There is no such file."
