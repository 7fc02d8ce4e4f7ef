"""A forecast so far: what was asked, and the counts that have come in."""

from collections.abc import Iterable

from rules.analysis.forecast.question import Question
from rules.analysis.forecast.scenario import Scenario
from rules.analysis.forecast.tally import Tally
from rules.d20.combat.encounter_level import Levels, levels
from rules.d20.model.creature import fighters_of
from rules.refusal import Message
from tui.forecasting import USUAL_FIGHTS
from tui.forecasting.jobs import Report


class Forecast:
    def __init__(self, question: Question, seed: int, wanted: int = USUAL_FIGHTS) -> None:
        self.question = question
        self.seed = seed
        self.wanted = wanted
        self.scenario = Scenario(question)
        self.tallies = self.scenario.new_tallies()
        self.is_certain = self.scenario.is_certain
        if self.is_certain:
            self.tallies = [tally.times(wanted) for tally in self.scenario.play(seed, [0])]

    @property
    def whole(self) -> Tally:
        """This is the tally of the one fight, or of the whole day."""
        return self.tallies[-1]

    @property
    def not_played(self) -> list[Message]:
        return self.scenario.not_played(self.whole)

    @property
    def only_maims(self) -> bool:
        """Rhapsody's heroes never die, so the worst that befalls them is a grave sequela."""
        return self.scenario.can_maim and not self.whole.any_dies

    @property
    def is_done(self) -> bool:
        return self.whole.fights >= self.wanted

    @property
    def is_a_day(self) -> bool:
        return len(self.scenario.fights) > 1

    def add(self, reports: Iterable[Report]) -> None:
        """The tallies are replaced in one step, so that neither Ctrl+C nor another thread finds them half added."""
        sums = self.scenario.new_tallies()
        for tallies in (self.tallies, *(report.tallies for report in reports)):
            for total, tally in zip(sums, tallies, strict=True):
                total.add(tally)
        self.tallies = sums

    def levels(self, index: int) -> Levels | None:
        if self.scenario.system.family != "d20":
            return None
        return levels(fighters_of(self.scenario.fights[index]))
