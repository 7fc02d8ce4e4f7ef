"""Which file a name means. A prep file and the save beside it are one fight."""

import re
from itertools import count
from pathlib import Path
from typing import NamedTuple

from rules.notation.words import fold
from rules.refusal import Refusal
from saves.disk.atomic import backup_of
from saves.save.reading import declared_format
from saves.text.decoding import exists

SUFFIX = ".fight.toml"


class Place(NamedTuple):
    save: Path
    prep: Path | None = None

    @property
    def exists(self) -> bool:
        return self.prep is not None or exists(self.save) or exists(backup_of(self.save))


def locate(named: Path) -> Place:
    """The endings may be left out. A name that no file has gives the place where a new fight would go."""
    named = full_path(named)
    if not exists(named) and not exists(backup_of(named)):
        stem = stem_of(named)
        for other in (named.with_name(stem + SUFFIX), named.with_name(f"{stem}.toml")):
            if exists(other) and (other.name.endswith(SUFFIX) or not named.name.endswith(SUFFIX) or _is_prep(other)):
                return locate(other) if other.resolve() != named else Place(named)
        return Place(named if named.suffix == ".toml" else named.with_name(named.name + SUFFIX))
    if _is_prep(named):
        return Place(named.with_name(named.name.removesuffix(".toml") + SUFFIX).resolve(), named)
    prep = named.with_name(f"{stem_of(named)}.toml")
    return Place(named, prep if prep != named and _is_prep(prep) else None)


def full_path(named: Path) -> Path:
    try:
        path = named.expanduser().resolve()
        path.with_name(path.name)
    except (OSError, RuntimeError, ValueError):
        raise Refusal("file.bad-name", file=str(named)[:200]) from None
    return path


def stem_of(path: Path) -> str:
    return path.name.removesuffix(".toml").removesuffix(".fight") or path.name


def free_place(folder: Path, title: str) -> Path:
    """A name for a new save, which is no other fight's, played or not."""
    slug = re.sub(r"\W+", "-", fold(title)).strip("-")[:40] or "fight"
    stems = (slug if number == 1 else f"{slug}-{number}" for number in count(1))
    taken = (SUFFIX, ".toml", f"{SUFFIX}.bak")
    return folder / next(stem + SUFFIX for stem in stems if not any(exists(folder / (stem + end)) for end in taken))


def set_aside(path: Path, label: str) -> Path:
    """Moves a save to a name of its own."""
    return path.rename(free_place(path.parent, f"{stem_of(path)[:28]} {label}"))


def _is_prep(path: Path) -> bool:
    """A save that lost its first line is still known by its backup or its name."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            start = file.read(20_000)
    except OSError:
        return False
    return declared_format(start, path) is None and not exists(backup_of(path)) and not path.name.endswith(SUFFIX)
