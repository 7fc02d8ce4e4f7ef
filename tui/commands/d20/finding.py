"""Which power a `use` means, and whose it is."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from rules.d20.model.creature import Fighter, fighters_of
from rules.d20.model.power import Power
from rules.d20.notation.power_keys import POWER_KEYS, make_power
from rules.notation.words import fold
from rules.refusal import Refusal
from saves.library.powers.book import Book, closest_name
from saves.library.powers.shelves import book_for, kept_by
from tui.commands.command import Request

_MOST_SUGGESTED = 3


class Meant(NamedTuple):
    power: Power
    owner: Fighter | None  # whose sheet it is on
    rest: tuple[str, ...]  # the words that follow its name


def find_power(request: Request, words: Sequence[str], actor: Fighter | None) -> Meant:
    """The longest run of words that begins a name is that name. What is left must be one of its choices."""
    book = book_for(request.context.system, kept_by(request.fight))
    for length in range(len(words), 0, -1):
        for power, owner in _candidates(request, book, " ".join(words[:length]), actor):
            if length == len(words) or power.choices or power.summons:
                return Meant(power, owner, tuple(words[length:]))
    raise _unknown(request, book, " ".join(words), actor)


def _candidates(
    request: Request, book: Book, typed: str, actor: Fighter | None
) -> Iterator[tuple[Power, Fighter | None]]:
    """The actor's own powers come first, then the auras that it faces, then the libraries, then anyone's."""
    others = [] if request.by is not None else [each for each in fighters_of(request.fight) if not each.is_dead]
    selected_first = sorted(others, key=lambda each: each.id not in request.context.selection)
    anyones = [(power, owner) for owner in selected_first for power in owner.sheet.powers]
    from_library = _in_library(request, book, typed)
    if actor is None:
        first = _best(request, typed, anyones)
    else:
        first = _best(request, typed, [(power, actor) for power in actor.sheet.powers])
        first += _best(request, typed, [pair for pair in anyones if pair[0].aura and pair[1].is_enemy_of(actor)])
    for power, owner in first:
        if from_library is None or not _gives_way(power, owner, from_library, typed):
            yield power, owner
    if from_library is not None:
        yield from_library, None
    yield from _best(request, typed, anyones)
    yield from _best(request, typed, [(make_power(POWER_KEYS.read(each)), None) for each in request.fight.used_powers])


def _in_library(request: Request, book: Book, typed: str) -> Power | None:
    given = book.begun(typed, prefer_french=request.in_french)
    if given is None:
        return None
    if given.get("item") and given.get("uses") == "1":  # a potion that is on no sheet is a new one each time
        given = given | {"uses": ""}
    kept = [table for table in request.fight.used_powers if table["name"] == given["name"]]
    if kept:
        given = POWER_KEYS.read(kept[0]) | {"in_french": given["in_french"]}
    return make_power(given)


def _gives_way(power: Power, owner: Fighter | None, other: Power, typed: str) -> bool:
    """A whole name is not taken for a part of a rider's, nor for a wand's in the hands of one who can cast it."""
    is_the_others_name = fold(typed) in map(fold, other.names)
    if not is_the_others_name or fold(typed) in map(fold, power.names):
        return False
    can_cast_it = owner is not None and not owner.sheet.class_levels.keys().isdisjoint(dict(other.levels))
    return (power.is_passive and not other.levels) or (power.item and can_cast_it)


def _best(
    request: Request, typed: str, owned: Iterable[tuple[Power, Fighter | None]]
) -> list[tuple[Power, Fighter | None]]:
    """Of two as close, a power that is chosen comes before one that comes by itself, and that before a note."""
    ranked = []
    for power, owner in owned:
        found = closest_name(fold(typed), [fold(name) for name in power.names], prefer_french=request.in_french)
        if found is not None:
            distance = found[0]
            rank = (distance > 0, not power.is_played, power.is_passive, distance)
            ranked.append((rank, power, owner))
    ranked.sort(key=lambda each: each[0])
    return [(power, owner) for _, power, owner in ranked[:1]]


def _unknown(request: Request, book: Book, typed: str, actor: Fighter | None) -> Refusal:
    names = [power.label for power in actor.sheet.powers] if actor else []
    names += [entry.french if request.in_french and entry.french else entry.name for entry in book.usable()]
    by_fold = {fold(name): name for name in names}
    nearest = get_close_matches(fold(typed[:80]), by_fold, _MOST_SUGGESTED, 0.5)
    return Refusal("command.no-power", typed=typed[:80], nearest=[by_fold[name] for name in nearest])
