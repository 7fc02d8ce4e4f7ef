"""The well-known spells, with the rulebook's figures."""

import pytest

from tests.support.party import CLERIC, DRUID, THUG, WIZARD, acting

OTHER = THUG | {"name": "Other"}
GHOUL = THUG | {"name": "Ghoul", "type": "undead", "con": "none", "level": 2}


def hp(table, name):
    return table[name]["hp"]["current"]


def bonus(table, name):
    return table[name]["attacks"][0]["bonus"]


def test_a_fireball_is_rolled_once_and_its_dc_comes_from_the_sheet():
    table = acting(WIZARD, THUG, OTHER)
    table.run("use fireball BC", dice=[3] * 7 + [16, 17])
    assert (hp(table, "Thug"), hp(table, "Other")) == (60 - 21, 60 - 10)


def test_a_fireball_stops_at_ten_dice():
    table = acting(WIZARD, THUG)
    table.run("use fireball 15 B", dice=[2] * 10 + [1])
    assert hp(table, "Thug") == 40


def test_haste_gives_its_bonuses_and_one_more_swing():
    table = acting(WIZARD, THUG)
    table.run("use haste A")
    assert (bonus(table, "Wizard"), table["Wizard"]["ac"], table["Wizard"]["ref"]) == (6, 16, 1)
    table.run("attack full B", dice=[9, 5, 9, 4])
    assert hp(table, "Thug") == 51
    table.run("wait 7")
    assert table["Wizard"]["ac"] == 15


def test_slow_ends_haste_and_takes_one_off_attacks_ac_and_reflex():
    table = acting(WIZARD, THUG)
    table.run("use haste B")
    table.run("use slow B", dice=[16])
    assert table["Thug"]["conditions"] == ["Slow", "staggered"]
    assert (bonus(table, "Thug"), table["Thug"]["ac"], table["Thug"]["ref"]) == (4, 14, -1)


def test_bless_and_heroism_are_both_morale_and_do_not_add_up():
    table = acting(CLERIC, THUG)
    table.run("use bless A")
    assert bonus(table, "Cleric") == 6
    table.run("use heroism A")
    assert bonus(table, "Cleric") == 7


def test_glitterdust_blinds_those_who_fail_and_shows_the_invisible():
    table = acting(WIZARD, THUG, OTHER)
    table.run("effect invisible C")
    table.run("use glitterdust BC", dice=[15, 16])
    assert table["Thug"]["conditions"] == ["Glitterdust", "blinded"]
    assert table["Other"]["conditions"] == ["(invisible)", "Glitterdust"]


def test_an_attack_may_pop_a_mirror_image():
    table = acting(WIZARD, THUG)
    assert "3 images" in table.run("use mirror image", dice=[1])[-1]
    assert "2 left" in table.run("attack A by B", dice=[3, 15])[-1]
    assert hp(table, "Wizard") == 60


def test_stoneskin_stops_ten_a_blow_until_it_has_stopped_ten_a_level():
    table = acting(WIZARD, THUG)
    table.run("use stoneskin A", *["hit 12 A"] * 6, "hit 5 adamantine A")
    assert hp(table, "Wizard") == 60 - 6 * 2 - 5
    table.run("hit 12 A")
    assert table["Wizard"]["conditions"] == []
    table.run("hit 12 A")
    assert hp(table, "Wizard") == 60 - 7 * 2 - 5 - 12


def test_protection_from_energy_absorbs_twelve_a_level_before_resistance_counts():
    table = acting(WIZARD, THUG)
    table.run("use resist energy fire A", "use protection from energy fire A", "hit 40 fire A", "hit 40 fire A")
    assert hp(table, "Wizard") == 60
    assert "Protection from energy" in table["Wizard"]["conditions"]
    table.run("hit 30 fire A")
    assert table["Wizard"]["conditions"] == ["Resist energy"]
    assert hp(table, "Wizard") == 60 - (30 - 4 - 20)


@pytest.mark.parametrize(("level", "resisted"), [(6, 10), (7, 20), (10, 20), (11, 30)])
def test_resist_energy_grows_at_levels_seven_and_eleven(level, resisted):
    table = acting(WIZARD, THUG)
    table.run(f"use resist energy cold {level} A", "hit 35 cold A", "hit 1 fire A")
    assert hp(table, "Wizard") == 60 - (35 - resisted) - 1


