"""A PC is the same character from fight to fight: its XP, its levels, and the edits of its file."""

import json
from pathlib import Path

import pytest

from saves.fights import loading
from saves.fights.paths import locate
from tests.support.fights import SAVE, complaint, loaded, played, ran
from tests.support.frozen import frozen_text
from tests.support.processes import estocade
from tests.support.table import Table
from tui.wording.words import Words

PARTY = """system = "hit-points"
[[creature]]
name = "Korg"
side = "pc"
class = "fighter 3"
xp = 5500
hp = 30
con = 14
ac = 18
fort = 5
attacks = ["greataxe +6 (1d12+3)"]
powers = ["potion of cure light wounds 3"]
[[creature]]
name = "Sylf"
side = "pc"
class = "wizard 3"
hp = 12
con = 12
"""
FILE, BRIDGE, CELLAR = Path("party.toml"), Path("bridge.toml"), Path("cellar.toml")
WIN = "set state=dead on Ogre"  # CR 3: 450 each


@pytest.fixture(autouse=True)
def adventure():
    FILE.write_text(PARTY)
    BRIDGE.write_text('system = "hit-points"\nparty = "party.toml"\n[[creature]]\nfrom = "ogre"\n')
    CELLAR.write_text('system = "hit-points"\nparty = "bridge.toml"\n[[creature]]\nfrom = "orc"\n')


def edit(old, new, file=FILE):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))


def members(game):
    return {each.name: each for each in game.fight.creatures if each.side != "foe"}


def totals(game):
    return {name: each.sheet.xp for name, each in members(game).items()}


def notices(file):
    return [Words().say(notice) for notice in loading.load(locate(Path(file)), {}).notices]


def recap_xp(file):
    return json.loads(estocade("recap", file, "--json").stdout)["xp"]


def test_new_adds_the_award_once_and_says_who_has_reached_a_level():
    said = ran("add ogre", WIN, "set state=dead on Ogre 2", "xp", "xp", "new Tower", file=BRIDGE)
    assert "Korg earns 900 XP, for 6400 in all, and reaches level 4." in said
    assert "XP added: Korg +900 (6400), Sylf +900 (at least 3900).\nKorg has reached level 4." in said
    assert totals(played("new Cave", file="tower")) == {"Korg": 6400, "Sylf": 3900}


@pytest.mark.slow
def test_a_prepared_fight_gets_the_award_once_however_often_it_is_read():
    played(WIN, file=BRIDGE)
    played("note x on Orc", file=CELLAR)
    played("note y on Orc", file=CELLAR)
    assert totals(loaded(CELLAR)) == {"Korg": 5950, "Sylf": 3450}


@pytest.mark.slow
def test_the_award_is_kept_under_another_system():
    played(WIN, file=BRIDGE)
    ran("note x on Orc", "--system", "vitality", file=CELLAR)
    assert totals(loaded(CELLAR))["Korg"] == 5950


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    "commands",
    [
        ["xp", "set hp=5 on Ogre"],
        ["xp", "levelup 8 on Korg", "set name=Grok on Sylf", "set name=Sylf on Grok"],
        ["levelup 8 on Korg", "levelup 8 on Korg", "xp"],
    ],
)
def test_the_recap_and_the_next_fight_have_what_xp_gave(commands):
    played(WIN, *commands, file=BRIDGE)
    assert (recap_xp(BRIDGE), totals(loaded(CELLAR))["Korg"]) == ({"Korg": 450, "Sylf": 450}, 5950)


@pytest.mark.slow
def test_a_foe_that_players_never_saw_counts_in_the_recap_only_once_xp_has_given_it():
    played(WIN, "add ogre name=Lurker hidden=true", "set state=dead on Lurker", file=BRIDGE)
    assert recap_xp(BRIDGE)["Korg"] == 450
    played("xp", file=BRIDGE)
    assert recap_xp(BRIDGE)["Korg"] == 900
    assert "Lurker" not in estocade("recap", BRIDGE).stdout


@pytest.mark.sample(1)
@pytest.mark.parametrize("system", ["hit-points", "vitality"])
def test_a_level_changes_all_that_follows_from_it_and_leaves_the_damage(system):
    table = Table(PARTY.replace("hit-points", system))
    said = table.run("hit 3 on Sylf", "levelup wiz 5 on Sylf")[-1]
    assert said.startswith("Sylf is now level 4 (wizard 4), with 5 more hit points. An ability score")
    pool = table["Sylf"]["hp" if system == "hit-points" else "vitality"]
    assert (pool, table["Sylf"]["will"]) == ({"current": 14, "max": 17}, 4)
    table.run("niveau roublard on Sylf", dice=[4])
    sheet = members(table.game)["Sylf"].sheet
    assert (str(sheet.classes), sheet.hp, str(sheet.sneak_attack)) == ("wizard 4, rogue 1", 22, "1d6")


