"""Handles and the numbers of copies. Neither betrays a hidden creature.

Both are kept for the whole fight, once the turn of the creature's arrival is over: see `newcomers`.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from string import ascii_uppercase

from rules.fight.play import AnyPlay
from rules.fight.state import Creature
from rules.notation.words import fold


def number_copies(play: AnyPlay, newcomers: Sequence[Creature]) -> None:
    """The visible are numbered first, so that the GM and the players count them alike."""
    newcomers = sorted(newcomers, key=lambda creature: creature.hidden)
    ids = {creature.id for creature in newcomers}
    taken = {fold(creature.name) for creature in play.creatures.values() if creature.id not in ids}
    numbers, copies = next_numbers([creature.name for creature in newcomers], taken, play.fight.copies)
    play.change(copies=copies)
    for creature, number in zip(newcomers, numbers, strict=True):
        if number:
            play.update(creature, name=f"{creature.name} {number}", number=number)


def give_lasting_ids(play: AnyPlay) -> None:
    """A member of the party is known by the name that it joined under, whatever it is called later."""
    for creature in list(play.creatures.values()):
        if creature.side == "foe" or creature.summoned or creature.lasting_id:
            continue
        taken = {other.lasting_id for other in play.creatures.values()}
        lasting_id = fold(creature.name)
        while lasting_id in taken:
            lasting_id += "+"
        play.update(creature, lasting_id=lasting_id)


def number_for_players(play: AnyPlay, ids: Sequence[int]) -> None:
    """Players count the creatures that they have seen, by the names that they know."""
    taken = {fold(creature.public_name) for creature in seen_apart_from(play, ids)}
    numbers, copies = next_numbers([play[id].public_kind for id in ids], taken, play.fight.seen_copies)
    play.change(seen_copies=copies)
    for id, number in zip(ids, numbers, strict=True):
        play.update(play[id], seen_number=number)


def give_handles(play: AnyPlay, ids: Sequence[int]) -> None:
    """Those whom players have seen take the next letters of the alphabet, and the others take the last ones."""
    held = {creature.handle for creature in seen_apart_from(play, ids)}
    handles: dict[int, str] = {}
    for id in ids:
        if play[id].seen_number is not None:
            handles[id] = next_letter(play.fight.letters + len(handles), held)
            held.add(handles[id])
    hand_out(play, handles, play.fight.letters, unseen=[id for id in ids if id not in handles])


def hand_out(play: AnyPlay, handles: dict[int, str], letters_before: int, unseen: Sequence[int]) -> None:
    """Gives these handles. An unseen creature that held one of them gets another, as do those in `unseen`."""
    play.change(letters=min(letters_before + len(handles), len(ascii_uppercase)))
    letters = {letter for id, letter in handles.items() if letter and id in play.creatures}
    displaced = [
        creature.id
        for creature in play.creatures.values()
        if creature.handle in letters and creature.id not in handles and creature.id not in unseen
    ]
    for id, letter in handles.items():
        if id in play.creatures:
            play.update(play[id], handle=letter)

    waiting = [*unseen, *displaced]
    held = {creature.handle for creature in play.creatures.values() if creature.id not in waiting}
    for id in waiting:
        letter = next((each for each in reversed(ascii_uppercase) if each not in held), "")
        play.update(play[id], handle=letter)
        held.add(letter)


def seen_apart_from(play: AnyPlay, ids: Collection[int]) -> list[Creature]:
    return [each for each in play.creatures.values() if each.seen_number is not None and each.id not in ids]


def next_letter(given: int, held: Collection[str]) -> str:
    """A letter is given a second time only when the alphabet has run out. With all 26 held, there is no handle."""
    letters = ascii_uppercase[given:] or ascii_uppercase
    return next((letter for letter in letters if letter not in held), "")


def next_numbers(names: Sequence[str], taken: set[str], last: dict[str, int]) -> tuple[list[int], dict[str, int]]:
    """Gives a number for each name, or 0 for one that stands alone, and then the last number of each kind."""
    kinds = [fold(name) for name in names]
    together = Counter(kinds)
    alone = {kind for kind in together if together[kind] == 1 and kind not in last and kind not in taken}
    taken = taken | alone
    last = dict(last)
    numbers = []
    for kind in kinds:
        if kind in alone:
            numbers.append(0)
            continue
        number = last.get(kind, 0) + 1
        if number == 1 and kind in taken:  # the one that stood alone counts as the first
            number = 2
        while f"{kind} {number}" in taken:
            number += 1
        last[kind] = number
        taken.add(f"{kind} {number}")
        numbers.append(number)
    return numbers, last
