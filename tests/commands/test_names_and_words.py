"""One of our own words never slips into a name, and a name never becomes one of them."""

import pytest

from tests.support.fighters import HERO, ORC, fight, hero
from tests.support.table import Table, example

WIZARD = HERO | {"name": "Malo", "class": "wizard 11", "level": 11, "int": 20, "powers": ["shield 1/day"]}


def only_effect(table):
    [effect] = table.fight.creatures[0].effects
    return effect


def newest(table):
    return max(table.fight.creatures, key=lambda creature: creature.id)


@pytest.mark.parametrize(
    "line",
    [
        "add ogre alias=Brute hidden",
        "add ogre hidden alias=Brute",
        "add hidden ogre alias=Brute",
        "add ogre alias=Brute hidden for 3",
        "add ogre alias=Brute for 3 hidden",
        "add ogre alias=Brute hp=40 hidden",
        "ajouter ogre alias=Brute caché",
        "set alias=Brute hidden",
    ],
)
def test_a_bare_hidden_hides(line):
    table = hero(line)
    assert (newest(table).alias, newest(table).hidden) == ("Brute", True)


@pytest.mark.parametrize(
    "line",
    [
        "add troll name=Grak for 3",
        "add troll for 3 name=Grak",
        "add troll name=Grak for 3 rounds hp=50",
        "add troll name=Grak side=foe for 3",
        "ajouter troll nom=Grak pendant 3",
    ],
)
def test_a_duration_after_a_name_times_a_summoning(line):
    assert (newest(hero(line)).name, newest(hero(line)).summoned) == ("Grak", True)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("add wolf name=Fang ally", "side=ally"),
        ("ajouter loup nom=Croc allié", "camp=allié"),
        ("add ogre name=Grak hp 40", "hp=40"),
        ("add Grak npc con=12", "npc=true"),
        ("add ogre alias=Brute hidden yes", "hidden=true"),
        ("add ogre notes=keeps the key hidden", "hidden=true"),
        ("add ogre notes=waits for 3", "for 3 notes="),
        ("add ogre name=Grak secret", "hidden=true"),
        ("add ogre name=Grak x3", "count=3"),
        ("add wolf name=Fang by A", "by A"),
        ("effect blindness", "blinded"),
        ("effect power attack 5", "use Power attack"),
        ("effect Bless pcs", "on pcs"),
        ("effect hidden", "To hide a creature"),
        ("effect help 1 attack+2", "“Help”"),
        ("effect Charm will 15", "Charm will dc 15"),
    ],
)
def test_a_word_that_may_be_either_is_refused_with_both_spellings(line, advice):
    assert advice in hero().refusal(line)


@pytest.mark.parametrize("name", ['"Brute hidden"', '"Grak for 3"', "The Hidden", '"Unknown foe"'])
def test_quotes_or_a_capital_keep_a_word_in_a_name(name):
    creature = newest(hero(f"add ogre name={name}"))
    assert (creature.name, creature.hidden, creature.summoned) == (name.strip('"'), False, False)


@pytest.mark.parametrize(
    "line",
    [
        "effect secret Charm 3",
        "effect Charm secret 3",
        "effect Charm hidden",
        "effet secret Charm 3",
        "effet Charm caché",
    ],
)
def test_secret_counts_on_either_side_of_a_name(line):
    effect = only_effect(hero(line))
    assert (effect.name, effect.secret) == ("Charm", True)


@pytest.mark.parametrize("name", ["Help", "Out", "Pa", "Con", "Sec", "Secret Charm", "burned"])
def test_a_name_that_begins_a_condition_stays_a_name(name):
    assert hero(f"effect {name} 1 attack+2")["Hero"]["conditions"] == [name]


@pytest.mark.parametrize(
    ("line", "name", "conditions"),
    [
        ("effect Web entangled", "Web", ("entangled",)),
        ("effect web entangled 5", "web", ("entangled",)),
        ("effect stunned prone", "stunned", ("prone",)),
        ("effet Graisse à terre", "Graisse", ("prone",)),
        ('effect "Web entangled"', "Web entangled", ()),
    ],
)
def test_a_condition_after_a_name_is_given(line, name, conditions):
    effect = only_effect(hero(line))
    assert (effect.name, effect.conditions) == (name, conditions)


