"""One creature's row in the initiative list."""

from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len

from rules.fight.effects import rounds_left
from rules.fight.state import Creature, Fight, Options
from rules.systems import system_named
from tui.systems.presenter import presenter_of
from tui.text.lines import Line, Role, Span, fit, joined, line, span, width_of
from tui.wording.words import Words

LEAD = 7  # the two markers, the handle and the score


class Columns(NamedTuple):
    name: int
    gauges: tuple[int, ...]
    whole: int


class Status(NamedTuple):
    word: str
    role: Role
    rounds_left: int | None = None


def row(words: Words, fight: Fight, creature: Creature, columns: Columns, *, is_selected: bool, owes: bool) -> Line:
    markers = ("▶" if creature.id == fight.turn else " ", "›" if is_selected else " ")
    return _drawn(words, creature, fight.options, columns, markers, _statuses(fight, creature, owes))


def _statuses(fight: Fight, creature: Creature, owes: bool) -> tuple[Status, ...]:
    """The most pressing first. For one who is down, only what was put on it follows its state."""
    system = system_named(fight.system)
    state, left = system.state(creature), {each.name: rounds_left(each, fight) for each in creature.effects}
    flags = (
        (owes, Status("roll?", "alarm")),
        (state != "normal", Status(state, "danger")),
        (creature.hidden, Status("hidden", "secret")),
        (creature.holding, Status(creature.holding, "accent")),
        (creature.surprised, Status("surprised", "accent")),
    )
    pressing, conditions = presenter_of(fight.system).pressing, system.conditions(creature, fight.options)
    conditions = tuple(name for name in conditions if state == "normal" or name in left or name in pressing)
    ranked = sorted(
        conditions, key=lambda name: (name not in pressing, name not in left, name not in system.condition_words)
    )
    return (
        *(status for holds, status in flags if holds),
        *(Status(name, "warning" if name in left or name in pressing else "muted", left.get(name)) for name in ranked),
    )


@lru_cache(maxsize=512)
def _drawn(
    words: Words,
    creature: Creature,
    options: Options,
    columns: Columns,
    markers: tuple[str, str],
    statuses: tuple[Status, ...],
) -> Line:
    is_dead = system_named(words.system).state(creature) == "dead"
    side: Role = "muted" if is_dead else "foe" if creature.side == "foe" else "friend"
    score = "" if creature.initiative is None else str(creature.initiative)
    drawn: Line = (
        Span(markers[0], "warning"),
        Span(f"{markers[1]}{creature.handle:1}", "strong"),
        Span(f"{score:>3}"[-3:] + " ", "muted"),
        *_name(creature, side if markers[1] == " " else "selected", columns.name),
    )
    cells = presenter_of(words.system).cells(words, creature, options, columns.gauges)
    for cell, width in zip(cells, columns.gauges, strict=True):
        drawn += (Span(" "), *fit(() if is_dead else cell, width))
    return (*drawn, Span(" "), *_fitted(words, statuses, columns.whole - width_of(drawn) - 1))


def _name(creature: Creature, role: Role, width: int) -> Line:
    """A name that is cut keeps its number, which is what tells copies apart."""
    number = f" {creature.number}" if creature.number and cell_len(creature.name) > width > 5 else ""
    return (*fit(line(creature.kind if number else creature.name, role), width - len(number)), Span(number, role))


def _fitted(words: Words, statuses: tuple[Status, ...], room: int) -> Line:
    """Whole words if they fit. Else they are cut short, from the last, and then the last are only counted."""
    count = len(statuses)
    for kept, whole in ((count, count), (count, 1), *((kept, 0) for kept in range(min(count, room // 3), 0, -1))):
        labels = [(_label(words, each, is_whole=index < whole),) for index, each in enumerate(statuses[:kept])]
        text = joined([*labels, line(f"+{count - kept}", "muted") if kept < count else ()], " ")
        if width_of(text) <= room:
            break
    return text


def _label(words: Words, status: Status, *, is_whole: bool) -> Span:
    word, short = words.word(status.word), f"word.{status.word}-short"
    word = word if is_whole else words(short) if words.knows(short) else word[:3]
    is_counted = status.rounds_left is not None and status.rounds_left < (100 if is_whole else 10)
    return span(f"{word} {status.rounds_left}" if is_counted else word, status.role)
