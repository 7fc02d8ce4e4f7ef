"""One scratch sheet for a whole fight. It keeps no log, but knows who stands, who fell, and to what."""

from bisect import insort
from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from rules.dice.rolling import Dice
from rules.fight.events import Fact
from rules.fight.play import Play
from rules.fight.state import TOP, Creature, Fight, Place, in_turn_order
from rules.fight.summoning import FLED, has_fled
from rules.fight.system import AnySystem

# A side is known by whether its creatures are foes.
FOES = True
PARTY = False

# A change to these fields alone moves nobody's numbers, and makes nobody fall.
_BOOKKEEPING = frozenset(
    ("last_turn", "last_target", "last_weapon", "full_attack", "hurt_for", "fate_for", "spent", "tie", "initiative")
)
_BLOWS = frozenset(("hit", "critical", "takes-hit", "takes-critical", "loses"))
_REMINDERS = frozenset(("aura", "confusion", "death-throes"))


class Blame(NamedTuple):
    """What brought a creature down."""

    by: str = ""
    source: str = ""  # the weapon, the power or the effect
    critical: bool = False


class Status(Struct, frozen=True, eq=False):
    """What the tactics ask of a creature again and again."""

    is_standing: bool
    points: int  # how far it is from falling
    profile: Any = None  # whatever more its family of systems keeps


Assess = Callable[[Any, Any], Status]
"""Gives the status of a creature, under some options."""


class Reminder(NamedTuple):
    """Something that the rules leave to the GM, whose part the forecast takes."""

    kind: str
    who: int
    by: int | None
    facts: dict[str, Fact | None]


class QuietPlay(Play[Any, Any]):
    def __init__(self, system: AnySystem, fight: Fight, dice: Dice, assess: Assess) -> None:
        super().__init__(system, fight, dice)
        self.rolls = "auto"
        self.standing: dict[bool, dict[int, None]] = {FOES: {}, PARTY: {}}  # each side's ids, in order
        self.fallen: dict[int, Blame | None] = {}
        self.deed = Blame()  # it is blamed for a fall that no blow explains
        self.reminders: list[Reminder] = []
        self.used: set[tuple[str, str]] = set()  # each kind of creature, with a power that it has used
        self.statuses: dict[int, Status] = {}
        self._assess = assess
        self.has_loose_ends = False  # a grapple, a summoning or a flight must be looked at after each action
        self.unblamed: list[int] = []
        # For each round of the clock, it holds where each effect ends and who bears it, the soonest last.
        self.endings: dict[int, list[tuple[Place, int]]] = {}
        for creature in fight.creatures:
            self._follow(creature)
            self._follow_effects(creature)
        self.unblamed.clear()

    def update(self, creature: Creature, **fields: Any) -> Any:
        updated = replace(self.creatures[creature.id], **fields)
        self.creatures[creature.id] = updated
        if not _BOOKKEEPING.issuperset(fields):
            self._follow(updated)
            if "effects" in fields:
                self._follow_effects(updated)
        return updated

    def bearers(self) -> list[int]:
        """Only those with an effect whose end has come are given, so that a turn costs no more in a horde."""
        ending = self.endings.get(self.fight.clock)
        if not ending or ending[-1][0] < self.fight.place:
            return []
        ids = set()
        while ending and ending[-1][0] >= self.fight.place:
            ids.add(ending.pop()[1])
        if not ending:
            del self.endings[self.fight.clock]
        return [each.id for each in in_turn_order(self.creatures[id] for id in ids if id in self.creatures)]

    def carry_endings_over(self) -> None:
        """An effect that ends after the last turn of a round is seen to as the next round opens."""
        for _, id in self.endings.pop(self.fight.clock - 1, ()):
            insort(self.endings.setdefault(self.fight.clock, []), (TOP, id))

    def warn(self, key: str, /, **facts: object) -> None:
        pass

    def tell(self, kind: str, who: Creature | None = None, by: Creature | None = None, /, **facts: Fact | None) -> None:
        if who is None:
            return
        if kind in _BLOWS:
            if who.id in self.unblamed:
                self.blame(who.id, Blame(by.kind if by else "", str(facts.get("source", "")), "critical" in kind))
        elif kind in _REMINDERS:
            self.reminders.append(Reminder(kind, who.id, by.id if by else None, facts))
        elif kind == "power":
            self.used.add((who.kind, str(facts["power"])))
        elif kind == "rider" and by:
            self.deed = Blame(by.kind, str(facts["power"]))

    def blame(self, id: int, blame: Blame) -> None:
        if id in self.unblamed:
            self.unblamed.remove(id)
            self.fallen[id] = blame

    def blame_the_deed(self) -> None:
        while self.unblamed:
            self.fallen[self.unblamed.pop()] = self.deed

    def forget_the_departed(self) -> None:
        for side in self.standing.values():
            for id in [id for id in side if id not in self.creatures]:
                del side[id]

    def _follow(self, creature: Creature) -> None:
        id = creature.id
        status = self._assess(creature, self.fight.options)
        self.statuses[id] = status
        side = self.standing[creature.side == "foe"]
        if status.is_standing:
            side[id] = None
            return
        side.pop(id, None)
        if id not in self.fallen and not (has_fled(creature) and self.system.state(creature) == "normal"):
            self.fallen[id] = None
            self.unblamed.append(id)

    def _follow_effects(self, creature: Creature) -> None:
        if creature.summoned:
            self.has_loose_ends = True
        for effect in creature.effects:
            if effect.ends is not None and effect.ends < self.fight.clock:
                insort(self.endings.setdefault(self.fight.clock, []), (TOP, creature.id))
            elif effect.ends is not None:
                insort(self.endings.setdefault(effect.ends, []), (effect.place, creature.id))
            if effect.name == FLED or getattr(effect, "opponent", None) is not None:
                self.has_loose_ends = True
