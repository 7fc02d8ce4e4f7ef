"""A d20 fight that is played from tables where it can be, and that fills them as it goes. See `tables`."""

from collections import Counter
from collections.abc import Hashable
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar, cast

from msgspec.structs import astuple, replace

from rules.analysis.forecast.d20 import tables
from rules.analysis.forecast.d20.repertoire import has_an_aura
from rules.analysis.forecast.d20.tables import UNTABLED, Harm, Note, Returned, Rule, Walk
from rules.analysis.forecast.quiet_play import NO_NEW_STATUS, Blame, QuietPlay, Status
from rules.analysis.stances import (
    BOOKKEEPING,
    SHARED_POINTS,
    Stance,
    names_a_creature,
    stance_of,
    telling_fields,
    timeless,
    without_its_time,
)
from rules.d20.actions.use import Use
from rules.d20.combat import damage
from rules.d20.combat.damage import DamageOracle, Impact
from rules.d20.combat.health import AnyD20System, D20Play
from rules.d20.model.creature import Fighter
from rules.d20.model.damage_types import Blow, Part, Points
from rules.d20.model.sheet import Sheet
from rules.d20.model.steps import D20Effect, OwedRoll
from rules.d20.numbers.conditions import first_with, is_standing
from rules.d20.numbers.defences import Defences, Defended, defences_of
from rules.d20.powers import costs
from rules.dice.formula import Formula
from rules.dice.rolling import Judge, Rolled, roll
from rules.fight import owed, turns
from rules.fight.clock import HOUR, MINUTE
from rules.fight.events import Fact
from rules.fight.state import Answer, Creature, Fight, Options

T = TypeVar("T")
identity = id
_NO_BLOW = Blow(())
_NO_FACTS: dict[str, Fact] = {}

# Past this size the tables take nothing more, so that memory does not grow with the number of fights.
_MOST_NOTES = 100_000
_NEARLY_AN_HOUR = HOUR - 10 * MINUTE  # an hour's healing or an hourly save may then come due, so each round counts
_NAMELESS_FIELDS = frozenset(("ability_damage", "ability_drain", "fate", "fate_for", "aided", "recovering", "spent"))
_MOST_IN_A_KEY = 3  # creatures; with more, the same case seldom comes again
_FATE = ("fate", "fate_for", "aided", "recovering")


class Suffered(NamedTuple):
    """What one blow does to a creature of one status."""

    fields: dict[str, Any]
    status: Status
    saves: tuple[OwedRoll, ...]  # they name no creature
    branch: int


class Tables:
    """They serve all the playouts of one fight."""

    def __init__(self, system: AnyD20System, options: Options) -> None:
        self.system = system
        self.options = options
        self.noting_system = replace(system, answer=cast(Any, _answer), initiative=self._initiative)
        self.points = frozenset((*system.health.pools, *SHARED_POINTS))
        self.trees: dict[Hashable, Note] = {}
        self.suffered: dict[tuple[Status, Harm], Suffered] = {}
        self.size = 0
        self._fields = attrgetter(*telling_fields(system.creature_type.__struct_fields__, ()), *SHARED_POINTS)
        self._statuses: dict[Hashable, Status] = {}
        self._harms: dict[Hashable, Harm] = {}
        self._firsts: dict[Hashable, Any] = {}
        self._numbers: dict[Hashable, int] = {}

    @property
    def is_full(self) -> bool:
        return self.size > _MOST_NOTES

    def status(self, fighter: Fighter) -> Status:
        key: Hashable = self._fields(fighter)
        if fighter.effects or fighter.inured_to:
            key = key, timeless(fighter.effects), fighter.id
        status = self._statuses.get(key)
        if status is None:
            status = assess(self.system, fighter, self.options)
            self.keep(self._statuses, key, status)
        return status

    def harm(self, impact: Impact, defences: Defences, points: tuple[Points, ...]) -> Harm:
        defended = impact.against(defences, points)
        bare = replace(impact, blow=_NO_BLOW, is_halved=False, ignored=(), facts=_NO_FACTS)
        key = (*defended.portions, *defended.wear.items(), *[each for each in astuple(bare) if each is not _NO_FACTS])
        harm = self._harms.get(key)
        if harm is None:
            harm = Harm(bare, defended, defended.through > 0)
            self.keep(self._harms, key, harm)
        return harm

    def keep(self, table: dict[Any, T], key: Hashable, value: T) -> None:
        if not self.is_full:
            table[key] = value
            self.size += 1

    def number(self, branch: Hashable) -> int:
        """Gives one number for all that are equal, since it is quicker to hash. A full table gives -1 to a new one."""
        if branch not in self._numbers:
            self.keep(self._numbers, branch, len(self._numbers))
        return self._numbers.get(branch, -1)

    def nameless(self, save: OwedRoll) -> OwedRoll:
        """Gives one object for all equal saves, whoever owes them, so that it is known by its identity."""
        save = replace(save, creature=0)
        first: OwedRoll = self._firsts.setdefault(save, save)
        return first

    def _initiative(self, fighter: Fighter, _options: Options) -> int | None:
        return _initiative(self.system, self.status(fighter).stance)


