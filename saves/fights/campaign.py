"""From one fight's file to another's: back through the evening, and on to the fight that is being played."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from rules.refusal import Message, Refusal
from saves.fights import loading, recent
from saves.fights.paths import FightPaths, is_imported, locate, places_set_aside
from saves.format.game import Game, Links
from saves.prep.defaults import Defaults
from saves.prep.prep_file import party_file
from saves.text.decoding import fault_in, read_text
from saves.text.document import read_top_keys


def fights_back_from(place: FightPaths, defaults: Defaults) -> Iterator[tuple[FightPaths, Game]]:
    """Yields this fight, then the one that its party came from, and so on. It refuses on reaching a lost one."""
    game = _load(place, defaults)
    seen = set()
    while place.save not in seen:
        seen.add(place.save)
        yield place, game
        named = _previous_file(place, game)
        if named is None:
            return
        place, game = _find_previous(locate(named), game.links, defaults)


def now_playing(place: FightPaths) -> FightPaths:
    """Gives the fight that was played last, among this one and those that play went on to by `new` or `save NAME`."""
    left_behind: set[Path] = set()  # the saves that have been found not to lead to this fight
    for candidate in recent.places("aired"):
        step: FightPaths | None = candidate
        while step and step.save not in left_behind:
            if step.save == place.save:
                return candidate
            left_behind.add(step.save)
            step = _continued(step)
    return place


def _load(place: FightPaths, defaults: Defaults) -> Game:
    if not place.exists:
        raise fault_in(place.save, Message("file.missing"))
    return loading.load(place, defaults).game


def _previous_file(place: FightPaths, game: Game) -> Path | None:
    if game.links.previous:
        return place.save.parent / game.links.previous
    if place.prep and game.origin:  # a save of format 1 has no links
        party = party_file(read_text(place.prep), place.prep)
        if party and not is_imported(party):
            return party
    return None


def _find_previous(named: FightPaths, links: Links, defaults: Defaults) -> tuple[FightPaths, Game]:
    """If the previous fight was started afresh since, the one that is meant has been set aside."""
    for place in [named, *places_set_aside(named.save, "old")]:
        with suppress(Refusal):
            game = _load(place, defaults)
            if game.log_checksum(links.previous_actions) == links.previous_checksum:
                return place, game
    return named, _load(named, defaults)


def _continued(place: FightPaths) -> FightPaths | None:
    """Gives the file that play left for this one."""
    for path in loading.files_of(place):
        if path != place.prep:
            with suppress(OSError, Refusal):
                link = read_top_keys(path).get("continues")
                if link and isinstance(link, str):
                    return locate(place.save.parent / link)
    return None
