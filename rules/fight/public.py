"""The one projection behind everything that players see.

It copies out what is listed as public, so a new field or a new event is secret until it is named here
or in a system's `public_events`.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec import Struct

from rules.fight.events import PUBLIC_EVENTS, Entry, Event, Fact
from rules.fight.state import Creature, Fight, Gauge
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
    following = None
    if fight.seen_round:
        following = up_next(system, fight, visible) or next(filter(system.takes_turns, visible), None)
    return PublicView(
        system=fight.system,
        title=fight.title,
        round=fight.seen_round,
        creatures=tuple(_creature(system, fight, creature, creature is following) for creature in visible),
        events=tuple(islice(_newest_first(system, log), events))[::-1],
    )


def _creature(system: AnySystem, fight: Fight, creature: Creature, is_next: bool) -> PublicCreature:
    looks, state = system.looks(creature, fight.options), system.state(creature)
    shown = fight.options.enemy_health if creature.side == "foe" else "numbers"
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
        taken=looks.taken if shown in ("words", "bar") else 0,
    )


def _bar(gauges: Sequence[Gauge], state: str) -> int:
    left, full = sum(gauge.current for gauge in gauges), sum(gauge.max for gauge in gauges)
    return max(1, BAR_STEPS * left // max(full, 1)) if state == "normal" else 0


def _newest_first(system: AnySystem, log: Sequence[Entry]) -> Iterator[PublicEvent]:
    for entry in reversed(log):
        for event in reversed(entry.events):
            if (facts := _facts(system, event)) is not None:
                yield PublicEvent(entry.seen_round, event.kind, facts)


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
    facts = {name: event.facts[name] for name in listed if name in event.facts}
    return facts | {role: name for role, name in names.items() if name}
