"""The ways to come to hold a fight. None of them destroys another fight."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from rules.fight.campaign import new_fight
from rules.fight.state import Fight
from rules.refusal import Message, Refusal
from rules.systems import DEFAULT_SYSTEM, system_named
from saves.disk import folders
from saves.disk.atomic import backup_of
from saves.fights import loading
from saves.fights.fight_file import FightFile
from saves.fights.game import Game
from saves.fights.places import FightPaths, free_place, locate, neighbour_like
from saves.fights.rescue import Rescue, rescue_of, rescues
from saves.fights.save_reader import NewerFormat, read_save
from saves.prep.defaults import Defaults, options_with, under_system
from saves.text.decoding import exists, fault_in, read_bytes

EXAMPLES = Path(__file__).parents[1] / "examples"
_ATTEMPTS = 100


class Opened(Struct, frozen=True):
    file: FightFile
    game: Game
    notices: tuple[Message, ...] = ()
    is_new: bool = False  # the game has yet to be written to the file
    rescue: Rescue | None = None  # a copy that is no longer needed once the game is saved


def resume(place: FightPaths, defaults: Defaults, system: str | None = None, *, take_over: bool = False) -> Opened:
    """A prep file gets its save with the first action, so that it can be looked at and mended until then."""
    place = _owner_of_rescue(place, defaults)
    if not place.exists:
        raise Refusal("file.no-fight", file=place.save, meant=neighbour_like(place.save))
    with _holding(place.save, take_over) as file:
        newest = loading.load_newest(place, defaults)
        game, notices = newest.loaded
        loading.refuse_another_system(place, game, system)
        if newest.rescue and newest.has_diverged:
            newest.rescue.detach()
            return Opened(file, game, notices)
        return Opened(file, game, notices, is_new=newest.is_from_rescue, rescue=newest.rescue)


def afresh(place: FightPaths, defaults: Defaults, system: str | None, *, take_over: bool = False) -> Opened:
    """Starts from the prep file again, or with nobody. The old fight is kept under another name."""
    with _holding(place.save, take_over) as file:
        old = _readable(place.save)
        notices: tuple[Message, ...] = ()
        if place.prep:
            game, notices = loading.load_prep(place.prep, defaults)
            loading.refuse_another_system(place, game, system)
        elif old:
            game = Game(_empty(system or old.fight.system, old.fight.title, defaults))
        else:
            game = Game(_empty(system, "", defaults))
        if exists(place.save) or exists(backup_of(place.save)):
            notices += (Message("file.kept-aside", file=file.set_aside("old", with_backup=True)),)
        rescue = rescue_of(place.save)
        if rescue:
            rescue.detach()
            notices += (Message("file.rescue-kept", file=rescue.copy),)
        return Opened(file, game, notices, is_new=True)


def from_backup(place: FightPaths, system: str | None = None, *, take_over: bool = False) -> Opened:
    """The damaged save is kept under another name."""
    if not place.exists:
        raise Refusal("file.no-backup", file=place.save)
    with _holding(place.save, take_over) as file:
        if _readable(place.save):
            raise Refusal("file.not-damaged", file=place.save)
        backup = loading.load_backup(place.save)
        if backup is None:
            raise Refusal("file.no-backup", file=place.save)
        _, game = backup
        loading.refuse_another_system(place, game, system)
        aside = file.set_aside("damaged") if exists(place.save) else None
        notice = Message("file.restored", round=game.fight.round, file=aside)
        return Opened(file, game, (notice,), is_new=True, rescue=rescue_of(place.save))


def empty(system: str | None, title: str, defaults: Defaults) -> Opened:
    return beside(folders.fights_folder(), Game(_empty(system, title, defaults)))


def example(system: str, language: str, defaults: Defaults) -> Opened:
    """Opens a fresh copy of a bundled fight. The systems of one family share theirs."""
    family = system_named(system).family
    path = EXAMPLES / f"{family}.{language}.toml"
    if not path.exists():
        path = EXAMPLES / f"{family}.toml"
    return beside(folders.fights_folder(), Game(loading.load_prep(path, under_system(defaults, system)).game.fight))


def beside(folder: Path, game: Game) -> Opened:
    """Opens a new fight, in a file that is named after its title."""
    title = game.fight.title[:36]
    for attempt in range(1, _ATTEMPTS):
        name = title if attempt == 1 else f"{title} {attempt}"
        with suppress(Refusal):  # another process has just chosen that name
            return Opened(FightFile.create(free_place(folder, name)), game, is_new=True)
    raise Refusal("file.bad-name", file=game.fight.title)


def _owner_of_rescue(place: FightPaths, defaults: Defaults) -> FightPaths:
    """To open a rescue copy is to open the fight whose newest state it holds, or that fight would split in two."""
    for rescue in rescues():
        if rescue.copy.resolve() == place.save and exists(rescue.save.parent):
            with suppress(Refusal):
                owner = locate(rescue.save)
                if loading.load_newest(owner, defaults).is_from_rescue:
                    return owner
    return place


def _empty(system_name: str | None, title: str, defaults: Defaults) -> Fight:
    system = system_named(system_name or DEFAULT_SYSTEM)
    return new_fight(system, title, options_with(system, defaults, {})).fight


def _readable(save: Path) -> Game | None:
    """A save of a newer format is refused, since it must be left untouched."""
    try:
        return read_save(read_bytes(save), save)
    except NewerFormat:
        raise
    except Refusal:
        return None


@contextmanager
def _holding(path: Path, take_over: bool) -> Iterator[FightFile]:
    if exists(path) and not path.is_file():  # `--fresh` must not move a folder aside
        raise fault_in(path, Message("file.not-a-file"))
    file = FightFile(path, take_over=take_over)
    try:
        yield file
    except BaseException:
        file.close()
        raise
