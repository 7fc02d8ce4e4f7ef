"""Creatures that arrive, perhaps only for a time, and creatures that flee."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from rules import limits
from rules.dice.formula import Formula
from rules.dice.rolling import highest, roll
from rules.fight import effects, initiative, owed, roster, waves
from rules.fight.durations import Duration, roll_duration
from rules.fight.play import AnyPlay
from rules.fight.state import Creature, Effect, Wave
from rules.refusal import Message, Refusal

SUMMONED = "summoned"  # the effect that times a summoning, which `end` and a dispel cut short
FLED = "fled"


class Add(Struct, frozen=True, kw_only=True):
    """`add`: copies of one creature arrive. With a duration, whoever's turn it is has summoned them."""

    recruit: Creature
    count: Formula
    round: int = 0  # in which they come, if that is later
    duration: Duration = ()
    side_is_given: bool = False
    summary: Message  # for the preview

    def __call__(self, play: AnyPlay) -> None:
        if self.round:
            waves.expect(play, Wave(round=self.round, count=self.count, creature=self.recruit))
            return
        count = min(max(1, roll(self.count, play.dice).total), limits.CREATURES + 1)
        rounds = roll_duration(self.duration, play.dice)
        if rounds is None:
            roster.arrive(play, [self.recruit] * count)
            return
        by = play.fight.turn
        recruit = self.recruit if self.side_is_given else on_the_side_of(play.find(by), self.recruit)
        summon(play, [recruit] * count, rounds, by, play.system.effect_type(SUMMONED))

    def preview(self, play: AnyPlay) -> None:
        count = str(self.count) if self.count.dice else self.count.flat
        play.previewed.append(Message("preview.add", count=count, name=self.recruit.name, summary=self.summary))
        if self.round:
            play.previewed.append(Message("preview.arrives-in", round=self.round))
        if self.duration and not any(period.count.dice for period in self.duration):
            play.previewed.append(Message("preview.summoned-for", rounds=roll_duration(self.duration, highest)))
        self(play)


def on_the_side_of(summoner: Creature | None, recruit: Creature) -> Creature:
    """With no summoner, as before the fight, the party has called it."""
    is_a_foes = summoner is not None and summoner.fights_for == "foes"
    return replace(recruit, side="foe" if is_a_foes else "ally")


def summon(play: AnyPlay, recruits: Sequence[Creature], rounds: int, by: int | None, timer: Effect) -> None:
    """They act just after their summoner."""
    summoner = play.find(by)
    score = summoner.initiative if summoner else None
    master = (summoner.master or summoner.lasting_id) if summoner else ""
    before = set(play.creatures)
    roster.arrive(play, [replace(recruit, summoned=True, initiative=score, master=master) for recruit in recruits])

    leader = summoner
    for id in [id for id in play.creatures if id not in before]:
        effects.begin(play, play[id], timer, rounds)
        play.tell("summoned", play[id], summoner, rounds=rounds)
        if leader is None or leader.initiative is None:
            continue
        initiative.take_place(play, play[id], leader.place, before=False)
        leader = play.update(play[id], has_yet_to_act=False, last_turn=0)
        if by != play.fight.turn:
            initiative.wait_if_late(play, leader)


def flee(play: AnyPlay, ids: Sequence[int]) -> None:
    """A foe then leaves the fight. A member of the party stays on the list, so that the next fight still has it."""
    for id in ids:
        if play.system.state(play[id]) == "dead":
            raise Refusal("rule.already-dead", who=play[id].name)
        reason = play.system.why_unable_to_flee(play[id], play.options)
        if reason:
            play.warn("rule.cannot-act", who=play[id].name, condition=reason)
        play.tell("flees", play[id])
        play.fleeing.add(id)
        effects.begin(play, play[id], play.system.effect_type(FLED), None)


def has_fled(creature: Creature) -> bool:
    return any(effect.name == FLED for effect in creature.effects)


def see_off(play: AnyPlay) -> None:
    """Takes out the foes that have fled, and the summoned creatures whose time is up."""
    fled = []
    vanished = []
    for creature in play.creatures.values():
        if creature.summoned and not any(effect.name == SUMMONED for effect in creature.effects):
            vanished.append(creature.id)
        elif creature.id in play.fleeing and (creature.side == "foe" or creature.summoned):
            fled.append(creature.id)
    if fled:
        roster.remove(play, fled, is_told=False)
    if vanished:
        roster.remove(play, vanished)
    if fled or vanished:
        owed.roll_unasked(play)  # what they owed goes with them