@lru_cache(maxsize=1024)
def _initiative(system: AnyD20System, stance: Stance) -> int | None:
    return system.initiative(stance.fighter, stance.options)


def assess(system: AnyD20System, fighter: Fighter, options: Options) -> Status:
    points = fighter.points_left + fighter.temporary - fighter.nonlethal
    stance = stance_of(system.health, fighter, options)
    return Status(*_how_it_stands(stance), points, stance)


@lru_cache(maxsize=4096)
def _how_it_stands(stance: Stance) -> tuple[bool, bool, bool]:
    fighter = stance.fighter
    stands = is_standing(fighter)
    fights_for_foes = fighter.fights_for == "foes"
    is_helpless = first_with("helpless", fighter, stance.options) is not None
    return stands, fights_for_foes, not stands or is_helpless or fights_for_foes != (fighter.side == "foe")


class BookPlay(QuietPlay):
    """It runs every rule every time, and so gives what the tables are held to."""

    def assess(self, creature: Fighter) -> Status:
        return assess(cast(AnyD20System, self.system), creature, self.options)


class _Notes:
    """What a rule has done so far in the run that is being noted."""

    def __init__(self, ids: tuple[int, ...], *, knows_points: bool, knows_the_actor: bool) -> None:
        self.walk = Walk(ids)
        self.knows_points = knows_points
        self.knows_the_actor = knows_the_actor  # its key holds what the first creature has spent, and its swings left
        self.taken: list[tuple[Note, Hashable]] = []  # each with what it gave
        self.rolled: list[tuple[tuple[Points, ...], tuple[Part, ...]]] = []
        self.rolls: list[OwedRoll] = []  # those of the walk, as they stand in the play's queue
        self.is_whole = True

    def add(self, note: Note, gave: Hashable = None) -> None:
        if self.is_whole:
            self.taken.append((note, gave))

    def graft(self, known: Tables, key: Hashable, last: Note) -> bool:
        """Adds the notes that the tree lacks, and says whether they fitted it."""
        branches = known.trees
        for note, gave in self.taken:
            first = branches.setdefault(key, note)
            known.size += first is note
            if type(first) is not type(note) or known.is_full:  # the rule has read something that its key lacks
                branches[key] = UNTABLED
                return False
            branches = first.following
            key = gave
        branches[key] = last
        return True


