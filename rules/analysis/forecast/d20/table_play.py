"""A d20 fight that is played from tables where it can be, and that fills them as it goes. See `tables`."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar, cast

from msgspec.structs import asdict, replace

from rules.analysis.forecast.d20 import tables
from rules.analysis.forecast.d20.tables import UNTABLED, Harm, Note, Returned, Rule, Walk
from rules.analysis.forecast.quiet_play import Blame, QuietPlay, Status
from rules.analysis.stances import BOOKKEEPING, SHARED_POINTS, names_a_creature, stance_of, telling_fields, timeless
from rules.d20.combat import damage
from rules.d20.combat.damage import DamageOracle, Impact
from rules.d20.combat.health import AnyD20System, D20Play
from rules.d20.model.creature import Fighter
from rules.d20.model.damage_types import Blow, Part, Points
from rules.d20.model.sheet import Sheet
from rules.d20.model.steps import D20Effect, OwedRoll
from rules.d20.numbers.conditions import is_standing
from rules.d20.numbers.defences import Defended, defences_of
from rules.dice.formula import Formula
from rules.dice.rolling import Judge, Rolled, roll
from rules.fight import owed, turns
from rules.fight.clock import HOUR, MINUTE
from rules.fight.events import Fact
from rules.fight.state import Answer, Creature, Fight, Options

T = TypeVar("T", bound=Hashable)

_MOST_NOTES = 60_000  # then the tables start afresh, so that memory does not grow with the number of fights
_NEARLY_AN_HOUR = HOUR - 10 * MINUTE  # natural healing may then come due, so its rounds must be counted
_NAMELESS_FIELDS = frozenset(("ability_damage", "ability_drain", "fate", "fate_for", "aided", "recovering", "spent"))


class Suffered(NamedTuple):
    """What one blow does to a creature of one status."""

    fields: dict[str, Any]
    status: Status
    owed: tuple[OwedRoll, ...]
    branch: Hashable


class Tables:
    """They serve all the playouts of one fight."""

    def __init__(self, system: AnyD20System, options: Options) -> None:
        self.system = system
        self.options = options
        self.noting_system = replace(system, answer=cast(Any, _answer))
        self.points = frozenset((*system.health.pools, *SHARED_POINTS))
        self.trees: dict[Hashable, Note] = {}
        self.suffered: dict[tuple[Status, Harm], Suffered] = {}
        self.size = 0
        self._fields = telling_fields(system.creature_type.__struct_fields__, ())
        self._statuses: dict[Hashable, Status] = {}
        self._harms: dict[Hashable, Harm] = {}

    def status(self, fighter: Fighter) -> Status:
        key: Hashable = self._fields(fighter), fighter.temporary, fighter.nonlethal
        if fighter.effects or fighter.inured_to:
            key = key, timeless(fighter.effects), fighter.id
        status = self._statuses.get(key)
        if status is None:
            status = assess(self.system, fighter, self.options)
            self._statuses[key] = status
            self.size += 1
        return status

    def harm(self, impact: Impact, defended: Defended) -> Harm:
        bare = replace(impact, blow=Blow(()), is_halved=False, ignored=(), facts={})
        key = (
            tuple(defended.portions),
            tuple(defended.wear.items()),
            *(each for each in asdict(bare).values() if each != {}),
        )
        if key not in self._harms:
            self._harms[key] = Harm(bare, defended, defended.through > 0)
        return self._harms[key]

    def make_room(self) -> None:
        if self.size > _MOST_NOTES:
            self.size = 0
            for table in (self.trees, self.suffered, self._statuses, self._harms):
                table.clear()


def assess(system: AnyD20System, fighter: Fighter, options: Options) -> Status:
    points = fighter.points_left + fighter.temporary - fighter.nonlethal
    return Status(is_standing(fighter), fighter.side == "foe", points, stance_of(system.health, fighter, options))


class BookPlay(QuietPlay):
    """It runs every rule every time, and so gives what the tables are held to."""

    def assess(self, creature: Fighter) -> Status:
        return assess(cast(AnyD20System, self.system), creature, self.options)


class _Notes:
    """What a rule has done so far in the run that is being noted."""

    def __init__(self, ids: tuple[int, ...], *, knows_points: bool) -> None:
        self.walk = Walk(ids)
        self.knows_points = knows_points
        self.taken: list[tuple[Note, Hashable]] = []  # each with what it gave
        self.rolled: list[tuple[tuple[Points, ...], tuple[Part, ...]]] = []
        self.rolls: list[OwedRoll] = []  # those of the walk, as they stand in the play's queue
        self.is_whole = True

    def add(self, note: Note, gave: Hashable = None) -> None:
        if self.is_whole:
            self.taken.append((note, gave))


class TablePlay(QuietPlay):
    def __init__(self, known: Tables, fight: Fight, seed: str) -> None:
        super().__init__(known.noting_system, fight, seed)
        known.make_room()
        self.tables = known
        self.dice = _NotingDice(self)
        self.notes: _Notes | None = None
        self._aura_bearers: tuple[int, ...] = ()
        self._bearers_listed_at = -1

    def assess(self, creature: Fighter) -> Status:
        return self.tables.status(creature)

    def begin_turn(self, creature: Creature) -> None:
        turns.open_turn(self, creature)
        id = creature.id
        if self._bearers_listed_at != self.fight.arrivals:
            self._bearers_listed_at = self.fight.arrivals
            self._aura_bearers = tuple(each.id for each in self.creatures.values() if _has_an_aura(each))
        ids: tuple[int, ...] = (id,)
        if self._aura_bearers:
            ids += tuple([other for other in self._aura_bearers if other != id and other in self.creatures])
        if self.owed or self.creatures[id].hurt_for > _NEARLY_AN_HOUR:
            turns.pass_a_round(self, id)
        else:
            self.look_up(_pass_a_round, ids, (), knows_points=True)

    def recall(self, rule: Any, ids: tuple[int, ...], *arguments: Hashable) -> Any:
        notes = self.notes
        if (
            self.owed
            or (notes is not None and ids != notes.walk.ids)
            or _has_a_rider_that_counts_points(self.creatures[ids[0]].sheet)
        ):
            return rule(self, *ids, *arguments)
        if notes is None:
            return self.look_up(rule, ids, arguments)
        return self.take(notes, tables.Call(rule, arguments))[0]

    def take(self, notes: _Notes, note: Note) -> Any:
        """Plays a note that stands for a part of the rule, so that nothing inside that part is noted."""
        self.notes = None
        try:
            gave = note.play(self, notes.walk)
        finally:
            self.notes = notes
        notes.add(note, gave)
        return gave

    def likeness(self, ids: tuple[int, ...]) -> Hashable:
        """Gives all that a rule can read of these creatures, but for their points."""
        statuses = self.statuses
        first = self.creatures[ids[0]]
        stances = []
        named = None
        for id in ids:
            stance = (statuses.get(id) or self.status(id)).stance
            stances.append(stance)
            if stance.names_others:
                named = ids
        return (*stances, first.spent, first.full_attack, named)

    def look_up(
        self, rule: Rule, ids: tuple[int, ...], arguments: tuple[Hashable, ...], *, knows_points: bool = False
    ) -> Any:
        key = (rule, arguments, self.likeness(ids), knows_points and self.statuses[ids[0]])
        note = self.tables.trees.get(key)
        if type(note) is Returned:
            return note.result
        if note is not None and note is not UNTABLED:
            before = [(id, self.creatures[id], self.statuses[id]) for id in ids]
            drawn = self.drawn
            reminders = len(self.reminders)
            walk = Walk(ids)
            while note is not None and note is not UNTABLED:
                note = note.following.get(note.play(self, walk))
                if type(note) is Returned:
                    return note.result
            for id, creature, status in before:
                self.creatures[id] = creature
                self.statuses[id] = status
            self.drawn = drawn
            del self.reminders[reminders:]
        if note is UNTABLED:
            return rule(self, *ids, *arguments)
        return self._run_and_note(key, rule, ids, arguments, knows_points)

    def _run_and_note(
        self, key: Hashable, rule: Rule, ids: tuple[int, ...], arguments: tuple[Hashable, ...], knows_points: bool
    ) -> Hashable:
        notes = _Notes(ids, knows_points=knows_points)
        self.notes = notes
        try:
            result = rule(self, *ids, *arguments)
        finally:
            self.notes = None
        branches = self.tables.trees
        for note, gave in notes.taken:
            known = branches.setdefault(key, note)
            if known is note:
                self.tables.size += 1
            elif type(known) is not type(note):  # the rule has read something that its key lacks
                branches[key] = UNTABLED
                return result
            branches = known.following
            key = gave
        branches[key] = Returned(result) if notes.is_whole and not self.owed else UNTABLED
        self.tables.size += 1
        return result

    def roll_total(self, formula: Formula) -> int:
        total = formula.flat
        for count, sides in formula.dice:
            while self.drawn + abs(count) > len(self.draws):
                self.draw_more()
            first = self.drawn
            self.drawn += abs(count)
            rolled = abs(count)
            for draw in self.draws[first : self.drawn]:
                rolled += int(draw * sides)
            total += rolled if count > 0 else -rolled
        return formula.result(total)

    def set_fields(self, id: int, fields: dict[str, Any]) -> None:
        QuietPlay.update(self, self.creatures[id], **fields)

    def suffer(self, id: int, harm: Harm, by: int | None, source: str) -> Suffered:
        """The saves that it calls for are given, and not yet owed."""
        key = (self.statuses.get(id) or self.status(id), harm)
        suffered = self.tables.suffered.get(key)
        if suffered is None:
            suffered = self._suffer_by_the_rules(id, harm, key)
        else:
            self.creatures[id] = replace(self.creatures[id], **suffered.fields)
            self.statuses[id] = suffered.status
        if not suffered.status.is_standing:
            self.changed[id] = None
            if key[0].is_standing:
                dealer = self.find(by if by != id else None)
                self.blames[id] = Blame(dealer.kind if dealer else "", source, harm.impact.kind != "hit")
        return suffered

    def _suffer_by_the_rules(self, id: int, harm: Harm, key: tuple[Status, Harm]) -> Suffered:
        before = self.creatures[id]
        queue = self.owed
        self.owed = []
        undisturbed = (self.drawn, len(self.reminders))
        # A ward is worn by what it has stopped, and it is this creature's own that must be.
        wear = {
            each: harm.defended.wear[old]
            for old in harm.defended.wear
            for each in before.effects
            if timeless((each,)) == timeless((old,))
        }
        defended = replace(harm.defended, wear=type(harm.defended.wear)(wear)) if wear else harm.defended
        damage.suffer(self, before, harm.impact, defended)
        rolls = tuple([replace(each, creature=0) for each in cast(list[OwedRoll], self.owed)])
        self.owed = queue
        after = self.creatures[id]
        status = self.status(id)
        fields = {
            name: getattr(after, name) for name in self.tables.points if getattr(after, name) != getattr(before, name)
        }
        if after.fate != before.fate or before.state != "normal":
            fields |= {name: getattr(after, name) for name in ("fate", "fate_for", "aided", "recovering")}
        suffered = Suffered(fields, status, rolls, (harm.wounds, status.stance, *[each.roll for each in rolls]))
        if undisturbed == (self.drawn, len(self.reminders)) and replace(before, **fields) == after:
            self.tables.suffered[key] = suffered
            self.tables.size += 1
        return suffered

    def make_save(self, id: int, save: OwedRoll) -> None:
        """It is made with all the rolls that follow from it, which would be the next in the queue anyway."""
        queue = self.owed
        self.owed = []
        self.look_up(_make_save, (id,), (save,))
        self.owed = queue

    def update(self, creature: Creature, **fields: Any) -> Any:
        notes = self.notes
        if notes is not None and notes.is_whole:
            self._note_a_change(notes, self.creatures[creature.id], fields)
        return QuietPlay.update(self, creature, **fields)

    def find(self, id: int | None) -> Any:
        if self.notes is not None and id is not None and id not in self.notes.walk.ids:
            self.notes.is_whole = False  # the key says nothing of that creature
        return None if id is None else self.creatures.get(id)

    def change(self, **fields: Any) -> None:
        if self.notes is not None:
            self.notes.is_whole = False
        self.fight = replace(self.fight, **fields)

    def heed(self, kind: str, who: Creature, by: Creature | None, facts: dict[str, Fact | None]) -> None:
        notes = self.notes
        if notes is not None:
            ids = notes.walk.ids
            if who.id in ids and (by is None or by.id in ids):
                notes.add(tables.Telling(kind, ids.index(who.id), ids.index(by.id) if by else None, facts))
            else:
                notes.is_whole = False
        super().heed(kind, who, by, facts)

    def _note_a_change(self, notes: _Notes, fighter: Fighter, fields: dict[str, Any]) -> None:
        ids = notes.walk.ids
        is_first = fighter.id == ids[0]
        moves_unknown_points = not self.tables.points.isdisjoint(fields) and not (notes.knows_points and is_first)
        if fighter.id not in ids or moves_unknown_points or self.fleeing:
            notes.is_whole = False
            return
        if not is_first and ("spent" in fields or "full_attack" in fields):
            notes.is_whole = False
            return
        changed = {
            name: value for name, value in fields.items() if name not in BOOKKEEPING and value != getattr(fighter, name)
        }
        if "effects" in changed:
            self._note_effects(notes, fighter, changed.pop("effects"))
        if any(
            value and name not in _NAMELESS_FIELDS and name not in self.tables.points for name, value in changed.items()
        ):
            self.take(notes, tables.Identities(has_the_round=True))
        if changed:
            notes.add(tables.Change(ids.index(fighter.id), changed))

    def _note_effects(self, notes: _Notes, fighter: Fighter, effects: tuple[D20Effect, ...]) -> None:
        """An effect that takes the place of another keeps the later end, which no stance can tell."""
        indexes = {id(effect): index for index, effect in enumerate(fighter.effects)}
        kept = {id(effect) for effect in effects}
        ended = {effect.name for effect in fighter.effects if id(effect) not in kept}
        recipe: list[int | tables.Begun] = []
        for effect in effects:
            if id(effect) in indexes:
                recipe.append(indexes[id(effect)])
                continue
            if effect.name in ended:
                notes.is_whole = False
            if names_a_creature(effect):
                self.take(notes, tables.Identities(has_the_round=False))
            recipe.append(tables.Begun(effect, None if effect.ends is None else effect.ends - self.fight.clock))
        notes.add(tables.NewEffects(notes.walk.ids.index(fighter.id), recipe))


class _NotingDice(DamageOracle):
    def __init__(self, play: TablePlay) -> None:
        self._play = play

    def face(self, sides: int, judge: Judge) -> int:
        face = self._play.roll_face(sides)
        notes = self._play.notes
        if notes is not None and notes.is_whole:
            outcomes = [judge(each) for each in range(1, sides + 1)]
            notes.add(tables.Die(outcomes), outcomes[face - 1])
        return face

    def total(self, formula: Formula) -> Rolled:
        rolled = roll(formula, self._play.roll_face)
        if self._play.notes is not None and formula.dice:
            self._play.notes.add(tables.Total(formula), rolled.total)
        return rolled

    def damage(self, parts: tuple[Part, ...]) -> tuple[Points, ...]:
        play = self._play
        if play.notes is None:
            return tables.as_points(parts, tuple([play.roll_total(part.formula) for part in parts]))
        play.take(play.notes, tables.DamageRoll(parts))
        points = tables.as_points(parts, play.notes.walk.blows[-1])
        play.notes.rolled.append((points, parts))
        return points

    def land(self, play: D20Play, target: Fighter, impact: Impact) -> int:
        notes = self._play.notes
        defences = defences_of(target)
        defended = impact.against(defences)
        if notes is None or not notes.is_whole:
            return damage.suffer(play, target, impact, defended)
        ids = notes.walk.ids
        blows = [index for index, (points, _) in enumerate(notes.rolled) if points is impact.blow.points]
        if not blows or target.id not in ids or impact.blow.by not in (None, *ids):  # the rule has altered the blow
            notes.is_whole = False
            return damage.suffer(play, target, impact, defended)
        by = ids.index(target.id if impact.blow.by is None else impact.blow.by)
        self._play.take(
            notes, tables.Landing(ids.index(target.id), by, blows[0], notes.rolled[blows[0]][1], impact, defences)
        )
        for id, save in notes.walk.owed[len(notes.rolls) :]:
            notes.rolls.append(replace(save, creature=id))
            play.owed.append(notes.rolls[-1])
        return defended.through


def _answer(play: TablePlay, fighter: Fighter, save: OwedRoll, given: Answer) -> None:
    """The saves that a blow calls for come from the tables. Any other roll is a part of the rule that owed it."""
    notes = play.notes
    if notes is None and save.roll in play.tables.system.health.rolls:
        play.make_save(fighter.id, replace(save, creature=0))
        return
    for index, each in enumerate(notes.rolls if notes else ()):
        if each is save and notes is not None:
            play.take(notes, tables.Save(index))
            return
    play.tables.system.answer(play, fighter, save, given)


def _make_save(play: TablePlay, id: int, save: OwedRoll) -> None:
    play.tables.system.answer(play, play[id], replace(save, creature=id), Answer())
    owed.roll_unasked(play)


def _pass_a_round(play: TablePlay, id: int, *_aura_bearers: int) -> None:
    turns.pass_a_round(play, id)


def _has_an_aura(fighter: Fighter) -> bool:
    return any(power.aura for power in fighter.sheet.powers)


@lru_cache(maxsize=1024)
def _has_a_rider_that_counts_points(sheet: Sheet) -> bool:
    return any(power.is_passive and power.counts_points for power in sheet.powers)
