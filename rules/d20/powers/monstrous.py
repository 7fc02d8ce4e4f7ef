"""What only monsters do: an ooze splits, and a stirge has its fill."""

from msgspec.structs import replace

from rules.d20.combat.health import D20Play
from rules.d20.model.creature import Fighter, Spent
from rules.d20.powers import grappling
from rules.fight import initiative, roster, summoning

_FILL = "fill"  # the pool that counts what it has drained


def split(play: D20Play, ooze: Fighter) -> None:
    """Each half has half of its points, and the new one acts just after it."""
    halves = {pool: points // 2 for pool, points in ooze.pools.items()}
    ooze = play.update(ooze, **halves)
    play.tell("splits", ooze, points=ooze.points_left)
    common = {"name": ooze.kind, "side": ooze.side, "notes": ooze.notes, "initiative": ooze.initiative}
    roster.arrive(play, [replace(play.system.recruit(ooze.sheet, play.options, common), **halves)])
    twin = play.update(play[max(play.creatures)], has_yet_to_act=ooze.has_yet_to_act)
    if ooze.initiative is not None:
        initiative.take_place(play, twin, ooze.place, before=False)


def feed(play: D20Play, user: Fighter, victim: Fighter, points: int, fill: int) -> None:
    """Once it has its fill, it lets go and leaves."""
    drunk = Spent(_FILL, user.spent_from(_FILL).uses + points, is_daily=True)
    user = play.update(user, spent=(*(each for each in user.spent if each.pool != _FILL), drunk))
    if drunk.uses >= fill:
        play.tell("sated", user)
        grappling.release(play, user, victim)
        summoning.flee(play, [user.id])
