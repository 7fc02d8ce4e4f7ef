"""Turn order and effects as a GM would keep them on paper: ranks on a number line, and a tick for each turn taken.

It shares nothing with the rules. Scores are all different, so it needs no roll-off.
"""

from dataclasses import dataclass, field
from fractions import Fraction

START = Fraction(10_000)


@dataclass
class Spell:
    bearer: str
    last_round: int
    rank: Fraction
    rounds: int


@dataclass
class Paper:
    ranks: dict
    round: int = 0
    turn: str | None = None
    marker: Fraction = START
    ticked: set = field(default_factory=set)
    dead: set = field(default_factory=set)
    holding: dict = field(default_factory=dict)
    interrupted: list = field(default_factory=list)
    spells: dict = field(default_factory=dict)
    ended: dict = field(default_factory=dict)
    marks: set = field(default_factory=set)  # every rank that was ever used

    @property
    def order(self):
        return sorted(self.ranks, key=self.ranks.get, reverse=True)

    @property
    def living(self):
        return [name for name in self.order if name not in self.dead]

    def next(self):
        while self.interrupted:
            name, self.marker = self.interrupted.pop()
            if name in self.living:
                self.turn = name
                return
        if not self.round or set(self.living) <= self.ticked:
            self.round, self.marker, self.ticked = self.round + 1, START, set()
        self._begin(next(name for name in self.living if name not in self.ticked))

    def delay(self):
        self.holding[self.turn] = "delay"
        self.next()

    def ready(self):
        self.holding[self.turn] = "ready"

    def act(self, name):
        cuts_in = self.holding.pop(name) == "ready"
        if name == self.turn:
            return
        if cuts_in:
            self.interrupted.append((self.turn, self.marker))
        self._put_beside(name, self.marker, above=cuts_in)
        self.turn, self.marker = name, self.ranks[name]
        if name not in self.ticked:
            self._begin(name)

    def move(self, name, up):
        neighbour = self.order[self.order.index(name) + (-1 if up else 1)]
        self._put_beside(name, self.ranks[neighbour], above=up)

    def score(self, name, score):
        self.marks |= set(self.ranks.values())
        self.ranks[name] = Fraction(score)

    def arrive(self, name, score):
        self.score(name, score)
        if self.round and score > self.marker:
            self.ticked.add(name)

    def kill(self, name):
        self.dead.add(name)
        self.holding.pop(name, None)

    def remove(self, name):
        self.kill(name)
        self.marks.add(self.ranks.pop(name))
        if name == self.turn:
            self.next()

    def cast(self, name, bearer, rounds):
        self.spells[name] = Spell(bearer, max(1, self.round) + rounds, self.marker, rounds)

    def _begin(self, name):
        self.holding.pop(name, None)
        self.ticked.add(name)
        self.turn, self.marker = name, min(self.marker, self.ranks[name])
        for key, spell in list(self.spells.items()):
            if (self.round, -self.marker) >= (spell.last_round, -spell.rank):
                self.ended[key] = self.spells.pop(key)

    def _put_beside(self, name, rank, *, above):
        """Closer than anything has ever been, and never as far as another whole score."""
        self.marks |= set(self.ranks.values())
        gap = min([Fraction(1), *(abs(mark - rank) for mark in self.marks if mark != rank)]) / 4
        self.ranks[name] = rank + gap if above else rank - gap
