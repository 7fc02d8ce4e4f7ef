"""Templates, more Hit Dice, NPCs, spells already cast and rolled hit points."""

from fractions import Fraction
from random import Random

import pytest

from rules.d20.model.classes import CLASSES
from rules.d20.powers.slots import current_slots
from saves.format.reader import read_save
from saves.library.bestiary.npcs import armoury
from tests.support.built import built, fault, lines, power_names, prep, saves
from tests.support.fights import SAVE, bytes_of
from tests.support.srd_monsters import MONSTERS
from tests.support.table import Table
from tui.wording.origin import origin_lines

D20_SYSTEMS = ("vitality", "hit-points")
TEMPLATES = ("skeleton", "zombie", "vampire", "ghost", "half-dragon", "half-celestial", "half-fiend", "celestial")
HERO = {"name": "Ayla", "side": "pc", "hp": 60, "con": 14, "initiative": 1}


def test_an_owlbear_skeleton_has_the_rules_figures_and_none_of_its_powers():
    creature = built("owlbear", template="skeleton")
    sheet = creature.sheet
    assert (creature.name, sheet.hp, sheet.ac, sheet.init, saves(sheet)) == ("Owlbear skeleton", 32, 13, 6, (1, 3, 4))
    assert (lines(sheet), sheet.cr, sheet.powers) == (["2 claws +6 melee (1d6+5) and bite +1 melee (1d8+2)"], "2", ())


def test_a_creature_of_half_a_hit_die_makes_a_weaker_corpse():
    assert [(built("cat", template=name).sheet.hp, built("cat", template=name).sheet.cr) for name in TEMPLATES[:2]] == [
        (3, "1/6"),
        (9, "1/4"),
    ]


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    ("name", "gains"),
    [
        ("Celestial dog", ("1/3", 6, [], ["acid 5", "cold 5", "electricity 5"])),
        ("Fiendish ape", ("3", 9, ["5/magic"], ["cold 5", "fire 5"])),
        ("Fiendish rhinoceros", ("6", 13, ["5/magic"], ["cold 10", "fire 10"])),
        ("Fiendish colossal spider", ("13", 25, ["10/magic"], ["cold 10", "fire 10"])),
    ],
)
def test_a_planar_creature_gains_defences_by_its_hit_dice(name, gains):
    sheet = built(name).sheet
    assert (sheet.cr, sheet.sr, list(map(str, sheet.dr)), list(map(str, sheet.resist))) == gains
    assert (sheet.type, sheet.intelligence, sheet.mindless) == ("magical beast", 3, False)


def test_a_half_dragon_breathes_as_its_parent_does():
    sheet = built("ogre", template="half-black dragon").sheet
    breath = sheet.powers[-1]
    assert (sheet.hp, sheet.ac, sheet.cr, sheet.immune) == (37, 20, "5", ("acid",))
    assert (str(breath.dc), str(breath.does[0]), str(breath.area)) == ("15", "hit 6d8 acid", "60 ft line")


def test_a_half_fiend_has_the_spells_of_its_hit_dice():
    assert power_names(built("troll", template="half-fiend").sheet)[1:4] == ["Darkness", "Desecrate", "Unholy blight"]


def test_a_ghost_keeps_only_its_touch_and_is_deflected_by_its_cha():
    sheet = built("ogre", template="ghost").sheet
    assert (lines(sheet), sheet.ac, sheet.touch) == (["incorporeal touch +1 melee (1d6)"], 9, 9)


def test_more_hit_dice_bring_size_scores_armour_dice_and_cr():
    sheet = built("owlbear", advance=10).sheet
    assert (sheet.size, sheet.hp, sheet.strength, sheet.dex, sheet.ac, sheet.cr) == ("huge", 125, 30, 10, 16, "6")
    assert lines(sheet) == ["2 claws +18 melee (1d8+10) and bite +13 melee (2d6+5)"]
    assert str(built("hell hound", advance=12).sheet.powers[0].dc) == "19"


def test_hit_dice_go_beneath_the_template_of_a_listed_creature():
    assert built("fiendish wolf", advance=4).sheet == built("wolf", advance=4, template="fiendish").sheet


