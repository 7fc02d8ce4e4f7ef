"""A forecast as plain text and as JSON."""

from collections.abc import Iterator, Mapping

from rules.analysis.forecast.question import Question
from rules.analysis.forecast.scenario import Scenario
from rules.analysis.forecast.tally import WHOLE, Tally
from tui.forecasting import view
from tui.forecasting.kit import equipped
from tui.forecasting.results import Forecast
from tui.systems.presenter import Json
from tui.text.lines import Line, bar, joined, line, span, text_of, wrap
from tui.text.safety import one_line
from tui.wording.events import sentence
from tui.wording.words import Words

_ROW_BAR = 10


def forecast_text(words: Words, forecast: Forecast, width: int) -> Iterator[str]:
    warnings, notes = forecast.caveats
    is_played = not forecast.is_certain or "stalemate" in forecast.scenario.plain
    above = _paragraph(view.warnings(words, warnings if is_played else []), width)
    lines: list[Line] = above if forecast.is_a_day else []
    for index in range(len(forecast.scenario.fights)):
        lines += _fight_lines(words, forecast, index, width, [] if forecast.is_a_day else above)
        if forecast.is_a_day:
            lines.append(())
    index = len(forecast.tallies) - 1
    if forecast.is_a_day:
        lines.append(
            joined([line(words("forecast.day")), line(view.precision(words, forecast, forecast.whole, are_days=True))])
        )
        lines += view.verdict(words, forecast, index, width)
        lines += _paragraph(view.cost(words, forecast, index), width)
    table = view.table(words, forecast, index, view.party(forecast, index), width)
    if table:
        lines += [(), *table, ()]
    if is_played:
        lines += _paragraph(view.notes(words, notes), width)
    return (text_of(each).rstrip() for each in lines)


def varied_text(words: Words, kind: str, forecasts: Mapping[int, Forecast], width: int) -> Iterator[str]:
    """Gives a row for each number of one kind of creature."""
    last = list(forecasts.values())[-1]
    roughest = max(forecasts.values(), key=lambda each: 0 if each.is_certain else each.scenario.margin(each.whole))
    title = words("forecast.day") if last.is_a_day else view.heading(words, last, 0)
    levels = None if last.is_a_day else last.levels(0)
    heading = [title, view.precision(words, roughest, roughest.whole, are_days=last.is_a_day)]
    parties = {(each.party, each.members) for each in (row.levels(0) for row in forecasts.values()) if each}
    if levels and len(parties) == 1:  # it may be the party's number that varies
        heading.append(words("forecast.party-level", party=levels.party, size=levels.unusual_size))

    only_maims = all(each.only_maims for each in forecasts.values())
    names = ["someone-maimed" if only_maims else "someone-dies", "wiped", "someone-falls", "rounds"]
    rows = [[line(kind), *(line(words(f"forecast.{name}")) for name in names)]]
    if levels:
        rows[0].append(line(words("forecast.level")))
    for count, forecast in forecasts.items():
        tally = forecast.whole
        worst = tally.any_maimed if only_maims else tally.any_dies
        chances = [_with_bar(words, forecast, n) for n in (worst, tally.winners["foes"], tally.any_falls)]
        rows.append([line(str(count)), *chances, line(str(tally.rounds_within(50)))])
        if levels:
            own = forecast.levels(0)
            rows[-1].append(line(str(own.encounter) if own else "—"))

    warnings, notes = last.caveats
    lines = [*wrap(joined(map(line, heading)), width), *_paragraph(view.warnings(words, warnings), width)]
    lines += [(), *view.columns(rows), (), *_paragraph(view.notes(words, notes), width)]
    return (text_of(each).rstrip() for each in lines)


def fight_text(words: Words, question: Question, seed: int) -> Iterator[str]:
    """Gives the log of the first fight that this seed's forecast plays."""
    scenario = Scenario(equipped(question), by_the_book=True)
    yield words("forecast.one-fight", seed=str(seed))
    for fight, (events, ending) in zip(scenario.fights, scenario.logs(seed, 0), strict=False):
        yield from ("", one_line(fight.title)) if fight.title else ("",)
        for event in events:
            indent = {"round": "", "start": "", "turn": " "}.get(event.kind, "   ")
            yield indent + one_line(sentence(words, event))
        dead = [each.name for each in fight.creatures if each.side != "foe" and each.name in ending.deaths]
        yield one_line(words(f"forecast.ends-{ending.winner}", dead=dead))


