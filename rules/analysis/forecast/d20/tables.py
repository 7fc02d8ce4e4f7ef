"""The forecast's tables: what the rules did, kept so that they need not be run again.

The first time that a rule is played between two stances, each thing that it does is noted: a die and what its face came
to, a blow, a change to a creature. The notes make a tree, which branches on what each of them gave. Later plays walk
the tree with their own dice. Where it has no branch yet, the rule is run again with those same dice, and adds one.
So a table holds no rule of its own, and gives the very fight that the rules would.
"""

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from rules.analysis.stances import Stance, without_its_time
from rules.d20.combat.damage import Impact
from rules.d20.model.damage_types import Part, Points, at_least_one
from rules.d20.model.steps import D20Effect, OwedRoll
from rules.d20.numbers.defences import Defences, Defended
from rules.dice.formula import Formula
from rules.dice.rolling import Judge, roll
from rules.fight.events import Fact

if TYPE_CHECKING:
    from rules.analysis.forecast.d20.table_play import TablePlay

Rule = Callable[..., Hashable]
"""It takes the play, the ids of its creatures, and then its own arguments."""

_MOST_ROLLS_KEPT = 256


class Walk:
    """What one play of a rule has gathered so far."""

    __slots__ = ("blows", "ids", "saves")

    def __init__(self, ids: tuple[int, ...]) -> None:
        self.ids = ids  # a note names a creature by its index here
        self.blows: list[tuple[int, ...]] = []  # each part's total
        self.saves: list[tuple[int, OwedRoll]] = []  # the saves that those blows have called for, with who owes each


class Note:
    """One thing that a rule did. `following` holds what it did next, for each thing that this one gave."""

    __slots__ = ("following",)

    def __init__(self) -> None:
        self.following: dict[Hashable, Note] = {}

    def play(self, play: "TablePlay", walk: Walk) -> Hashable:
        raise NotImplementedError


class Returned(Note):
    __slots__ = ("ending", "result")

    def __init__(self, result: Hashable, ending: int) -> None:
        self.result = result
        self.ending = ending  # it is the same wherever the result, and how the creatures then stand, are the same


UNTABLED = Note()
"""From here on, the rule does something that no note can hold."""


def follow(note: Note | None, play: "TablePlay", walk: Walk) -> Note | None:
    """Plays the notes from this one on. It gives `Returned`, or `UNTABLED`, or None where a branch is missing."""
    while note is not None and note is not UNTABLED and type(note) is not Returned:
        note = note.following.get(note.play(play, walk))
    return note


class Die(Note):
    __slots__ = ("_outcomes", "judge", "sides")

    def __init__(self, sides: int, judge: Judge) -> None:
        self.following = {}
        self.sides = sides
        self.judge = judge
        self._outcomes: dict[int, Hashable] = {}

    def play(self, play: "TablePlay", walk: Walk) -> Hashable:
        face = play.roll_face(self.sides)
        try:
            return self._outcomes[face]
        except KeyError:
            return self._outcomes.setdefault(face, self.judge(face))


class Total(Note):
    __slots__ = ("formula",)

    def __init__(self, formula: Formula) -> None:
        self.following = {}
        self.formula = formula

    def play(self, play: "TablePlay", walk: Walk) -> Hashable:
        return roll(self.formula, play.roll_face).total


class DamageRoll(Note):
    """Its totals make no branch. They wait for the blow to land."""

    __slots__ = ("parts",)

    def __init__(self, parts: tuple[Part, ...]) -> None:
        self.following = {}
        self.parts = parts

    def play(self, play: "TablePlay", walk: Walk) -> Hashable:
        walk.blows.append(play.roll_totals(self.parts))
        return None


class Harm(Struct, frozen=True, eq=False):
    """A blow that has met the defences. There is one object for each, so it is quick to hash."""

    impact: Impact
    defended: Defended
    wounds: bool