class TablePlay(QuietPlay):
    def __init__(self, known: Tables, fight: Fight, seed: str) -> None:
        super().__init__(known.noting_system, fight, seed)
        self.tables = known
        self.dice = _NotingDice(self)
        self.notes: _Notes | None = None
        self._aura_bearers: tuple[int, ...] = ()
        self._bearers_listed_at = -1
        self._is_untabled = False  # why the last walk fell short

    def assess(self, creature: Fighter) -> Status:
        return self.tables.status(creature)

    def begin_turn(self, creature: Creature) -> None:
        turns.open_turn(self, creature)
        id = creature.id
        fighter = self.creatures[id]
        if self.owed or fighter.hurt_for > _NEARLY_AN_HOUR or fighter.fate_for > _NEARLY_AN_HOUR:
            turns.pass_a_round(self, id)
            return
        status = self.statuses.get(id) or self.status(id)
        key = self._turn_key(fighter, status.stance)
        note = self.tables.trees.get(key)
        if type(note) is Returned:
            return
        if note is UNTABLED:  # it heals or bleeds, so its points count too
            key = (key, status)
            note = self.tables.trees.get(key)
        ids = (id, *self._bearers_of_auras(id))
        if self._walk(note, ids) is None:
            self._run(note, key, _pass_a_round, ids, (), knows_points=key[-1] is status)

    def passes_its_turn(self, creature: Any) -> bool:
        """Nothing happens in most turns of the fallen, which the tables may already know."""
        if creature.is_dead:
            return True
        if creature.effects or creature.has_yet_to_act or creature.holding or self.status(creature.id).is_standing:
            return False
        if max(creature.hurt_for, creature.fate_for) > _NEARLY_AN_HOUR:
            return False
        if type(self.tables.trees.get(self._turn_key(creature, self.status(creature.id).stance))) is not Returned:
            return False
        self.creatures[creature.id] = replace(creature, last_turn=self.fight.round)
        return True

    def use(self, use: Use, by: int, targets: tuple[int, ...]) -> None:
        """Its cost is paid apart, so that what it then does is the same whatever else its user has spent."""
        user = self.creatures[by]
        ids = tuple(dict.fromkeys((by, *targets)))
        is_simple = not (use.power.counts_points or use.power.lasts or use.power.casting_time or use.summoned)
        if not is_simple or len(ids) > _MOST_IN_A_KEY or user.begun or self.owed:
            super().use(use, by, targets)
            return
        costs.spend(self, user, use.power, use.amount or 1)
        stances = [self.status(id).stance for id in ids]
        key = (identity(use), len(targets), *stances, any(each.names_others for each in stances) and ids)
        tree = self.tables.trees.get(key)
        if self._walk(tree, ids) is None:
            self._run(tree, key, _use, ids, (replace(use, by=by, targets=targets, is_paid=True),))

    def _turn_key(self, fighter: Fighter, stance: Stance) -> tuple[Hashable, ...]:
        key: tuple[Hashable, ...] = (stance,)
        if fighter.spent or fighter.full_attack:
            is_recharging = any(each.wait for each in fighter.spent)
            key = (key, fighter.spent if is_recharging else (), fighter.full_attack is None)
        if self._bearers_listed_at != self.fight.arrivals or self._aura_bearers:
            bearers = self._bearers_of_auras(fighter.id)
            if bearers:
                key = (key, fighter.id, *[(id, self.status(id).stance) for id in bearers])
        return key

    def _bearers_of_auras(self, but: int) -> list[int]:
        if self._bearers_listed_at != self.fight.arrivals:
            self._bearers_listed_at = self.fight.arrivals
            self._aura_bearers = tuple(each.id for each in self.creatures.values() if has_an_aura(each.sheet))
        return [id for id in self._aura_bearers if id != but and id in self.creatures]

    def recall(self, rule: Any, ids: tuple[int, ...], *arguments: Hashable) -> Any:
        outer = self.notes
        likeness = self._likeness(ids)
        if self.owed or likeness is None or (outer is not None and ids != outer.walk.ids):
            return rule(self, *ids, *arguments)
        key = (rule, arguments, likeness)
        tree = self.tables.trees.get(key)
        self.notes = None
        try:
            last = self._walk(tree, ids) or self._run(tree, key, rule, ids, arguments, is_a_call=True)
        finally:
            self.notes = outer
        if outer is not None and last.ending < 0:
            outer.is_whole = False
        elif outer is not None:
            outer.add(tables.Call(self.tables.trees[key]), last.ending)
        return last.result

    def _likeness(self, ids: tuple[int, ...]) -> Hashable:
        """Gives all that one's attack on the other can read of them. It is None if that includes their points."""
        by, target = ids
        attacker = self.creatures[by]
        counts_points, counts_uses = _what_its_riders_count(attacker.sheet)
        if counts_points:
            return None
        one = (self.statuses.get(by) or self.status(by)).stance
        other = (self.statuses.get(target) or self.status(target)).stance
        names = one.names_others or other.names_others
        return one, other, attacker.full_attack, counts_uses and attacker.spent, names and ids

    def _walk(self, tree: Note | None, ids: tuple[int, ...]) -> Returned | None:
        """Where the tree falls short, all is put back as it was, the dice too."""
        if tree is None:
            return None
        creatures = self.creatures
        statuses = self.statuses
        before = [(id, creatures[id], statuses[id]) for id in ids]
        drawn = self.drawn
        reminders = len(self.reminders)
        last = tables.follow(tree, self, Walk(ids))
        if type(last) is Returned:
            return last
        self._is_untabled = last is UNTABLED
        for id, creature, status in before:
            creatures[id] = creature
            statuses[id] = status
        self.drawn = drawn
        del self.reminders[reminders:]
        return None

    def _run(
        self,
        tree: Note | None,
        key: Hashable,
        rule: Rule,
        ids: tuple[int, ...],
        arguments: tuple[Hashable, ...],
        *,
        knows_points: bool = False,
        is_a_call: bool = False,
    ) -> Returned:
        """Runs the rule itself, and adds what it did to its tree."""
        if (tree is not None and self._is_untabled) or self.tables.is_full:
            return Returned(rule(self, *ids, *arguments), -1)
        notes = _Notes(ids, knows_points=knows_points, knows_the_actor=is_a_call or rule is _pass_a_round)
        self.notes = notes
        try:
            result = rule(self, *ids, *arguments)
        finally:
            self.notes = None
        if not notes.is_whole or self.owed:
            notes.graft(self.tables, key, UNTABLED)
            return Returned(result, -1)
        last = Returned(result, self.tables.number((result, self._likeness(ids))) if is_a_call else 0)
        return last if notes.graft(self.tables, key, last) else Returned(result, -1)

    def take(self, notes: _Notes, note: Note) -> Any:
        """Plays a note that stands for a part of the rule, so that nothing inside that part is noted."""
        self.notes = None
        try:
            gave = note.play(self, notes.walk)
        finally:
            self.notes = notes
        notes.add(note, gave)
        return gave

    def roll_totals(self, parts: tuple[Part, ...]) -> tuple[int, ...]:
        totals = []
        for part in parts:
            formula = part.formula
            total = formula.flat
            for count, sides in formula.dice:
                for _ in range(abs(count)):
                    total += self.roll_face(sides) if count > 0 else -self.roll_face(sides)
            totals.append(formula.result(total))
        return tuple(totals)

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
        if suffered.status.has_fallen:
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
        damage.suffer(self, before, harm.impact, _with_its_own_wards(before, harm.defended))
        saves = tuple([self.tables.nameless(each) for each in cast(list[OwedRoll], self.owed)])
        self.owed = queue
        after = self.creatures[id]
        status = self.status(id)
        moved = (*self.tables.points, *_FATE)
        fields = {name: getattr(after, name) for name in moved if getattr(after, name) != getattr(before, name)}
        branch = self.tables.number((harm.wounds, status.stance, *[each.roll for each in saves]))
        suffered = Suffered(fields, status, saves, branch)
        if undisturbed == (self.drawn, len(self.reminders)) and replace(before, **fields) == after:
            self.tables.keep(self.tables.suffered, key, suffered)
        return suffered

    def make_save(self, id: int, save: OwedRoll) -> None:
        """It is made with all the rolls that follow from it, which would be the next in the queue anyway."""
        key = (identity(save), (self.statuses.get(id) or self.status(id)).stance)
        tree = self.tables.trees.get(key)
        if self._walk(tree, (id,)) is None:
            queue = self.owed
            self.owed = []
            self._run(tree, key, _make_save, (id,), (save,))
            self.owed = queue

    def update(self, creature: Creature, **fields: Any) -> Any:
        notes = self.notes
        if notes is not None and notes.is_whole:
            self._note_a_change(notes, self.creatures[creature.id], fields)
        id = creature.id
        updated = self.creatures[id] = replace(self.creatures[id], **fields)
        if not NO_NEW_STATUS.issuperset(fields):
            self.statuses.pop(id, None)
            self.changed[id] = None
        return updated

    def __getitem__(self, id: int) -> Any:
        if self.notes is not None and id not in self.notes.walk.ids:
            self.notes.is_whole = False
        return self.creatures[id]

    def bearers(self) -> list[int]:
        if self.notes is not None:
            self.notes.is_whole = False
        return super().bearers()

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
        if ("spent" in fields or "full_attack" in fields) and not (is_first and notes.knows_the_actor):
            notes.is_whole = False
            return
        changed = {
            name: value for name, value in fields.items() if name not in BOOKKEEPING and value != getattr(fighter, name)
        }
        if fighter.state != "dying" and fields.keys() == {"fate_for"}:  # see _NEARLY_AN_HOUR
            return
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
        kept = tuple([effect for effect in fighter.effects if any(effect is each for each in effects)])
        ended = [effect for effect in fighter.effects if not any(effect is each for each in effects)]
        new = effects[len(kept) :]
        names = [effect.name for effect in (*kept, *new)]
        if effects[: len(kept)] != kept or any(effect.countdown or effect.name in names for effect in ended):
            notes.is_whole = False
            return
        if any(map(names_a_creature, new)):
            self.take(notes, tables.Identities(has_the_round=False))
        clock = self.fight.clock
        begun = [tables.Begun(effect, None if effect.ends is None else effect.ends - clock) for effect in new]
        notes.add(tables.NewEffects(notes.walk.ids.index(fighter.id), set(map(without_its_time, ended)), begun))


