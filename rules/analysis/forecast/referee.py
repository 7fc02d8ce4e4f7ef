"""The steps of a playout that are taken so often that a family of systems may have a quicker way to take them."""

from rules.analysis.forecast.quiet_play import Assess, QuietPlay
from rules.fight import owed, turns
from rules.fight.state import Creature


class Referee:
    """This one calls the very functions that a command calls."""

    def __init__(self, assess: Assess) -> None:
        self.assess = assess

    def start(self, play: QuietPlay) -> None:
        if not play.fight.starting:
            turns.next_turn(play)
        owed.roll_unasked(play)
        turns.open_fight(play)

    def begin_turn(self, play: QuietPlay, creature: Creature) -> None:
        turns.begin_turn(play, creature)

    def roll_owed(self, play: QuietPlay) -> None:
        owed.roll_unasked(play)
