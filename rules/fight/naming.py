"""Handles and the numbers of copies. Neither changes once given, and neither betrays a hidden creature."""

from collections import Counter
from collections.abc import Sequence
from string import ascii_uppercase

from rules.fight.play import AnyPlay
from rules.fight.state import Creature
from rules.notation.words import fold


def number_copies(play: AnyPlay, newcomers: Sequence[Creature]) -> None:
    """The visible come first, so that the GM and the players count them alike."""
    newcomers = sorted(newcomers, key=lambda creature: creature.hidden)
    ids = {creature.id for creature in newcomers}
    taken = {fold(creature.name) for creature in play.creatures.values() if creature.id not in ids}
    numbers, copies = _numbers([creature.name for creature in newcomers], taken, play.fight.copies)
    play.change(copies=copies)
    for creature, number in zip(newcomers, numbers, strict=True):
        if number:
            play.update(creature, name=f"{creature.name} {number}", number=number)


def number_for_players(play: AnyPlay, ids: Sequence[int]) -> None:
    seen = [creature for creature in play.creatures.values() if creature.seen_number is not None]
    taken = {fold(creature.public_name) for creature in seen if creature.id not in ids}
    numbers, copies = _numbers([play[id].alias or play[id].kind for id in ids], taken, play.fight.seen_copies)
    play.change(seen_copies=copies)
    for id, number in zip(ids, numbers, strict=True):
        play.update(play[id], seen_number=number)


def _numbers(names: Sequence[str], taken: set[str], last: dict[str, int]) -> tuple[list[int], dict[str, int]]:
    """A number for each name, or 0 for one that stands alone; and the last number of each kind."""
    numbers, last = [], dict(last)
    together = Counter(map(fold, names))
    alone = {kind for kind in together if together[kind] == 1 and kind not in last and kind not in taken}
    taken = taken | alone
    for kind in map(fold, names):
        number = 0
        if kind not in alone:
            number = max(last.get(kind, 0), kind in taken) + 1
            while f"{kind} {number}" in taken:
                number += 1
            last[kind] = number
            taken.add(f"{kind} {number}")
        numbers.append(number)
    return numbers, last


def give_handles(play: AnyPlay, ids: Sequence[int]) -> None:
    """The next letter for those that players see, taken from an unseen creature if need be."""
    holders = {creature.handle: creature for creature in play.creatures.values() if creature.id not in ids}
    unseen = [id for id in ids if play[id].seen_number is None]
    for id in (id for id in ids if play[id].seen_number is not None):
        letters = ascii_uppercase[play.fight.letters :] or ascii_uppercase
        letter = next((each for each in letters if each not in holders or holders[each].seen_number is None), "")
        if letter and letter in holders:
            unseen.append(holders[letter].id)
        holders[letter] = play.update(play[id], handle=letter)
        play.change(letters=min(play.fight.letters + 1, len(ascii_uppercase)))
    for id in unseen:
        letter = next((each for each in reversed(ascii_uppercase) if each not in holders), "")
        holders[letter] = play.update(play[id], handle=letter)
