"""`bestiary import` takes a Rhapsody spreadsheet or prep file, into Rhapsody's library."""

from pathlib import Path

import pytest

from saves.disk import folders
from tests.rules.rhapsody.arena import arena
from tests.support.processes import estocade

FILES = {
    "monstres.csv": "Nom;Rôle;Monstre;Attaque;Défense;Santé physique;Arme\nStryge;sbire;oui;4;2;3;1\n",
    "monstres.toml": '[[créature]]\nnom = "Stryge"\nattaque = 4\ndéfense = 2\nphysique = 3\nnombre = 5\n',
    "crypte.toml": """système = "rhapsody"
        [[créature]]
        nom = "Aude"
        camp = "pj"
        [[créature]]
        de = "loup"
        [[créature]]
        de = "guivre"
        nom = "Stryge"
        physique = 3""",
}


@pytest.mark.parametrize("name", FILES)
def test_its_creatures_go_to_rhapsodys_library(name):
    Path(name).write_text(FILES[name], encoding="utf-8")
    finished = estocade("bestiary", "import", name)
    assert finished.returncode == 0, finished.stderr
    assert folders.library_file("rhapsody").read_text(encoding="utf-8").count("[[creature]]") == 1
    assert not folders.library_file("vitality").exists()
    table = arena()
    table.run("add stryge")
    assert table["Stryge"]["physical"]["max"] == 3


def test_a_d20_spreadsheet_with_a_fault_is_not_taken_for_rhapsodys():
    Path("orcs.csv").write_text("Name,HP,AC,Con,Attack\nGrak,many,15,12,4\n")
    assert "“many” is not a whole number" in estocade("bestiary", "import", "orcs.csv").stderr
    assert not folders.library_file("rhapsody").exists()


def test_a_file_of_the_other_family_is_left_out_and_named():
    Path("orcs.csv").write_text("Name,HP,AC,Con\nGrak,9,15,12\n")
    Path("monstres.csv").write_text(FILES["monstres.csv"], encoding="utf-8")
    assert "monstres.csv: It is for Rhapsody" in estocade("bestiary", "import", "orcs.csv", "monstres.csv").stderr
