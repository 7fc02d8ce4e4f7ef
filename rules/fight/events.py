"""What happened, as facts. The words are chosen later, for a language and a reader."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from rules.fight.state import Count, Record

Fact = int | str | bool | dict[str, int]

_STOPPED_BY = ("saved", "immune", "resisted", "dr", "ignored", "incorporeal", "shared", "spared")

AS_ANNOUNCED = "announced_"
"""Before the name of a fact, or before "kind": what players are told in its place."""


class Retold(Record, frozen=True):
    """How players are to read the earlier events of a creature that was hidden or renamed on arrival."""

    was: str  # its name in those events
    now: str
    public: str  # empty if they are never to have seen it


class Event(Record, frozen=True, kw_only=True):
    kind: str
    who: str = ""
    by: str = ""
    facts: dict[str, Fact] = {}
    # What players could know at the time. A later `reveal` changes none of it.
    seen: Literal["", "foe", "friend"] = ""
    who_as: str | None = None  # None where players know the true name
    by_as: str | None = None  # empty where the source was hidden
    retold: tuple[Retold, ...] = ()


class Entry(Record, frozen=True, kw_only=True):
    """One action in the log."""

    command: str
    round: Count = 0
    seen_round: Count = 0
    answers: bool = False  # it settled a roll that an earlier action left owed
    seat: str = ""  # the PC from whose seat it came
    tap: str = ""  # the phone's own mark for it, so that it is never played twice
    events: tuple[Event, ...] = ()


def dated(entry: Entry) -> list[tuple[int, Event]]:
    """Gives each event with its round: one action may begin in a round and end in the next."""
    openings = ("start", "round")
    round = entry.round - len([event for event in entry.events if event.kind in openings])
    events = []
    for event in entry.events:
        if event.kind in openings:
            round += 1
        events.append((round, event))
    return events


class Witnessed(NamedTuple):
    """An event that players saw, with its secrets still in it."""

    facts: Mapping[str, Fact]
    is_about_foes: bool
    enemy_health: str
    follows: str  # the kind of the event just before it, if that was about the same creature


class Shown(NamedTuple):
    """The facts of one kind of event that players may read."""

    always: tuple[str, ...] = ()
    of_friends: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()  # "who" or "by", where the event is nothing unless players see that creature
    names_the_source: bool = True
    about_foes: bool = True
    merges: bool = False  # it is told once for all to whom it happens alike, so its wording needs a plural
    is_a_state: bool = False  # it is told once, however often one action brings it about
    # With "too", it is also told in a power's line. With "only", it is told in a friend's power's, and never alone.
    in_a_power: Literal["", "too", "only"] = ""
    # This works out more public facts, and even another "kind". It gives None to withhold the event.
    derived: Callable[[Witnessed], dict[str, Fact] | None] | None = None


def _arrival(arrival: Witnessed) -> dict[str, Fact]:
    return {"kind": "summoned"} if arrival.facts.get("summoned") else {}


def _departure(departure: Witnessed) -> dict[str, Fact]:
    return {"kind": "vanishes"} if departure.facts.get("summoned") else {}


def _ending(ending: Witnessed) -> dict[str, Fact] | None:
    """When a summoning ends, players read only that the creature vanishes."""
    return None if ending.facts.get("effect") == "summoned" else {}


PUBLIC_EVENTS = {
    "arrives": Shown(merges=True, in_a_power="too", derived=_arrival),
    "summoned": Shown(merges=True, in_a_power="too", derived=lambda _: None),  # its arrival has said so
    "revealed": Shown(merges=True),
    "leaves": Shown(merges=True, derived=_departure),
    "vanishes": Shown(merges=True),
    "flees": Shown(merges=True, in_a_power="too"),
    "effect": Shown(("effect",), merges=True),
    "effect-ends": Shown(("effect",), merges=True, in_a_power="too", derived=_ending),
    "rest": Shown(("rounds",)),
    "wait": Shown(("rounds",)),
    "dies": Shown(merges=True),
}


def damage_taken(facts: Mapping[str, Fact]) -> int:
    """Gives what a hit's damage came to, once the defences that its event lists had their say."""
    points = {name: fact for name, fact in facts.items() if isinstance(fact, int)}
    stopped = sum(points.get(defence, 0) for defence in _STOPPED_BY)
    return points.get("damage", 0) + points.get("vulnerable", 0) - stopped
