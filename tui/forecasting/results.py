"""A forecast so far: what was asked, and the counts that have come in."""

from collections.abc import Iterator

from rules.analysis.forecast.question import Question
from rules.analysis.forecast.scenario import Scenario
from rules.analysis.forecast.tally import Caveats, Tally
from rules.d20.combat.encounter_level import Levels, levels
from rules.d20.model.creature import Fighter
from rules.fight.waves import least_in, most_in
from tui.forecasting.kit import equipped

USUAL_MARGIN = 0.02
MOST_FIGHTS_NEEDED = 2_400  # they give that margin even at an even chance
_FEWEST_FIGHTS = 400  # so a danger of one in a hundred is seldom missed
_FIRST_LOT = 4  # it is short, so that a first estimate comes soon
_LONGEST_LOT = 32


class Forecast:
    """With no number of fights `wanted`, it is done once every figure is within the usual margin."""

    def __init__(self, question: Question, seed: int, wanted: int | None = None) -> None:
        self.question = question
        self.seed = seed
        self.wanted = wanted
        self.scenario = Scenario(equipped(question))
        self.tallies = self.scenario.new_tallies()
        self.is_certain = self.scenario.is_certain
        if self.is_certain:
            self.tallies = [tally.times(self.most_fights) for tally in self.scenario.play(seed, [0])]

    @property
    def whole(self) -> Tally:
        """This is the tally of the one fight, or of the whole day."""
        return self.tallies[-1]

    @property
    def caveats(self) -> Caveats:
        return self.scenario.caveats(self.whole)

    @property
    def only_maims(self) -> bool:
        """Rhapsody's heroes never die, so the worst that befalls them is a grave sequela."""
        return self.scenario.can_maim and not self.whole.any_dies

    @property
    def most_fights(self) -> int:
        return self.wanted or MOST_FIGHTS_NEEDED

    @property
    def is_done(self) -> bool:
        fights = self.whole.fights
        if self.wanted is None and fights >= _FEWEST_FIGHTS and self.scenario.margin(self.whole) <= USUAL_MARGIN:
            return True
        return fights >= self.most_fights

    @property
    def is_a_day(self) -> bool:
        return len(self.scenario.fights) > 1

    def lots(self) -> Iterator[range]:
        """They are added in this order on any number of cores, so a forecast always stops at the same fight."""
        first = 0
        while first < self.most_fights:
            last = min(self.most_fights, first + min(_LONGEST_LOT, max(_FIRST_LOT, first)))
            yield range(first, last)
            first = last

    def add(self, lot: list[Tally]) -> None:
        """The tallies are replaced in one step, so that neither Ctrl+C nor another thread finds them half added."""
        sums = self.scenario.new_tallies()
        for tallies in (self.tallies, lot):
            for total, tally in zip(sums, tallies, strict=True):
                total.add(tally)
        self.tallies = sums

    def levels(self, index: int) -> Levels | None:
        """A wave counts for its mean number."""
        fight = self.scenario.fights[index]
        everyone = list(fight.creatures)
        for wave in fight.waves:
            everyone += [wave.creature] * ((least_in(wave.count) + most_in(wave.count)) // 2)
        return levels(each for each in everyone if isinstance(each, Fighter))
