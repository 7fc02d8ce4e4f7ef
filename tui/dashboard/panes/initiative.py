"""The initiative list."""

from collections.abc import Collection, Sequence

from rich.cells import cell_len

from rules.fight.state import Creature, Fight
from tui.dashboard.panes.row import LEAD, Columns, row
from tui.systems.presenter import presenter_of
from tui.text.lines import Line, Span, boxed, line, wrap
from tui.wording.words import Words

_LEAST_STATUS = 10
_WIDEST_NAME = 32
_NARROWEST_WITH_HEADINGS = 40


def pane(words: Words, fight: Fight, selection: Collection[int], width: int, height: int, add_key: str) -> list[Line]:
    columns, room = _columns(fight, width - 2), height - 2
    first = _first_shown(fight, selection, room)
    rows = _rows(words, fight, fight.creatures[first : first + room], selection, columns)
    if not fight.creatures:
        advice = words("screen.empty", key=add_key, keys=words("screen.pool-keys"))
        rows = list(wrap(line(f" {advice}"), width - 3, 1))
    more = words("screen.more", above=first or None, below=max(0, len(fight.creatures) - first - room) or None).strip()
    return boxed(_heading(words, fight, columns), rows, width, height, line(more, "muted") if more else ())


def bare(words: Words, fight: Fight, selection: Collection[int], width: int, height: int) -> list[Line]:
    """For a terminal with no room for borders."""
    first = _first_shown(fight, selection, height)
    rows = _rows(words, fight, fight.creatures[first : first + height], selection, _columns(fight, width))
    return rows + [()] * (height - len(rows))


def unclipped(words: Words, fight: Fight) -> list[Line]:
    """For a report, which has no right edge."""
    gauges = tuple(width for _, width in presenter_of(fight.system).columns(72))
    columns = Columns(_longest_name(fight), gauges, 1000)
    labels = (words.word(name)[:1].upper() + words.word(name)[1:] for name, _ in presenter_of(fight.system).columns(72))
    heading = " " * (LEAD + columns.name) + "".join(
        f" {label:{width}}" for label, width in zip(labels, gauges, strict=True)
    )
    return [line(heading), *_rows(words, fight, fight.creatures, (), columns)] if fight.creatures else []


def _first_shown(fight: Fight, selection: Collection[int], room: int) -> int:
    """A page at a time, since scrolling by one row would resend them all."""
    at = next((index for index, each in enumerate(fight.creatures) if each.id in selection), 0)
    return max(0, min(at // room * room, len(fight.creatures) - room)) if room > 0 else 0


def _rows(
    words: Words, fight: Fight, shown: Sequence[Creature], selection: Collection[int], columns: Columns
) -> list[Line]:
    owing = {roll.creature for roll in fight.owed}
    return [row(words, fight, each, columns, is_selected=each.id in selection, owes=each.id in owing) for each in shown]


def _columns(fight: Fight, width: int) -> Columns:
    """The name's follows the longest name, so columns stay put from one turn to the next."""
    gauges = tuple(column for _, column in presenter_of(fight.system).columns(width))
    room = width - LEAD - sum(gauges) - len(gauges)
    widest = min(_WIDEST_NAME, max(room - _LEAST_STATUS, room * 3 // 5, 4))
    return Columns(min(max(_longest_name(fight), 10), widest), gauges, width)


def _longest_name(fight: Fight) -> int:
    return max((len(each.name) if each.name.isascii() else cell_len(each.name) for each in fight.creatures), default=0)


def _heading(words: Words, fight: Fight, columns: Columns) -> Line:
    """Each column's name stands in the border above it."""
    heading = [Span(words("screen.initiative"), "strong")]
    reached, start = 2 + len(heading[0].text), LEAD + columns.name + 1
    for name, width in presenter_of(fight.system).columns(columns.whole):
        if (label := words.word(name)) and columns.whole >= _NARROWEST_WITH_HEADINGS:
            gap = max(1, start - reached)
            heading += [
                Span(f" {'─' * (gap - 2)} " if gap > 2 else " " * gap, "border"),
                Span(label[0].upper() + label[1:], "muted"),
            ]
            reached += gap + len(label)
        start += width + 1
    return tuple(heading)
