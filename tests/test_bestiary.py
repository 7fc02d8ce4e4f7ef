import json
from pathlib import Path

import pytest

from saves.disk import folders
from tests.support.desk import Desk
from tests.support.processes import estocade, state_of
from tests.support.stat_blocks import ENGLISH, FRENCH
from tests.support.table import Table


def imported(text, *flags, name="blocks.txt"):
    Path(name).write_text(text, encoding="utf-8")
    return estocade("bestiary", "import", name, *flags)


def shown(name):
    return json.loads(estocade("bestiary", "show", name, "--json").stdout)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        *(
            ("add gob", "Goblin"),
            ("add ORC", "Orc"),
            ("add orque", "Orque"),
            ("add wolves", "Wolf"),
            ("add black b", "Black bear"),
        ),
        *(
            ("add bear black", "Black bear"),
            ("ajouter gob", "Gobelin"),
            ("ajouter goblin", "Goblin"),
            ("add troll name=Grik", "Grik"),
        ),
    ],
)
def test_the_likeliest_monster_is_taken_in_the_language_that_named_it(command, name):
    table = Table()
    table.run(command)
    assert [each["name"] for each in table.json["creatures"]] == [name]


def test_enough_keys_make_a_new_creature_and_fewer_amend_the_monster():
    table = Table()
    table.run("add Orc hp=20 con=14", "add troll hp=40", "add Grik from=ogre side=ally")
    assert (table["Orc"]["vitality"]["max"], table["Orc"]["attacks"]) == (20, [])
    assert (table["Troll"]["vitality"]["max"], table["Troll"]["wounds"]["max"]) == (40, 23)
    assert (table["Grik"]["side"], table["Grik"]["cr"]) == ("ally", "3")


def test_in_rhapsody_keys_amend_a_monster_named_whole_unless_they_give_its_health():
    table = Table('system = "rhapsody"')
    table.run(
        "add goblin attack=4", "add wy", "add Ban attack=1", "add ogre physical=2", "add Wolf side=pc", "add Aude"
    )
    boxes = {each["name"]: each["physical"]["max"] for each in table.json["creatures"]}
    assert boxes == {"Goblin": 3, "Wyrm": 10, "Ban": 6, "ogre": 2, "Wolf": 6, "Aude": 6}


def test_an_unknown_monster_or_a_missing_key_is_named():
    assert "Did you mean “Goblin”?" in Table().refusal("add gobblin")
    assert "needs con" in Table().refusal("add Brakka hp=60")
    assert "needs con" in Table().refusal("add Gob side=pc hp=60")


def test_a_file_must_name_its_monster_whole():
    Path("prep.toml").write_text('[[creature]]\nfrom = "tro"')
    assert "line 2" in (error := estocade("show", "prep.toml").stderr) and "Did you mean “Troll”?" in error


@pytest.mark.slow
def test_every_monster_has_the_same_numbers_in_french():
    from saves.library.monsters import monsters

    for system in ("vitality", "rhapsody"):
        for monster in monsters(Table(f'system = "{system}"').game.system):
            pair = f'system = "{system}"\n[[creature]]\nfrom = "{monster.name}"\n[[creature]]\nde = "{monster.french}"'
            english, french = Table(pair).json["creatures"]
            for creature in (english, french):
                creature |= {
                    "name": "",
                    "public_name": "",
                    "handle": "",
                    "form": bool(creature.get("form")),
                    "attacks": [each | {"name": ""} for each in creature.get("attacks", [])],
                    "powers": [each | {"name": ""} for each in creature.get("powers", [])],
                    "effects": [each | {"name": ""} for each in creature.get("effects", [])],
                    "feats": [feat.partition(" (")[0] for feat in creature.get("feats", [])],  # a weapon may follow
                    "conditions": len(creature.get("conditions", [])),
                }
            assert english == french, monster.name


def test_the_matches_show_with_cr_and_pools_while_typing():
    assert "Goblin · CR 1/2 (1/3) · vitality 0 · wounds 12" in Desk().type("igob")


def test_show_gives_the_converted_creature():
    troll = shown("troll")
    assert (troll["vitality"]["max"], troll["wounds"]["max"], troll["cr"]) == (63, 23, "5")
    assert "regeneration 5/fire or acid" in estocade("bestiary", "show", "troll").stdout
    assert "Gobelin" in estocade("bestiary", "list", "gob", "--lang", "fr").stdout


def test_an_import_goes_to_the_library_which_wins_over_the_built_in_bestiary():
    assert imported(ENGLISH.replace("Marsh Lurker", "Troll") + "\n" + FRENCH).returncode == 0
    assert shown("troll")["vitality"]["max"] == 27
    assert shown("rodeur")["cr"] == "1.5"
    assert estocade("bestiary", "list", "troll").stdout.count("Troll  ") == 1


def test_a_fight_keeps_its_own_copy():
    imported(ENGLISH)
    estocade("run", "fight.toml", "--fresh", "add marsh")
    imported(ENGLISH.replace("30 hp", "33 hp").replace("3d10+12", "3d10+15"), "--replace")
    assert shown("marsh")["vitality"]["max"] == 30
    assert state_of("fight.toml")["creatures"][0]["vitality"]["max"] == 27


def test_an_entry_is_never_replaced_unasked_and_replacing_keeps_the_rest_of_the_file():
    imported(f"{ENGLISH}\n{FRENCH}")
    library = folders.library_file("vitality")
    library.write_text("# Mine\n" + library.read_text())
    before = library.read_text()
    refused = imported(ENGLISH)
    assert (refused.returncode, library.read_text()) == (1, before) and "--replace" in refused.stderr
    assert imported(ENGLISH, "--replace").returncode == 0
    assert library.read_text().startswith("# Mine") and library.read_text().count("[[creature]]") == 2


@pytest.mark.parametrize(
    ("second", "why"), [(ENGLISH.replace("Con 16, ", ""), "Marsh Lurker: The block lacks"), (FRENCH, "also named")]
)
def test_a_bad_block_or_a_repeated_name_is_named_and_the_rest_is_imported(second, why):
    done = imported(f"{FRENCH}\n{second}")
    assert done.returncode == 0 and why in done.stderr
    assert folders.library_file("vitality").read_text().count("[[creature]]") == 1


def test_a_table_that_sums_up_a_page_does_not_hide_its_blocks():
    assert imported(f"| Name | HP | Con |\n|---|---|---|\n| Marsh Lurker | 30 | 16 |\n\n{ENGLISH}").returncode == 0
    assert shown("marsh")["cr"] == "3"


def test_a_name_that_the_library_has_is_left_and_the_rest_is_imported():
    imported(ENGLISH)
    done = imported(ENGLISH.replace("30 hp", "33 hp") + "\n" + FRENCH, "missing.txt")
    assert done.returncode == 0 and "--replace" in done.stderr and "missing.txt" in done.stderr
    assert (shown("marsh")["vitality"]["max"], shown("rodeur")["cr"]) == (27, "1.5")


@pytest.mark.parametrize("text", [ENGLISH.replace("Con 16, ", ""), "A shopping list."])
def test_an_import_fails_if_nothing_is_read(text):
    refused = imported(text)
    assert refused.returncode == 1 and "Nothing was imported" in refused.stderr
    assert not folders.library_file("vitality").exists()


def test_a_damaged_library_is_named_with_its_line_and_left_alone():
    library = folders.library_file("vitality")
    library.parent.mkdir(parents=True)
    library.write_text(text := '[[creature]]\nname = "Mine"\nhpp = 3\n')
    assert "line 3" in imported(ENGLISH).stderr
    assert library.read_text() == text
