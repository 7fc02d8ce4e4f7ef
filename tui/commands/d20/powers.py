"""`use NAME [CHOICE] [LEVEL] [dc N] [full] [now]`. The library of powers is imported when it is first typed."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from rules.d20.actions.use import Summoned, Use
from rules.d20.model.creature import Fighter, fighters_of
from rules.d20.model.power import Power
from rules.d20.notation.damage_lines import DC_WORDS
from rules.d20.powers import grappling, triggers
from rules.notation import values
from rules.notation.phrases import unquoted
from rules.notation.words import Vocabulary, fold
from rules.refusal import Message, Refusal
from tui.commands import targets
from tui.commands.command import Command, Context, Request
from tui.systems.d20.powers import listed

if TYPE_CHECKING:
    from tui.commands.d20.finding import Meant

_UNTIL_FULL = re.compile(r" (?:until full|full|[àa] fond)$", re.IGNORECASE)
_AT_ONCE = re.compile(r" (?:now|aussit[ôo]t)$", re.IGNORECASE)
_LEVEL_WORDS = ("level", "niveau", "cl", "nls")


class _Typed(NamedTuple):
    words: list[str]  # the name, and any choice
    number: int | None
    dc: int | None
    until_full: bool
    at_once: bool
    number_follows: int | None  # how many words stand before a number that has no keyword


def _use(request: Request) -> Use:
    from tui.commands.d20.finding import find_power, read_choice

    typed = _read(request)
    actor = _acting(request)
    meant = find_power(request, typed.words, actor)
    power, owner, rest = meant
    user = owner or _user(request, power, actor)
    level = typed.number
    amount = 0
    if power.amount is not None:  # the number is then no level
        level = None
        amount = typed.number or 0
    summoned = None
    if power.summons:
        power, summoned, level = _summoning(request, typed, meant, user)
    if power.amount is not None and typed.number is None:
        raise Refusal("command.needs-amount", power=power.label)
    return Use(
        power=power,
        by=user.id if user else None,
        targets=_targets(request, power, user, until_full=typed.until_full),
        level=level,
        amount=amount,
        dc=typed.dc,
        choice=read_choice(request, power, rest),
        until_full=typed.until_full,
        summoned=summoned,
        at_once=typed.at_once or request.context.is_won,
    )


def _read(request: Request) -> _Typed:
    text, nows = _AT_ONCE.subn("", " ".join(unquoted(word) for word in request.words))
    text, fulls = _UNTIL_FULL.subn("", text)
    text = re.sub(rf"\b({'|'.join(DC_WORDS)})(?=[0-9])", r"\1 ", text, flags=re.IGNORECASE)
    words: list[str] = []
    numbers: dict[str, int] = {}
    number_follows = None
    for word in text.split():
        if not word.lstrip("+-").isdecimal():
            words.append(word)
            continue
        keyword = words[-1].lower() if len(words) > 1 else ""
        name = "dc" if keyword in DC_WORDS else "level"
        if keyword in DC_WORDS + _LEVEL_WORDS:
            words.pop()
        else:
            number_follows = len(words)
        if name in numbers:
            raise Refusal("value.twice", name=name)
        numbers[name] = values.whole(0 if name == "dc" else 1, 999)(word)
    if not words or words[-1].lower() in DC_WORDS:
        raise request.usage()
    return _Typed(words, numbers.get("level"), numbers.get("dc"), bool(fulls), bool(nows), number_follows)


def _acting(request: Request) -> Fighter | None:
    """It is whoever `by` names, else whoever's turn it is while the fight is on."""
    return _fighter(request, request.whose_turn if request.by is None else request.by)


def _fighter(request: Request, id: int | None) -> Fighter | None:
    fighter = request.fight.creature(id)
    return fighter if isinstance(fighter, Fighter) else None


def _user(request: Request, power: Power, actor: Fighter | None) -> Fighter | None:
    """A personal power is used by the creature that it falls on. Between fights, so is any that suits it."""
    if request.by is not None:
        return actor
    if power.aim == "self" and len(request.named) == 1:
        return _fighter(request, request.named[0])
    if actor is not None:
        return actor
    selection = request.context.selection
    selected = _fighter(request, selection[0]) if len(selection) == 1 else None
    if selected is not None and (power.aim == "self" or selected.sheet.class_levels.keys() & dict(power.levels)):
        return selected
    is_a_manoeuvre = not power.levels and bool(power.attack or power.contest)
    if selected is not None and is_a_manoeuvre and selected.id not in request.named:
        return selected
    able = [each for each in fighters_of(request.fight) if each.sheet.class_levels.keys() & dict(power.levels)]
    return able[0] if len(able) == 1 and not able[0].is_dead else None


