"""The one list of commands, which gives the parser, completion, help and the manual's reference."""

from functools import cache

from rules.notation.words import Vocabulary
from rules.refusal import Refusal
from rules.systems import SYSTEMS
from tui.commands import adding, effects, files, roster, turns
from tui.commands.command import Command
from tui.systems.presenter import presenter_of

SHARED = (*turns.COMMANDS, *effects.COMMANDS, *adding.COMMANDS, *roster.COMMANDS, *files.COMMANDS)
_SYNONYMS = {"stabilize": "stabilise"}


@cache
def commands_of(system: str) -> dict[str, Command]:
    return {command.verb: command for command in (*presenter_of(system).commands, *SHARED)}


@cache
def verbs_of(system: str) -> Vocabulary:
    commands = commands_of(system)
    synonyms = {synonym: verb for synonym, verb in _SYNONYMS.items() if verb in commands}
    return Vocabulary("command", {verb: command.french for verb, command in commands.items()}, synonyms)


def only_command(system: str, typed: str) -> Command | None:
    """The one that this can stand for, with no complaint if there is none."""
    verbs = verbs_of(system).candidates(typed)
    return commands_of(system)[verbs[0]] if len(verbs) == 1 else None


def command_named(system: str, typed: str) -> Command:
    if verb := verbs_of(system).find(typed):
        return commands_of(system)[verb]
    for other in SYSTEMS:
        if only_command(other, typed):
            raise Refusal("command.other-system", verb=typed, theirs=other, ours=system)
    raise verbs_of(system).unknown(typed)