def forecast_json(words: Words, forecast: Forecast) -> Json:
    """For a day, the figures are those of the whole day, and `day` holds each fight's."""
    whole = _tally_json(forecast, len(forecast.tallies) - 1)
    if forecast.is_a_day:
        whole["day"] = [_fight_json(forecast, index) for index in range(len(forecast.scenario.fights))]
    else:
        whole |= _fight_json(forecast, 0)
    warnings, notes = forecast.caveats
    whole["warnings"] = [words.say(message) for message in warnings]
    whole["not_played"] = [words.say(message) for message in (*warnings, *notes)]
    return whole | {"system": forecast.scenario.system.name, "seed": forecast.seed}


def varied_json(words: Words, kind: str, forecasts: Mapping[int, Forecast]) -> Json:
    return {"vary": kind, "rows": [{"count": count, **forecast_json(words, each)} for count, each in forecasts.items()]}


def _fight_lines(words: Words, forecast: Forecast, index: int, width: int, warnings: list[Line]) -> list[Line]:
    tally = forecast.tallies[index]
    heading = [view.heading(words, forecast, index)]
    if not tally.fights:
        return [line(heading[0]), line(words("forecast.never-reached"))]
    if tally.fights < forecast.whole.fights:
        heading.append(words("forecast.reached", chance=view.chance(words, tally.fights, forecast.whole.fights)))
    if not forecast.is_certain:
        heading += [view.precision(words, forecast, tally), view.length(words, forecast, index)]
    lines = list(wrap(joined(line(part) for part in heading if part), width))
    lines += [*warnings, *view.verdict(words, forecast, index, width)]
    lines += _paragraph(view.cost(words, forecast, index), width)
    return lines + _paragraph(view.levels(words, forecast, index), width)


def _paragraph(text: Line, width: int) -> list[Line]:
    return list(wrap(text, width)) if text else []


def _with_bar(words: Words, forecast: Forecast, count: int) -> Line:
    fights = forecast.whole.fights
    shown = view.chance(words, count, fights, is_certain=forecast.is_certain, is_short=True)
    return (*bar(count, fights, _ROW_BAR), span(f" {shown}"))


def _fight_json(forecast: Forecast, index: int) -> Json:
    fight = forecast.scenario.fights[index]
    levels = forecast.levels(index)
    return {
        **_tally_json(forecast, index),
        "title": fight.title,
        "round": fight.round,
        "encounter_level": levels.encounter if levels else None,
        "party_level": levels.party if levels else None,
    }


def _tally_json(forecast: Forecast, index: int) -> Json:
    tally = forecast.tallies[index]
    blames = tally.mostly_to()
    creatures = []
    for creature in forecast.scenario.rosters[index]:
        blame = blames.get(creature.name)
        creatures.append(
            {
                "name": creature.name,
                "side": creature.side,
                "falls": _share(tally, tally.falls[creature.name]),
                "dies": _share(tally, tally.dies[creature.name]),
                "mostly_to": blame._asdict() if blame else None,
            }
        )
        if forecast.scenario.can_maim:
            creatures[-1]["grave_sequela"] = _share(tally, tally.maimed[creature.name])
    figures: Json = {
        "fights": tally.fights,
        "party_wins": _share(tally, tally.winners["party"]),
        "foes_win": _share(tally, tally.winners["foes"]),
        "draw": _share(tally, tally.winners["draw"]),
        "any_falls": _share(tally, tally.any_falls),
        "any_dies": _share(tally, tally.any_dies),
        "any_dies_worst": tally.any_dies_at_worst if tally.fights else None,
        "wiped_out": _share(tally, tally.winners["foes"]),
        "points_spent": _share(tally, tally.points_spent / WHOLE),
        "slots_spent": _share(tally, tally.spells_spent / WHOLE),
        "margin": 0.0 if forecast.is_certain else round(forecast.scenario.margin(tally), 5),
        "rounds": {"median": tally.rounds_within(50), "p90": tally.rounds_within(90)},
        "creatures": creatures,
    }
    if forecast.scenario.can_maim:
        figures["any_grave_sequela"] = _share(tally, tally.any_maimed)
    return figures


def _share(tally: Tally, count: float) -> float | None:
    """A fight that the party never reached has no chances."""
    if not tally.fights:
        return None
    return count / tally.fights
