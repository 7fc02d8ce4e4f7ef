"""`hit`, `crit`, `grace` and `attack`."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from msgspec.structs import replace

from rules.d20.actions.attack import MakeAttack, last_choice
from rules.d20.actions.strike import Strike
from rules.d20.combat.health import HitKind
from rules.d20.combat.swings import damage_parts
from rules.d20.model.creature import AttackRequest, Fighter, fighters_of
from rules.d20.model.damage_types import TAGS, energy_of
from rules.d20.model.weapons import Attack
from rules.d20.notation.damage_lines import DC_WORDS, SAVES, read_parts, take_save
from rules.dice.formula import is_formula
from rules.fight.state import Creature
from rules.notation import values
from rules.notation.phrases import unquoted
from rules.notation.words import Vocabulary, fold
from tui.commands.attacking import attacker_and_targets, likely_attacker
from tui.commands.command import Command, Context, Request

_MANNERS = Vocabulary(
    "value",
    {
        "full": "outrance",
        "sneak": "sournoise",
        "touch": "contact",
        "flat-footed": "dépourvu",
        "ranged": "distance",
        "flanking": "tenaille",
    },
)
_MULTIPLIER = re.compile(r"(.*?)/?[x*]([0-9]+)", re.IGNORECASE)


def _strike(kind: HitKind, request: Request) -> Strike:
    words = list(request.words)
    multiplier = None
    save = None
    if kind == "hit":
        save = take_save(words)
        words = [word for word in words if word.lower() not in DC_WORDS]
    else:
        multiplier = _take_multiplier(words)
    if kind == "grace" and multiplier is None and not any(is_formula(word) or word[0].isdigit() for word in words[:1]):
        return _grace_with_its_weapon(request, words)
    if not words:
        raise request.usage()
    return Strike(
        kind=kind,
        parts=read_parts(words),
        multiplier=multiplier,
        by=request.actor,
        targets=request.targets,
        halved=request.halved,
        save=save,
    )


def _grace_with_its_weapon(request: Request, words: list[str]) -> Strike:
    """With no dice typed, they are those of the actor's weapon as it stands, with any sneak attack.

    The words may name the weapon, and then give its damage a type, or add more damage after a `+`.
    """
    fighters = {each.id: each for each in fighters_of(request.fight)}
    actor = request.actor
    if actor is None or actor in request.targets or not fighters[actor].sheet.weapons:
        raise request.usage()
    attacker = fighters[actor]
    weapon, words = _take_weapon(attacker, words)
    can_sneak = attacker.sheet.sneak_attack is not None
    parts = damage_parts(attacker, request.fight.options, weapon, sneak=can_sneak, opponent=fighters[request.target])
    if not parts:
        raise request.usage()
    typed, *extras = read_parts(["0", *words])
    parts = (*(replace(part, tags=_retagged(part.tags, typed.tags)) for part in parts), *extras)
    return Strike(kind="grace", parts=parts, multiplier=weapon.multiplier, by=actor, targets=request.targets)


def _take_weapon(attacker: Fighter, words: list[str]) -> tuple[Attack, list[str]]:
    """Gives the weapon that the first word names, or else the first weapon, with the words that are left."""
    if words and TAGS.exact(words[0]) is None:
        for weapon in attacker.sheet.weapons:
            if any(name.startswith(fold(words[0])) for name in fold(weapon.name).split() if name[0].isalpha()):
                return weapon, words[1:]
    return attacker.sheet.weapons[0], words


def _retagged(own: tuple[str, ...], typed: tuple[str, ...]) -> tuple[str, ...]:
    """An energy takes the place of the weapon's own kind of damage. A metal or an alignment adds to it."""
    if energy_of(own):
        return own
    if energy_of(typed):
        own = tuple(tag for tag in own if tag == "sneak")
    return tuple(dict.fromkeys((*own, *typed)))


def _take_multiplier(words: list[str]) -> int | None:
    """It stands alone, as in `1d12+3 x3`, or is joined to the dice."""
    multiplier = None
    for index, word in enumerate(words):
        match = _MULTIPLIER.fullmatch(word)
        if match and (not match[1] or is_formula(match[1])):
            words[index] = match[1]
            multiplier = values.whole(2, 10)(match[2])
    words[:] = [word for word in words if word]
    return multiplier


def _attack(request: Request) -> MakeAttack:
    attacker, targets, is_repeat = attacker_and_targets(request)
    assert isinstance(attacker, Fighter)
    weapon_words = fold(" ".join(weapon.name for weapon in attacker.sheet.weapons)).split()
    manners = set()
    weapon = []
    modifier = 0
    for word in request.words:
        if re.fullmatch(r"[+-][0-9]+", word):
            modifier += values.whole(-99, 99)(word)
            continue
        manner = _manner(word, weapon_words)
        if manner:
            manners.add(manner)
        elif fold(word) != "a" or "a" in weapon_words:  # as in « à outrance »
            weapon.append(unquoted(word))
    name = " ".join(weapon)
    ranged = "ranged" in manners
    if is_repeat and not name and not ranged:
        name, ranged = last_choice(attacker)
    asked = AttackRequest(
        weapon=name,
        ranged=ranged,
        full="full" in manners,
        sneak="sneak" in manners,
        modifier=modifier,
        touch="touch" in manners,
        unaware="flat-footed" in manners,
        flanking="flanking" in manners,
    )
    return MakeAttack(attacker.id, targets, asked)


def _manner(word: str, weapon_words: list[str]) -> str | None:
    """A weapon has the first claim on its own name, and on a few letters of it."""
    if fold(word) in weapon_words:
        return None
    if any(name.startswith(fold(word)) for name in weapon_words):
        return _MANNERS.exact(word)
    return _MANNERS.exact(word) or _MANNERS.find(word)


def _attack_offers(context: Context) -> Iterator[Vocabulary | str]:
    """The likely attacker's weapons come first. The others' follow, since `by` is typed after the weapon."""
    likely = likely_attacker(context)
    yield from _weapon_names([likely] if likely else [])
    yield _MANNERS
    yield from _weapon_names(context.fight.creatures)


def _weapon_names(creatures: Iterable[Creature]) -> Iterator[str]:
    for sheet in dict.fromkeys(each.sheet for each in creatures if isinstance(each, Fighter)):
        yield from (re.sub(r"\s*[+-][0-9]+\s*", " ", weapon.name).strip() for weapon in sheet.weapons)


COMMANDS = (
    Command("hit", "coup", partial(_strike, "hit"), halves=True, offers=lambda _: [TAGS, SAVES], is_announced=True),
    Command("crit", "critique", partial(_strike, "critical"), offers=lambda _: [TAGS], is_announced=True),
    Command("grace", "grâce", partial(_strike, "grace"), offers=lambda _: [TAGS], is_announced=True),
    Command("attack", "attaque, attaquer", _attack, offers=_attack_offers, is_announced=True),
)
