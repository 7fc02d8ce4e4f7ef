"""Reading a fight without holding it: from its save, or from its prep file if play has not begun."""

from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from rules import limits
from rules.fight.state import Fight
from rules.refusal import Message, Refusal
from saves.disk.atomic import backup_of
from saves.game import Game, Origin
from saves.places import Place, locate
from saves.prep import Defaults, read_prep
from saves.save.reading import NewerFormat, read_save
from saves.text.decoding import exists, read_bytes, read_text


class Loaded(NamedTuple):
    game: Game
    notices: tuple[Message, ...] = ()


def load(place: Place, defaults: Defaults, ancestors: tuple[Path, ...] = ()) -> Loaded:
    if place.prep and not exists(place.save):
        return load_prep(place.prep, defaults, ancestors)
    try:
        game = read_save(read_bytes(place.save), place.save)
    except NewerFormat:
        raise
    except Refusal as refusal:
        if (backup := load_backup(place.save)) is None:
            raise
        facts = {"file": place.save, "backup": backup_of(place.save), "round": backup.fight.round}
        raise Refusal("file.damaged", cause=refusal, **facts) from None
    if place.prep and game.origin and _has_changed(place.prep, game.origin):
        return Loaded(game, (Message("file.prep-changed", file=place.prep.name),))
    return Loaded(game)


def load_prep(path: Path, defaults: Defaults, ancestors: tuple[Path, ...] = ()) -> Loaded:
    def previous(named: Path) -> Fight:
        place, lineage = locate(named), (*ancestors, path)
        if place.prep in lineage or len(lineage) > limits.LIST:
            raise Refusal("file.party-loop")
        return load(place, defaults, lineage).game.fight

    text = read_text(path)
    outcome = read_prep(text, path, defaults, previous)
    return Loaded(Game(outcome.fight, Origin(path.name, _checksum(text))), tuple(dict.fromkeys(outcome.warnings)))


def load_backup(save: Path) -> Game | None:
    try:
        return read_save(read_bytes(backup_of(save)), backup_of(save))
    except Refusal:
        return None


def _has_changed(prep: Path, origin: Origin) -> bool:
    try:
        return _checksum(read_text(prep)) != origin.checksum
    except Refusal:
        return True


def _checksum(text: str) -> int:
    return crc32(text.encode(errors="replace"))
