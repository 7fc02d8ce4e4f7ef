"""Finding a monster by its name, or by the start of it."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

from rules import limits
from rules.fight.shared_keys import CREATURE_KEYS
from rules.fight.system import AnySystem
from rules.notation import values
from rules.notation.keys import Key, Keys
from rules.notation.words import fold, nearest, singular
from rules.refusal import Refusal, Refusals, causes_of
from rules.systems import system_named
from saves.library.bestiary import french
from saves.library.bestiary.entry import Monster
from saves.library.own_file import POWER_HEADERS, library_document
from saves.library.sheets import with_powers
from saves.text.document import Document, Table

_FRENCH_KEYS = Keys({"french": Key(values.name, "français"), "french_notes": Key(values.text, "notes en français")})
_CHECKED_WHOLE = 200  # in a library of more monsters, each is checked when it is used


class Match(NamedTuple):
    monster: Monster
    in_french: bool
    is_whole: bool = True  # the name was typed to its end

    @property
    def name(self) -> str:
        return self.monster.french if self.in_french else self.monster.name

    def keys(self, system: AnySystem) -> dict[str, Any]:
        """Gives clean values, as a prep file would give them."""
        given = _clean_values(system.name, self.monster, self.in_french) | {"name": self.name}
        return with_powers(system, given, in_french=self.in_french)


class _Closeness(IntEnum):
    WHOLE_NAME = 1
    START_OF_NAME = 2  # or whole words of it, as "giant" is of the hill giant
    STARTS_OF_WORDS = 3


class _Rank(NamedTuple):
    """The least is the likeliest."""

    closeness: _Closeness
    is_other_language: bool
    position: int


def entry_keys(system: AnySystem) -> Keys:
    return _entry_keys(system.name)


@lru_cache(maxsize=64)
def _clean_values(system_name: str, monster: Monster, in_french: bool) -> dict[str, Any]:
    """The `add` prompt shows the same few monsters at each key, so they are read once."""
    table = monster.table
    if in_french and monster.glossary:
        table = french.in_french(table, monster.glossary)
    given = _entry_keys(system_name).read(table)
    given.pop("french", None)
    french_notes = given.pop("french_notes", "")
    if in_french and french_notes:
        given["notes"] = french_notes
    return given


@cache
def _entry_keys(system_name: str) -> Keys:
    return CREATURE_KEYS | system_named(system_name).sheet_keys | _FRENCH_KEYS


def monsters(system: AnySystem) -> list[Monster]:
    """The GM's own come first, and replace a built-in one of the same name."""
    from saves.library.bestiary.built_in import built_in  # start-up needs no monster

    own = _library(system.name, library_document(system.name))
    own_names = {name for monster in own for name in monster.folded_names}
    return own + [monster for monster in built_in(system.name) if monster.folded_names[0] not in own_names]


def matches(system: AnySystem, typed: str, *, prefer_french: bool = False) -> list[Match]:
    """The likeliest comes first: a whole name, then the start of one, then the start of its words in any order.

    Of two as close, the more common comes first.
    """
    wanted = fold(typed)
    one = singular(wanted)
    word_starts = [f" {word}" for word in wanted.split()]
    ranked: dict[_Rank, Match] = {}
    for position, monster in enumerate(monsters(system)):
        found: dict[_Rank, Match] = {}
        for spelling in monster.spellings:
            closeness = _closeness(spelling.folded, wanted, one, word_starts)
            if closeness:
                rank = _Rank(closeness, spelling.is_french != prefer_french, position)
                found[rank] = Match(monster, spelling.is_french, is_whole=closeness == _Closeness.WHOLE_NAME)
        if found:
            best = min(found)
            ranked[best] = found[best]
    return [ranked[rank] for rank in sorted(ranked)]


def find(system: AnySystem, typed: str, *, prefer_french: bool = False, whole: bool = False) -> Match:
    """A file must give a whole name, since nobody is there to see a guess."""
    for match in matches(system, typed, prefer_french=prefer_french):
        if match.is_whole or not whole:
            return match
    raise unknown(system, typed)


def unknown(system: AnySystem, typed: str) -> Refusal:
    found = matches(system, typed)
    if found:
        meant = found[0].name
    else:
        meant = nearest(typed, [name for monster in monsters(system) for name in (monster.name, monster.french)])
    return Refusal("value.unknown", kind="monster", typed=typed[:80], meant=meant)


def read_library(system: AnySystem, document: Document, *, is_lazy: bool = False) -> list[Monster]:
    """Gives every monster of the GM's own library, or raises a refusal that holds its faults."""
    own: list[Monster] = []
    faults: list[Refusal] = []
    for header, entries in document.table.items():
        if len(faults) > limits.FAULTS:
            break
        if header in POWER_HEADERS and system.read_power:
            if not is_lazy:
                faults += _faults_of_powers(document, header)
            continue
        if header != "creature" or not isinstance(entries, list):
            fault = Refusal("value.unknown", kind="key", typed=header[:80], meant="[[creature]]")
            faults += document.faults(fault, header)
            continue
        for index in range(len(entries)):
            try:
                own.append(_own_monster(system, document, index, is_lazy=is_lazy))
            except Refusal as refusal:
                faults += causes_of(refusal)
                if len(faults) > limits.FAULTS:
                    break
    if faults:
        raise Refusals(faults)
    return own


def _faults_of_powers(document: Document, header: str) -> list[Refusal]:
    from saves.library.powers.book import read_tables
    from saves.library.powers.entries import built_in

    return read_tables(document, header, built_in())[1]


def _own_monster(system: AnySystem, document: Document, index: int, *, is_lazy: bool) -> Monster:
    table = document.table["creature"][index]
    checked_table: Callable[[], Table] = partial(_checked_table, system, document, index)
    keys = entry_keys(system)
    names: dict[str, Any] = {}
    if isinstance(table, dict):
        names, _ = keys.sift({key: table[key] for key in table if keys.words.exact(key) in ("name", "french")})
    if not is_lazy or "name" not in names:
        checked_table = checked_table().copy
    return Monster(names["name"], names.get("french", names["name"]), checked_table, is_own=True)


def _checked_table(system: AnySystem, document: Document, index: int) -> Table:
    table: Table = document.table["creature"][index]
    given: dict[str, Any] = {}
    try:
        given = entry_keys(system).read(table)
        given = with_powers(system, given)
        system.make_sheet({key: value for key, value in given.items() if key in system.sheet_keys.words})
        if "name" not in given:
            raise Refusal("file.needs-key", name="name")
    except Refusal as refusal:
        raise Refusals(document.faults(refusal, "creature", index, creature=given.get("name", ""))) from None
    return table


@lru_cache(maxsize=4)
def _library(system_name: str, document: Document) -> list[Monster]:
    entries = document.table.get("creature")
    is_large = isinstance(entries, list) and len(entries) > _CHECKED_WHOLE
    return read_library(system_named(system_name), document, is_lazy=is_large)


def _closeness(name: str, wanted: str, one: str, word_starts: list[str]) -> _Closeness | None:
    if name in (wanted, one):
        return _Closeness.WHOLE_NAME
    spaced = f" {name} "
    if name.startswith(wanted) or f" {wanted} " in spaced:
        return _Closeness.START_OF_NAME
    for start in word_starts:
        if start not in spaced:
            return None
    return _Closeness.STARTS_OF_WORDS
