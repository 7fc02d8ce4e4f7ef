"""All that the playouts of one fight have learnt from the rules. It takes nothing more once it is full."""

from collections.abc import Hashable
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rules.analysis.forecast.d20.notes import Note, Returned
from rules.analysis.forecast.quiet_play import Status
from rules.analysis.stances import SHARED_POINTS, Stance, names_a_creature, stance_of, telling_fields, timeless
from rules.d20.combat.damage import Impact
from rules.d20.combat.health import AnyD20System
from rules.d20.model.creature import Fighter, fighters_of
from rules.d20.model.damage_types import Blow, Points
from rules.d20.model.steps import OwedRoll
from rules.d20.numbers.conditions import first_with, is_standing
from rules.d20.numbers.defences import Defences, Defended
from rules.fight.state import Fight, Options

T = TypeVar("T")

_MOST_ENTRIES = 100_000  # so memory does not grow with the number of fights


class Harm(Struct, frozen=True, eq=False):
    """A blow that has met the defences. There is one object for each, so it is quick to hash."""

    impact: Impact  # it names nobody
    defended: Defended


class Suffered(NamedTuple):
    """What one blow does to a creature of one status."""

    fields: dict[str, Any]
    status: Status
    saves: tuple[OwedRoll, ...]  # they name nobody
    branch: int


class Tables:
    def __init__(self, system: AnyD20System, options: Options) -> None:
        self.system = system
        self.options = options
        self.points = frozenset((*system.health.pools, *SHARED_POINTS))
        self.trees: dict[Hashable, Note | Returned] = {}
        self.suffered: dict[tuple[Status, Harm], Suffered] = {}
        self.changed: dict[tuple[Status, Hashable], Status] = {}  # by what changed it
        self.size = 0
        self._fields = attrgetter(*telling_fields(system.creature_type.__struct_fields__, ()), *SHARED_POINTS)
        self._opening: tuple[Fight | None, dict[int, Status]] = (None, {})
        self._statuses: dict[Hashable, Status] = {}
        self._harms: dict[Hashable, Harm] = {}
        self._saves: dict[OwedRoll, OwedRoll] = {}
        self._numbers: dict[Hashable, int] = {}

    @property
    def is_full(self) -> bool:
        return self.size > _MOST_ENTRIES

    def keep(self, table: dict[Any, T], key: Hashable, value: T) -> T:
        if self.size <= _MOST_ENTRIES:
            table[key] = value
            self.size += 1
        return value

    def status(self, fighter: Fighter) -> Status:
        key: Hashable = self._fields(fighter)
        if fighter.effects or fighter.inured_to:
            effects = timeless(fighter.effects)
            is_named = fighter.inured_to or any(map(names_a_creature, effects))
            key = key, effects, fighter.id if is_named else None
        return self._statuses.get(key) or self.keep(self._statuses, key, assess(self.system, fighter, self.options))

    def opening_statuses(self, fight: Fight) -> dict[int, Status]:
        if fight is not self._opening[0]:
            self._opening = (fight, {each.id: self.status(each) for each in fighters_of(fight)})
        return self._opening[1]

    def harm(self, impact: Impact, defences: Defences, points: tuple[Points, ...]) -> Harm:
        defended = impact.against(defences, points)
        tags = tuple([each.tags for each in points])
        key = (impact.kind, impact.is_halved, tags, *defended.portions, *defended.wear.items())
        if key in self._harms:
            return self._harms[key]
        blow = Blow(tuple(Points(0, each) for each in tags))
        return self.keep(self._harms, key, Harm(replace(impact, blow=blow, facts={}), defended))

    def number(self, branch: Hashable) -> int:
        """Gives one number for all that are equal, since it is quicker to hash. A full table gives -1 to a new one."""
        if branch not in self._numbers:
            self.keep(self._numbers, branch, len(self._numbers))
        return self._numbers.get(branch, -1)

    def nameless(self, save: OwedRoll) -> OwedRoll:
        """Gives one object for all equal saves, whoever owes them, so that it is known by its identity."""
        save = replace(save, creature=0)
        return self._saves.setdefault(save, save)


def assess(system: AnyD20System, fighter: Fighter, options: Options) -> Status:
    stance = stance_of(system.health, fighter, options)
    return Status(*_how_it_stands(stance), fighter.points_left + fighter.temporary - fighter.nonlethal, stance)


@lru_cache(maxsize=4096)
def _how_it_stands(stance: Stance) -> tuple[bool, bool, bool]:
    fighter = stance.fighter
    stands = is_standing(fighter)
    fights_for_foes = fighter.fights_for == "foes"
    is_helpless = first_with("helpless", fighter, stance.options) is not None
    return stands, fights_for_foes, not stands or is_helpless or fights_for_foes != (fighter.side == "foe")
