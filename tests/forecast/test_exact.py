"""Fights small enough to solve, from the rulebook and with none of the app's code."""

from functools import cache

import pytest

from tests.support.forecasts import SPARED, assert_near, creature, tally_of
from tests.support.needs import sizes

each_size = pytest.mark.parametrize("count", sizes(150, 6000, 60_000))


@each_size
def test_a_duel_under_hit_points(count):
    """Neither has vitals. The knight hits on 9 for 1d6, the golem on 13 for 1d8, and the knight starts."""

    @cache
    def knight_wins(knight, golem):
        def after_the_golem(left):
            return sum(0.4 / 8 * knight_wins(knight - face, left) for face in range(1, 9) if face < knight)

        total = after_the_golem(golem) * 0.4
        for face in range(1, 7):
            if face >= golem:
                total += 0.6 / 6
            else:
                total += 0.6 / 6 * (after_the_golem(golem - face) + 0.6 * knight_wins(knight, golem - face))
        return total / (1 - 0.4 * 0.6)  # both may miss, and the round is played again

    knight = creature("Knight", "pc", hp=9, con="none", ac=15, initiative=20, attacks=["sword +3 melee (1d6)"])
    golem = creature("Golem", hp=11, con="none", ac=12, initiative=1, attacks=["slam +2 melee (1d8)"])
    tally = tally_of(f'system = "hit-points"\n{knight}{golem}', count=count)
    assert_near(tally.winners["party"], count, knight_wins(9, 11))
    assert tally.any_falls == tally.any_dies == tally.winners["foes"]


@each_size
def test_whoever_is_left_alone_at_minus_five_hit_points_mostly_bleeds_to_death(count):
    """Each round, and then each hour once stable, has one chance in ten to go well, and otherwise costs a point."""

    @cache
    def dies(points_to_lose, is_stable):
        if points_to_lose == 0:
            return 1
        if is_stable:
            return 0.9 * dies(points_to_lose - 1, True)
        return 0.9 * dies(points_to_lose - 1, False) + 0.1 * dies(points_to_lose, True)

    bolt = '[[power]]\nname = "Bolt"\ndoes = ["hit 10 force"]\n'
    prep = creature("Hero", "pc", hp=5) + creature("Mage", hp=5, powers=["Bolt"])
    tally = tally_of(f'system = "hit-points"\n{SPARED}{bolt}{prep}', count=count)
    assert tally.any_falls == count
    assert_near(tally.any_dies, count, dies(5, False))


@each_size
def test_whoever_is_left_alone_at_no_wounds_dies_as_the_saves_say(count):
    """With Fort +2: DC 15 to stay conscious, then DC 10 and rising each round, and likewise each hour once stable."""
    faces = range(1, 21)

    def margin(face, dc):
        if face == 1:
            return -1
        return max(0, face + 2 - dc) if face == 20 else face + 2 - dc

    # Each is the chance of death, from a number of saves already made. They are found by repeating the sums.
    dying = [0.0] * 41
    stable = [0.0] * 41
    for _ in range(60):
        for made in range(40):
            margins = [margin(face, 10 + made) for face in faces]
            dying[made] = (
                sum(1 if m < 0 else dying[made + 1] if m < 5 else stable[1] if m < 10 else 0 for m in margins) / 20
            )
            stable[made] = sum(dying[0] if m < 0 else stable[made + 1] if m < 5 else 0 for m in margins) / 20
    loses_consciousness = sum(margin(face, 15) < 0 for face in faces) / 20

    bolt = '[[power]]\nname = "Bolt"\ndoes = ["hit 30 force"]\n'
    hero = creature("Hero", "pc", hp=5, con=10, fort=2)
    tally = tally_of(SPARED + bolt + hero + creature("Mage", hp=5, con=10, powers=["Bolt"]), count=count)
    assert_near(tally.any_dies, count, loses_consciousness * dying[0])


@each_size
def test_a_duel_in_rhapsody(count):
    """One hit ends it. Two dice beat one half the time, and one die beats one a quarter of the time."""
    hero = creature("Hero", "pc", physical=1, attack=2, defence=1)
    thug = creature("Thug", physical=1, attack=1, defence=1)
    tally = tally_of(f'system = "rhapsody"\n[options]\nactions = 1\n{hero}{thug}', count=count)
    goes_on = 0.5 * 0.75
    assert_near(tally.winners["party"], count, 0.5 / (1 - goes_on))
    assert_near(tally.rounds[1], count, 1 - goes_on)
    assert tally.any_dies == 0
    assert tally.maimed == tally.falls  # with no box left, the test has no die