def test_a_template_applies_to_a_creature_of_the_gms_own():
    ghoul = {"name": "Beast", "type": "animal", "level": 4, "hp": 26, "con": 14, "str": 16, "dex": 10, "ac": 13}
    sheet = Table(prep(ghoul | {"attacks": ["morsure +6 (1d8+4)"], "template": "zombie"})).fight.creatures[0].sheet
    assert (sheet.level, sheet.hp, sheet.ac) == (8, 55, 14)
    assert lines(sheet) == ["morsure +8 melee (1d8+6)", "slam +8 melee (1d6+4)"]


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"from": "owlbear", "template": "vampire"}, "does not suit the type magical beast"),
        ({"from": "ghoul", "template": "skeleton"}, "cannot be added to a creature that is undead"),
        ({"from": "orc", "template": "lich"}, "needs caster level 11 or more"),
        ({"from": "hill giant", "template": "zombie"}, "10 Hit Dice at most"),
        ({"from": "ogre", "template": "celestial"}, "that is evil"),
        ({"from": "goblin", "template": "werebear"}, "within one size"),
        ({"from": "orc", "template": "skelton"}, "Did you mean “skeleton”?"),
        ({"from": "troll", "advance": 5}, "It has 6 Hit Dice already"),
        ({"from": "owlbear", "class": "fighter 2"}, "needs Int 3"),
        ({"from": "lich", "active": "fireball"}, "Fireball is not among the spells"),
        ({"from": "ogre", "active": "mirror image"}, "class"),
    ],
)
def test_what_the_rules_forbid_is_refused_at_its_line(keys, reason):
    text = 'system = "hit-points"\n[[creature]]\n' + "".join(f"{key} = {value!r}\n" for key, value in keys.items())
    assert reason in fault(text)
    assert "line 4" in fault(text)


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("add 2 owlbear skeletons", ["Owlbear skeleton 1", "Owlbear skeleton 2"]),
        ("add orc barbarian 5", ["Orc barbarian"]),
        ("add vampire wizard 11", ["Vampire human wizard"]),
        ("add troll advance=10", ["Advanced troll"]),
        ("add red half-dragon ogre", ["Half-dragon ogre"]),
        ("ajouter orque barbare 5", ["Orque barbare"]),
        ("ajouter loup squelette", ["Loup squelette"]),
        ("add Cleric hp=20 con=12", ["Cleric"]),
    ],
)
def test_add_takes_a_creature_in_words(command, names):
    table = Table()
    assert "CR" in table.preview(command) or "Cleric" in command
    table.run(command)
    assert [creature.name for creature in table.fight.creatures] == names
    assert read_save(bytes_of(table.game), SAVE).fight == table.fight


def test_each_step_says_what_it_changed():
    table = Table(prep({"from": "troll", "advance": 10, "template": "skeleton"}))
    said = list(origin_lines(table.words, table.fight.creatures[0]))
    assert said[0] == "Advanced troll skeleton, advanced to 10 Hit Dice:"
    assert "level 6 → 10, hp 63 → 105, Str 23 → 24" in said[1]
    assert "  powers: loses Rend" in said


def test_an_npc_has_its_classs_scores_gear_and_feats():
    sheet = built("orc", class_="barbarian 5").sheet
    assert (sheet.level, sheet.cr, sheet.hp, sheet.strength, sheet.ac, saves(sheet)) == (5, "5", 48, 20, 17, (6, 2, 1))
    assert (lines(sheet)[0], power_names(sheet), sheet.npc) == (
        "greataxe +12 melee (1d12+7/x3)",
        ["Light sensitivity", "Rage", "Power attack"],
        None,
    )


def test_with_hit_points_a_class_builds_no_npc():
    sheet = built("orc", class_="barbarian 5", hp=45).sheet
    assert (sheet.hp, sheet.strength, lines(sheet)[0]) == (45, 17, "falchion +8 melee (2d4+4/18-20)")


