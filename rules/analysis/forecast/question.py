"""What a forecast is asked about: one fight as it stands, or a day's fights in turn."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from rules.analysis.forecast.quiet_play import Reminder
from rules.dice.formula import Formula
from rules.dice.rolling import lowest
from rules.fight import roster, waves
from rules.fight.action import resolve
from rules.fight.events import Entry, Event
from rules.fight.play import AnyPlay
from rules.fight.state import Creature, Fight
from rules.systems import system_named

_TURN_OPENS = ("turn", "acts", "resumes")
_ATTACKS = ("attack-hits", "misses", "attacks", "hit", "critical", "grace", "healed", "aided", "aid-fails")
_USES = ("power", "charges")
_OPENING_REMINDERS = ("aura", "confusion")


class Kit(NamedTuple):
    """What the libraries add to a fight's own sheets. The rules read no file, so it is handed to them."""

    common: tuple[Any, ...] = ()  # the powers that anyone may use, such as breaking free
    summons: Mapping[str, Sequence[Any]] = {}  # what each summoning can call, by its name
    given_spells: tuple[str, ...] = ()  # the casters that had no list, and were given our usual one


class Question(NamedTuple):
    fights: tuple[Fight, ...]
    has_acted: bool = False  # the creature whose turn it is has used it
    reminders: tuple[Reminder, ...] = ()  # those of that turn which the GM has yet to play
    kit: Kit = Kit()


def question_about(fights: Sequence[Fight], log: Sequence[Entry]) -> Question:
    """The log is the first fight's. It shows how far the turn under way has come."""
    fight = fights[0]
    creature = fight.creature(fight.turn)
    if creature is None:
        return Question(tuple(fights))
    turn = _this_turn(log)
    if any(_is_its_action(creature, event, entry) for event, entry in turn):
        return Question(tuple(fights), has_acted=True)
    return Question(tuple(fights), reminders=_unheeded(fight, creature, [event for event, _ in turn]))


def everyone_in(fight: Fight) -> list[Creature]:
    """Gives one creature of each wave too."""
    return [*fight.creatures, *(wave.creature for wave in fight.waves)]


def with_copies(fight: Fight, kind: str, count: int) -> Fight:
    """Gives the fight with that many of one kind of creature. The last to have come leave, or fresh ones arrive."""
    system = system_named(fight.system)
    copies = sorted((each for each in fight.creatures if each.kind == kind), key=lambda each: each.id)
    if not copies:
        return _with_copies_to_come(fight, kind, count)
    model = copies[0]
    common: dict[str, object] = {
        "name": kind,
        "side": model.side,
        "tactics": model.tactics,
        "rank": model.rank,
        "notes": model.notes,
    }
    if not fight.round:
        common["initiative"] = model.initiative
        common["surprised"] = model.surprised
    recruit = system.recruit(getattr(model, "sheet"), fight.options, common)  # noqa: B009 (every system has one)

    def change(play: AnyPlay) -> None:
        roster.remove(play, [each.id for each in copies[count:]])
        if count > len(copies):
            roster.arrive(play, [recruit] * (count - len(copies)))

    return resolve(system, fight, change, lowest, preview=True).fight


def with_more_copies(fight: Fight, kind: str, more: int) -> Fight:
    return with_copies(fight, kind, max(0, more + sum(each.kind == kind for each in fight.creatures)))


def _with_copies_to_come(fight: Fight, kind: str, count: int) -> Fight:
    """They all come with the first wave of that kind."""
    first = next((wave for wave in fight.waves if wave.creature.kind == kind), None)
    others = [wave for wave in fight.waves if wave.creature.kind != kind]
    if first is not None and count:
        others.append(replace(first, count=Formula((), count)))
    return replace(fight, waves=waves.in_order_of_arrival(others))


def _this_turn(log: Sequence[Entry]) -> list[tuple[Event, Entry]]:
    """Gives each event since the turn began with its entry, the latest first."""
    found: list[tuple[Event, Entry]] = []
    for entry in reversed(log):
        for event in reversed(entry.events):
            if event.kind in _TURN_OPENS:
                return found
            found.append((event, entry))
    return found


def _is_its_action(creature: Creature, event: Event, entry: Entry) -> bool:
    if event.kind in _ATTACKS:
        return event.by == creature.name
    return event.kind in _USES and event.who == creature.name and _took_an_action(entry)


def _took_an_action(entry: Entry) -> bool:
    """A power that only gives its user an effect, such as rage or power attack, leaves the attack to come."""
    user = next(event.who for event in entry.events if event.kind in _USES)
    is_a_spell = any(event.kind == "charges" or "level" in event.facts for event in entry.events)
    return is_a_spell or any(event.who not in ("", user) for event in entry.events)


def _unheeded(fight: Fight, creature: Creature, events: Sequence[Event]) -> tuple[Reminder, ...]:
    """A gaze that the turn opened with is still to be faced, unless the GM has used it since."""
    ids = {each.name: each.id for each in fight.creatures}
    used = [event.facts.get("power") for event in events if event.kind == "power"]
    reminders = []
    for event in reversed(events):
        if event.kind in _OPENING_REMINDERS and event.facts.get("power") not in used:
            reminders.append(Reminder(event.kind, creature.id, ids.get(event.by), dict(event.facts)))
    return tuple(reminders)
