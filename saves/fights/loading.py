"""Reading a fight without holding it: from its save, or from its prep file if play has not begun."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from rules import limits
from rules.fight.state import Fight
from rules.fight.system import AnySystem
from rules.refusal import Message, Refusal
from saves.disk.atomic import backup_of
from saves.fights.paths import FightPaths, is_imported, locate
from saves.fights.rescue import Rescue, rescue_of, rescues
from saves.format.game import Game, Links, Origin, link_to
from saves.format.reader import NewerFormat, fingerprint_as_written, read_save, salvage_log
from saves.format.writer import fingerprint
from saves.prep.conversion import are_of_one_family, party_under
from saves.prep.defaults import Defaults, asked_system, under_system
from saves.prep.prep_file import ChainTooLong, read_prep
from saves.text.decoding import exists, read_bytes, read_text
from saves.text.syntax import MergeConflict


class Loaded(NamedTuple):
    game: Game
    notices: tuple[Message, ...] = ()


class Newest(Struct, frozen=True):
    """The newest state of a fight, which is in a rescue copy if its last actions could not be saved."""

    loaded: Loaded
    rescue: Rescue | None = None
    is_from_rescue: bool = False
    has_diverged: bool = False  # the save and the copy each hold something that the other lacks


def load(place: FightPaths, defaults: Defaults) -> Loaded:
    return load_newest(place, defaults).loaded


def load_newest(place: FightPaths, defaults: Defaults) -> Newest:
    return _Loader(defaults).newest(place)


def load_prep(path: Path, defaults: Defaults) -> Loaded:
    return _Loader(defaults).prep(path)


def load_backup(save: Path) -> tuple[Path, Game] | None:
    """Gives the best that can stand in for a damaged save: its rescue copy, or else its backup."""
    paths = [backup_of(save)]
    rescue = rescue_of(save)
    if rescue:
        paths.insert(0, rescue.copy)
    for path in paths:
        game = _read_if_sound(path)
        if game:
            return path, game
    return None


def cost_of_restoring(save: Path, backup: Game) -> Message:
    """Says which actions of a damaged save its backup lacks, as far as the damage lets one tell."""
    data = b""
    with suppress(Refusal):
        data = read_bytes(save)
    count, commands = salvage_log(data)
    if count is None:
        return Message("file.drops-unknown")
    kept = len(backup.entries)
    if count <= kept:
        return Message("file.drops-nothing")
    return Message("file.drops", n=count - kept, commands=commands[kept : kept + limits.LIST])


def refuse_another_system(place: FightPaths, game: Game, asked: str | None) -> None:
    """`--system` cannot change a fight that has been played, nor one of another family."""
    if asked is None or asked == game.fight.system:
        return
    facts = {"file": place.prep or place.save, "theirs": game.fight.system, "ours": asked}
    if are_of_one_family(asked, game.fight.system):
        raise Refusal("file.played-otherwise", can_start_over=place.prep is not None, **facts)
    raise Refusal("cli.other-system", **facts)


def files_of(place: FightPaths) -> list[Path]:
    """Gives the files of which a change may change the fight."""
    files = [place.save]
    if place.prep:
        files.append(place.prep)
    rescue = rescue_of(place.save)
    if rescue:
        files.append(rescue.copy)
    return files


class _Loader(Struct, frozen=True):
    defaults: Defaults
    chain: tuple[Path, ...] = ()  # the prep files whose `party` keys have led here
    system: str | None = None  # that of the last of them

    def newest(self, place: FightPaths) -> Newest:
        rescue = rescue_of(place.save)
        rescued = _read_if_sound(rescue.copy) if rescue else None
        if rescue and rescued and not exists(place.save):
            return _from_rescue(place, rescue, rescued)
        loaded = self._own_files(place)
        if rescue is None:
            return _after_a_move(place, loaded)
        if rescued and rescue.base in _fingerprints(place, loaded.game):
            return _from_rescue(place, rescue, rescued)
        if rescued and loaded.game.has_reached(rescued):
            return Newest(loaded, rescue)
        notice = Message("file.rescue-diverged", file=rescue.copy)
        return Newest(Loaded(loaded.game, (*loaded.notices, notice)), rescue, has_diverged=True)

    def prep(self, path: Path) -> Loaded:
        notices: list[Message] = []
        links = Links()
        last_roll_id = 0

        def read_party(named: Path, system: AnySystem) -> Fight:
            nonlocal links, last_roll_id
            if is_imported(named):
                from saves.importers.party import import_party

                members, skipped = import_party(named, system)
                notices.extend(skipped)
                return members
            place = locate(named)
            party = self._party(path, place, system)
            notices.extend(_notices_about_party(place, party))
            links = party.game.links_for_next_fight(link_to(place.save, path.parent))
            last_roll_id = party.game.last_roll_id
            fight = party.game.fight
            is_asked_for = system.name == asked_system(self.defaults)
            if is_asked_for and fight.system != system.name and are_of_one_family(fight.system, system.name):
                notices.append(Message("file.party-converted", theirs=fight.system, ours=system.name))
                return party_under(system, fight)
            return fight

        text = read_text(path)
        outcome = read_prep(text, path, under_system(self.defaults, self.system), read_party)
        if not text.strip():
            notices.append(Message("file.empty", file=path))
        notices.extend(outcome.warnings)
        origin = Origin(path.name.encode(errors="replace").decode(), _checksum(text))
        if asked_system(self.defaults) == outcome.fight.system:
            origin = replace(origin, asked_system=outcome.fight.system)
        game = Game(outcome.fight, origin, links=links, last_roll_id=last_roll_id).with_fight(outcome.fight)
        return Loaded(game, tuple(dict.fromkeys(notices)))

    def _party(self, prep: Path, party: FightPaths, system: AnySystem) -> Loaded:
        """A party file that has not been played is read under the system of the fight that it is for."""
        chain = (*self.chain, prep)
        if party.prep in chain:
            raise Refusal("file.party-loop")
        if len(chain) > limits.LIST and not exists(party.save):
            raise ChainTooLong("file.party-chain", file=chain[0], most=limits.LIST)
        return _Loader(self.defaults, chain, system.name).newest(party).loaded

    def _own_files(self, place: FightPaths) -> Loaded:
        if place.prep and not exists(place.save):
            return self.prep(place.prep)
        try:
            game = read_save(read_bytes(place.save), place.save)
        except (NewerFormat, MergeConflict):  # the backup would lose the last actions of both sides
            raise
        except Refusal as refusal:
            raise _with_a_way_out(refusal, place) from None
        return Loaded(game, _notices_about_prep(place, game))


def _from_rescue(place: FightPaths, rescue: Rescue, game: Game) -> Newest:
    notices = (Message("file.rescued", file=place.save), *_notices_about_prep(place, game))
    return Newest(Loaded(game, notices), rescue, is_from_rescue=True)


def _after_a_move(place: FightPaths, loaded: Loaded) -> Newest:
    """The GM may have moved or copied the fight off the full disk. Its rescue copy names the old path."""
    for rescue in rescues():
        if rescue.copy == place.save or rescue.base not in _fingerprints(place, loaded.game):
            continue
        rescued = _read_if_sound(rescue.copy)
        if rescued is None:
            continue
        was_moved = rescue.save.name == place.save.name and not exists(rescue.save) and not locate(rescue.save).prep
        if was_moved:
            return _from_rescue(place, rescue, rescued)
        notice = Message("file.rescue-newer", original=rescue.save, file=rescue.copy)
        return Newest(Loaded(loaded.game, (*loaded.notices, notice)))
    return Newest(loaded)


def _fingerprints(place: FightPaths, game: Game) -> list[int]:
    """An earlier release, which wrote the game otherwise, may have left the rescue copy."""
    found = [fingerprint(game)]
    with suppress(Refusal):
        found.append(fingerprint_as_written(read_bytes(place.save)))
    return found


def _notices_about_prep(place: FightPaths, game: Game) -> tuple[Message, ...]:
    if place.prep and game.origin and _has_changed(place.prep, game.origin):
        return (Message("file.prep-changed", file=place.prep.name),)
    return ()


def _notices_about_party(place: FightPaths, party: Loaded) -> list[Message]:
    notices = []
    for notice in party.notices:
        if notice.key == "file.prep-changed":
            notices.append(Message("file.party-changed", file=notice.facts["file"], save=place.save.name))
        elif notice.key in ("file.rescued", "file.rescue-diverged", "file.rescue-newer"):
            notices.append(notice)
    foes = [creature.name for creature in party.game.fight.creatures if creature.side == "foe"]
    if foes and not party.game.entries:  # perhaps `side` was forgotten
        notices.append(Message("file.left-behind", who=foes[: limits.LIST]))
    return notices


def _read_if_sound(path: Path) -> Game | None:
    try:
        return read_save(read_bytes(path), path)
    except Refusal:
        return None


def _with_a_way_out(refusal: Refusal, place: FightPaths) -> Refusal:
    """A file that cannot be read at all is not damaged."""
    is_forbidden = isinstance(refusal.__cause__, PermissionError)
    if is_forbidden or (exists(place.save) and not place.save.is_file()):
        rescue = rescue_of(place.save)
        if rescue:
            return Refusal("file.rescue-waits", cause=refusal, file=rescue.copy)
        return refusal
    backup = load_backup(place.save)
    if backup:
        path, game = backup
        command = game.log[-1].command[:80] if game.entries else ""
        facts = {"round": game.fight.round, "command": command, "cost": cost_of_restoring(place.save, game)}
        return Refusal("file.damaged", cause=refusal, file=place.save, backup=path, **facts)
    if place.prep:
        return Refusal("file.damaged-alone", cause=refusal, file=place.prep)
    return refusal


def _has_changed(prep: Path, origin: Origin) -> bool:
    try:
        return _checksum(read_text(prep)) != origin.checksum
    except Refusal:
        return True


def _checksum(text: str) -> int:
    return crc32(text.encode(errors="replace"))
