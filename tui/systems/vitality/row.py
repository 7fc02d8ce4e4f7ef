"""A creature's cells in the initiative list."""

from collections.abc import Sequence

from rules.fight.state import Gauge
from rules.vitality import numbers, pools
from rules.vitality.creature import Fighter
from rules.vitality.options import HouseRules
from tui.text.lines import Line, Span, bar, health_role, line
from tui.wording.words import Words


def columns(width: int) -> Sequence[tuple[str, int]]:
    if width < 40:
        return (("vitality", 3), ("wounds", 3))
    if width < 62:
        return (("vitality", 9), ("wounds", 7))
    return (("vitality", 16 if width < 90 else 22), ("wounds", 11 if width < 90 else 16), ("ac", 2))


def cells(_words: Words, fighter: Fighter, options: HouseRules, widths: Sequence[int]) -> list[Line]:
    vitality, wounds = pools.gauges(fighter, options)
    ac = [line(f"{numbers.armour_class(fighter, options).total:2}", "muted")] if len(widths) > 2 else []
    return [_gauge(vitality, widths[0], 7), _gauge(wounds, widths[1], 5), *ac]


def _gauge(gauge: Gauge, width: int, figures: int) -> Line:
    if not gauge.max:
        return ()
    figure = f"{gauge.current}/{gauge.max}".rjust(figures) if width > 10 else f"{gauge.current:3}"
    if width <= len(figure) + 1:
        return line(figure.strip().rjust(width), health_role(gauge.current, gauge.max))
    return (*bar(gauge.current, gauge.max, width - len(figure) - 1), Span(f" {figure}"))