def test_a_flag_after_a_name_counts():
    effect = only_effect(hero("effect Fury encounter str+4"))
    assert (effect.name, effect.encounter) == ("Fury", True)


def test_an_effect_named_after_an_energy_deals_it():
    assert only_effect(hero("effect acid 3 1d6")).tags == ("acid",)


@pytest.mark.parametrize("line", ["effect haste 5", "effect Haste for 5", "effet rapidité 5", "effect secret haste 5"])
def test_a_spells_name_gives_its_effect(line):
    table = hero(line)
    assert (table["Hero"]["ac"], table["Hero"]["attacks"][0]["bonus"]) == (18, 9)
    assert (only_effect(table).ends, only_effect(table).secret) == (5, "secret" in line)


def test_a_spell_given_by_hand_takes_the_casters_level_and_spends_nothing():
    table = fight(HERO, WIZARD)
    assert "for 11 min" in table.run("effect shield on Malo")[0]
    assert table["Malo"]["powers"][0]["uses"] == 1
    assert "fire 30" in table.run("effect resist energy fire 10")[0]


def test_a_spell_given_by_hand_asks_only_the_save_that_is_typed():
    assert "entangled" in hero("effect web")["Hero"]["conditions"]
    assert "entangled" not in hero("effect web ref dc 15", "roll 15")["Hero"]["conditions"]


@pytest.mark.parametrize("line", ['effect "haste" 5', 'effect "Haste" 5'])
def test_quotes_keep_a_plain_label(line):
    assert "only a label" in hero().preview(line)
    assert hero(line)["Hero"]["ac"] == 17


@pytest.mark.parametrize(
    ("typed", "listed"),
    [
        ("Globe of invulnerability", "lesser globe of invulnerability"),
        ("Shield", "shield of faith"),
        ("Invisibility", "greater invisibility"),
        ("Cure light wounds", "mass cure light wounds"),
        ("Invisibility", "wand of see invisibility"),
    ],
)
def test_a_whole_name_plays_no_other_power(typed, listed):
    table = fight(WIZARD | {"powers": [listed], "wis": 16})
    assert table.run(f"use {typed.lower()} A by A")[0].startswith(f"Malo uses {typed}")


def test_of_two_powers_with_one_name_each_class_uses_its_own():
    table = fight(WIZARD | {"initiative": 30}, HERO | {"class": "barbarian 5", "powers": ["rage"]})
    table.run("next")
    assert table.run("use rage on Hero")[0].startswith("Malo uses Rage")
    assert table["Hero"]["abilities"]["con"] == 16
    table.run("undo", "next")
    assert table.run("use rage")[0].startswith("Hero uses Rage")
    assert table["Hero"]["abilities"]["con"] == 18


@pytest.mark.parametrize("line", ["use shield", "use shie", "use shield on Dragon"])
def test_before_the_fight_a_selected_dragon_casts_its_own_spell(line):
    table = fight({"name": "Dragon", "from": "mature adult black dragon"}, WIZARD)
    assert table.run(line)[0].startswith("Dragon uses Shield")
    assert table["Malo"]["powers"][0]["uses"] == 1


def test_before_the_fight_a_selected_foe_is_still_the_target_of_a_pcs_spell():
    table = fight(ORC, WIZARD | {"powers": ["magic missile 1/day"]})
    assert table.run("use magic missile")[0].startswith("Malo uses Magic missile")


def test_in_rhapsody_whoever_acts_charges():
    table = Table(example("rhapsody"))
    table.run("next")
    actor, other, *_ = table.fight.creatures
    table.selection = (other.id,)
    assert table.run("charge") == [f"{actor.name} charges."]
    assert table.run(f"charge {other.handle}") == [f"{other.name} charges."]