@pytest.mark.sample(3)
@pytest.mark.parametrize("level", range(1, 21))
@pytest.mark.parametrize("name", armoury().kits)
def test_an_npc_of_any_class_and_level_can_fight_and_has_a_spell_for_each_slot(name, level):
    table = Table(prep({"from": f"{name} {level}"}, system=D20_SYSTEMS[level % 2]))
    creature = table.fight.creatures[0]
    sheet = creature.sheet
    is_a_hero = CLASSES[name].kind == "base"
    assert Fraction(sheet.cr) == (level if is_a_hero else max(Fraction(1, 2), level - 1))
    assert sheet.hp >= 2 * level
    assert max(weapon.bonuses[0] for weapon in sheet.weapons) >= sheet.base_attack + level // 6 - 3 * (name == "adept")
    assert len(sheet.feats) >= 2 + level // 3
    assert table.game.system.remarks(creature) == []
    slots = [each for key, each in current_slots(creature).items() if key.number]
    if sheet.prepared:
        assert sum(spell.copies for spell in sheet.prepared) == sum(each.size for each in slots)
    assert bool(sheet.prepared or sheet.known) == bool(slots)


@pytest.mark.slow
@pytest.mark.parametrize("template", [*TEMPLATES, "fiendish", "werewolf"])
def test_a_template_either_builds_any_monster_or_says_why_not(template):
    for name, monster in Random(template).sample(list(MONSTERS.items()), 80):
        if "hp" in monster.table:
            text = prep({"from": name, "template": template, "advance": monster.table.get("level", 1) + 4})
            try:
                Table(text)
            except Exception:
                assert "template" in fault(text), name


@pytest.mark.sample(1)
@pytest.mark.parametrize("system", D20_SYSTEMS)
def test_active_spells_are_real_castings_that_players_never_hear_of(system):
    wizard = {"from": "wizard 5", "initiative": 9, "active": ["mage armor", "mirror image", "resist energy cold"]}
    table = Table(prep(HERO, wizard, system=system))
    table.run("next")
    creature = table.fight.creatures[0]
    assert [effect.name for effect in creature.effects] == ["Mage armor", "Mirror image", "Resist energy"]
    assert (creature.effects[2].resist[0].energy, table["Human wizard"]["ac"]) == ("cold", 16)
    assert [each["left"] for each in table["Human wizard"]["slots"] if each["level"] == 2] == [1]
    assert "irror" not in str(table.public)
    table.run("wait 6 min")
    assert [effect.name for effect in table.fight.creatures[0].effects] == ["Mage armor", "Resist energy"]


def test_a_wave_casts_its_spells_as_it_comes():
    table = Table(prep(HERO, {"from": "wizard 1", "initiative": 9, "active": ["shield"], "arrives": 3}))
    table.run("next", "next", "next")
    assert table.fight.creatures[0].effects[0].ends == table.fight.clock + 10


def test_printed_totals_that_hold_the_spells_stay_as_printed_until_they_end():
    priest = {"name": "Priest", "class": "cleric 5", "hp": 38, "con": 16, "str": 18, "wis": 16, "initiative": 9}
    priest |= {"ac": 20, "touch": 12, "fort": 7, "attacks": ["mace +8 melee (1d8+4)"], "active_counted": True}
    table = Table(prep(HERO, priest | {"active": ["shield of faith", "bull's strength", "bear's endurance", "bless"]}))

    def figures():
        each = table["Priest"]
        return each["hp"]["current"], each["ac"], each["fort"], each["attacks"][0]["bonus"], each["abilities"]["str"]

    table.run("next")
    assert figures() == (38, 20, 7, 8, 18)
    table.run("wait 1 hour")
    assert figures() == (28, 18, 5, 5, 14)


def test_with_the_option_each_copy_rolls_its_hit_dice_once():
    creatures = (HERO, {"from": "ogre", "count": 2}, {"from": "ogre", "name": "Grak", "hp": 40})
    table = Table(prep(*creatures, options={"hit_points": "rolled"}))
    table.run("note ready A", dice=[1, 1, 1, 1, 8, 8, 8, 8])
    table.run("add wolf", dice=[2, 3])
    points = {each["name"]: (each["hp"]["current"], each["hp"]["max"]) for each in table.json["creatures"]}
    assert points == {"Ayla": (60, 60), "Ogre 1": (15, 15), "Ogre 2": (43, 43), "Grak": (40, 40), "Wolf": (9, 9)}
