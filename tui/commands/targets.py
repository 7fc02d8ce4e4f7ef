"""Naming creatures: by a run of handles, by name, or as a group."""

import re
from collections.abc import Callable

from rules.fight.state import Creature
from rules.notation.words import Vocabulary, fold, natural_order, nearest
from rules.refusal import Refusal
from tui.commands.command import Context

GROUPS = Vocabulary("creature", {"pcs": "pj, pjs", "foes": "ennemis, adversaires", "allies": "alliés", "all": "tous"})
_SIDES = {"pcs": ("pc",), "foes": ("foe",), "allies": ("ally",), "all": ("pc", "ally", "foe")}
HANDLES = re.compile(r"[A-Z]*/[A-Z]+|[A-Z]+/?")

Aim = tuple[list[int], list[int]]
"""Those who take it whole, and those who take half."""


def by_handles(context: Context, word: str) -> Aim | None:
    """Only if each of its letters is a handle."""
    ids = {creature.handle: creature.id for creature in context.fight.creatures}
    if not HANDLES.fullmatch(word) or not all(letter in ids for letter in word if letter != "/"):
        return None
    whole, _, half = word.partition("/")
    return [ids[letter] for letter in whole], [ids[letter] for letter in half]


def no_such_handle(context: Context, word: str) -> Refusal:
    handles = {creature.handle for creature in context.fight.creatures} | {"/"}
    return Refusal("command.no-handle", letter=next(letter for letter in word if letter not in handles))


def by_names(context: Context, text: str, *, with_the_dead: bool) -> Aim:
    if any(fold(creature.name) == fold(text) for creature in context.fight.creatures):
        return [one(context, text)], []
    whole, _, half = text.partition("/")
    return _listed(context, whole, with_the_dead), _listed(context, half, with_the_dead) if half.strip() else []


def one(context: Context, typed: str) -> int:
    found = _candidates(context, typed.strip('"'))
    if len(found) > 1:
        names = sorted((creature.name for creature in found), key=natural_order)
        raise Refusal("value.ambiguous", typed=typed, choices=[*names[:8], *["…"] * (len(names) > 8)])
    if not found:
        names = [creature.name for creature in context.fight.creatures]
        raise Refusal("value.unknown", kind="creature", typed=typed[:80], meant=nearest(typed, [*names, *GROUPS]))
    return found[0].id


def _listed(context: Context, text: str, with_the_dead: bool) -> list[int]:
    """A name may itself hold a comma."""
    names = {fold(creature.name) for creature in context.fight.creatures}
    pieces, ids = text.split(","), []
    while pieces:
        length = next((n for n in (3, 2) if fold(",".join(pieces[:n])) in names), 1)
        typed, pieces = ",".join(pieces[:length]).strip(), pieces[length:]
        if typed:
            ids += [one(context, typed)] if fold(typed) in names else _several(context, typed, with_the_dead)
    if not ids:
        raise Refusal("command.no-name")
    return ids


def _several(context: Context, typed: str, with_the_dead: bool) -> list[int]:
    if aim := by_handles(context, typed):
        return aim[0]
    creatures = context.fight.creatures
    if group := GROUPS.exact(typed) or (not _candidates(context, typed) and GROUPS.find(typed)):
        members = [creature for creature in creatures if creature.side in _SIDES[group]]
    elif not (members := [creature for creature in creatures if f"{fold(creature.kind)}s" == fold(typed)]):
        return [one(context, typed)]
    if not (ids := [each.id for each in members if with_the_dead or context.system.state(each) != "dead"]):
        raise Refusal("command.empty-group", group=typed)
    return ids


def _candidates(context: Context, typed: str) -> list[Creature]:
    wanted = fold(typed)
    tests: tuple[Callable[[Creature], bool], ...] = (
        lambda creature: context.sees_public_names and not creature.hidden and fold(creature.public_name) == wanted,
        lambda creature: fold(creature.name) == wanted,
        lambda creature: creature.handle == typed,
        lambda creature: fold(creature.public_name) == wanted,
        lambda creature: fold(creature.name).startswith(wanted),
        lambda creature: begins_words(wanted, creature.name),
        lambda creature: begins_words(wanted, creature.public_name),
    )
    found = (list(filter(test, context.fight.creatures)) for test in tests if wanted)
    return next(filter(None, found), [])


def begins_words(wanted: str, name: str) -> bool:
    """So "o 2" is Orc 2, and not Orc 21."""
    words = fold(name).split()
    return all(
        any(word == part if part.isdecimal() else word.startswith(part) for word in words) for part in wanted.split()
    )
