"""A d20 fight that is played from tables where it can be, and that fills them as it goes.

The first time that a rule is played between two stances, each thing that it does is noted: a die and what its face came
to, a blow, a change to a creature. The notes make a tree, which branches on what each of them gave. Later plays walk
the tree with their own dice. Where it has no branch yet, the rule is run again with those same dice, and adds one.
So a table holds no rule of its own, and gives the very fight that the rules would.
"""

import builtins
from collections import Counter
from collections.abc import Callable, Hashable
from functools import lru_cache, partial
from typing import Any, cast

from msgspec.structs import replace

from rules.analysis.forecast.d20.notes import UNTABLED, Call, Note, Returned, Save, Walk, follow
from rules.analysis.forecast.d20.noting import Notebook, NotingDice, suffers_alone
from rules.analysis.forecast.d20.repertoire import has_an_aura
from rules.analysis.forecast.d20.tables import Harm, Suffered, Tables, assess
from rules.analysis.forecast.quiet_play import NO_NEW_STATUS, Blame, QuietPlay, Status
from rules.analysis.stances import Stance, anonymous, names_a_creature, relations, without_its_time
from rules.d20.actions.use import Use
from rules.d20.combat import damage
from rules.d20.combat.damage import Impact
from rules.d20.combat.health import AnyD20System
from rules.d20.model.creature import Fighter, FullAttack
from rules.d20.model.damage_types import Part
from rules.d20.model.sheet import Sheet
from rules.d20.model.steps import D20Effect, OwedRoll
from rules.d20.numbers.defences import Defended, defences_of
from rules.d20.powers import costs
from rules.fight import owed, turns
from rules.fight.clock import HOUR, MINUTE
from rules.fight.events import Fact
from rules.fight.state import Answer, Creature, Fight, Options

_NEARLY_AN_HOUR = HOUR - 10 * MINUTE  # an hour's healing or an hourly save may then come due, so each round counts
_MOST_IN_A_KEY = 3  # creatures; with more, the same case seldom comes again
_FATE = ("fate", "fate_for", "aided", "recovering")
_NOTHING: frozenset[str] = frozenset()
_THE_ACTORS = frozenset(("spent", "full_attack"))


class BookPlay(QuietPlay):
    """It runs every rule every time, and so gives what the tables are held to."""

    def assess(self, creature: Fighter) -> Status:
        return assess(cast(AnyD20System, self.system), creature, self.options)

    def ties_it_to_another(self, effect: D20Effect) -> bool:
        return names_a_creature(effect) or effect.is_countdown