def test_a_choice_can_be_typed_in_french():
    table = acting(WIZARD, THUG, language="fr")
    said = table.run("utiliser résistance aux énergies froid A", "coup 25 froid A")
    assert "Résistance aux énergies destructives (froid)" in said[0]
    assert hp(table, "Wizard") == 55


def test_a_held_person_saves_again_on_each_turn():
    table = acting(CLERIC, THUG)
    table.run("use hold person B", dice=[15])
    table.run("next", dice=[15])
    assert "paralysed" in table["Thug"]["conditions"]
    table.run("next", "next", dice=[16])
    assert table["Thug"]["conditions"] == []


def test_hold_person_holds_only_a_humanoid():
    table = acting(CLERIC, THUG | {"type": "giant"})
    assert table.run("use hold person B", dice=[])[-1] == "Hold person does not affect Thug."


def test_scorching_rays_are_shared_out_and_each_has_its_attack_roll():
    table = acting(WIZARD, THUG, OTHER)
    table.run("use scorching ray BC", dice=[5, 1, 2, 3, 4, 4])  # +3 and Dex +2, against touch AC 10
    assert (hp(table, "Thug"), hp(table, "Other")) == (50, 60)


def test_magic_missiles_are_shared_out_and_never_miss():
    table = acting(WIZARD, THUG, OTHER)
    table.run("use magic missile 9 BC", dice=[1, 1, 1, 4, 4])
    assert (hp(table, "Thug"), hp(table, "Other")) == (54, 50)


def test_shield_stops_magic_missiles():
    table = acting(WIZARD, THUG)
    table.run("use shield 1 B", "use magic missile B")
    assert hp(table, "Thug") == 60


def test_enlarge_person_changes_scores_ac_and_weapon_dice():
    table = acting(WIZARD, THUG)
    table.run("use enlarge person now B", dice=[1])
    thug = table["Thug"]
    assert (thug["abilities"]["str"], thug["abilities"]["dex"], thug["ac"], bonus(table, "Thug")) == (12, 8, 13, 5)
    table.run("attack A by B", dice=[10, 6, 6])
    assert hp(table, "Wizard") == 60 - 13


def test_aid_and_false_life_give_temporary_points_that_do_not_add_up():
    table = acting(CLERIC, THUG)
    table.run("use aid A", dice=[3])
    assert (table["Cleric"]["temporary"], bonus(table, "Cleric")) == (10, 6)
    table.run("use false life 15", dice=[9])
    assert table["Cleric"]["temporary"] == 19
    table.run("wait 15 hours")
    assert table["Cleric"]["temporary"] == 0


def test_restoration_cures_ability_damage_negative_levels_and_fatigue():
    table = acting(CLERIC, THUG)
    table.run("drain 5 str B", "drain 3 dex B", "drain 2 levels B", "effect exhausted B")
    table.run("use lesser restoration now B", dice=[4])
    assert "fatigued" in table["Thug"]["conditions"]
    assert table["Thug"]["abilities"]["str"] == 10 - 1 - 2
    table.run("use restoration now B")
    thug = table["Thug"]
    assert (thug["abilities"]["str"], thug["abilities"]["dex"], thug["negative_levels"]) == (10, 10, 0)
    assert thug["conditions"] == []


def test_heal_cures_ten_a_level_and_ends_conditions_but_not_negative_levels():
    table = acting(CLERIC, THUG | {"hp": 200})
    table.run(*["hit 45 B"] * 3, "effect blinded B", "effect stunned B", "drain 4 str B", "drain 1 levels B")
    before = hp(table, "Thug")
    said = table.run("use heal 11 B")
    assert hp(table, "Thug") == before + 110
    assert (table["Thug"]["abilities"]["str"], table["Thug"]["negative_levels"]) == (10, 1)
    assert not {"blinded", "stunned"} & set(table["Thug"]["conditions"])
    assert not [line for line in said if "nothing" in line]


def test_a_cure_harms_the_undead_who_save_for_half():
    table = acting(CLERIC, GHOUL)
    table.run("use cure serious B", dice=[10, 1, 2, 3, 17])
    assert hp(table, "Ghoul") == 60 - (6 + 7) // 2