def _targets(request: Request, power: Power, user: Fighter | None, *, until_full: bool) -> tuple[int, ...]:
    if request.named:
        return request.named
    if until_full:
        return tuple(each.id for each in request.fight.creatures if each.side != "foe" and not each.summoned)
    if not power.has_steps:
        return ()
    if user is None:
        return request.targets
    if power.aim == "self":
        return (user.id,)
    if power.aim == "allies":
        return _friends(request, user)
    if power.aim == "ally":
        return request.targets
    # A turn opens with its creature selected, and nobody means to aim a fireball at themselves.
    others = tuple(id for id in request.targets if id != user.id)
    if power.is_an_escape and not grappling.opponents(user) and triggers.find_triggers(user, "escape"):
        return (user.id,)
    if not others and power.is_sustained:  # nobody need be in an area yet
        return ()
    if not others and power.contest == "grapple":
        others = grappling.opponents(user)[:1]
    if not others:
        raise Refusal("command.power-needs-target", power=power.label)
    return others


def _friends(request: Request, user: Fighter) -> tuple[int, ...]:
    """A power for allies falls on its user's whole side, unless the GM has selected one of them on its turn."""
    friends = [each.id for each in fighters_of(request.fight) if not each.is_enemy_of(user) and not each.is_dead]
    selected = tuple(id for id in request.context.selection if id in friends and id != user.id)
    if selected and user.id == request.whose_turn and request.by is None:
        return selected
    return tuple(friends)


def _summoning(
    request: Request, typed: _Typed, meant: "Meant", user: Fighter | None
) -> tuple[Power, Summoned, int | None]:
    """Gives the spell, its monster, and the caster level. In `summon monster 3 ape`, the 3 is the spell's numeral."""
    from saves.library.powers.shelves import book_for, kept_by
    from tui.commands.d20 import summons

    book = book_for(request.context.system, kept_by(request.fight))
    name_length = len(typed.words) - len(meant.rest)
    name = " ".join(typed.words[:name_length])
    level = typed.number
    spells = []
    if meant.owner is None and not meant.power.item:
        spells = summons.spells_begun(request, book, name, user, None)
    if len(spells) > 1 and typed.number_follows == name_length and level and level <= len(summons.NUMERALS):
        spells = summons.spells_begun(request, book, name, user, level)
        level = None
    if not spells or (len(spells) == 1 and spells[0].name == meant.power.name):
        spells = [meant.power]  # it may be the fight's own copy
    return *summons.summoned_by(request, book, spells, meant.rest), level


def _listed(request: Request) -> list[Message]:
    """With nothing typed, the prompt lists the actor's powers. After that, it lists the names that are begun."""
    actor = _acting(request) or _fighter(request, next(iter(request.context.selection), None))
    own = [power for power in actor.sheet.powers if not power.is_passive] if actor else []
    wanted = fold(" ".join(word for word in request.words if not word[0].isdigit()))
    own = [power for power in own if any(targets.begins_words(wanted, name) for name in power.names)]
    if actor is None or (wanted and len(own) < 2):
        return []
    own.sort(key=lambda power: not power.is_played)
    return [listed(actor, request.fight.options, power) for power in own]


def _offers(context: Context) -> Iterator[Vocabulary | str]:
    from saves.library.powers.shelves import book_for, kept_by

    actor = context.fight.creature(context.fight.turn)
    if isinstance(actor, Fighter):
        yield from (power.label for power in actor.sheet.powers)
    entries = book_for(context.system, kept_by(context.fight)).usable()
    yield Vocabulary("power", {entry.name: entry.french.replace(", ", " ") for entry in entries})


COMMANDS = (
    Command(
        "use",
        "utiliser, lancer",
        _use,
        offers=_offers,
        choices=_listed,
        starts_with_a_name=True,
        is_announced=True,
    ),
)
