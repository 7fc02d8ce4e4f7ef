"""A forecast as lines of spans, which the dashboard draws and the command line prints."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil

from rules.analysis.forecast.playout import MOST_ROUNDS
from rules.analysis.forecast.quiet_play import Blame
from rules.analysis.forecast.tally import WHOLE, Tally, unseen_bound
from rules.fight.state import Creature
from rules.refusal import Message
from tui.forecasting.results import Forecast
from tui.text.lines import Line, Role, Span, bar, fit, joined, line, span, width_of, wrap
from tui.wording.words import Words

MOST_NOTES = 3
_GANGING_UP_MATTERS = 0.03
_LONGEST_NAME = 22
_BAR = 12
_SHORT_BAR = 6
_ROOMY = 72  # from this width, the bars are long and the figures stand apart
_GAP = Span("  ")
_WORRYING = {"falls": 0.25, "maimed": 0.25, "dies": 0.05}


def chance(words: Words, count: int, fights: int, *, is_certain: bool = False, is_short: bool = False) -> str:
    """What was never seen is under a bound, and never 0%."""
    if is_certain or 0 < count < fights:
        return words.percent(Fraction(count, fights))
    bound = unseen_bound(fights)
    steps = 1000 if bound < 0.0995 else 100  # it is rounded up, to the figure that is printed
    rounded = Fraction(ceil(bound * steps), steps)
    if count == 0:
        return words("forecast.below" if is_short else "forecast.under", chance=rounded)
    return words("forecast.above" if is_short else "forecast.over", chance=1 - rounded)


def precision(words: Words, forecast: Forecast, tally: Tally, *, are_days: bool = False) -> str:
    return precision_of(words, tally.fights, forecast.scenario.margin(tally), are_days=are_days)


def precision_of(words: Words, fights: int, margin: float, *, are_days: bool = False) -> str:
    points = 100 * margin
    figure = f"{points:.1f}" if points < 0.95 else f"{points:.0f}"
    count = f"{fights:,}".replace(",", words("forecast.thousands"))
    key = "forecast.days" if are_days else "forecast.fights"
    return words(key, n=fights, count=count, margin=figure, points=int(points + 0.5))


def heading(words: Words, forecast: Forecast, index: int) -> str:
    fight = forecast.scenario.fights[index]
    title = fight.title or words("forecast.untitled", number=index + 1 if forecast.is_a_day else None)
    return words("forecast.heading", title=title, round=fight.round or None)


def length(words: Words, forecast: Forecast, index: int) -> str:
    tally = forecast.tallies[index]
    if forecast.scenario.plain[index] or not tally.fights:
        return ""
    has_begun = forecast.scenario.fights[index].round > 0
    return words("forecast.length", usual=tally.rounds_within(50), most=tally.rounds_within(90), more=has_begun)


def verdict(words: Words, forecast: Forecast, index: int, width: int) -> list[Line]:
    """Gives the chances that matter most. After a day's fights, the next index is that of the whole day."""
    tally = forecast.tallies[index]
    is_whole_day = index == len(forecast.scenario.fights)
    plain = "" if is_whole_day else forecast.scenario.plain[index]
    lines: list[Line] = []
    if plain:
        lines += wrap(line(words(f"forecast.{plain}"), "strong"), width)
    if plain and not (tally.any_falls or tally.any_dies):
        return lines

    def figure(key: str, count: int, role: Role) -> Line:
        shown = chance(words, count, tally.fights, is_certain=forecast.is_certain)
        return (span(words(f"forecast.{key}", rounds=MOST_ROUNDS) + " "), span(shown, role))

    figures = []
    has_pcs = any(each.side == "pc" for each in forecast.scenario.rosters[index])
    if has_pcs and forecast.only_maims:
        figures.append(figure("someone-maimed", tally.any_maimed, _role("maimed", tally.any_maimed, tally.fights)))
    elif has_pcs:
        figures.append(figure("someone-dies", tally.any_dies, _role("dies", tally.any_dies, tally.fights)))
        worst = tally.any_dies_at_worst
        if worst >= tally.any_dies / tally.fights + _GANGING_UP_MATTERS:
            figures[-1] += (span(" " + words("forecast.ganged-up", chance=Fraction(worst))),)
    if not plain:
        figures.append(figure("wiped-out", tally.winners["foes"], _role("dies", tally.winners["foes"], tally.fights)))
    if has_pcs:
        figures.append(figure("someone-falls", tally.any_falls, _role("falls", tally.any_falls, tally.fights)))
    if tally.winners["draw"] and not plain:
        figures.append(figure("draw", tally.winners["draw"], "strong"))
    return lines + _side_by_side(figures, width)


