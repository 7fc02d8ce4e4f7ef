"""A Rhapsody character, on its player's phone."""

from collections.abc import Iterator
from typing import cast

from rules.fight.state import Fight
from rules.rhapsody import numbers, public
from rules.rhapsody.creature import Character, HouseRules, Test
from tui.systems.seat import Offer, Question, SeatPresenter
from tui.wording.words import Words


def _stats(words: Words, fight: Fight, character: Character) -> Iterator[tuple[str, str]]:
    options = cast(HouseRules, fight.options)
    yield words.heading("attack"), f"{numbers.attack_dice(character, options)} dS"
    yield words.heading("damage"), str(numbers.weapon_damage(character))
    yield words.heading("defence"), f"{numbers.defence_dice(character, options)} dS"
    yield words.heading("armour"), str(numbers.reduction(character))


def _offers(words: Words, _fight: Fight, character: Character) -> Iterator[Offer]:
    weapon = character.sheet.weapon.name
    yield Offer(verb="attack", label=words("seat.attack"), detail=weapon, group="attacks")
    yield Offer(verb="hit", label=words("seat.hit"), detail=words("seat.own-dice"), group="attacks")
    yield Offer(verb="miss", label=words("seat.miss"), detail=words("seat.own-dice"), group="attacks")
    yield Offer(verb="charge", label=words("seat.charge"), group="attacks", has_targets=False)
    yield Offer(verb="heal", label=words("seat.heal"), detail=words("screen.physical"), number="amount")
    yield Offer(
        verb="heal", argument="mental", label=words("seat.heal"), detail=words("screen.mental"), number="amount"
    )


def _question(words: Words, _fight: Fight, _character: Character, test: Test) -> Question:
    return Question(words(f"seat.{test.roll}-roll", dice=test.dice, mental=test.track == "mental"), successes=test.dice)


SEAT = SeatPresenter[Character, Test](
    without_secrets=public.without_secrets, stats=_stats, offers=_offers, question=_question
)