def test_a_level_is_refused_where_its_class_is_in_doubt():
    table = Table(PARTY)
    table.run("levelup rogue 4 on Korg", "add Ann side=pc level=7 hp=40")
    assert table.warnings == []
    assert "fighter, rogue" in table.refusal("levelup 4 on Korg")
    assert "set class=" in table.refusal("levelup wizard 4 on Ann")
    assert "fighter" in table.refusal("levelup figter 4 on Korg")


@pytest.mark.sample(1)
@pytest.mark.parametrize("way", ["new", "prepared", "prepared and opened", "new and then edited"])
def test_an_edit_reaches_the_next_fight_and_leaves_damage_effects_uses_and_corrections(way):
    played(
        "use potion on Korg by Korg", "hit 9 plain on Korg", "effect Cursed on Korg", "set will=7 on Korg", file=BRIDGE
    )
    if way == "prepared and opened":
        played("note x on Orc", file=CELLAR)
    if way == "new and then edited":
        played("new Tower", file=BRIDGE)
    edit("hp = 30", "hp = 36")
    edit("ac = 18", 'ac = 20\nfeats = ["Cleave"]')
    following = CELLAR if "prepared" in way else "tower"
    said = ran("new Tower", file=BRIDGE) if way == "new" else "".join(notices(following))
    assert "Korg takes the edits of party.toml: ac, feats, hp." in said
    korg = members(played("note x on Korg", file=following))["Korg"]
    assert (korg.hp, korg.sheet.hp, korg.sheet.ac, korg.sheet.will) == (27, 36, 20, 7)
    assert (korg.spent[0].uses, korg.effects[0].name, korg.sheet.has_feat("Cleave")) == (1, "Cursed", True)
    assert "takes the edits" not in ran("new Cave", file=following)


def test_the_fight_under_way_keeps_its_numbers_and_says_that_the_edit_waits():
    played("hit 1 on Korg", file=BRIDGE)
    edit("ac = 18", "ac = 20")
    assert members(loaded(BRIDGE))["Korg"].sheet.ac == 18
    assert "will reach the next fight" in notices(BRIDGE)[0]


def test_an_edit_of_a_members_rank_reaches_the_next_fight():
    played(WIN, file=BRIDGE)
    edit('name = "Sylf"', 'name = "Sylf"\nrank = "front"')
    assert members(loaded(CELLAR))["Sylf"].rank == "front"


def test_xp_that_is_written_in_the_file_is_the_total():
    played(WIN, "hit 1 on Korg", file=BRIDGE)
    edit("xp = 5500", "xp = 5950")
    assert totals(loaded(CELLAR))["Korg"] == 5950


def test_members_join_leave_and_are_renamed_by_the_file():
    played("hit 9 plain on Korg", file=BRIDGE)
    edit('"Korg"', '"Korg the Bold"')
    edit(
        'name = "Sylf"\nside = "pc"\nclass = "wizard 3"\nhp = 12', 'name = "Ann"\nside = "pc"\nclass = "bard 2"\nhp = 9'
    )
    game = played("new Tower", file=BRIDGE)
    assert {name: each.hp for name, each in members(game).items()} == {"Korg the Bold": 21, "Ann": 9}
    edit("con = 14\nac = 18\nfort = 5", "con = 15\nac = 19\nfort = 6")
    korg = members(played("new Cave", file="tower"))["Korg the Bold"]
    assert (korg.lasting_id, korg.hp, korg.sheet.ac) == ("korg", 21, 19)


def test_a_file_that_was_emptied_takes_nobody_away():
    played("hit 1 on Korg", file=BRIDGE)
    FILE.write_text('system = "hit-points"')
    assert "no longer describes this party" in ran("new Tower", file=BRIDGE)
    assert list(members(loaded("tower"))) == ["Korg", "Sylf"]


@pytest.mark.slow
def test_a_file_with_a_fault_is_named_and_its_edits_come_once_it_is_mended():
    played("hit 1 on Korg", file=BRIDGE)
    edit("ac = 18", "ac = 20\nacc = 1")
    assert "party.toml, line 10" in ran("new Tower", "hit 1 on Korg", file=BRIDGE)
    edit("acc = 1", "")
    assert members(played("new Cave", file="tower"))["Korg"].sheet.ac == 20


@pytest.mark.slow
def test_an_edit_of_a_spreadsheet_reaches_the_next_fight_too():
    table = Path("party.csv")
    table.write_text("Name,HP,Con,AC\nKorg,30,14,18\n")
    edit("party.toml", "party.csv", BRIDGE)
    played("hit 9 on Korg", file=BRIDGE)
    edit("14,18", "14,21", table)
    korg = members(played("new Tower", file=BRIDGE))["Korg"]
    assert (korg.hp, korg.sheet.ac) == (21, 21)


