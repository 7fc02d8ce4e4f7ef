import pytest

from rules.notation.words import fold
from rules.systems import SYSTEMS, system_named
from tests.support.table import Table, example
from tui.commands.registry import commands_of, verbs_of


def vocabularies(system):
    rules = system_named(system)
    return [verbs_of(system), rules.condition_words, rules.damage_tags, rules.stats, rules.sheet_keys.words]


@pytest.mark.parametrize("system", list(SYSTEMS))
def test_no_french_word_changes_what_an_english_abbreviation_does(system):
    for vocabulary in vocabularies(system):
        for word in vocabulary:
            for start in (fold(word)[:length].strip() for length in range(1, len(word) + 1)):
                if [each for each in vocabulary if fold(each).startswith(start)] == [word] and not vocabulary.exact(
                    start
                ):
                    assert vocabulary.find(start) == word


@pytest.mark.parametrize("system", list(SYSTEMS))
def test_each_french_verb_and_condition_reaches_its_own_meaning(system):
    for vocabulary in vocabularies(system)[:3]:
        for word in vocabulary:
            assert [vocabulary.find(french) for french in vocabulary.french(word)] == [word] * len(
                vocabulary.french(word)
            )
    assert all(command.french for command in commands_of(system).values())


def test_french_commands_play_the_same_fight_as_english_ones():
    english, french = Table(example()), Table(example())
    english.run(
        "next", "roll all", "hit 5 fire on Orc 2", "effect stunned 2 rounds B", "crit 3 A", "roll 20", "rest 1h"
    )
    french.run(
        "suivant", "jet tous", "coup 5 feu sur Orc 2", "effet étourdi 2 rounds B", "critique 3 A", "jet 20", "repos 1h"
    )
    assert french.json == english.json


def test_a_whole_french_word_wins_over_an_english_start():
    table = Table(example())
    table.run("ajouter Grik de=ogre", "effet Rage for+4 A", "effect Hardy for+4 B")
    assert table["Grik"]["cr"] == "3"
    assert (table["Brakka"]["attacks"][0]["bonus"], table["Brakka"]["fort"], table["Sylf"]["fort"]) == (12, 6, 2)


def test_the_french_examples_hold_the_same_fight():
    def numbers(name):
        creatures = Table(example(name)).json["creatures"]
        return [
            each
            | {"name": "", "public_name": "", "conditions": len(each["conditions"])}  # an effect has a French name
            | {"form": bool(each.get("form"))}
            | {key: [one | {"name": ""} for one in each.get(key, [])] for key in ("attacks", "powers")}
            for each in creatures
        ]

    assert numbers("vitality.fr") == numbers("vitality")
    assert numbers("rhapsody.fr") == numbers("rhapsody")
