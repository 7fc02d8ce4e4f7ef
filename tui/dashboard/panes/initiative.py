"""The initiative list."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from rich.cells import cell_len

from rules.fight.effects import rounds_left
from rules.fight.state import Creature, Fight, Options
from rules.systems import system_named
from tui.systems.presenter import presenter_of
from tui.text.lines import Line, Role, Span, boxed, fit, joined, line, span, width_of, wrap
from tui.wording.words import Words

_LEAD = 7  # the two markers, the handle and the score
_STATUS = 9

Status = tuple[tuple[str, int | None, Role], ...]


def pane(words: Words, fight: Fight, selection: Collection[int], width: int, height: int, add_key: str) -> list[Line]:
    room, creatures = height - 2, fight.creatures
    at = next((index for index, each in enumerate(creatures) if each.id in selection), 0)
    # A page at a time, since scrolling by one row would resend them all.
    first = max(0, min(at // room * room, len(creatures) - room)) if room > 0 else 0
    shown = rows(words, fight, creatures[first : first + room], selection, width - 2)
    hidden = words("screen.more", above=first or None, below=max(0, len(creatures) - first - room) or None).strip()
    empty = wrap(line(" " + words("screen.empty", key=add_key, keys=words("screen.pool-keys")), "muted"), width - 2, 1)
    return boxed(
        _heading(words, fight, width - 2), shown or empty, width, height, line(hidden, "muted") if hidden else ()
    )


def rows(
    words: Words, fight: Fight, creatures: Sequence[Creature], selection: Collection[int], width: int
) -> list[Line]:
    name_width, owing = _name_width(fight, width), {roll.creature for roll in fight.owed}
    return [
        _row(
            words,
            each,
            fight.options,
            each.id == fight.turn,
            each.id in selection,
            statuses(fight, each, owing),
            name_width,
            width,
        )
        for each in creatures
    ]


def unclipped_rows(words: Words, fight: Fight) -> list[Line]:
    """For a report, which has no right edge: whole names and every status."""
    name_width, owing = (
        max((cell_len(each.name) for each in fight.creatures), default=0),
        {roll.creature for roll in fight.owed},
    )
    return [
        _row(words, each, fight.options, each.id == fight.turn, False, statuses(fight, each, owing), name_width, 1000)
        for each in fight.creatures
    ]


def statuses(fight: Fight, creature: Creature, owing: Collection[int] = ()) -> Status:
    """Each as its word, the rounds that it has left, and its role. The most pressing come first."""
    system, left = system_named(fight.system), {each.name: rounds_left(each, fight) for each in creature.effects}
    state = system.state(creature)
    flags: tuple[tuple[str, bool, Role], ...] = (
        ("roll?", creature.id in owing, "alarm"),
        (state, state != "normal", "danger"),
        ("hidden", creature.hidden, "secret"),
        (creature.holding, bool(creature.holding), "accent"),
        ("surprised", creature.surprised, "accent"),
    )
    conditions = (name for name in system.conditions(creature, fight.options) if state == "normal" or name in left)
    return (
        *((word, None, role) for word, holds, role in flags if holds),
        *((name, left.get(name), "warning" if name in left else "muted") for name in conditions),
    )


def _heading(words: Words, fight: Fight, width: int) -> Line:
    title = f"{words('screen.initiative')} ".ljust(_LEAD + _name_width(fight, width) - 3, "─")
    heading = [Span(title.rstrip("─"), "strong"), Span("─" * title.count("─"), "border")]
    for name, column in presenter_of(fight.system).columns(width) if width >= 40 else ():
        if label := words.word(name)[: column + 2]:
            label = label.upper() if len(label) < 3 else label.capitalize()
            heading += [
                Span(f" {label}", "muted"),
                Span(" " + "─" * (column - len(label) - 1) if column > len(label) else "", "border"),
            ]
    return tuple(heading[:-1]) if len(heading) > 2 else line(words("screen.initiative"), "strong")


def _name_width(fight: Fight, width: int) -> int:
    """It follows the longest name, so columns stay put from one turn to the next."""
    columns = sum(column + 1 for _, column in presenter_of(fight.system).columns(width))
    longest = max(
        (len(each.name) if each.name.isascii() else cell_len(each.name) for each in fight.creatures), default=0
    )
    return max(4, min(max(longest, 10), width - _LEAD - columns - _STATUS - 1, 32))


@lru_cache(maxsize=512)
def _row(
    words: Words,
    creature: Creature,
    options: Options,
    acts: bool,
    is_selected: bool,
    status: Status,
    name_width: int,
    width: int,
) -> Line:
    presenter, is_dead = presenter_of(words.system), system_named(words.system).state(creature) == "dead"
    role: Role = "selected" if is_selected else "muted" if is_dead else "foe" if creature.side == "foe" else "friend"
    score = "" if creature.initiative is None else str(creature.initiative)
    row: Line = (
        Span("▶" if acts else " ", "warning"),
        Span("›" if is_selected else " ", "strong"),
        Span(f"{creature.handle:1}", "strong"),
        Span(f"{score:>3}"[-3:] + " ", "muted"),
        *_name(creature, role, name_width),
    )
    widths = [column for _, column in presenter.columns(width)]
    for cell, column in zip(presenter.cells(words, creature, options, widths), widths, strict=True):
        row += (Span(" "), *fit(() if is_dead else cell, column))
    return (*row, Span(" "), *_status(words, status, width - width_of(row) - 1))


def _name(creature: Creature, role: Role, width: int) -> Line:
    """A name that is cut keeps its number, which is what tells copies apart."""
    number = f" {creature.number}" if creature.number and cell_len(creature.name) > width > 5 else ""
    return (*fit(line(creature.kind if number else creature.name, role), width - len(number)), Span(number, role))


def _status(words: Words, status: Status, room: int) -> Line:
    """Whole words if they fit, else the first whole and the others cut short, else all cut short."""
    for whole in (len(status), 1, 0):
        pieces = []
        for index, (name, rounds, role) in enumerate(status):
            word = words.word(name)
            word = (
                word
                if index < whole
                else words.word(f"{name}-short")
                if words.knows(f"word.{name}-short")
                else word[:3]
            )
            pieces.append((span(word if rounds is None or rounds > 99 else f"{word} {rounds}", role),))
        if width_of(text := joined(pieces, " ")) <= room:
            break
    return text
