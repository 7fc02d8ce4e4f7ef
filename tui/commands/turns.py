"""Commands about turns, the order, and rolls."""

from rules.dice.formula import read_formula
from rules.dice.rolling import roll
from rules.fight import clock, initiative, owed, turns
from rules.fight.play import Action, AnyPlay
from rules.fight.state import Answer
from rules.notation import values
from rules.notation.words import Vocabulary
from rules.refusal import Refusal
from tui.commands import arguments
from tui.commands.command import Command, Request, for_each

_DIRECTIONS = Vocabulary("value", {"up": "haut, monter, avant", "down": "bas, descendre, après"})
_ROLL_WORDS = Vocabulary("value", {"nat": "naturel", "all": "tous, tout"}, {"natural": "nat"})


def _init(request: Request) -> Action:
    given = Answer(arguments.number(request, -999, 999) if request.words else None)
    return for_each(request.targets, lambda play, id: initiative.answer(play, play[id], given))


def _move(request: Request) -> Action:
    if len(request.words) != 1:
        raise request.usage()
    up, id = _DIRECTIONS.read(request.words[0]) == "up", request.target
    return lambda play: initiative.move(play, id, up=up)


def _whose(request: Request) -> int | None:
    return request.target if request.named else request.by


def _act(request: Request) -> Action:
    """With nobody named: the selection if it is waiting, else the only one that is."""
    waiting = [creature.id for creature in request.fight.creatures if creature.holding]
    id = _whose(request) or (waiting[0] if len(waiting) == 1 else request.target)
    return lambda play: turns.act(play, id)


def _roll(request: Request) -> Action:
    words, whose = list(request.words), _whose(request)
    if words and words[0][:3].lower() == "nat" and words[0][3:].isdecimal():
        words[:1] = "nat", words[0][3:]
    keyword = _ROLL_WORDS.read(words.pop(0)) if words and words[0][:1].isalpha() else ""
    if len(words) != (keyword == "nat") and (keyword or len(words) > 1):
        raise request.usage()
    if keyword == "all":
        return owed.answer_all
    if whose is not None and (named := request.fight.creature(whose)) and whose not in _owing(request):
        raise Refusal("command.owes-nothing", who=named.name)
    given = Answer(values.whole()(words[0]) if words else None, is_face=keyword == "nat")
    return lambda play: owed.answer(play, whose or next(iter(request.context.selection), None), given)


def _owing(request: Request) -> set[int]:
    return {roll.creature for roll in request.fight.owed}


def _dice(request: Request) -> Action:
    if not request.words:
        raise request.usage()
    formula = read_formula(request.text)

    def action(play: AnyPlay) -> None:
        rolled = roll(formula, play.dice)
        play.tell("dice", dice=str(formula), faces=rolled.listed, total=rolled.total)

    return action


def _rest(request: Request) -> Action:
    rounds = arguments.duration(request.words, needs_unit=True) or clock.NIGHT
    return lambda play: clock.pass_time(play, rounds, resting=True)


def _wait(request: Request) -> Action:
    if not (rounds := arguments.duration(request.words, needs_unit=False)):
        raise request.usage()
    return lambda play: clock.pass_time(play, rounds, resting=False)


COMMANDS = (
    Command("next", "suivant", lambda _: turns.next_turn, arguments="none", aims="nobody", is_announced=True),
    Command("roll", "jet", _roll, offers=lambda _: [_ROLL_WORDS], is_announced=True),
    Command("init", "initiative", _init),
    Command("move", "déplacer", _move, offers=lambda _: [_DIRECTIONS]),
    Command("delay", "retarder", lambda request: lambda play: turns.delay(play, _whose(request)), arguments="none"),
    Command("ready", "préparer", lambda request: lambda play: turns.ready(play, _whose(request)), arguments="none"),
    Command("act", "agir", _act, arguments="none"),
    Command("rest", "repos", _rest, aims="nobody", offers=lambda _: [arguments.UNITS], is_announced=True),
    Command("wait", "attendre", _wait, aims="nobody", offers=lambda _: [arguments.UNITS], is_announced=True),
    Command("dice", "dés", _dice, aims="nobody"),
)