class _NotingDice(DamageOracle):
    def __init__(self, play: TablePlay) -> None:
        self._play = play

    def face(self, sides: int, judge: Judge) -> int:
        face = self._play.roll_face(sides)
        notes = self._play.notes
        if notes is not None and notes.is_whole:
            notes.add(tables.Die(sides, judge), judge(face))
        return face

    def total(self, formula: Formula) -> Rolled:
        rolled = roll(formula, self._play.roll_face)
        if self._play.notes is not None and formula.dice:
            self._play.notes.add(tables.Total(formula), rolled.total)
        return rolled

    def damage(self, parts: tuple[Part, ...]) -> tuple[Points, ...]:
        play = self._play
        if play.notes is None:
            return tables.as_points(parts, play.roll_totals(parts))
        play.take(play.notes, tables.DamageRoll(parts))
        points = tables.as_points(parts, play.notes.walk.blows[-1])
        play.notes.rolled.append((points, parts))
        return points

    def land(self, play: D20Play, target: Fighter, impact: Impact) -> int:
        notes = self._play.notes
        defences = defences_of(target)
        if notes is None or not notes.is_whole:
            return damage.suffer(play, target, impact, impact.against(defences))
        ids = notes.walk.ids
        blows = [index for index, (points, _) in enumerate(notes.rolled) if points is impact.blow.points]
        if not blows or target.id not in ids or impact.blow.by not in (None, *ids):  # the rule has altered the blow
            notes.is_whole = False
            return self.land(play, target, impact)
        by = ids.index(target.id if impact.blow.by is None else impact.blow.by)
        landing = tables.Landing(ids.index(target.id), by, blows[0], notes.rolled[blows[0]][1], impact, defences)
        self._play.take(notes, landing)
        for id, save in notes.walk.saves[len(notes.rolls) :]:
            notes.rolls.append(replace(save, creature=id))
            play.owed.append(notes.rolls[-1])
        return landing.harm(self._play, notes.walk).defended.through


