"""The forecast, in as many lines as the screen can spare."""

from tui.forecasting import view
from tui.forecasting.results import Forecast
from tui.text.lines import Box, Line, Span, joined, line, wrap_within
from tui.wording.words import Words

_MARGIN = Span(" ")
_FEWEST_LINES = 4
_MOST_WARNING_LINES = 2
_MOST_NOTE_LINES = 2


def pane(
    words: Words, forecast: Forecast, width: int, room: int, *, is_stale: bool, tried: str = "", selected: str = ""
) -> Box:
    """Figures from before the last action are greyed, for the moment that the new ones take to come.

    `tried` is the kind of foe whose number is not the fight's own, and `selected` the one whose number may be changed.
    """
    lines = [(_MARGIN, *each) for each in _lines(words, forecast, width - 1, max(_FEWEST_LINES, room))]
    title = [line(words("forecast.title"), "strong")]
    if tried and not is_stale:
        count = sum(each.kind == tried for each in forecast.scenario.fights[0].creatures)
        title.append(line(words("forecast.what-if", count=count, kind=tried), "warning"))
    if is_stale:
        title.append(line(words("forecast.waiting"), "muted"))
        lines = [tuple(Span(each.text, "muted") for each in spans) for spans in lines]
    elif not forecast.is_certain:
        title.append(line(view.precision(words, forecast, forecast.whole), "muted"))
    foot = [] if is_stale else [view.length(words, forecast, 0)]
    if selected:
        foot.append(words("forecast.what-if-keys", kind=selected))
    return Box(lines, joined(title), joined(line(each, "muted") for each in foot if each))


def _lines(words: Words, forecast: Forecast, width: int, room: int) -> list[Line]:
    """The warnings and the verdict always stand. Then come the party, the cost, and what is not played."""
    verdict = view.verdict(words, forecast, 0, width)
    if forecast.is_certain and forecast.scenario.plain[0] != "stalemate":
        return verdict
    warnings, notes = forecast.caveats
    if warnings:
        verdict = [*wrap_within(view.warnings(words, warnings), width, _MOST_WARNING_LINES), *verdict]
    room -= len(verdict)
    party = view.party(forecast, 0)
    table = view.table(words, forecast, 0, party, width)
    if len(table) > room:
        shown = max(0, room - 2)
        more = line(words("forecast.more", n=len(party) - shown), "muted")
        table = [*table[: shown + 1], more] if shown else []
    room -= len(table)
    for more_of_it in (view.cost(words, forecast, 0), view.levels(words, forecast, 0)):
        if more_of_it and room > 0:
            verdict.append(more_of_it)
            room -= 1
    if notes and room > 0:
        table += wrap_within(view.notes(words, notes), width, min(_MOST_NOTE_LINES, room))
    return verdict + table
