"""Every spelling that a release's manual has shown keeps working, however many words are added."""

import tomllib
from copy import copy
from functools import cache
from pathlib import Path

import pytest

from rules.fight.shared_keys import CREATURE_KEYS, OPTION_KEYS
from rules.systems import system_named
from tests.support.table import Table, example
from tui.commands.registry import verbs_of

SHOWN = tomllib.loads(Path(__file__).with_name("manual-1.1.0.toml").read_text(encoding="utf-8"))


@cache
def _started(name):
    table = Table(example(name))
    table.run("next", "roll all")
    return table


def started(name):
    table = copy(_started(name))
    table.roll_with(lambda sides: (sides + 1) // 2)
    return table


@pytest.mark.parametrize("fight", SHOWN["commands"])
def test_each_command_that_was_shown_is_still_played(fight):
    for line in SHOWN["commands"][fight]:
        started(fight).run(line)  # a refusal fails the test


@pytest.mark.parametrize("system", SHOWN["words"])
def test_each_word_that_was_shown_keeps_its_meaning_in_both_languages(system):
    rules = system_named(system)
    vocabularies = {
        "verbs": verbs_of(system),
        "conditions": rules.condition_words,
        "damage": rules.damage_tags,
        "stats": rules.stats,
        "bonuses": rules.bonus_types,
        "keys": (CREATURE_KEYS | rules.sheet_keys | rules.correction_keys | OPTION_KEYS | rules.option_keys).words,
    }
    for kind, entries in SHOWN["words"][system].items():
        for entry in entries:
            word, _, french = entry.partition(": ")
            for spelling in filter(None, [word, *french.split(", ")]):
                assert vocabularies[kind].read(spelling) == word, spelling


@pytest.mark.parametrize(
    ("fight", "short", "whole"),
    [
        ("vitality", "effect st 3 C", "effect stunned 3 C"),
        ("vitality", "add 4 gob", "add 4 goblin"),
        ("vitality", "add young adult red", "add young adult red dragon"),
        ("vitality", "add small fire", "add small fire elemental"),
        ("vitality", "hit 3 on o 2, bra", "hit 3 on Orc 2, Brakka"),
        ("vitality", "use fireb 7 dc 17 EF", "use fireball 7 dc 17 EF"),
        ("vitality", "use cure light 5 A", "use cure light wounds 5 A"),
        ("vitality", "rest 3h", "rest 3 hours"),
        ("vitality", "wait 10 min", "wait 10 minutes"),
        ("vitality.fr", "coup 3 sur o 2, bra", "coup 3 sur Orque 2, Brakka"),
        ("vitality.fr", "effet assom 3 C", "effet assommé 3 C"),
        ("vitality.fr", "ajouter 4 gob", "ajouter 4 gobelin"),
    ],
)
def test_each_short_form_that_was_shown_means_what_it_did(fight, short, whole):
    assert started(fight).run(short) == started(fight).run(whole)
