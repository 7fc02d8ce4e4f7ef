import pytest

from saves.format.reader import read_save
from saves.library.traps import sample_traps
from tests.support.built import fault, prep
from tests.support.fights import SAVE, bytes_of
from tests.support.table import Table

AYLA = {"name": "Ayla", "side": "pc", "level": 5, "hp": 200, "con": 14, "ac": 15, "alignment": "LG", "ref": 2}
AYLA |= {"fort": 0}
MALO = AYLA | {"name": "Malo", "class": "wizard 5", "int": 16, "initiative": 20}


def corridor(*traps, system="hit-points", rolls="auto"):
    return Table(prep(AYLA, MALO, system=system, options={"rolls": rolls}, trap=list(traps)))


def lost(table, name="Ayla"):
    return 200 - table[name]["hp"]["current"]


def test_a_trap_is_no_creature_and_players_see_only_what_it_does():
    table = corridor({"from": "fireball trap"})
    assert (len(table.fight.creatures), table.json["traps"][0]["state"]) == (2, "armed")
    assert "Ref DC 14" in table.preview("use fireball trap AB")
    table.run("use fireball trap AB", dice=[3] * 8 + [1, 20])
    assert (lost(table), lost(table, "Malo"), "ireball" in str(table.public)) == (24, 12, False)
    assert read_save(bytes_of(table.game), SAVE).fight == table.fight


@pytest.mark.sample(1)
@pytest.mark.parametrize("commands", [["use trap A"], ["disarm"], ["use trap A", "use trap B", "disarm fireb"]])
def test_it_gives_its_xp_once_whether_sprung_or_disarmed(commands):
    table = corridor({"from": "fireball trap"})
    assert "Ayla earns 0 XP." in table.run("xp")
    table.run(*commands)
    assert "Ayla earns 750 XP." in table.run("xp")


def test_the_start_of_a_spells_name_is_still_the_spell():
    table = corridor({"from": "fireball trap"})
    assert table.run("use fireb A by B")[0].startswith("Malo uses Fireball,")


def test_only_whoever_falls_into_a_pit_meets_its_spikes():
    table = corridor({"from": "spiked pit trap", "cr": 4}, rolls="players")
    table.run("use spiked pit trap AB", dice=[2, 2] + [1] * 6)
    table.run("roll 20 B")
    table.run("roll 3 A", dice=[10, 4, 2])
    assert (lost(table), lost(table, "Malo")) == (6 + 9, 0)


def test_a_traps_weapon_has_its_own_critical_and_brings_its_poison():
    blade = {"name": "Blade", "cr": 2, "weapon": "scythe +10 melee (2d4/x4)", "poison": "greenblood oil"}
    table = corridor(blade)
    table.run("use blade A", dice=[20, 20, *[1] * 8, 2])
    assert (table["Ayla"]["abilities"]["con"], lost(table)) == (13, 8 + 5)
    assert table.warnings == []


def test_add_lays_a_trap_and_remove_takes_it_away():
    table = corridor()
    assert table.preview("add 2 pit trap cr=4") == "Lays Pit trap ×2 · CR 4 · Search 20 · Disable 20"
    table.run("add 2 pit trap cr=4", "remove pit trap", "ajouter piège de boule de feu")
    assert [trap["name"] for trap in table.json["traps"]] == ["Pit trap", "Piège de boule de feu"]


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    ("trap", "reason"),
    [
        ({"from": "firebal trap"}, "Did you mean “Fireball trap”?"),
        ({"name": "Blade", "does": "hit 1d6"}, "“cr”"),
        ({"name": "Bolt", "from": "cone of cold", "cr": 3}, "“dc”"),
    ],
)
def test_a_trap_that_could_not_be_played_is_refused(trap, reason):
    assert reason in fault(prep(AYLA, trap=[trap]))


@pytest.mark.sample(2)
@pytest.mark.parametrize("sample", sample_traps(), ids=lambda sample: f"{sample['name']} {sample['cr']}")
def test_each_sample_can_be_previewed_and_sprung_in_both_languages(sample):
    for name, system in ((sample["name"], "hit-points"), (sample["french"], "vitality")):
        table = corridor({"from": name, "cr": sample["cr"]}, system=system)
        assert name in table.preview(f"use {name} A")
        table.run(f"use {name} A")
        assert table.json["traps"] == [{"name": name, "cr": str(sample["cr"]), "state": "sprung"}]


def test_a_dwarf_has_its_bonus_against_a_pits_poison_but_not_against_its_fall():
    table = Table(prep({"from": "dwarf fighter 3", "hp": 99}, options={"rolls": "auto"}))
    table.roll_with(lambda sides: 15 if sides == 20 else 1)
    said = " ".join(table.run("use poisoned spiked pit trap A"))
    assert "Ref 17" in said
    assert "Fort 23" in said
