"""Every worked example of the French original."""

from tests.support.fighters import HERO, ORC, fight, hero, maximums, owed, pools

GIANT = {"name": "Giant", "hp": 100, "con": 30, "ac": 10}
ROGUE = HERO | {"level": 10, "sneak": "5d6", "attacks": ["+2 rapier +12 melee (1d6+4/18-20)"]}


def test_the_level_10_rogues_sneak_attack_crits_for_1d6_plus_9():
    table = fight(ROGUE, GIANT)
    table.run("attack sneak on Giant by Hero", dice=[18, 10, 6])
    assert pools(table, "Giant") == (100, 30 - 15)
    assert "1d6+9 (2) = 11" in table.run("crit 1d6+4+5d6 on Giant", dice=[2])[0]


def test_the_same_rogue_without_sneak_attack_crits_for_1d6_plus_4():
    table = fight(ROGUE, GIANT)
    table.run("attack on Giant by Hero", dice=[18, 10, 6])
    assert pools(table, "Giant") == (100, 30 - 10)
    assert table["Hero"]["attacks"][0]["critical"] == "1d6+4"


def test_the_level_7_fighters_shocking_bastard_sword_crits_for_1d10_plus_8():
    table = hero(level=7, attacks=["+1 bastard sword +13/+8 melee (1d10+7/19-20 plus 1d6 electricity)"])
    assert table["Hero"]["attacks"][0]["critical"] == "1d10+8"


def test_toughness_gives_3_wounds_rather_than_3_hit_points():
    assert maximums(hero(hp=43, toughness=1)) == (40, 17)


def test_each_axe_adds_its_own_base_die():
    lines = ["greataxe +3 (1d12/x3)", "battleaxe +3 (1d8/x3)", "dwarven waraxe +3 (1d10/x3)"]
    assert [attack["critical"] for attack in hero(attacks=lines)["Hero"]["attacks"]] == ["2d12", "2d8", "2d10"]


def test_it_takes_28_wounds_to_be_safe_from_the_orcs_greataxe():
    for wounds, left in ((27, 0), (28, 1)):
        table = fight(HERO | {"level": 20, "hp": 200, "wounds": wounds}, ORC)
        table.run("attack on Hero by Orc", dice=[20, 20, 12, 12])
        assert pools(table) == (200, left)


def test_a_level_1_headsman_kills_a_level_20_fighter():
    table = hero("effect helpless", level=20, hp=220, con=18, fort=16)
    table.run("grace 1d12+3 x3", dice=[7, 6])
    assert pools(table) == (220, 2)
    assert owed(table)[0] == ("coup-de-grace", 26)
    table.run("roll nat 9")
    assert table["Hero"]["state"] == "dead"


def test_a_level_5_clerics_moderate_cure_heals_2d8_vitality_and_5_wounds():
    for command in ("heal cure moderate 5", "soigner soins des blessures modérées 5", "heal 2d8+5"):
        table = hero("set vitality=10 wounds=2")
        table.run(command, dice=[3, 8])
        assert pools(table) == (21, 7)


def test_a_level_11_clerics_heal_leaves_6_vitality_to_regain():
    for command in ("heal heal 11", "soigner guérison 11", "heal 110"):
        assert pools(hero("set vitality=16 wounds=2", command, hp=120)) == (114, 14)


def test_a_typical_orc_warrior_has_12_wounds_and_every_hit_wounds_it():
    table = fight(ORC | {"hp": 5})
    assert maximums(table, "Orc") == (0, 12)
    table.run("hit 4")
    assert pools(table, "Orc") == (0, 8)


def test_cr_one_and_a_half_is_worth_cr_1_plus_half():
    table = fight(ORC | {"cr": "1.5"}, HERO)
    assert table.run("set state=dead", "xp")[-1] == "Hero earns 450 XP."


def test_skeletons_and_zombies_keep_their_cr():
    table = fight({"name": "Skeleton", "con": "none", "hp": 6, "cr": "1/3"}, ORC | {"cr": "1/3"})
    assert (table["Skeleton"]["cr"], table["Orc"]["cr"]) == ("1/3", "1/2")