def test_dispel_magic_has_one_check_for_each_spell():
    table = acting(WIZARD, THUG | {"class": "cleric"})
    table.run("use bless 9 B by B", "use shield of faith 5 B by B")
    table.run("use dispel magic B", dice=[12, 9])  # +7, against DC 20 and DC 16
    assert table["Thug"]["conditions"] == ["Bless"]


def test_sleep_takes_the_weakest_first_within_four_hit_dice():
    table = acting(WIZARD, THUG | {"level": 4}, OTHER | {"level": 1})
    table.run("use sleep now BC", dice=[1])
    assert (table["Thug"]["conditions"], table["Other"]["conditions"]) == ([], ["Sleep", "asleep"])


def test_protection_from_evil_counts_only_against_the_evil():
    table = acting(CLERIC, THUG | {"alignment": "CE"}, OTHER)
    table.run("use protection from evil A")
    table.run("attack A by B", dice=[11])
    table.run("attack A by C", dice=[10, 4])
    assert hp(table, "Cleric") == 56


@pytest.mark.parametrize(("dice", "left"), [([18], 60), ([17, 18, 1, 2, 3], 54), ([17, 17], None)])
def test_a_phantasmal_killer_needs_two_failed_saves_to_kill(dice, left):
    table = acting(WIZARD, THUG)
    table.run("use phantasmal killer B", dice=dice)
    if left is None:
        assert table["Thug"]["state"] == "dead"
    else:
        assert hp(table, "Thug") == left


def test_a_passed_save_halves_what_cloudkill_takes_from_the_strong():
    table = acting(WIZARD, THUG | {"level": 7})
    table.run("use cloudkill 9 B", dice=[20, 4])
    assert table["Thug"]["abilities"]["con"] == 8


def test_keen_edge_doubles_the_threat_range():
    table = acting(WIZARD, THUG)
    table.run("use keen edge B")
    table.run("attack A by B", dice=[16, 3])
    table.run("attack A by B", dice=[17, 10, 4, 4])
    assert hp(table, "Wizard") == 60 - 3 - 8


def test_see_invisibility_takes_away_the_miss_chance_and_the_bonus():
    table = acting(WIZARD, THUG)
    table.run("use greater invisibility B", "use see invisibility")
    table.run("attack B", dice=[10, 5])
    table.run("attack A by B", dice=[9])
    assert (hp(table, "Thug"), hp(table, "Wizard")) == (55, 60)


def test_an_entropic_shield_turns_only_ranged_attacks():
    table = acting(CLERIC, THUG, OTHER | {"attacks": ["longbow +5 ranged (1d8/x3)"]})
    table.run("use entropic shield")
    table.run("attack A by C", dice=[15, 20])
    table.run("attack A by B", dice=[15, 2])
    assert hp(table, "Cleric") == 58


def test_a_summoning_calls_several_of_a_lesser_list_for_a_round_a_level():
    table = acting(DRUID, THUG)
    table.roll_with(lambda sides: 2)
    table.run("use summon nature's ally II wolf now")
    assert [each["side"] for each in table.json["creatures"] if each["name"].startswith("Wolf")] == ["ally", "ally"]
    table.run("wait 7")
    assert [each["name"] for each in table.json["creatures"]] == ["Druid", "Thug"]


@pytest.mark.parametrize(
    ("caster", "typed", "spell", "first"),
    [
        (DRUID, "summon brown bear", "Summon nature's ally IV", "Brown bear"),
        (DRUID, "sum wolf", "Summon nature's ally I", "Wolf"),
        (DRUID, "sum 3 wolf", "Summon nature's ally III", "Wolf 1"),
        (WIZARD, "summon monster 3 hell hound", "Summon monster III", "Hell hound"),
        (WIZARD, "summon monster I owl", "Summon monster I", "Celestial common owl"),
        (WIZARD, "summon monster iv lemure", "Summon monster IV", "Lemure 1"),
    ],
)
def test_a_summoning_is_known_by_its_monster_or_by_its_numeral(caster, typed, spell, first):
    table = acting(caster, THUG)
    assert f"uses {spell}," in table.run(f"use {typed} now")[0]
    table.run("wait 6")
    assert table[first]["side"] == "ally"


def test_an_insect_plague_has_a_swarm_for_every_three_levels():
    table = acting(DRUID, THUG)
    table.run("use insect plague 12 now")
    assert len(table.json["creatures"]) == 2 + 4
