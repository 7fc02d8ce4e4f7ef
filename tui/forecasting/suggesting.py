"""Finds encounters whose chance of a death is near a risk. Each is sized by playing it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random

from rules.analysis.forecast.question import Question
from rules.analysis.forecast.tally import Tally
from rules.d20.combat.encounter_level import encounter_level, party_level
from rules.d20.model.creature import fighters_of
from rules.dice.rolling import lowest
from rules.fight import roster
from rules.fight.action import resolve
from rules.fight.shared_keys import recruits
from rules.fight.state import Fight
from rules.systems import system_named
from saves.library import monsters
from saves.library.bestiary.entry import Monster
from saves.library.bestiary.habitats import lives_in, numbers_met
from tui.forecasting.workers import Workers

OFFERED = 5
_MOST_FOES = 16
_TRIED_AT_A_TIME = 4
_MOST_TRIED = 48
_STAGES = (16, 64, 200)  # the fights that an encounter has had, after each look at it
_LEVELS_A_STEP = 2  # how far the search moves, for an encounter that is far too easy or too hard
_MOST_DRAWS = 0.2


@dataclass(eq=False)
class Encounter:
    monster: Monster
    count: int
    level: float
    tally: Tally = field(default_factory=Tally)
    is_trusted: bool = True  # nothing that the foes have is left unplayed

    @property
    def any_dies(self) -> float:
        return self.tally.any_dies / self.tally.fights


def encounters_in(party: Fight, terrain: str | None, type: str | None) -> list[Encounter]:
    """Gives each monster of that terrain and type, in each number that it comes in."""
    found = []
    for monster in monsters.monsters(system_named(party.system)):
        table = monster.table
        if not table.get("cr") or "environment" not in table or not lives_in(str(table["environment"]), terrain):
            continue
        if type is not None and table.get("type") != type:
            continue
        for count in numbers_met(str(table.get("organisation", "solitary"))):
            if count <= _MOST_FOES:
                found.append(Encounter(monster, count, encounter_level([Fraction(str(table["cr"]))] * count)))
    return found


class Search:
    """It tries encounters of one level, and moves that level until their danger is near the risk."""

    def __init__(
        self, party: Fight, risk: float, seed: int, workers: Workers, on_progress: Callable[[int], None]
    ) -> None:
        self.tried: list[Encounter] = []
        self._party = party
        self._risk = risk
        self._seed = seed
        self._workers = workers
        self._on_progress = on_progress

    def best(self, encounters: list[Encounter]) -> list[Encounter]:
        untried = list(encounters)
        random = Random(self._seed)
        untried.sort(key=lambda _: random.random())
        level = party_level(fighters_of(self._party)) + 1
        fitting: list[Encounter] = []
        while untried and len(self.tried) < _MOST_TRIED and len(fitting) < OFFERED:
            batch = list(self._next_batch(untried, level, fitting))
            if not batch:
                break
            self.tried += batch
            for fights in _STAGES:
                self._play(batch, fights)
                if fights == _STAGES[0]:
                    level += _LEVELS_A_STEP * sum(map(self._too_easy, batch)) / len(batch)
                batch = [each for each in batch if self._may_fit(each)]
            fitting += batch
        return sorted(
            sorted(fitting, key=lambda each: abs(each.any_dies - self._risk))[:OFFERED], key=lambda each: each.any_dies
        )

    def _next_batch(self, untried: list[Encounter], level: float, fitting: list[Encounter]) -> Iterator[Encounter]:
        """Each is of a kind of monster that is not yet on offer, and is not known to be too easy or too hard."""
        taken = {each.monster for each in fitting}
        wanted = _TRIED_AT_A_TIME
        for encounter in sorted(untried, key=lambda each: round(abs(each.level - level))):
            if wanted and encounter.monster not in taken and not self._is_ruled_out(encounter):
                taken.add(encounter.monster)
                untried.remove(encounter)
                wanted -= 1
                yield encounter

    def _is_ruled_out(self, encounter: Encounter) -> bool:
        for other in self.tried:
            if other.monster is encounter.monster:
                is_on_the_wrong_side = (other.any_dies > self._risk) == (encounter.count > other.count)
                if is_on_the_wrong_side or not other.is_trusted:
                    return True
        return False

    def _too_easy(self, encounter: Encounter) -> float:
        """Gives from 1, for one that is far too easy, to -1."""
        gap = self._risk - encounter.any_dies
        if gap > 0:
            return gap / self._risk
        return max(-1.0, gap / (2 * self._risk))

    def _may_fit(self, encounter: Encounter) -> bool:
        """Few fights leave much doubt, so an early look drops only those that are far off."""
        tally = encounter.tally
        doubt = 0.0 if tally.fights >= _STAGES[-1] else (self._risk * (1 - self._risk) / tally.fights) ** 0.5
        is_near = abs(encounter.any_dies - self._risk) <= tolerance(self._risk) + doubt / 2
        return is_near and encounter.is_trusted and tally.winners["draw"] <= _MOST_DRAWS * tally.fights

    def _play(self, encounters: list[Encounter], fights: int) -> None:
        asked = [(Question((self._with_foes(each),)), range(each.tally.fights, fights)) for each in encounters]
        for encounter, (tally, is_trusted) in zip(encounters, self._workers.try_each(asked, self._seed), strict=True):
            encounter.tally.add(tally)
            encounter.is_trusted = is_trusted
        self._on_progress(len(self.tried))

    def _with_foes(self, encounter: Encounter) -> Fight:
        system = system_named(self._party.system)
        keys = monsters.find(system, encounter.monster.name, whole=True).keys(system)
        foes = recruits(system, self._party.options, keys) * encounter.count
        return resolve(system, self._party, lambda play: roster.arrive(play, foes), lowest, preview=True).fight


def tolerance(risk: float) -> float:
    """Gives how far from the risk an encounter may be, and still be offered."""
    return min(0.1, max(0.02, risk / 2))
