"""The counts of a forecast. They add up in any order, and take no more room for more fights."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, fields
from math import sqrt
from typing import NamedTuple

from rules.analysis.forecast.quiet_play import Blame
from rules.refusal import Message

_Z = 1.96  # of a 95% interval
WHOLE = 1_000  # a share is counted in thousandths, since a sum of floats would depend on its order


class Caveats(NamedTuple):
    """What a forecast did not play. Each list has the gravest first."""

    warnings: list[Message]  # these could turn the answer
    notes: list[Message]


@dataclass
class Tally:
    fights: int = 0
    winners: Counter[str] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)
    any_falls: int = 0  # this and the next two count the PCs alone
    any_dies: int = 0
    any_maimed: int = 0
    points_spent: int = 0  # these two add up each fight's share of what the PCs had
    spells_spent: int = 0
    ganged_up: int = 0  # the fights that were played again, with the foes ganging up on the weakest
    any_dies_ganged_up: int = 0
    falls: Counter[str] = field(default_factory=Counter)  # by name
    dies: Counter[str] = field(default_factory=Counter)
    maimed: Counter[str] = field(default_factory=Counter)  # by a lasting injury, such as a grave sequela
    blames: Counter[tuple[str, Blame]] = field(default_factory=Counter)
    used: set[tuple[str, str]] = field(default_factory=set)  # each kind of creature, with a power that it ever used

    def add(self, other: "Tally") -> None:
        for each in fields(self):
            own = getattr(self, each.name)
            if isinstance(own, int):
                setattr(self, each.name, own + getattr(other, each.name))
            else:
                own.update(getattr(other, each.name))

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

    def margin(self, names: Collection[str]) -> float:
        """Gives half of the widest 95% interval, among the fight's chances and those of these creatures."""
        counts = [*self.winners.values(), self.any_falls, self.any_dies, self.any_maimed]
        counts += [each[name] for each in (self.falls, self.dies, self.maimed) for name in names]
        return max(margin_of(count, self.fights) for count in counts)

    @property
    def any_dies_at_worst(self) -> float:
        usual = self.any_dies / self.fights
        if not self.ganged_up:
            return usual
        return max(usual, self.any_dies_ganged_up / self.ganged_up)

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


def margin_of(count: int, fights: int) -> float:
    """It follows Wilson's method."""
    if not fights:
        return 0.5
    return _Z * sqrt(count * (fights - count) / fights + _Z**2 / 4) / (fights + _Z**2)


def unseen_bound(fights: int) -> float:
    """What never happened in that many fights is less likely than this, at 95% confidence."""
    return float(1 - 0.05 ** (1 / fights))
