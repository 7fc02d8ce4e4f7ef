"""The full attack's key has no preview, so a press too many would otherwise go unnoticed."""

from rules.refusal import Message
from saves.format.game import Game

_SWINGS = ("attack-hits", "misses", "image-pops")
_UNFINISHED = ("swings-left", "attack-waits", "free-swing")


def warnings(game: Game) -> list[Message]:
    """Warns if the creature that acts has attacked in this turn, and has no swings left to go on with."""
    actor = game.fight.creature(game.fight.turn)
    if actor is None:
        return []
    for entry in reversed(game.log):
        for event in reversed(entry.events):
            if event.kind == "turn" or (event.kind in _UNFINISHED and event.who == actor.name):
                return []
            if event.kind in _SWINGS and event.by == actor.name:
                return [Message("screen.attacked-already", who=actor.name)]
    return []
