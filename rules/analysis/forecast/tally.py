"""The counts of a forecast. They add up in any order, and take no more room for more fights."""

from collections import Counter
from dataclasses import dataclass, field
from math import sqrt

from rules.analysis.forecast.quiet_play import Blame

_Z = 1.96  # of a 95% interval


@dataclass
class Tally:
    fights: int = 0
    winners: Counter[str] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)
    any_falls: int = 0  # this and the next two count the PCs alone
    any_dies: int = 0
    any_maimed: int = 0
    falls: Counter[str] = field(default_factory=Counter)  # by name
    dies: Counter[str] = field(default_factory=Counter)
    maimed: Counter[str] = field(default_factory=Counter)  # by a lasting injury, such as a grave sequela
    blames: Counter[tuple[str, Blame]] = field(default_factory=Counter)
    used: set[tuple[str, str]] = field(default_factory=set)  # each kind of creature, with a power that it ever used

    def add(self, other: "Tally") -> None:
        self.fights += other.fights
        self.any_falls += other.any_falls
        self.any_dies += other.any_dies
        self.any_maimed += other.any_maimed
        self.winners.update(other.winners)
        self.rounds.update(other.rounds)
        self.falls.update(other.falls)
        self.dies.update(other.dies)
        self.maimed.update(other.maimed)
        self.blames.update(other.blames)
        self.used.update(other.used)

    def times(self, fights: int) -> "Tally":
        """Gives the tally of that many fights like its one fight."""
        return Tally(
            fights=fights,
            winners=Counter(dict.fromkeys(self.winners, fights)),
            rounds=Counter(dict.fromkeys(self.rounds, fights)),
            any_falls=self.any_falls * fights,
            any_dies=self.any_dies * fights,
            falls=Counter(dict.fromkeys(self.falls, fights)),
            dies=Counter(dict.fromkeys(self.dies, fights)),
        )

    @property
    def margin(self) -> float:
        """It is half of Wilson's 95% interval where that is widest, at an even chance."""
        return _Z / (2 * sqrt(self.fights + _Z**2))

    def rounds_within(self, percent: int) -> int:
        """Gives the fewest rounds within which that share of the fights ended."""
        ended = 0
        for rounds in sorted(self.rounds):
            ended += self.rounds[rounds]
            if 100 * ended >= percent * self.fights:
                return rounds
        return 0

    def mostly_to(self) -> dict[str, Blame]:
        """Gives, for each creature, what most often brought it down."""
        by_frequency = sorted(self.blames, key=lambda pair: (self.blames[pair], pair))
        return dict(by_frequency)  # the last pair with each name is the one that stays


def unseen_bound(fights: int) -> float:
    """What never happened in that many fights is less likely than this, at 95% confidence."""
    return float(1 - 0.05 ** (1 / fights))
