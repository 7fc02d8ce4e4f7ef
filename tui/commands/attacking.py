"""Who attacks whom, in any system."""

from rules.fight.state import Creature
from rules.refusal import Refusal
from tui.commands.command import Request


def attacker_and_targets(request: Request) -> tuple[Creature, tuple[int, ...], bool]:
    """An attacker that is itself selected repeats its last target. The flag says so."""
    attacker = request.fight.creature(request.fight.turn if request.by is None else request.by)
    if attacker is None:
        raise Refusal("command.no-attacker")
    if others := tuple(id for id in request.targets if id != attacker.id):
        return attacker, others, False
    if (last := request.fight.creature(attacker.last_target)) is None:
        raise Refusal("command.no-target", who=attacker.name)
    return attacker, (last.id,), True
