import pytest

from tests.support.fighters import HERO, ORC, fight, hero, owed, pools


def state(table):
    return table["Hero"]["state"]


@pytest.mark.parametrize(
    ("total", "after"), [(9, "dead"), (10, "dying"), (14, "dying"), (15, "stable"), (19, "stable"), (20, "disabled")]
)
def test_the_margin_of_a_dying_save_decides(total, after):
    assert state(hero("set state=dying", "next", f"roll {total}")) == after


def test_the_dying_dc_rises_with_each_save_made_and_each_bout_starts_afresh():
    table, asked = hero("set state=dying"), []
    for total in (10, 11, 17):
        table.run("next")
        asked += owed(table)
        table.run(f"roll {total}")
    table.run("crit 1", "next")
    assert asked + owed(table) == [("dying", 10), ("dying", 11), ("dying", 12), ("dying", 10)]


def test_a_natural_20_has_a_margin_of_at_least_0():
    assert state(hero("set state=dying", "next", "roll nat 20", fort=-15)) == "dying"


@pytest.mark.parametrize(
    ("before", "after", "saves"),
    [("disabled", "disabled", [("zero-wounds", 15), ("stun", 7)]), ("stable", "dying", []), ("dying", "dying", [])],
)
def test_more_wound_damage_at_0_wounds(before, after, saves):
    table = hero(f"set state={before}", "crit 2")
    assert (state(table), owed(table)) == (after, saves)


def test_damage_that_vitality_absorbs_leaves_the_stable_stable():
    assert state(hero("set state=stable", "hit 5")) == "stable"


def test_a_disabled_creature_that_attacks_or_strains_is_dying_once_it_is_resolved():
    table = fight(HERO, ORC)
    table.run("set state=disabled")
    table.run("attack on Orc by Hero", dice=[15, 3])
    assert (state(table), pools(table, "Orc")) == ("dying", (0, 12 - 5))
    assert state(hero("set state=disabled", "exert")) == "dying"
    assert "not disabled" in hero().refusal("exert")


def test_a_deed_rolled_at_the_table_reminds_the_gm_of_the_strain_unless_it_heals_its_doer():
    table = fight(HERO, ORC)
    table.run("set state=disabled", "hit 0 plain on Orc by Hero")
    assert (state(table), table.warnings) == ("disabled", ["Hero is disabled: type “exert” if this is its action"])
    table.run("heal 3 vitality on Hero by Hero")
    assert (state(table), table.warnings) == ("disabled", [])


def test_alone_the_stable_save_each_hour_from_dc_11_and_the_rest_goes_on():
    table, asked = hero("set state=stable vitality=0", "rest 3h"), []
    for _ in range(3):
        asked.append((*owed(table), pools(table)))
        table.run("roll 14")
    assert asked == [(("stable", 11), (5, 0)), (("stable", 12), (10, 0)), (("stable", 13), (15, 0))]
    assert (owed(table), table.fight.clock, table.fight.passage) == ([], 1800, None)


@pytest.mark.parametrize(("total", "after"), [(10, "dying"), (11, "stable"), (15, "stable"), (16, "disabled")])
def test_the_margin_of_an_hourly_save_decides(total, after):
    assert state(hero("set state=stable", "wait 1h", f"roll {total}")) == after


def test_a_relapse_during_a_rest_brings_dying_saves_round_by_round_then_a_fresh_hour():
    table = hero("set state=stable", "rest night", "roll 10")
    assert (owed(table), table.fight.clock) == ([("dying", 10)], 601)
    table.run("roll 10", "roll 16")
    assert (owed(table), table.fight.clock) == ([("stable", 11)], 602 + 600)


@pytest.mark.parametrize(("command", "after"), [("stabilise 14", "dying"), ("stabilise 15", "stable")])
def test_a_heal_check_of_15_stabilises(command, after):
    assert state(hero("set state=dying", command)) == after


def test_aid_drops_the_dying_save_that_was_owed():
    assert owed(hero("set state=dying", "next", "stabilize 15")) == []


@pytest.mark.parametrize("aid", ["stabilise 15", "tend"])
@pytest.mark.parametrize(("percentile", "after"), [(10, "disabled"), (11, "stable")])
def test_the_aided_make_no_hourly_save_and_wake_on_10_percent(aid, percentile, after):
    table = hero("set state=stable", aid, "wait 1h")
    assert owed(table) == [("wake", None)]
    table.run(f"roll {percentile}")
    assert state(table) == after


@pytest.mark.parametrize(("aid", "wounds"), [("stabilise 15", 5), ("tend", 10)])
def test_the_aided_heal_while_unconscious_and_only_care_doubles_it(aid, wounds):
    table = hero("set state=stable", aid, options={"rolls": "auto"})
    table.run("rest night", dice=[99] * 7)
    assert (state(table), pools(table)[1]) == ("normal", wounds)


def test_dying_again_undoes_the_aid():
    table = hero("set state=dying", "stabilise 15", "crit 1", "wait 2h", "roll 15")
    assert owed(table) == [("stable", 11)]


def test_alone_at_0_wounds_nothing_mends_until_the_daily_roll_is_passed():
    table = hero("set state=disabled", "rest 3 days", "roll 11")
    assert (owed(table), pools(table)[1]) == ([("recovery", None)], 0)
    table.run("roll 10")
    assert (owed(table), pools(table)[1], state(table)) == ([], 10, "normal")


@pytest.mark.parametrize("before", ["disabled", "dying", "stable"])
def test_regaining_one_wound_ends_every_state_and_vitality_ends_none(before):
    table = hero(f"set state={before} vitality=0", "heal 9 vitality")
    assert state(table) == before
    table.run("heal 1")
    assert (state(table), table["Hero"]["conditions"]) == ("normal", ["fatigued"])


def test_the_dead_are_not_healed():
    table = hero("set state=dead wounds=0 vitality=0", "heal 50", "rest day", fast_healing=5)
    assert (state(table), pools(table)) == ("dead", (0, 0))
