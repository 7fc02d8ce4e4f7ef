"""Laying, springing and disarming a trap."""

from rules.d20.actions import traps
from rules.d20.notation.trap_keys import TRAP_KEYS
from rules.fight.play import Action
from rules.fight.shared_keys import read_count
from rules.notation.words import fold
from rules.refusal import Refusal
from saves.library.traps import build_trap, samples_named
from tui.commands import arguments, targets
from tui.commands.command import Command, Request


def lay_a_trap(request: Request) -> Action | None:
    """Reads `add [COUNT] TRAP [KEY=VALUE]…`. It is a sample, or else its name says "trap" and it has no hit points."""
    name, pairs, _ = arguments.split_pairs(request, TRAP_KEYS)
    count, _, rest = name.partition(" ")
    if count.isdecimal():
        name = rest
    has_only_a_traps_keys = all(TRAP_KEYS.words.candidates(key) for key, _ in pairs)
    is_a_sample = _names_a_sample(name)
    if not has_only_a_traps_keys or not (is_a_sample or (pairs and targets.says_trap(name))):
        return None
    given = {"from" if is_a_sample else "name": name} | arguments.read_pairs(request, TRAP_KEYS, pairs)
    trap = build_trap(request.context.system, request.fight, given)
    return traps.Lay(trap=trap, count=read_count(count).flat if count.isdecimal() else 1)


def spring_a_trap(request: Request, *, names_no_power: bool) -> Action | None:
    """Reads `use TRAP`. One that the fight holds comes before a power, and a sample after."""
    trap = targets.named_trap(request.context, request.text, may_be_begun=names_no_power)
    if trap is None and names_no_power and _names_a_sample(request.text):
        trap = build_trap(request.context.system, request.fight, {"from": request.text})
    if trap is None:
        return None
    return traps.Spring(trap=trap, targets=request.targets)


def _names_a_sample(name: str) -> bool:
    samples = samples_named(name)
    if not samples:
        return False
    return targets.says_trap(name) or fold(name) in (fold(samples[0]["name"]), fold(samples[0]["french"]))


def _disarm(request: Request) -> Action:
    trap = targets.named_trap(request.context, request.text, may_be_begun=True)
    if trap is None or targets.by_handles(request.context, request.text):
        raise Refusal("rule.no-trap", typed=request.text[:80])
    return lambda play: traps.disarm(play, trap)


COMMANDS = (
    Command(
        "disarm",
        "désamorcer",
        _disarm,
        aims="nobody",
        offers=lambda context: [trap.name for trap in context.fight.traps],
    ),
)