def test_a_sequela_that_the_file_gains_or_loses_leaves_those_of_play():
    FILE.write_text('system = "rhapsody"\n[[creature]]\nname = "Aude"\nside = "pc"\nsequelae = ["grave limp"]\n')
    played("set sequela=light cut", file=FILE)
    edit("grave limp", "light mental doubt")
    aude = members(played("new Tower", file=FILE))["Aude"]
    assert [each.name for each in aude.sequelae] == ["cut", "doubt"]


@pytest.mark.slow
def test_a_save_of_an_earlier_release_takes_the_edits_that_are_made_from_now_on():
    SAVE.write_text(frozen_text(2, "casting"), encoding="utf-8")
    prep = Path("ford.toml")
    prep.write_text('system = "hit-points"\n[[creature]]\nname = "Ysolde"\nside = "pc"\nhp = 48\nac = 10\n')
    played("roll all", "new Tower", file=SAVE)
    edit("ac = 10", "ac = 15", prep)
    assert members(played("new Cave", file="tower"))["Ysolde"].sheet.ac == 15


def test_a_prepared_fight_follows_the_one_before_it_while_only_its_foes_are_changed():
    played("add goblin", "effect Ward 10 on Orc", file=CELLAR)
    played("hit 9 plain on Korg", "remove Sylf", "add Mule side=ally hp=9", "wait 5", file=BRIDGE)
    game = played("note x on Goblin", file=CELLAR)
    assert {name: each.hp for name, each in members(game).items()} == {"Korg": 21, "Mule": 9}
    assert [effect.ends - game.fight.clock for each in game.fight.creatures for effect in each.effects] == [10]
    undone = played("undo", "undo", "undo", file=CELLAR)
    assert sorted(each.name for each in undone.fight.creatures) == ["Korg", "Mule", "Orc"]
    assert members(undone)["Korg"].hp == 21


def test_once_a_member_is_changed_it_keeps_its_party_and_says_if_the_earlier_fight_changes():
    played("hit 1 on Korg", file=BRIDGE)
    played("hit 2 on Korg", file=CELLAR)
    played("xp", file=BRIDGE)
    assert notices(CELLAR) == []
    played("hit 4 on Korg", file=BRIDGE)
    assert members(loaded(CELLAR))["Korg"].hp == 27
    assert notices(CELLAR)[0].startswith("bridge.fight.toml has changed since the party left it")


@pytest.mark.slow
def test_a_fight_begun_by_new_keeps_its_party_when_the_earlier_one_is_played_afresh():
    played("hit 9 plain on Korg", "new Tower", file=BRIDGE)
    ran("--fresh", file=BRIDGE)
    assert members(loaded("tower"))["Korg"].hp == 21


@pytest.mark.slow
def test_prepared_fights_that_follow_each_other_in_a_loop_still_open():
    played("note x on Ogre", file=BRIDGE)
    played("note x on Orc", file=CELLAR)
    edit('previous = "party.fight.toml"', 'previous = "cellar.fight.toml"', Path("bridge.fight.toml"))
    assert sorted(members(loaded(CELLAR))) == ["Korg", "Sylf"]


def test_damage_that_waits_for_a_save_is_not_left_behind_in_silence():
    played("hit 9 fire ref 15 on Korg", file=BRIDGE)
    assert "Korg" in complaint(lambda: played("new Tower", file=BRIDGE))
    assert notices(CELLAR)[0].startswith("bridge.fight.toml: Korg")


def test_a_level_moves_the_totals_that_are_written_and_gives_the_next_swing():
    table = Table(PARTY.replace("fighter 3", "fighter 5"))
    table.run("levelup 8 on Korg")
    sheet = members(table.game)["Korg"].sheet
    assert (sheet.fort, sheet.weapons[0].bonuses) == (6, (7, 2))


@pytest.mark.slow
def test_xp_a_level_and_an_edit_reach_the_true_sheet_of_a_pc_in_another_form():
    edit('class = "wizard 3"', 'class = "druid 8"\nstr = 10\nwis = 14')
    played(WIN, "use wild shape brown bear by Sylf", "levelup 5 on Sylf", file=BRIDGE)
    edit("wis = 14", "wis = 16")
    bear = members(played("new Tower", file=BRIDGE))["Sylf"]
    assert (bear.sheet.strength, bear.sheet.wis) == (27, 16)
    sheet = members(played("end wild shape on Sylf", file="tower"))["Sylf"].sheet
    assert (sheet.strength, sheet.wis, sheet.level, sheet.hp, sheet.xp) == (10, 16, 9, 17, 28_200)
