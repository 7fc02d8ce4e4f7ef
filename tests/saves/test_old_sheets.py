"""A fight that was saved before sheets had features keeps its numbers. The next fight has today's."""

import tomllib

from msgspec.structs import replace

from rules.d20.numbers import armour, totals
from rules.systems import system_named
from saves.fights.party import with_current_features
from saves.format import migration, tables
from tests.support.characters import fight, hero

SYSTEM = system_named("hit-points")
# As release 1.1.0 wrote it.
CREATURE = """
name = "Malo"
id = 1
side = "pc"
hp = 40
effects = [{ name = "Edge", against = "undead", keen = true, bonuses = [{ stat = "will", amount = 2 }] }]
sheet = { level = 13, hp = 40, con = 14, dex = 16, wis = 12, class = "wizard 9, monk 4" }
"""


def old_fight():
    usual = fight(hero()).fight
    table = migration.migrated(tomllib.loads(CREATURE), "creature", SYSTEM.name)
    return replace(usual, creatures=(tables.read_creature(SYSTEM, usual.options, table),))


def numbers(fight):
    [malo] = fight.creatures
    saves = [totals.save(malo, fight.options, kind).total for kind in ("fort", "ref", "will")]
    features = [feature.value.name for feature in malo.sheet.features]
    return saves, armour.armour_class(malo, fight.options).total, "Evasion" in features, "Ki strike" in features


def test_a_fight_under_way_keeps_its_numbers_and_its_few_features():
    assert numbers(old_fight()) == ([0, 0, 0], 10, True, False)


def test_the_next_fight_works_them_out():
    assert numbers(with_current_features(SYSTEM, old_fight())) == ([9, 10, 11], 14, True, True)


def test_an_effect_keeps_what_it_gave_and_whom_it_was_against():
    [effect] = old_fight().creatures[0].effects
    assert ([benefit.stat for benefit in effect.benefits], effect.when.against) == (["keen"], (("undead",),))
