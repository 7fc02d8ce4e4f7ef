"""Effects. One of N rounds ends just before the place in the order where it began, N rounds later."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from rules import limits
from rules.fight.play import AnyPlay
from rules.fight.state import TOP, Creature, Effect, Fight, Place
from rules.notation.words import fold
from rules.refusal import Refusal

FLAT_FOOTED = "flat-footed"  # what a creature that has yet to act is, in a system that cares


def apply(play: AnyPlay, targets: Sequence[int], effect: Effect, rounds: int | None) -> None:
    for id in targets:
        if len(play[id].effects) >= limits.LIST:
            raise Refusal("rule.too-many-effects", who=play[id].name, most=limits.LIST)
        bonuses = {f"{bonus.stat}/{bonus.type}": bonus.amount for bonus in effect.bonuses}
        workings = {"damage": effect.damage, "types": ",".join(effect.tags)}
        play.tell("effect", play[id], effect=effect.name, rounds=rounds, bonuses=bonuses, **workings)
        if rounds_left(begin(play, play[id], effect, rounds), play.fight) != rounds:
            play.warn("rule.lasts-longer", who=play[id].name, effect=effect.name)


def begin(play: AnyPlay, creature: Creature, effect: Effect, rounds: int | None) -> Effect:
    """Of two effects with one name, the later end holds."""
    if rounds is not None:
        burns = rounds if effect.damage else None
        effect = replace(effect, ends=play.fight.clock + rounds, place=play.fight.place, burns=burns)
    kept = []
    for old in creature.effects:
        if fold(old.name) != fold(effect.name) or old.name in play.system.stacking:
            kept.append(old)
        elif _outlasts(old, effect):
            burns = old.burns if old.damage else rounds_left(old, play.fight)
            effect = replace(effect, ends=old.ends, place=old.place, burns=burns if effect.damage else None)
    _set(play, creature, (*kept, effect))
    return effect


def end(play: AnyPlay, id: int, name: str) -> None:
    play.tell("effect-ends", play[id], effect=name)
    if name == FLAT_FOOTED:
        play.update(play[id], has_yet_to_act=False)
    _set(play, play[id], tuple(effect for effect in play[id].effects if effect.name != name))


def expire(play: AnyPlay, ids: Iterable[int], clock: int, place: Place, *, about_to_act: int | None = None) -> None:
    """Ends what is over by that place. What burns the creature about to act lasts just long enough to do so."""
    for id in ids:
        for effect in play[id].effects:
            if _is_over(effect, clock, place) and not (id == about_to_act and effect.burns):
                _run_out(play, id, effect)


def deal_damage(play: AnyPlay, id: int) -> None:
    """As its bearer's turn begins."""
    for effect in filter(is_burning, play[id].effects):
        if effect.burns:
            counted = replace(effect, burns=effect.burns - 1)
            play.update(play[id], effects=tuple(counted if each is effect else each for each in play[id].effects))
        _burn(play, id, effect)


def is_burning(effect: Effect) -> bool:
    return bool(effect.damage) and effect.burns != 0


def rounds_left(effect: Effect, fight: Fight) -> int | None:
    """A round that has begun counts whole. A readied action steps back in the order, but not in time."""
    reached = min([fight.place, *(turn.place for turn in fight.interrupted)])
    return None if effect.ends is None else effect.ends - fight.clock + (reached > effect.place)


def carried_over(effect: Effect, fight: Fight) -> Effect:
    """The same effect for a fight with another order."""
    left = rounds_left(effect, fight)
    return effect if left is None else replace(effect, ends=fight.clock + max(left, 1), place=TOP)


def bonus_to(creature: Creature, *stats: str, leaving_out: Iterable[str] = ()) -> dict[str, int]:
    """What each effect adds. Of one type only the best bonus and the worst penalty count, but for dodge."""
    best: dict[object, tuple[str, int]] = {}
    for effect in creature.effects:
        for index, bonus in enumerate(effect.bonuses):
            if bonus.stat in stats and not (bonus.amount > 0 and bonus.type in leaving_out):
                slot = (effect.name, index) if bonus.type in ("", "dodge") else (bonus.type, bonus.amount > 0)
                if slot not in best or abs(bonus.amount) > abs(best[slot][1]):
                    best[slot] = (effect.name, bonus.amount)
    totals: dict[str, int] = {}
    for name, amount in best.values():
        totals[name] = totals.get(name, 0) + amount
    return totals


def _is_over(effect: Effect, clock: int, place: Place) -> bool:
    return effect.ends is not None and (effect.ends < clock or (effect.ends == clock and effect.place >= place))


def _outlasts(one: Effect, other: Effect) -> bool:
    return other.ends is not None and not _is_over(one, other.ends, other.place)


def _run_out(play: AnyPlay, id: int, effect: Effect) -> None:
    if effect.burns:  # its bearer lost a turn, or moved behind the end: N rounds still burn N times
        _burn(play, id, effect)
    if play.system.state(play[id]) != "dead":
        play.tell("effect-ends", play[id], effect=effect.name)
    _set(play, play[id], tuple(each for each in play[id].effects if each is not effect))


def _burn(play: AnyPlay, id: int, effect: Effect) -> None:
    if play.system.takes_turns(play[id]):
        play.system.suffer(play, play[id], effect)


def _set(play: AnyPlay, creature: Creature, effects: tuple[Effect, ...]) -> None:
    before = play[creature.id]
    play.update(creature, effects=effects)
    play.system.effects_changed(play, before)
