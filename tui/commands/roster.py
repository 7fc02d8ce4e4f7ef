"""Commands about who is in the fight."""

from collections.abc import Iterator
from typing import Any

from rules import limits
from rules.fight import roster
from rules.fight.keys import CREATURE_KEYS, OPTION_KEYS, recruits
from rules.fight.play import Action, AnyPlay
from rules.fight.system import AnySystem
from rules.notation import values
from rules.notation.keys import Key, Keys
from rules.notation.words import Vocabulary
from rules.refusal import Message, Refusal
from saves.bestiary import monsters
from saves.prep import creature_keys, with_monster
from tui.commands import arguments
from tui.commands.command import Command, Context, Request
from tui.systems.presenter import presenter_of

_TITLE_KEY = Keys({"title": Key(values.label, "titre")})
_MOST_MATCHES = 8


def _add(request: Request) -> Action:
    system = request.context.system
    name, given = _name_and_keys(request)
    if not name and not given.keys() & {"name", "from"}:
        raise request.usage()
    if "from" in given:
        given = with_monster(system, given | ({"name": name} if name else {}), in_french=request.in_french)
    else:
        given = _new_or_known(request.context, name or given["name"], given, request.in_french)
    newcomers = recruits(system, request.fight.options, given)
    summary = presenter_of(system.name).summary(newcomers[0], request.fight.options)

    def action(play: AnyPlay) -> None:
        play.forecast.append(Message("preview.add", count=len(newcomers), name=newcomers[0].name, summary=summary))
        roster.arrive(play, newcomers)

    return action


def _name_and_keys(request: Request) -> tuple[str, dict[str, Any]]:
    name, pairs = arguments.split_pairs(request.text)
    given = arguments.read_pairs(request, creature_keys(request.context.system), pairs)
    count, _, rest = name.partition(" ")
    if count.isdecimal():
        name, given = arguments.unquoted(rest), {"count": values.whole(1, limits.CREATURES)(count)} | given
    return values.label(name), given


def _new_or_known(context: Context, name: str, given: dict[str, Any], in_french: bool) -> dict[str, Any]:
    """A new creature if its keys give its pools. Else a monster, which its keys amend."""
    system, new = context.system, {"name": name} | given
    is_described = given.get("side") == "pc" or any(key in system.sheet_keys.words for key in given)
    try:
        gauges = system.gauges(recruits(system, context.fight.options, new)[0], context.fight.options)
    except Refusal:
        if not monsters.matches(system, name):
            if is_described:
                raise
            raise Refusal("command.no-monster", cause=monsters.unknown(system, name)) from None
        return monsters.matches(system, name, prefer_french=in_french)[0].keys(system) | given
    if given.get("side") == "pc" or not _pools_have_defaults(system) or any(gauge.name in given for gauge in gauges):
        return new
    # Any name would do for a new one, so keys amend only a monster that is named whole.
    found = monsters.matches(system, name, prefer_french=in_french)
    return found[0].keys(system) | given if found and (found[0].is_whole or not is_described) else new


def _pools_have_defaults(system: AnySystem) -> bool:
    try:
        system.make_sheet({})
    except Refusal:
        return False
    return True


def _matches(request: Request) -> list[Message]:
    system, options = request.context.system, request.fight.options
    name, given = _name_and_keys(request)
    found = [] if given.keys() - {"count"} else monsters.matches(system, name, prefer_french=request.in_french)
    creatures = (recruits(system, options, match.keys(system))[0] for match in found[:_MOST_MATCHES])
    summary = presenter_of(system.name).summary
    return [Message("screen.match", name=each.name, summary=summary(each, options)) for each in creatures]


def _add_offers(context: Context) -> Iterator[Vocabulary | str]:
    yield Vocabulary("monster", {monster.name: monster.french for monster in monsters.monsters(context.system)})
    yield _as_pairs(creature_keys(context.system))


def _set(request: Request) -> Action:
    system = request.context.system
    lead, pairs = arguments.split_pairs(request.text)
    if lead or not pairs:
        raise request.usage()
    given = arguments.read_pairs(request, _set_keys(system), pairs)
    of_fight = {key: value for key, value in given.items() if key in _fight_keys(system).words}
    of_creatures = {key: value for key, value in given.items() if key not in of_fight}
    targets = request.targets if of_creatures else ()

    def action(play: AnyPlay) -> None:
        if of_fight:
            roster.correct_fight(play, of_fight, request.text)
        roster.correct(play, targets, of_creatures, request.text)

    return action


def _fight_keys(system: AnySystem) -> Keys:
    return _TITLE_KEY | OPTION_KEYS | system.option_keys


def _set_keys(system: AnySystem) -> Keys:
    return CREATURE_KEYS | system.sheet_keys | system.correction_keys | _fight_keys(system)


def _as_pairs(keys: Keys) -> Vocabulary:
    french = {key: "".join(keys.words.french(key)[:1]).replace(" ", "_") for key in keys.words}
    return Vocabulary("key", {f"{key}=": spelling and f"{spelling}=" for key, spelling in french.items()})


def _note(request: Request) -> Action:
    if not (text := values.text(arguments.unquoted(request.text))):
        raise request.usage()
    return lambda play: roster.note(play, request.targets, text)


COMMANDS = (
    Command("add", "ajouter", _add, arguments="text", aims="nobody", offers=_add_offers, choices=_matches),
    Command(
        "remove", "retirer", lambda r: lambda play: roster.remove(play, r.targets), arguments="none", aims="anybody"
    ),
    Command("set", "régler, corriger", _set, aims="anybody", offers=lambda at: [_as_pairs(_set_keys(at.system))]),
    Command("note", "noter", _note, arguments="text"),
    Command("hide", "cacher", lambda r: lambda play: roster.hide(play, r.targets), arguments="none", aims="anybody"),
    Command(
        "reveal", "révéler", lambda r: lambda play: roster.reveal(play, r.targets), arguments="none", aims="anybody"
    ),
)
