"""Rhapsody's own commands."""

from typing import cast

from rules.fight.play import Action
from rules.notation import values
from rules.refusal import Refusal
from rules.rhapsody import attack, charge, convalescence, health, sequelae
from rules.rhapsody.creature import Character
from rules.rhapsody.sheet import TRACKS, Track
from tui.commands import arguments
from tui.commands.attacking import attacker_and_targets
from tui.commands.command import Command, Context, Request, for_each


def _attack(request: Request) -> Action:
    attacker, targets, _ = attacker_and_targets(request)
    return lambda play: attack.attack(play, attacker.id, targets)


def _hit(request: Request) -> Action:
    if odd := [word for word in request.words if not word.lstrip("+-").isdecimal()]:
        raise Refusal("rule.fixed-damage", typed=odd[0][:40])
    damage = arguments.number(request) if request.words else None
    return lambda play: attack.hit(play, request.actor, request.targets, damage)


def _miss(request: Request) -> Action:
    return lambda play: attack.miss(play, request.actor, request.targets)


def _amount_and_track(request: Request) -> tuple[int, Track]:
    if not 1 <= len(request.words) <= 2:
        raise request.usage()
    amount, *track = request.words
    return values.whole(1)(amount), cast(Track, TRACKS.read(track[0])) if track else "physical"


def _lose(request: Request) -> Action:
    amount, track = _amount_and_track(request)
    return for_each(request.targets, lambda play, id: health.lose(play, id, track, amount))


def _heal(request: Request) -> Action:
    amount, track = _amount_and_track(request)
    return for_each(request.targets, lambda play, id: health.heal(play, id, track, amount))


def _charge(request: Request) -> Action:
    return for_each(request.targets if request.by is None else [request.by], charge.declare)


def _recover(request: Request) -> Action:
    if not request.words:
        raise request.usage()
    points, which = values.whole(1)(request.words[0]), arguments.unquoted(" ".join(request.words[1:]))
    return for_each(request.targets, lambda play, id: convalescence.recover(play, id, points, which))


def _sequela(request: Request) -> Action:
    if not (name := values.label(arguments.unquoted(request.text))):
        raise request.usage()
    return for_each(request.targets, lambda play, id: sequelae.name_newest(play, id, name))


def _sequela_names(context: Context) -> list[str]:
    selected = (creature for creature in context.selected if isinstance(creature, Character))
    return [sequela.name for character in selected for sequela in character.sequelae if sequela.name]


COMMANDS = (
    Command("attack", "attaque, attaquer", _attack, arguments="none", is_announced=True),
    Command("hit", "coup, touche", _hit, is_announced=True),
    Command("miss", "raté, rater", _miss, arguments="none", is_announced=True),
    Command("charge", "charger", _charge, arguments="none"),
    Command("lose", "perdre, perte", _lose, offers=lambda _: [TRACKS], is_announced=True),
    Command("heal", "soigner, soin, soins", _heal, offers=lambda _: [TRACKS], is_announced=True),
    Command("sequela", "séquelle", _sequela, arguments="text"),
    Command("recover", "convalescence, récupérer", _recover, offers=_sequela_names),
)
