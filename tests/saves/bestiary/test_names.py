"""Which monster a typed name gives."""

import pytest

from rules.systems import system_named
from saves.disk import folders
from saves.library import monsters
from saves.library.bestiary import built_in
from saves.library.monsters import find, matches
from tests.support.fights import complaint
from tests.support.srd_monsters import MONSTERS

VITALITY = system_named("vitality")


def test_no_name_stands_for_two_creatures():
    names = [name for monster in MONSTERS.values() for name in {each.folded for each in monster.spellings}]
    assert len(names) == len(set(names))


@pytest.mark.slow
def test_every_creature_is_the_first_match_of_both_its_names():
    for monster in MONSTERS.values():
        assert find(VITALITY, monster.name).monster is monster
        assert find(VITALITY, monster.french, prefer_french=True).monster is monster


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("young adult red", "Young adult red dragon"),
        ("great gold", "Great wyrm gold dragon"),
        ("jeune rouge adulte", "Jeune dragon rouge adulte"),
        ("huge monstrous spider", "Huge spider"),
        ("medium fire", "Fire elemental"),
        ("cel bison", "Celestial bison"),
        ("araignée fiélonne tg", "Araignée monstrueuse fiélonne, taille TG"),
        ("giant", "Hill giant"),
        ("owl", "Common owl"),
        ("owlb", "Owlbear"),
        ("gob", "Goblin"),
    ],
)
def test_a_few_words_find_a_creature(typed, name):
    assert find(VITALITY, typed).name == name


def test_matching_a_name_parses_no_creature(monkeypatch):
    for module, cached in ((built_in, "_d20"), (monsters, "_monsters"), (monsters, "_matches")):
        monkeypatch.setattr(module, cached, getattr(module, cached).__wrapped__)
    found = matches(VITALITY, "dragon")
    assert len(found) >= 100
    assert not any("table" in vars(match.monster) for match in found)


def test_in_a_large_library_a_fault_stops_only_its_own_monster_and_names_its_line():
    library = folders.library_file("vitality")
    library.parent.mkdir(parents=True)
    sound = "".join(f'[[creature]]\nnom = "Grue {number}"\nhp = 5\ncon = 10\n' for number in range(201))
    library.write_text(sound + '[[creature]]\nname = "Broken"\nhpp = 5\n')
    assert find(VITALITY, "grue 200").keys(VITALITY)["hp"] == 5
    assert "line 807" in complaint(find(VITALITY, "broken").keys, VITALITY)
