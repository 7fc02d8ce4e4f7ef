"""The exact chances of a loss and of an attack, for the preview and for `estocade odds`."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from rules.refusal import Message
from rules.rhapsody import numbers, sequelae, successes
from rules.rhapsody.creature import Character, HouseRules
from rules.rhapsody.sheet import Sheet, Track

CERTAIN = Fraction(1)


class Odds(NamedTuple):
    """Each is a chance of the whole action: a miss and the charge's die are counted in."""

    hit: Fraction
    light: Fraction
    grave: Fraction
    death: Fraction
    out: Fraction  # at 0, and alive

    @property
    def drop(self) -> Fraction:
        return self.death + self.out


class Threat(NamedTuple):
    attacker: Character
    target: Character
    odds: Odds

    @property
    def danger(self) -> tuple[float, ...]:
        """To sort by. The fractions of big pools are slow to compare."""
        odds = self.odds
        return float(odds.death) + float(odds.out), float(odds.grave), float(odds.light), float(odds.hit)


def chance_to_hit(attack: int, defence: int, options: HouseRules) -> Fraction:
    # A dS fails as often as it succeeds, so both pools are one roll: attack's successes plus defence's failures.
    return successes.chance_of_at_least(options.successes_to_hit(defence), attack + defence)


def of_test(sheet: Sheet, dice: int) -> Odds:
    return _odds(sheet, (dice,), CERTAIN, False)


def threats(attackers: Iterable[Character], targets: Iterable[Character], options: HouseRules) -> Iterator[Threat]:
    """One attack as things stand, between every two enemies that are in the fight."""
    defenders = [(each, numbers.defence_dice(each)) for each in targets if each.state == "normal"]
    for attacker in attackers:
        if attacker.state != "normal":
            continue
        attack = numbers.attack_dice(attacker)
        for target, defence in defenders:
            if (target.side == "foe") != (attacker.side == "foe"):
                left = _left_by_hit(attacker, target, numbers.weapon_damage(attacker))
                is_fatal = sequelae.dies_of_any_hit(target, options)
                hits = chance_to_hit(attack, defence, options)
                yield Threat(attacker, target, _odds(target.sheet, left, hits, is_fatal))


def forecast_hit(
    attacker: Character | None, target: Character, damage: int, options: HouseRules, hits: Fraction | None = None
) -> Message:
    """Without `hits`, the table has said that it hit."""
    left, is_fatal = _left_by_hit(attacker, target, damage), sequelae.dies_of_any_hit(target, options)
    return _forecast(target, "physical", left, hits, is_fatal)


def forecast_loss(target: Character, track: Track, amount: int) -> Message:
    return _forecast(target, track, (max(0, target.health(track) - amount),), None, False)


def possible(odds: Odds) -> dict[str, Fraction]:
    """The harms that may come of it, as a message's facts."""
    return {name: chance for name, chance in odds._asdict().items() if chance and name != "hit"}


def _left_by_hit(attacker: Character | None, target: Character, damage: int) -> tuple[int, ...]:
    """The Health left in each equally likely case: a charge makes two."""
    left = max(0, target.physical - numbers.after_armour(target, damage))
    return (left, left - 1) if attacker and attacker.charge and left else (left,)


@lru_cache(maxsize=4096)
def _odds(sheet: Sheet, cases: tuple[int, ...], hits: Fraction, is_fatal: bool) -> Odds:
    found = dict.fromkeys(("light", "grave", "death", "out"), Fraction())
    for left in cases:
        for rolled in range(sequelae.SAFE):
            verdict = "death" if is_fatal else sequelae.verdict(sheet, rolled)
            chance = hits / len(cases) * successes.chance_of(rolled, 0 if is_fatal else left)
            found[verdict] += chance
            if not left and verdict != "death":
                found["out"] += chance
    return Odds(hit=hits, **found)


def _forecast(target: Character, track: Track, cases: tuple[int, ...], hits: Fraction | None, fatal: bool) -> Message:
    harms = {} if target.dead else possible(_odds(target.sheet, cases, CERTAIN if hits is None else hits, fatal))
    left, *charged = cases
    change = {"mental": track == "mental", "was": target.health(track), "left": left, "charged": charged}
    return Message("preview.harm", who=target.name, hit=hits, **change, **harms)
