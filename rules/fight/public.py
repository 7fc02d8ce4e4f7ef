"""The one projection behind everything that players see.

It copies out what is listed as public, so a new field or a new event is secret until it is named here
or in a system's `public_events`.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, islice

from msgspec import Struct
from msgspec.structs import replace

from rules.fight.events import AS_ANNOUNCED, PUBLIC_EVENTS, Entry, Event, Fact
from rules.fight.state import Creature, Fight, Gauge, Options
from rules.fight.system import AnySystem
from rules.fight.turns import up_next

BAR_STEPS = 10  # coarse, so that a bar does not give away a foe's pools


class PublicCreature(Struct, frozen=True, kw_only=True):
    name: str
    handle: str
    side: str
    state: str
    acting: bool
    next: bool
    conditions: tuple[str, ...]
    role: str
    gauges: tuple[Gauge, ...] = ()
    health: str = ""
    bar: int | None = None
    taken: int = 0


class PublicEvent(Struct, frozen=True):
    round: int
    kind: str
    facts: dict[str, Fact]


class PublicView(Struct, frozen=True, kw_only=True):
    system: str
    title: str
    round: int
    creatures: tuple[PublicCreature, ...]
    events: tuple[PublicEvent, ...]  # oldest first


def public_view(system: AnySystem, fight: Fight, log: Sequence[Entry], events: int | None = 8) -> PublicView:
    """With `events=None`, the whole public log."""
    visible = [creature for creature in fight.creatures if not creature.hidden]
    following = _following(system, fight, visible) if fight.seen_round else None
    return PublicView(
        system=fight.system,
        title=fight.title,
        round=fight.seen_round,
        creatures=tuple(_creature(system, fight, creature, creature is following) for creature in visible),
        events=tuple(islice(_newest_first(system, log), events))[::-1],
    )


def health_shown(creature: Creature, options: Options) -> str:
    """One of the values of `enemy_health`."""
    return options.enemy_health if creature.side == "foe" else "numbers"


def dated(entry: Entry) -> list[tuple[int, Event]]:
    """Each event with its round: one action may begin in a round and end in the next."""
    openings = [event.kind in ("start", "round") for event in entry.events]
    first = entry.round - sum(openings)
    return [(first + opened, event) for opened, event in zip(accumulate(openings), entry.events, strict=True)]


def _following(system: AnySystem, fight: Fight, visible: Sequence[Creature]) -> Creature | None:
    """To players, a turn that a hidden creature has cut into is still under way."""
    waiting = tuple(turn for turn in fight.interrupted if turn.creature != fight.seen_turn)
    in_this_round = up_next(system, replace(fight, interrupted=waiting), visible)
    return in_this_round or next(filter(system.takes_turns, visible), None)


def _creature(system: AnySystem, fight: Fight, creature: Creature, is_next: bool) -> PublicCreature:
    looks, state = system.looks(creature, fight.options), system.state(creature)
    shown = health_shown(creature, fight.options)
    return PublicCreature(
        name=creature.public_name,
        handle=creature.handle,
        side=creature.side,
        state=state,
        acting=creature.id == fight.seen_turn,
        next=is_next and creature.id != fight.seen_turn,
        conditions=tuple(dict.fromkeys(looks.conditions + (() if shown == "none" else looks.symptoms))),
        role=looks.role,
        gauges=looks.gauges if shown == "numbers" else (),
        health=looks.health if shown in ("words", "bar") else "",
        bar=_bar(looks.gauges, state) if shown == "bar" else None,
        taken=looks.taken if shown == "words" else 0,  # beside a bar, it would give the size of the gauge
    )


def _bar(gauges: Sequence[Gauge], state: str) -> int:
    left, full = sum(gauge.current for gauge in gauges), sum(gauge.max for gauge in gauges)
    return max(1, BAR_STEPS * left // max(full, 1)) if state == "normal" else 0


def _newest_first(system: AnySystem, log: Sequence[Entry]) -> Iterator[PublicEvent]:
    for entry in (entry for entry in reversed(log) if any(event.seen for event in entry.events)):
        for round, event in reversed(dated(entry)):
            if (facts := _facts(system, event)) is not None:
                yield PublicEvent(
                    min(round, entry.seen_round), str(event.facts.get(f"{AS_ANNOUNCED}kind", event.kind)), facts
                )


def _facts(system: AnySystem, event: Event) -> dict[str, Fact] | None:
    shown = PUBLIC_EVENTS.get(event.kind) or system.public_events.get(event.kind)
    if shown is None or not event.seen or (event.seen == "foe" and not shown.about_foes):
        return None
    names = {
        "who": event.who if event.who_as is None else event.who_as,
        "by": event.by if event.by_as is None else event.by_as,
    }
    if not all(names[needed] for needed in shown.needs):
        return None
    listed = shown.always + (shown.of_friends if event.seen == "friend" else ())
    facts = {name: event.facts.get(AS_ANNOUNCED + name, event.facts[name]) for name in listed if name in event.facts}
    return facts | {role: name for role, name in names.items() if name} | {"foe": event.seen == "foe"}
