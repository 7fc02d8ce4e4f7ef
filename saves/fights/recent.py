"""The fights that were last played, the latest first. Losing this list loses no fight.

The first is the fight on air: `estocade` resumes it, and `watch` and `serve` show it.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import tomli_w
from msgspec import Struct

from rules.notation import values
from rules.notation.words import fold
from rules.refusal import Refusal
from rules.systems import SYSTEMS
from saves.disk import folders
from saves.disk.atomic import replace_file
from saves.fights.loading import files_of
from saves.fights.paths import FightPaths, locate, stem_of
from saves.fights.rescue import rescue_of, rescues
from saves.text.document import Table, read_top_keys

_MOST = 20


class Summary(Struct, frozen=True):
    path: Path
    title: str
    round: int
    modified: float


def remember(path: Path, system: str = "") -> None:
    """`system` is the one that `--system` asked for, of which an unplayed prep file keeps no trace."""
    known = _paths()
    is_first = known[:1] == [path] and _listed_paths()[:1] == [path]
    if is_first and _table().get("system", "") == system:
        return
    paths = [path, *(other for other in known if other != path)]
    # A path need not be UTF-8, and Latin-1 carries any bytes.
    table: Table = {"fights": [os.fsencode(each).decode("latin-1") for each in paths[:_MOST]]}
    if system:
        table["system"] = system
    with suppress(OSError):
        replace_file(folders.recent_file(), [tomli_w.dumps(table).encode()])


def last() -> FightPaths | None:
    return next(places(), None)


def asked_system(place: FightPaths) -> str | None:
    """Gives the system that `--system` asked for, if this is the fight on air."""
    system = _table().get("system")
    if isinstance(system, str) and system in SYSTEMS and _listed_paths()[:1] == [place.save]:
        return system
    return None


def places() -> Iterator[FightPaths]:
    for path in _paths():
        with suppress(Refusal):
            place = locate(path)
            if place.exists:
                yield place


def summaries() -> list[Summary]:
    found = [_summary(place) for place in places()]
    return [summary for summary in found if summary]


def _paths() -> list[Path]:
    return list(dict.fromkeys([*_unlisted_paths(), *_listed_paths()]))


def _table() -> Table:
    try:
        return read_top_keys(folders.recent_file())
    except (OSError, Refusal):
        return {}


def _listed_paths() -> list[Path]:
    try:
        return [Path(os.fsdecode(each.encode("latin-1"))) for each in _table()["fights"]]
    except (ValueError, KeyError, TypeError, AttributeError):
        return []


def _unlisted_paths() -> list[Path]:
    """The disk that was too full for a save may have been too full for this list, so a newer rescue comes first."""
    listed = _modified(folders.recent_file())
    newer = [rescue for rescue in rescues() if _modified(rescue.copy) > listed]
    newer.sort(key=lambda rescue: _modified(rescue.copy), reverse=True)
    return [rescue.save for rescue in newer]


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0


def _summary(place: FightPaths) -> Summary | None:
    paths = files_of(place)
    rescue = rescue_of(place.save)
    if rescue:
        paths.insert(0, rescue.copy)
    for path in paths:
        try:
            top = {fold(key): value for key, value in read_top_keys(path).items()}
        except Refusal:
            top = {}
        except OSError:
            continue
        title = top.get("title") or top.get("titre")
        if not isinstance(title, str):
            title = stem_of(place.save)
        round = top.get("round")
        if not isinstance(round, int):
            round = 0
        return Summary(place.save, values.abridged(title), round, _modified(path))
    return None