def _answer(play: TablePlay, fighter: Fighter, save: OwedRoll, given: Answer) -> None:
    """The saves that a blow calls for come from the tables. Any other roll is a part of the rule that owed it."""
    notes = play.notes
    if notes is None and save.roll in play.tables.system.health.rolls:
        play.make_save(fighter.id, play.tables.nameless(save))
        return
    for index, each in enumerate(notes.rolls if notes else ()):
        if each is save and notes is not None:
            play.take(notes, tables.Save(index))
            return
    play.tables.system.answer(play, fighter, save, given)


def _make_save(play: TablePlay, id: int, save: OwedRoll) -> None:
    play.tables.system.answer(play, play[id], replace(save, creature=id), Answer())
    owed.roll_unasked(play)


def _use(play: TablePlay, *ids_and_use: Any) -> None:
    ids_and_use[-1](play)
    owed.roll_unasked(play)


def _pass_a_round(play: TablePlay, id: int, *_aura_bearers: int) -> None:
    turns.pass_a_round(play, id)


def _with_its_own_wards(fighter: Fighter, defended: Defended) -> Defended:
    """The blow may have been worked out on a creature whose wards end at another time."""
    if not defended.wear:
        return defended
    worn = {without_its_time(ward): points for ward, points in defended.wear.items()}
    return replace(defended, wear=Counter({each: worn.get(without_its_time(each), 0) for each in fighter.effects}))


@lru_cache(maxsize=1024)
def _what_its_riders_count(sheet: Sheet) -> tuple[bool, bool]:
    """Says whether any of them reads its target's points, and whether any can run out."""
    riders = [power for power in sheet.powers if power.is_passive]
    can_run_out = any(power.uses or power.recharge or power.shares for power in riders)
    return any(power.counts_points for power in riders), can_run_out
