"""The round and the turn as players see them. A hidden creature's turn moves neither."""

from rules.fight.play import AnyPlay
from rules.fight.turns import up_next


def follow(play: AnyPlay) -> None:
    """Brings the players' marker up to date at the end of an action."""
    fight = play.fight
    acting = play.find(fight.turn)
    if acting and not acting.hidden:
        _move(play, fight.round, acting.id)
    elif acting and play.find(fight.seen_turn) is None:
        _move_past_the_hidden(play)


def _move_past_the_hidden(play: AnyPlay) -> None:
    """A hidden creature has won initiative, or follows one that has left. A turn that is nobody's would betray it."""
    fight = play.fight
    visible = [each for each in play.order() if not each.hidden and play.system.takes_turns(each)]
    following = up_next(play.system, fight, visible)
    if following:
        _move(play, fight.round, following.id)
    elif visible and fight.seen_round:
        _move(play, fight.round + 1, visible[0].id)
    elif not fight.seen_round:
        _move(play, fight.round, visible[0].id if visible else None)


def _move(play: AnyPlay, round: int, turn: int | None) -> None:
    if (round, turn) != (play.fight.seen_round, play.fight.seen_turn):
        play.change(seen_round=round, seen_turn=turn, newcomers=None)
