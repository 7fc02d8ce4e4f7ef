"""What players propose from their seats. The GM takes, amends or drops the one that the footer shows."""

from rules.fight.state import Creature, Fight, Proposal
from tui.commands import registry
from tui.wording.words import Words


def waiting_proposals(fight: Fight) -> list[Proposal]:
    """That of whoever acts comes first, and then the oldest."""
    waiting = [each for each in fight.proposals if not each.was_dropped and fight.creature(each.by)]
    return sorted(waiting, key=lambda each: each.by != fight.turn)


def next_proposal(fight: Fight) -> Proposal | None:
    return next(iter(waiting_proposals(fight)), None)


def command_for(words: Words, fight: Fight, proposal: Proposal) -> str:
    """Gives the line that the GM would type. It names everyone, so it does not depend on the selection."""
    verb = registry.command_named(fight.system, proposal.offer.partition(" ")[0]).spelling(words.is_french)
    targets = [fight.creature(id) for id in proposal.targets]
    named = [_named(each) for each in targets if each]
    return words("seat.command", verb=verb, words=proposal.words, on=named, by=_named(fight.creature(proposal.by)))


def _named(creature: Creature | None) -> str:
    if creature is None:
        return ""
    return creature.handle or f'"{creature.name}"'
