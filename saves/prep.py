"""Prep files, which people write and the app never touches."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from rules import limits
from rules.fight.action import Outcome
from rules.fight.campaign import new_fight
from rules.fight.keys import COUNT_KEY, CREATURE_KEYS, OPTION_KEYS, recruits
from rules.fight.state import Creature, Fight, Options
from rules.fight.system import AnySystem
from rules.notation import values
from rules.notation.keys import Key, KeyRefusal, Keys
from rules.notation.words import fold
from rules.refusal import Message, Refusal, Refusals, causes_of
from rules.systems import DEFAULT_SYSTEM, SYSTEMS, system_named
from saves.text.decoding import fault_in
from saves.text.document import Document

Defaults = Mapping[str, Any]
"""Clean values of the options that the GM usually plays with, in whichever system has them."""

FROM_KEY = Keys({"from": Key(values.name, "de, depuis, modèle")})
_CREATURE_HEADER = re.compile(r"^[ \t]*\[\[[^].\n]*\]\]", re.M)


def _tables(value: object) -> list[object]:
    if not isinstance(value, list):
        raise Refusal("file.not-creatures")
    return value


_FILE_KEYS = Keys(
    {
        "title": Key(values.label, "titre"),
        "system": Key(values.choice(SYSTEMS), "système, règles"),
        "party": Key(values.text, "groupe"),
        "options": Key(lambda table: table),
        "creature": Key(_tables, "créatures"),
    }
)


def options_with(system: AnySystem, defaults: Defaults, given: Mapping[str, Any]) -> Options:
    known = (OPTION_KEYS | system.option_keys).words
    options: Options = system.options_type(**{key: defaults[key] for key in defaults if key in known} | dict(given))
    return options


def read_prep(text: str, path: Path, defaults: Defaults, previous: Callable[[Path], Fight]) -> Outcome:
    """The fight before it starts, or a refusal with every fault. `previous` reads the file that `party` names."""
    if text.count("[[") > limits.CREATURES and _has_too_many_tables(text):
        raise fault_in(path, Message("rule.too-many-creatures", most=limits.CREATURES))
    document = Document(path, text)
    top, refusals = _FILE_KEYS.sift(document.table)
    faults = document.faults(Refusals(refusals))
    spelling = {_FILE_KEYS.words.exact(key): key for key in document.table}
    if "system" in spelling and "system" not in top:
        raise Refusals(faults)
    system = system_named(top.get("system", DEFAULT_SYSTEM))
    given, refusals = (OPTION_KEYS | system.option_keys).sift(top.get("options", {}))
    faults += document.faults(Refusals(refusals), spelling.get("options", ""))
    options = options_with(system, defaults, given)

    party = None
    if top.get("party"):
        try:
            party = _party(system, previous(path.parent / Path(top["party"].replace("\\", "/")).expanduser()))
        except Refusal as refusal:
            causes = Refusals(KeyRefusal(spelling["party"], cause) for cause in causes_of(refusal))
            faults += document.faults(causes)

    creatures: list[Creature] = []
    for index, table in enumerate(top.get("creature", [])):
        try:
            creatures += _creatures(system, options, table)
        except Refusal as refusal:
            faults += document.faults(refusal, spelling["creature"], index, creature=_name_in(table, index))
        if len(creatures) > limits.CREATURES or len(faults) > limits.CREATURES:
            break
    try:
        outcome = new_fight(system, top.get("title", path.stem[: limits.NAME]), options, creatures, party)
    except Refusal as refusal:
        faults += document.faults(refusal, spelling.get("creature", ""))
    if faults:
        raise Refusals(faults)
    return outcome


def creature_keys(system: AnySystem) -> Keys:
    return CREATURE_KEYS | COUNT_KEY | FROM_KEY | system.sheet_keys


def with_monster(system: AnySystem, given: Mapping[str, Any], *, in_french: bool) -> dict[str, Any]:
    """Clean values, with those of the monster that `from` names beneath them."""
    if "from" not in given:
        return dict(given)
    from saves.bestiary.monsters import find

    return find(system, given["from"], prefer_french=in_french, whole=True).keys(system) | dict(given)


def _creatures(system: AnySystem, options: Options, table: object) -> list[Creature]:
    keys = creature_keys(system)
    given, faults = keys.sift(table)
    spelling = {keys.words.exact(key): key for key in table} if isinstance(table, dict) else {}
    try:
        given = with_monster(system, given, in_french=fold(spelling.get("from", "")) != "from")
    except Refusal as refusal:
        faults.append(KeyRefusal(spelling["from"], refusal))
    if spelling and "name" not in spelling and "from" not in spelling and not faults:
        faults.append(Refusal("file.needs-key", name="name"))
    if faults or not spelling:
        raise Refusals(faults or [Refusal("file.needs-key", name="name")])
    return recruits(system, options, given)


def _party(system: AnySystem, fight: Fight) -> Fight:
    if fight.system != system.name:
        raise Refusal("file.other-system", theirs=fight.system, ours=system.name)
    if all(creature.side == "foe" for creature in fight.creatures):
        raise Refusal("file.no-party")
    return fight


def _name_in(table: object, index: int) -> str:
    named = {fold(key): value for key, value in table.items()} if isinstance(table, dict) else {}
    return next((values.quoted(named[key]) for key in ("name", "nom", "from") if named.get(key)), f"#{index + 1}")


def _has_too_many_tables(text: str) -> bool:
    """Counted before parsing, which would take seconds."""
    return any(count == limits.CREATURES for count, _ in enumerate(_CREATURE_HEADER.finditer(text)))
