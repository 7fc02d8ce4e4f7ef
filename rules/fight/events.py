"""What happened, as facts. The words are chosen later, for a language and a reader."""

from typing import Literal, NamedTuple

from rules.fight.state import Count, Record

Fact = int | str | bool | dict[str, int]

AS_ANNOUNCED = "announced_"
"""Before the name of a fact, or before "kind": what players are told in its place."""


class Event(Record, frozen=True, kw_only=True):
    kind: str
    who: str = ""
    by: str = ""
    facts: dict[str, Fact] = {}
    # What players could know at the time. A later `reveal` changes none of it.
    seen: Literal["", "foe", "friend"] = ""
    who_as: str | None = None  # None where players know the true name
    by_as: str | None = None  # empty where the source was hidden


class Entry(Record, frozen=True, kw_only=True):
    """One action in the log."""

    command: str
    round: Count = 0
    seen_round: Count = 0
    answers: bool = False  # it settled a roll that an earlier action left owed
    events: tuple[Event, ...] = ()


class Shown(NamedTuple):
    """The facts of one kind of event that players may read."""

    always: tuple[str, ...] = ()
    of_friends: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()  # "by", where the event is nothing without a visible source
    about_foes: bool = True


PUBLIC_EVENTS = {
    "arrives": Shown(),
    "revealed": Shown(),
    "leaves": Shown(),
    "effect": Shown(("effect",)),
    "effect-ends": Shown(("effect",)),
    "rest": Shown(("rounds",)),
    "wait": Shown(("rounds",)),
    "dies": Shown(),
}