def cost(words: Words, forecast: Forecast, index: int) -> Line:
    tally = forecast.tallies[index]
    if forecast.is_certain or not any(each.side == "pc" for each in forecast.scenario.rosters[index]):
        return ()
    points = round(100 * tally.points_spent / (WHOLE * tally.fights))
    spells = round(100 * tally.spells_spent / (WHOLE * tally.fights)) if forecast.scenario.has_spells else None
    return line(words("forecast.cost", points=points, spells=spells))


def levels(words: Words, forecast: Forecast, index: int) -> Line:
    found = forecast.levels(index)
    if found is None:
        return ()
    facts = {"encounter": found.encounter, "party": found.party, "size": found.unusual_size, "unrated": found.unrated}
    return line(words("forecast.levels", difficulty=found.difficulty, **facts), "muted")


def party(forecast: Forecast, index: int) -> list[Creature]:
    """Those in most danger come first."""
    tally = forecast.tallies[index]
    members = [each for each in forecast.scenario.rosters[index] if each.side != "foe" and not each.summoned]
    return sorted(members, key=lambda each: (-tally.dies[each.name], -tally.falls[each.name]))


def table(words: Words, forecast: Forecast, index: int, listed: Sequence[Creature], width: int) -> list[Line]:
    tally = forecast.tallies[index]
    if not listed or (forecast.is_certain and not tally.any_falls):
        return []
    blames = tally.mostly_to()
    falls_bar = _BAR if width >= _ROOMY else _SHORT_BAR

    def cell(column: str, count: int, cells: int) -> Line:
        role = _role(column, count, tally.fights)
        shown = chance(words, count, tally.fights, is_certain=forecast.is_certain, is_short=True)
        return (*bar(count, tally.fights, cells, role), span(f" {shown}", role))

    # Where the rules maim the party and never kill it, the worst that can happen to it takes death's column.
    worst = "dies"
    counts = tally.dies
    if forecast.scenario.can_maim and not any(tally.dies[each.name] for each in listed):
        worst = "maimed"
        counts = tally.maimed
    rows: list[list[Line]] = [[(), *(line(words(f"forecast.{key}"), "muted") for key in ("falls", worst, "blame"))]]
    for creature in listed:
        name = line(creature.name, "friend")
        falls = cell("falls", tally.falls[creature.name], falls_bar)
        suffers_the_worst = cell(worst, counts[creature.name], _SHORT_BAR)
        blame = line(blamed(words, blames.get(creature.name)))
        name_width = min(_LONGEST_NAME, width // 4, width_of(name))
        rows.append([fit(name, name_width), falls, suffers_the_worst, blame])
    return columns(rows)


def blamed(words: Words, blame: Blame | None) -> str:
    if blame is None:
        return ""
    source = words("forecast.critical") if blame.critical else blame.source
    return ", ".join(part for part in (blame.by, source) if part)


def warnings(words: Words, messages: Sequence[Message]) -> Line:
    if not messages:
        return ()
    return (
        span(words("forecast.beware") + " ", "warning"),
        *joined(line(words.say(each), "warning") for each in messages),
    )


def notes(words: Words, messages: Sequence[Message]) -> Line:
    """JSON has them all."""
    if not messages:
        return ()
    said = [words.say(message) for message in messages[:MOST_NOTES]]
    if len(messages) > MOST_NOTES:
        said.append(words("forecast.more-in-json", n=len(messages) - MOST_NOTES))
    return (span(words("forecast.not-played") + " ", "muted"), *joined(line(each, "muted") for each in said))


def columns(rows: Sequence[Sequence[Line]]) -> list[Line]:
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    lines = []
    for *cells, last in rows:
        padded = [each for cell, width in zip(cells, widths, strict=False) for each in (*fit(cell, width), _GAP)]
        lines.append((*padded, *last))
    return lines


def _role(column: str, count: int, fights: int) -> Role:
    if count == 0:
        return "muted"
    if count >= _WORRYING[column] * fights:
        return "danger" if column == "dies" else "warning"
    return "plain"


def _side_by_side(figures: Sequence[Line], width: int) -> list[Line]:
    """A figure is never parted from its words."""
    lines: list[Line] = []
    for figure in figures:
        if lines and width_of(lines[-1]) + width_of(figure) + 3 <= width:
            lines[-1] += (Span("   "), *figure)
        else:
            lines += wrap(figure, width)
    return lines