class TablePlay(BookPlay):
    def __init__(self, tables: Tables, fight: Fight, seed: str) -> None:
        super().__init__(replace(tables.system, answer=cast(Any, _answer), initiative=self._initiative), fight, seed)
        self.tables = tables
        self.statuses = dict(tables.opening_statuses(fight))
        self.dice = NotingDice(self)
        self.notebook: Notebook | None = None  # while a rule is being noted
        self._aura_bearers: tuple[int, ...] = ()
        self._bearers_listed_at = -1

    def assess(self, creature: Fighter) -> Status:
        return self.tables.status(creature)

    def _initiative(self, fighter: Fighter, _options: Options) -> int | None:
        return _initiative(self.tables.system, self.status(fighter.id).stance)

    # The rules that have trees.

    def begin_turn(self, creature: Creature) -> None:
        turns.open_turn(self, creature)
        id = creature.id
        fighter = self.creatures[id]
        if self.owed or fighter.hurt_for > _NEARLY_AN_HOUR or fighter.fate_for > _NEARLY_AN_HOUR:
            turns.pass_a_round(self, id)
            return
        status = self.statuses.get(id) or self.status(id)
        key = self._turn_key(fighter, status.stance)
        tree = self.tables.trees.get(key)
        known = _THE_ACTORS
        heals_or_bleeds = tree is UNTABLED or (status.has_fallen and isinstance(tree, Note))
        if heals_or_bleeds:  # so its points count too
            key = (key, status)
            known |= self.tables.points
        elif isinstance(tree, Returned):
            return
        self._look_up(key, (id, *self._bearers_of_auras(id)), partial(_pass_a_round, self, id), known)

    def passes_its_turn(self, creature: Any) -> bool:
        """Nothing happens in most turns of the fallen, which the tables may already know."""
        if creature.fate == "dead":
            return True
        status = self.status(creature.id)
        if creature.effects or creature.has_yet_to_act or creature.holding or status.is_standing:
            return False
        tree = self.tables.trees.get(self._turn_key(creature, status.stance))
        if (
            isinstance(tree, Note)
            or tree in (None, UNTABLED)
            or max(creature.hurt_for, creature.fate_for) > _NEARLY_AN_HOUR
        ):
            return False
        self.creatures[creature.id] = replace(creature, last_turn=self.fight.round)
        return True

    def recall(self, rule: Callable[..., Any], ids: tuple[int, ...], *arguments: Hashable) -> Any:
        outer = self.notebook
        likeness = self._likeness(ids)
        if self.owed or likeness is None or (outer is not None and ids != outer.walk.ids):
            return rule(self, *ids, *arguments)
        key = (rule, arguments, likeness)
        run = partial(rule, self, *ids, *arguments)
        if outer is None:
            return self._look_up(key, ids, run, _THE_ACTORS).result
        self.notebook = None
        try:
            last = self._look_up(key, ids, run, _THE_ACTORS, is_called=True)
        finally:
            self.notebook = outer
        if last.ending < 0:
            outer.is_spoilt = True
        else:
            outer.add(Call(self.tables.trees[key]), last.ending)
        return last.result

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
        key = (builtins.id(use), by in targets, *[each.likeness for each in stances], relations(stances, ids))
        self._look_up(key, ids, partial(_use, self, use, by, targets), _NOTHING)

    def make_save(self, id: int, save: OwedRoll) -> None:
        """It is made with all the rolls that follow from it, which would be the next in the queue anyway."""
        stance = (self.statuses.get(id) or self.status(id)).stance
        key = (builtins.id(save), stance.likeness, stance.named and relations([stance], (id,)))
        queue = self.owed
        self.owed = []
        self._look_up(key, (id,), partial(_make_save, self, id, save), _NOTHING)
        self.owed = queue

    def land(self, target: Fighter, impact: Impact) -> int:
        """Deals a blow that is part of no tree."""
        if not suffers_alone(target):
            return damage.suffer(self, target, impact, impact.against(defences_of(target)))
        harm = self.tables.harm(impact, defences_of(target), impact.blow.points)
        for save in self.suffer(target.id, harm, impact.blow.by, impact.blow.source).saves:
            self.owed.append(replace(save, creature=target.id))
        return harm.defended.through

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
            if key[0].is_standing and not suffered.status.is_standing:
                dealer = self.creatures.get(by) if by is not None and by != id else None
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
        fields = {
            name: getattr(after, name)
            for name in (*self.tables.points, *_FATE)
            if getattr(after, name) != getattr(before, name)
        }
        branch = self.tables.number((harm.defended.through > 0, status.stance.likeness, *[each.roll for each in saves]))
        suffered = Suffered(fields, status, saves, branch)
        if undisturbed == (self.drawn, len(self.reminders)) and replace(before, **fields) == after:
            self.tables.keep(self.tables.suffered, key, suffered)
        return suffered

    # Walking a tree, and growing it.

    def _look_up(
        self,
        key: Hashable,
        ids: tuple[int, ...],
        rule: Callable[[], Hashable],
        known: frozenset[str],
        *,
        is_called: bool = False,
    ) -> Returned:
        """Where the tree falls short, all is put back as it was, the dice too, and the rule itself is run."""
        last = None
        tree = self.tables.trees.get(key)
        if tree is None and any(_reacts_to_its_state(self.creatures[id].sheet) for id in ids):
            tree = UNTABLED
        if tree is not None:
            before = [(id, self.creatures[id], self.statuses[id]) for id in ids]
            drawn = self.drawn
            reminders = len(self.reminders)
            last = follow(tree, self, Walk(ids))
            if last is not None and last is not UNTABLED:
                return last
            for id, creature, status in before:
                self.creatures[id] = creature
                self.statuses[id] = status
            self.drawn = drawn
            del self.reminders[reminders:]
        if last is UNTABLED or self.tables.is_full:
            return Returned(rule(), -1)

        notebook = self.notebook = Notebook(self, ids, known)
        try:
            result = rule()
        finally:
            self.notebook = None
        last = Returned(result, self.tables.number((result, self._likeness(ids))) if is_called else 0)
        if notebook.is_spoilt or self.owed or last.ending < 0:
            last = UNTABLED
        if notebook.graft(key, last) and last is not UNTABLED:
            return last
        return Returned(result, -1)

    def _likeness(self, ids: tuple[int, ...]) -> Hashable:
        """Gives all that one's attack on the other can read of them. It is None if that includes their points."""
        by, target = ids
        attacker = self.creatures[by]
        counts_points, counts_uses = _what_its_riders_count(attacker.sheet)
        if counts_points:
            return None
        one = (self.statuses.get(by) or self.status(by)).stance
        other = (self.statuses.get(target) or self.status(target)).stance
        related = (one.named or other.named) and relations([one, other], ids)
        left = attacker.full_attack and self._swings_left(attacker.full_attack, target)
        return one.likeness, other.likeness, related, left, counts_uses and attacker.spent

    def _swings_left(self, left: FullAttack, target: int) -> Hashable:
        is_of_this_turn = (left.round, left.turn) == (self.fight.round, self.fight.turn)
        return replace(left, round=0, turn=None), is_of_this_turn, left.hits and target

    def _turn_key(self, fighter: Fighter, stance: Stance) -> Hashable:
        key: Hashable = stance.likeness
        if stance.named:
            key = (key, relations([stance], (fighter.id,)))
        if fighter.spent or fighter.full_attack:
            is_recharging = any(each.wait for each in fighter.spent)
            key = (key, fighter.spent if is_recharging else (), fighter.full_attack is None)
        if self._aura_bearers or self._bearers_listed_at != self.fight.arrivals:
            bearers = self._bearers_of_auras(fighter.id)
            if bearers:
                key = (key, stance, *[(id, self.status(id).stance) for id in bearers])
        return key

    def _bearers_of_auras(self, but: int) -> list[int]:
        if self._bearers_listed_at != self.fight.arrivals:
            self._bearers_listed_at = self.fight.arrivals
            self._aura_bearers = tuple(each.id for each in self.creatures.values() if has_an_aura(each.sheet))
        return [id for id in self._aura_bearers if id != but and id in self.creatures]

    # What the notes need.

    def roll_totals(self, parts: tuple[Part, ...]) -> tuple[int, ...]:
        totals: tuple[int, ...] = ()
        for part in parts:
            formula = part.formula
            total = formula.flat
            for count, sides in formula.dice:
                for _ in range(abs(count)):
                    total += self.roll_face(sides) if count > 0 else -self.roll_face(sides)
            totals += (formula.result(total),)
        return totals

    def set_fields(self, id: int, fields: dict[str, Any], change: Hashable) -> None:
        """`change` stands for the fields, so that the status which they lead to need be worked out only once."""
        fighter = self.creatures[id] = replace(self.creatures[id], **fields)
        self.changed[id] = None
        before = self.statuses.pop(id, None)
        if before is not None:
            changed = self.tables.changed
            key = (before, change)
            self.statuses[id] = changed.get(key) or self.tables.keep(changed, key, self.tables.status(fighter))

    # All that a rule does to a play is shown to the notebook.

    def update(self, creature: Creature, **fields: Any) -> Any:
        id = creature.id
        if self.notebook is not None and not self.notebook.is_spoilt:
            self.notebook.note_a_change(self.creatures[id], fields)
        if "has_yet_to_act" in fields:  # everyone is caught flat-footed and then recovers, in every fight
            self.set_fields(id, fields, tuple(fields.items()))
            return self.creatures[id]
        updated = self.creatures[id] = replace(self.creatures[id], **fields)
        if not NO_NEW_STATUS.issuperset(fields):
            self.statuses.pop(id, None)
            self.changed[id] = None
        return updated

    def change(self, **fields: Any) -> None:
        if self.notebook is not None:
            self.notebook.is_spoilt = True
        self.fight = replace(self.fight, **fields)

    def bearers(self) -> list[int]:
        if self.notebook is not None:
            self.notebook.is_spoilt = True
        return super().bearers()

    def __getitem__(self, id: int) -> Any:
        if self.notebook is not None:
            self.notebook.note_a_reading(id)
        return self.creatures[id]

    def find(self, id: int | None) -> Any:
        if self.notebook is not None:
            self.notebook.note_a_reading(id)
        return None if id is None else self.creatures.get(id)

    def heed(self, kind: str, who: Creature, by: Creature | None, facts: dict[str, Fact | None]) -> None:
        if self.notebook is not None:
            self.notebook.note_a_telling(kind, who, by, facts)
        super().heed(kind, who, by, facts)


