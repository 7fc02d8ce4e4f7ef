"""The log as players may read it. An event is secret unless `PUBLIC_EVENTS`, or its system's own list, names it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from rules.fight.events import AS_ANNOUNCED, PUBLIC_EVENTS, Entry, Event, Fact, Retold, Shown, Witnessed, dated
from rules.fight.state import Fight
from rules.fight.system import AnySystem

POWER = "power"
_TIME_MOVES = ("turn", "rest", "wait")
_ENDINGS = ("effect-ends", "vanishes")


class PublicEvent(Struct, frozen=True):
    round: int
    kind: str
    facts: dict[str, Fact]
    who: tuple[str, ...] = ()  # several, where one thing happened to them all
    by: str = ""
    is_about_foes: bool = False
    outcomes: tuple["PublicEvent", ...] = ()  # what a power did. One that is not a friend's has only these

    @property
    def damage(self) -> int:
        """Gives what each of them took, as far as players know."""
        damage = self.facts.get("damage")
        return damage if isinstance(damage, int) else 0


def newest_first(system: AnySystem, fight: Fight, log: Sequence[Entry]) -> Iterator[PublicEvent]:
    """Reads no further back than it is asked to, since a long log is slow to parse."""
    reader = _Reader(system, fight)
    events = (event for action in _actions(log) for event in reader.read(action))
    # What ends together is told together even across actions, since a hidden creature's turn may part them.
    for (are_endings, _), run in groupby(events, lambda event: (event.kind in _ENDINGS, event.round)):
        if are_endings:
            yield from reversed(reader.merged(reversed(list(run))))
        else:
            yield from run


def _actions(log: Sequence[Entry]) -> Iterator[list[Entry]]:
    """Yields each entry with those that answered its rolls, the latest action first."""
    entries = []
    for entry in reversed(log):
        entries.append(entry)
        if not entry.answers:
            yield entries[::-1]
            entries = []
    if entries:
        yield entries[::-1]


def _added_up(outcomes: Iterable[PublicEvent]) -> list[PublicEvent]:
    """Missiles or rays that strike one creature in a row are told as one hit."""
    added: list[PublicEvent] = []
    for event in outcomes:
        last = added[-1] if added else None
        if last is None or last.who != event.who or last.kind != "hit" or event.kind != "hit":
            added.append(event)
            continue
        earlier = {name: fact for name, fact in last.facts.items() if name.endswith("_was")}
        added[-1] = replace(last, facts=last.facts | event.facts | earlier | {"damage": last.damage + event.damage})
    return added


def _without_false_resisting(outcomes: Sequence[PublicEvent], events: Sequence[PublicEvent]) -> list[PublicEvent]:
    """Whoever saves against a web is still entangled. A creature resists only if nothing else befalls it."""
    affected = {event.who for event in events if event.kind not in ("resists", "misses")}
    return [event for event in outcomes if event.kind != "resists" or event.who not in affected]


def _with_misses_counted(events: Iterable[PublicEvent]) -> list[PublicEvent]:
    """Swings that miss one creature in a row are told once, or they would fill the few lines of a stream."""
    counted: list[PublicEvent] = []
    for event, run in groupby(events):
        alike = list(run)
        if event.kind == "misses" and len(alike) > 1:
            counted.append(replace(event, facts=event.facts | {"times": len(alike)}))
        else:
            counted += alike
    return counted


class _Names:
    """What players now call those who were hidden or renamed on arrival. It is fed the log from its end."""

    def __init__(self) -> None:
        self._public: dict[str, str] = {}  # by the GM's name at this point of the log; empty if never seen

    def learn(self, changes: Iterable[Retold]) -> None:
        """A later name wins over an earlier one, but what was once hidden stays so."""
        for change in changes:
            later = self._public.pop(change.now, change.public)
            self._public[change.was] = later if change.public else ""

    def forget(self, name: str) -> None:
        self._public.pop(name, None)

    def of(self, name: str, known_as: str | None) -> str:
        if known_as is None:
            known_as = name
        if not known_as:  # it was hidden then
            return ""
        return self._public.get(name, known_as)


class _Reader:
    """It must be given the log's actions in turn, from the latest back."""

    def __init__(self, system: AnySystem, fight: Fight) -> None:
        self._shown = PUBLIC_EVENTS | dict(system.public_events)
        self._enemy_health = fight.options.enemy_health
        self._latest_round = fight.seen_round  # that of the earliest event told so far
        self._names = _Names()

    def read(self, action: Sequence[Entry]) -> Iterator[PublicEvent]:
        """Yields its public events, the latest first."""
        if not any(each.seen or each.retold or each.kind == "arrives" for entry in action for each in entry.events):
            return
        events = [each for entry in action for each in self._dated(entry)]
        time_moves = next((at for at, (_, event) in enumerate(events) if event.kind in _TIME_MOVES), len(events))
        deeds = []
        for index in reversed(range(len(events))):
            round, event = events[index]
            self._names.learn(event.retold)
            told = self._told(round, event, previous=events[index - 1][1] if index else None)
            if event.kind == "arrives":  # before that, the name was someone else's
                self._names.forget(event.who)
            if told is None and event.kind == POWER:
                told = PublicEvent(round, POWER, {})
            if told is None:
                continue
            self._latest_round = round
            if index < time_moves:
                deeds.append(told)
            elif self._stands_alone(told):  # a hidden creature's turn or roll may part these, so none is merged
                yield told
        yield from reversed(self._summed_up(deeds[::-1]))

    def merged(self, events: Iterable[PublicEvent]) -> list[PublicEvent]:
        """Tells once what happened alike to several creatures. Each creature's own events keep their order."""
        merged: list[PublicEvent] = []
        last_about: dict[str, int] = {}  # where each creature last appears in `merged`
        last_alike: dict[str, int] = {}  # the same for each event, whomever it is about
        for event in events:
            likeness = repr(replace(event, who=()))
            at = last_alike.get(likeness, -1)
            keeps_order = event.who and all(at > last_about.get(name, -1) for name in event.who)
            if self._listing(event).merges and keeps_order:
                merged[at] = replace(merged[at], who=merged[at].who + event.who)
            else:
                at = len(merged)
                merged.append(event)
            last_alike[likeness] = at
            last_about |= dict.fromkeys(event.who, at)
        return merged

    def _dated(self, entry: Entry) -> list[tuple[int, Event]]:
        """If a hidden creature opens a round, what that ends is told in the round in which players come to see it."""
        opens_a_round = any(event.kind == "round" for event in entry.events)
        latest = self._latest_round if opens_a_round else entry.seen_round
        return [(min(round, latest), event) for round, event in dated(entry)]

    def _summed_up(self, events: Sequence[PublicEvent]) -> list[PublicEvent]:
        """A power takes in its outcomes. What follows from those, such as a death, is told after it."""
        stretches: list[list[PublicEvent]] = [[]]
        for event in self._with_states_told_once(events):
            if event.kind == POWER:
                stretches.append([])
            stretches[-1].append(event)

        summed_up = _with_misses_counted(self.merged(filter(self._stands_alone, stretches[0])))
        for power, *following in stretches[1:]:
            if not power.who:
                following = list(filter(self._stands_alone, following))
            outcomes = [event for event in following if self._listing(event).in_a_power]
            outcomes = self.merged(_added_up(_without_false_resisting(outcomes, following)))
            if power.who or len(outcomes) > 1:
                outcomes = [replace(power, outcomes=tuple(outcomes))]
            summed_up += outcomes
            summed_up += self.merged(event for event in following if not self._listing(event).in_a_power)
        return summed_up

    def _with_states_told_once(self, events: Iterable[PublicEvent]) -> Iterator[PublicEvent]:
        """Each of five missiles may leave a creature disabled, and each of three claws paralysed."""
        told = set()
        for event in events:
            likeness = repr(event)
            if likeness not in told:
                yield event
            if self._listing(event).is_a_state:
                told.add(likeness)

    def _told(self, round: int, event: Event, previous: Event | None) -> PublicEvent | None:
        shown = self._shown.get(event.kind)
        is_about_foes = event.seen == "foe"
        if shown is None or not event.seen or (is_about_foes and not shown.about_foes):
            return None
        names = {"who": self._names.of(event.who, event.who_as), "by": self._names.of(event.by, event.by_as)}
        if (event.who and not names["who"]) or not all(names[needed] for needed in shown.needs):
            return None

        listed = shown.always
        if not is_about_foes:
            listed += shown.of_friends
        given = [name for name in listed if name in event.facts]
        facts = {name: event.facts.get(AS_ANNOUNCED + name, event.facts[name]) for name in given}
        if shown.derived:
            follows = previous.kind if previous and previous.who == event.who else ""
            derived = shown.derived(Witnessed(event.facts, is_about_foes, self._enemy_health, follows))
            if derived is None:
                return None
            facts |= derived
        kind = str(facts.pop("kind", None) or event.facts.get(f"{AS_ANNOUNCED}kind", event.kind))
        kind = kind.removeprefix("takes-")  # only the lack of a source sets it apart, and `by` says that
        who = (names["who"],) if names["who"] else ()
        return PublicEvent(round, kind, facts, who, names["by"] if shown.names_the_source else "", is_about_foes)

    def _stands_alone(self, event: PublicEvent) -> bool:
        if event.kind == POWER:
            return bool(event.who)
        return self._listing(event).in_a_power != "only"

    def _listing(self, event: PublicEvent) -> Shown:
        return self._shown.get(event.kind, Shown())
