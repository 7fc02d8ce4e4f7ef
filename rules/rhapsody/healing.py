"""Getting boxes of Health back, by care or by rest. Neither touches a sequela."""

from functools import partial

from msgspec import Struct

from rules.fight.clock import HOUR
from rules.rhapsody import health
from rules.rhapsody.creature import Character, RhapsodyPlay, those_concerned, warn_if_out
from rules.rhapsody.sheet import BOTH_TRACKS, Track

SHORTEST_REST = HOUR


class Heal(Struct, frozen=True, kw_only=True):
    """Health comes back up to its maximum, except to the dead."""

    by: int | None = None
    targets: tuple[int, ...]
    amount: int
    track: Track = "physical"

    def __call__(self, play: RhapsodyPlay) -> None:
        warn_if_out(play, self.by)
        for id in those_concerned(play, self.targets, partial(health.refuse_if_lacking, track=self.track)):
            character = play[id]
            if character.dead:
                play.warn("rule.dead-not-healed", who=character.name)
                play.tell("past-healing", character)
            else:
                _regain(play, character, self.track, self.amount, rested=False)


def finish_rest(play: RhapsodyPlay, character: Character, rounds: int) -> None:
    """A rest of an hour or more refills both Healths."""
    if character.dead:
        return
    for track in BOTH_TRACKS:
        lost = character.sheet.boxes(track) - character.health(track)
        if lost <= 0:
            continue
        if rounds < SHORTEST_REST:
            play.warn("rule.rest-too-short")
        else:
            _regain(play, play[character.id], track, lost, rested=True)


def _regain(play: RhapsodyPlay, before: Character, track: Track, amount: int, *, rested: bool) -> None:
    was = before.health(track)
    left = min(before.sheet.boxes(track), was + amount)
    after = health.set_health(play, before, track, left)
    play.tell("regains", before, track=track, was=was, left=left, rested=rested)
    if after.state != before.state:
        play.tell("back", before)