@lru_cache(maxsize=1024)
def _initiative(system: AnyD20System, stance: Stance) -> int | None:
    return system.initiative(stance.fighter, stance.options)


def _answer(play: TablePlay, fighter: Fighter, save: OwedRoll, given: Answer) -> None:
    """The saves that a blow calls for come from the tables. Any other roll is a part of the rule that owed it."""
    notebook = play.notebook
    if notebook is None and save.roll in play.tables.system.health.rolls:
        play.make_save(fighter.id, play.tables.nameless(save))
        return
    for index, each in enumerate(notebook.saves if notebook else ()):
        if each is save and notebook is not None:
            notebook.play(Save(index))
            return
    play.tables.system.answer(play, fighter, save, given)


def _make_save(play: TablePlay, id: int, save: OwedRoll) -> None:
    play.tables.system.answer(play, play[id], replace(save, creature=id), Answer())
    owed.roll_unasked(play)


def _use(play: TablePlay, use: Use, by: int, targets: tuple[int, ...]) -> None:
    replace(use, by=by, targets=targets, is_paid=True)(play)
    owed.roll_unasked(play)


def _pass_a_round(play: TablePlay, id: int) -> None:
    turns.pass_a_round(play, id)
    owed.roll_unasked(play)


def _with_its_own_wards(fighter: Fighter, defended: Defended) -> Defended:
    """The blow may have been worked out on another creature, whose wards are only like these."""
    if not defended.wear:
        return defended
    worn = {anonymous(without_its_time(ward)): points for ward, points in defended.wear.items()}
    wear = Counter({each: worn.get(anonymous(without_its_time(each)), 0) for each in fighter.effects})
    return replace(defended, wear=wear)


@lru_cache(maxsize=1024)
def _reacts_to_its_state(sheet: Sheet) -> bool:
    """A power that goes off by itself may read its owner's points or its uses, which are in no stance."""
    powers = [power for moment, listed in sheet.reactions.items() if moment != "asked" for power in listed]
    return any(power.only or power.counts_points or power.uses or power.once_a_fight for power in powers)


@lru_cache(maxsize=1024)
def _what_its_riders_count(sheet: Sheet) -> tuple[bool, bool]:
    """Says whether any of them reads its target's points, and whether any can run out."""
    riders = [power for power in sheet.powers if power.is_passive]
    can_run_out = any(power.uses or power.recharge or power.shares for power in riders)
    return any(power.counts_points for power in riders), can_run_out
