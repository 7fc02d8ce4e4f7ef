"""What a rule did, as notes that can be played again. `table_play` says how they are taken and used."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import replace

from rules.d20.combat.damage import Impact
from rules.d20.model.creature import FullAttack
from rules.d20.model.damage_types import Part, Points, at_least_one
from rules.d20.model.steps import D20Effect, OwedRoll
from rules.d20.numbers.defences import Defences
from rules.dice.formula import Formula
from rules.dice.rolling import Judge, roll
from rules.fight.events import Fact

if TYPE_CHECKING:
    from rules.analysis.forecast.d20.table_play import TablePlay
    from rules.analysis.forecast.d20.tables import Harm

_MOST_ROLLS_KEPT = 256


class Walk:
    """What one play of a rule has gathered so far."""

    __slots__ = ("blows", "ids", "saves")

    def __init__(self, ids: tuple[int, ...]) -> None:
        self.ids = ids  # a note names a creature by its index here
        self.blows: tuple[tuple[int, ...], ...] = ()  # each part's total
        self.saves: tuple[tuple[int, OwedRoll], ...] = ()  # those that the blows have called for, with who owes each


class Note:
    """One thing that a rule did. `following` holds what it did next, for each thing that this one gave."""

    __slots__ = ("following",)

    def __init__(self) -> None:
        self.following: dict[Hashable, Note | Returned] = {}

    def play(self, play: "TablePlay", walk: Walk) -> Hashable:
        raise NotImplementedError


class Returned(NamedTuple):
    result: Hashable
    ending: int  # it is the same wherever the result, and how the creatures then stand, are the same


UNTABLED = Returned(None, -1)
"""From here on, the rule does something that no note can hold."""


def follow(note: Note | Returned | None, play: "TablePlay", walk: Walk) -> Returned | None:
    """Plays the notes from this one on. It gives None where a branch is missing."""
    while isinstance(note, Note):
        note = note.following.get(note.play(play, walk))
    return note


class Die(Note):
    __slots__ = ("_outcomes", "judge", "sides")

    def __init__(self, sides: int, judge: Judge) -> None:
        super().__init__()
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
        super().__init__()
        self.formula = formula

    def play(self, play: "TablePlay", walk: Walk) -> Hashable:
        return roll(self.formula, play.roll_face).total


class DamageRoll(Note):
    """Its totals make no branch. They wait for the blow to land."""

    __slots__ = ("parts",)

    def __init__(self, parts: tuple[Part, ...]) -> None:
        super().__init__()
        self.parts = parts

    def play(self, play: "TablePlay", walk: Walk) -> Hashable:
        walk.blows += (play.roll_totals(self.parts),)
        return None


class Landing(Note):
    """It branches on how the blow leaves its target, which is all that the rule can learn of it."""

    __slots__ = ("_harms", "blow", "by", "defences", "impact", "parts", "target")

    def __init__(
        self, target: int, by: int, blow: int, parts: tuple[Part, ...], impact: Impact, defences: Defences
    ) -> None:
        super().__init__()
        self.target = target
        self.by = by
        self.blow = blow
        self.parts = parts
        self.impact = impact
        self.defences = defences
        self._harms: dict[tuple[int, ...], Harm] = {}

    def harm(self, play: "TablePlay", totals: tuple[int, ...]) -> "Harm":
        harm = self._harms.get(totals)
        if harm is None:
            harm = play.tables.harm(self.impact, self.defences, as_points(self.parts, totals))
            if len(self._harms) < _MOST_ROLLS_KEPT:
                self._harms[totals] = harm
        return harm

    def play(self, play: "TablePlay", walk: Walk) -> Hashable:
        totals = walk.blows[self.blow]
        id = walk.ids[self.target]
        harm = self._harms.get(totals) or self.harm(play, totals)
        suffered = play.suffer(id, harm, walk.ids[self.by], self.impact.blow.source)
        for save in suffered.saves:
            walk.saves += ((id, save),)
        return suffered.branch


class Save(Note):
    """One of the saves that a blow called for. Its DC depends on the damage, so it has a tree of its own."""

    __slots__ = ("index",)

    def __init__(self, index: int) -> None:
        super().__init__()
        self.index = index

    def play(self, play: "TablePlay", walk: Walk) -> Hashable:
        id, save = walk.saves[self.index]
        play.make_save(id, save)
        likeness: Hashable = play.status(id).stance.likeness
        return likeness


class Call(Note):
    """Another rule, which has a tree of its own. The notes that led here have settled which one."""

    __slots__ = ("tree",)

    def __init__(self, tree: Note | Returned) -> None:
        super().__init__()
        self.tree = tree

    def play(self, play: "TablePlay", walk: Walk) -> Hashable:
        last = follow(self.tree, play, Walk(walk.ids))
        return None if last is None else last.ending


class Identities(Note):
    """What follows names a creature, so it holds only for these."""

    __slots__ = ()

    def play(self, play: "TablePlay", walk: Walk) -> Hashable:
        return walk.ids


class Change(Note):
    __slots__ = ("creature", "fields")

    def __init__(self, creature: int, fields: dict[str, Any]) -> None:
        super().__init__()
        self.creature = creature
        self.fields = fields

    def play(self, play: "TablePlay", walk: Walk) -> Hashable:
        play.set_fields(walk.ids[self.creature], self.fields, self)
        return None


class SwingsLeft(Note):
    """They are left for the turn under way, whichever that is."""

    __slots__ = ("left",)

    def __init__(self, left: FullAttack) -> None:
        super().__init__()
        self.left = left

    def play(self, play: "TablePlay", walk: Walk) -> Hashable:
        left = replace(self.left, round=play.fight.round, turn=play.fight.turn)
        play.creatures[walk.ids[0]] = replace(play.creatures[walk.ids[0]], full_attack=left)
        return None


class NewEffects(Note):
    __slots__ = ("begun", "creature", "ended")

    def __init__(self, creature: int, ended: Sequence[int], begun: Sequence[tuple[D20Effect, int | None]]) -> None:
        super().__init__()
        self.creature = creature
        self.ended = ended  # by their index among those that do more than wait
        self.begun = begun  # each with its rounds

    def play(self, play: "TablePlay", walk: Walk) -> Hashable:
        id = walk.ids[self.creature]
        effects = play.creatures[id].effects
        if self.ended:
            active = [index for index, effect in enumerate(effects) if not effect.countdown]
            gone = [active[index] for index in self.ended]
            effects = tuple([effect for index, effect in enumerate(effects) if index not in gone])
        for effect, rounds in self.begun:
            if rounds is not None:
                effect = replace(effect, ends=play.fight.clock + rounds, place=play.fight.place)
            effects += (effect,)
        play.set_fields(id, {"effects": effects}, self)
        return None


class Telling(Note):
    __slots__ = ("by", "facts", "kind", "who")

    def __init__(self, kind: str, who: int, by: int | None, facts: dict[str, Fact | None]) -> None:
        super().__init__()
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