class Landing(Note):
    """It branches on how the blow leaves its target, which is all that the rule can learn of it."""

    __slots__ = ("_harms", "blow", "by", "defences", "impact", "parts", "target")

    def __init__(
        self, target: int, by: int, blow: int, parts: tuple[Part, ...], impact: Impact, defences: Defences
    ) -> None:
        self.following = {}
        self.target = target
        self.by = by
        self.blow = blow
        self.parts = parts
        self.impact = impact
        self.defences = defences
        self._harms: dict[tuple[int, ...], Harm] = {}

    def harm(self, play: "TablePlay", walk: Walk) -> Harm:
        totals = walk.blows[self.blow]
        harm = self._harms.get(totals)
        if harm is None:
            harm = play.tables.harm(self.impact, self.defences, as_points(self.parts, totals))
            if len(self._harms) < _MOST_ROLLS_KEPT:
                self._harms[totals] = harm
        return harm

    def play(self, play: "TablePlay", walk: Walk) -> Hashable:
        harm = self._harms.get(walk.blows[self.blow]) or self.harm(play, walk)
        id = walk.ids[self.target]
        suffered = play.suffer(id, harm, walk.ids[self.by], self.impact.blow.source)
        for save in suffered.saves:
            walk.saves.append((id, save))
        return suffered.branch


class Save(Note):
    """One of the saves that a blow called for. Its DC depends on the damage, so it has tables of its own."""

    __slots__ = ("index",)

    def __init__(self, index: int) -> None:
        self.following = {}
        self.index = index

    def play(self, play: "TablePlay", walk: Walk) -> Hashable:
        id, save = walk.saves[self.index]
        play.make_save(id, save)
        stance: Stance = play.status(id).stance
        return stance


class Call(Note):
    """Another rule, which has a tree of its own. The notes that led here have settled which one."""

    __slots__ = ("tree",)

    def __init__(self, tree: Note) -> None:
        self.following = {}
        self.tree = tree

    def play(self, play: "TablePlay", walk: Walk) -> Hashable:
        last = follow(self.tree, play, Walk(walk.ids))
        return last.ending if type(last) is Returned else None


class Identities(Note):
    """What follows names a creature or a round, so it holds only for those."""

    __slots__ = ("has_the_round",)

    def __init__(self, *, has_the_round: bool) -> None:
        self.following = {}
        self.has_the_round = has_the_round

    def play(self, play: "TablePlay", walk: Walk) -> Hashable:
        if self.has_the_round:
            return walk.ids, play.fight.round, play.fight.turn
        return walk.ids


class Change(Note):
    __slots__ = ("creature", "fields")

    def __init__(self, creature: int, fields: dict[str, Any]) -> None:
        self.following = {}
        self.creature = creature
        self.fields = fields

    def play(self, play: "TablePlay", walk: Walk) -> Hashable:
        play.set_fields(walk.ids[self.creature], self.fields)
        return None


class Begun(NamedTuple):
    effect: D20Effect
    rounds: int | None


class NewEffects(Note):
    __slots__ = ("begun", "creature", "ended")

    def __init__(self, creature: int, ended: Collection[D20Effect], begun: Sequence[Begun]) -> None:
        self.following = {}
        self.creature = creature
        self.ended = ended  # without their times
        self.begun = begun

    def play(self, play: "TablePlay", walk: Walk) -> Hashable:
        id = walk.ids[self.creature]
        effects = play.creatures[id].effects
        if self.ended:
            effects = tuple([effect for effect in effects if without_its_time(effect) not in self.ended])
        for effect, rounds in self.begun:
            if rounds is not None:
                effect = replace(effect, ends=play.fight.clock + rounds, place=play.fight.place)
            effects += (effect,)
        play.set_fields(id, {"effects": effects})
        return None


class Telling(Note):
    __slots__ = ("by", "facts", "kind", "who")

    def __init__(self, kind: str, who: int, by: int | None, facts: dict[str, Fact | None]) -> None:
        self.following = {}
        self.kind = kind
        self.who = who
        self.by = by
        self.facts = facts

    def play(self, play: "TablePlay", walk: Walk) -> Hashable:
        by = None if self.by is None else play.creatures[walk.ids[self.by]]
        play.heed(self.kind, play.creatures[walk.ids[self.who]], by, self.facts)
        return None


def as_points(parts: tuple[Part, ...], totals: tuple[int, ...]) -> tuple[Points, ...]:
    return tuple([at_least_one(part, total) for part, total in zip(parts, totals, strict=True)])
