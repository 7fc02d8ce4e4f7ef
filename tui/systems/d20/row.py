"""A creature's cells in the initiative list."""

from collections.abc import Sequence

from rules.d20.model.creature import D20Options, Fighter
from rules.d20.numbers import armour
from rules.fight.state import Gauge
from tui.text.lines import Line, Role, Span, cells_for, health_role, line
from tui.wording.words import Words, with_minus

# From each width of the list up, the columns of one pool and of two.
_POOL_WIDTHS = (
    (100, (32,), (24, 14)),
    (70, (22,), (13, 9)),
    (60, (12,), (8, 6)),
    (40, (7,), (7, 5)),
    (0, (4,), (3, 3)),
)
_NARROWEST_WITH_AC = 30
_NARROWEST_WITH_MAXIMUM = 9


def columns(pools: Sequence[str], width: int) -> Sequence[tuple[str, int]]:
    _, *choices = next(each for each in _POOL_WIDTHS if width >= each[0])
    gauges = list(zip(pools, choices[len(pools) - 1], strict=True))
    if width < _NARROWEST_WITH_AC:
        return gauges
    return [("ac", 2), *gauges]


def cells(_words: Words, fighter: Fighter, options: D20Options, widths: Sequence[int]) -> list[Line]:
    gauges = fighter.gauges(options)
    row: list[Line] = []
    if len(widths) > len(gauges):
        row.append(_armour_class(fighter, options))
    for index, (gauge, width) in enumerate(zip(gauges, widths[len(row) :], strict=True)):
        figure = _figure(gauge, width, is_first=index == 0)
        if not gauge.max:
            row.append(())
        elif width <= len(figure) + 1:
            row.append(line(figure.strip().rjust(width), health_role(gauge.current, gauge.max)))
        else:
            row.append((*pool_bar(fighter, gauges, gauge, width - len(figure) - 1), Span(f" {figure}")))
    return row


def pool_bar(fighter: Fighter, gauges: Sequence[Gauge], gauge: Gauge, width: int) -> Line:
    """Nonlethal damage shades the end of what is left, from the first pool on. Temporary points follow the first."""
    earlier = gauges[: gauges.index(gauge)]
    current = max(0, gauge.current)
    nonlethal = min(current, max(0, fighter.nonlethal - sum(max(0, each.current) for each in earlier)))
    temporary = 0 if any(each.max for each in earlier) else fighter.temporary
    most = max(gauge.max, current + temporary)

    filled = cells_for(current + temporary, most, width)
    extra = _share(temporary, current + temporary, filled)
    shaded = _share(nonlethal, current, filled - extra)
    return (
        Span("█" * (filled - extra - shaded), health_role(current - nonlethal, gauge.max)),
        Span("▒" * shaded, "warning"),
        Span("▓" * extra, "friend"),
        Span("░" * (width - filled), "border"),
    )


def _share(part: int, whole: int, cells: int) -> int:
    """A part shows as soon as it has a point, unless it would hide all the rest."""
    if not part or not cells:
        return 0
    return cells_for(part, whole, cells)


def _figure(gauge: Gauge, width: int, *, is_first: bool) -> str:
    digits = 3 if is_first else 2
    if width < _NARROWEST_WITH_MAXIMUM:
        return with_minus(gauge.current).rjust(digits)
    return f"{with_minus(gauge.current)}/{gauge.max}".rjust(2 * digits + 1)


def _armour_class(fighter: Fighter, options: D20Options) -> Line:
    ac = armour.armour_class(fighter, options)
    role: Role = "strong"
    if ac.total != ac.usual:
        role = "accent" if ac.total > ac.usual else "warning"
    return line(f"{ac.total:2}", role)
