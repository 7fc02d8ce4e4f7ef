"""The game as players know it, which lags behind the GM's while a hidden creature acts."""

from rules.fight.events import Entry
from rules.fight.public import LAST_EVENTS, PublicView, public_view
from rules.refusal import Refusal
from saves.format.game import Game

_TIME_PASSES = ("round", "effect-ends", "turn")


def players_view(game: Game, events: int | None = LAST_EVENTS) -> PublicView:
    known = known_game(game)
    return public_view(known.system, known.fight, known.log, events)


def known_game(game: Game) -> Game:
    """An effect that ends as a hidden creature's turn begins would betray that creature.

    So players stay just before that turn, until their marker moves or something else happens in front of them.
    """
    known = game
    while _is_a_hidden_turn(game):
        try:
            earlier = game.undone()
        except Refusal:
            break
        if _only_passed_the_turn(earlier, game):
            known = earlier
        elif _was_seen(earlier, game):
            break
        game = earlier
    return known


def _is_a_hidden_turn(game: Game) -> bool:
    acting = game.fight.creature(game.fight.turn)
    return acting is not None and acting.hidden


def _only_passed_the_turn(before: Game, after: Game) -> bool:
    """A roll that a friend comes to owe cannot wait, since the table has to make it."""
    fight = after.fight
    if (before.fight.seen_round, before.fight.seen_turn) != (fight.seen_round, fight.seen_turn):
        return False
    friends = {each.id for each in fight.creatures if each.side != "foe" and not each.hidden}
    if any(roll.creature in friends for roll in fight.owed):
        return False
    return _begins_a_turn_at_once(after.log[-1])


def _begins_a_turn_at_once(entry: Entry) -> bool:
    """Says whether a turn began, with nothing done in the open before time passed."""
    if not any(event.kind == "turn" for event in entry.events):
        return False
    first = next(event for event in entry.events if event.seen or event.kind in _TIME_PASSES)
    return first.kind in _TIME_PASSES


def _was_seen(before: Game, after: Game) -> bool:
    return public_view(before.system, before.fight, []) != public_view(after.system, after.fight, [after.log[-1]])
