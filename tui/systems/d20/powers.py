"""A creature's powers, as the prompt, the panel and JSON list them."""

from contextlib import suppress

from rules.d20.model.creature import Fighter
from rules.d20.model.power import Power
from rules.d20.powers import costs
from rules.d20.powers.casting import Casting
from rules.fight.state import Fight, Options
from rules.refusal import Message, Refusal
from rules.systems import system_named
from tui.systems.presenter import Json, PowerHelp
from tui.wording.words import Words

_MOST_IN_THE_HELP = 8


def listed(fighter: Fighter, options: Options, power: Power) -> Message:
    """Gives its name, its save, and its uses or its recharge. What is only a note is marked so."""
    left, wait, _ = costs.readiness(fighter, options, power)
    asks_a_save = power.save is not None and power.aim in ("foe", "area")
    return Message(
        "screen.power",
        power=power.label,
        save=power.save if asks_a_save else None,
        dc=Casting(power, fighter, options).known_dc if asks_a_save else None,
        left=left,
        wait=wait or None,
        unplayed=not power.is_played,
        note=power.note if not power.is_played else None,
        largest=power.largest,
        **power.area_facts,
    )


def as_json(fighter: Fighter, options: Options, power: Power) -> Json:
    readiness = costs.readiness(fighter, options, power)
    return {"name": power.label, "ready": readiness.is_ready, "uses": readiness.left}


def named(words: Words, fight: Fight, typed: str, built_in_only: bool) -> list[PowerHelp]:
    from saves.library.powers.book import Book
    from saves.library.powers.entries import built_in
    from saves.library.powers.shelves import book_for, kept_by
    from tui.systems.d20 import library

    book = Book(built_in())
    if not built_in_only:
        with suppress(Refusal):  # `use` and `check` say what is wrong with the GM's library
            book = book_for(system_named(fight.system), kept_by(fight))
    found = []
    for entry, _ in book.matches(typed, prefer_french=words.is_french)[:_MOST_IN_THE_HELP]:
        with suppress(Refusal):
            power = library.read(book, entry, words)
            found.append(PowerHelp(power.label, " ".join(power.names), _described(words, power)))
    return found


def _described(words: Words, power: Power) -> str:
    """What it does is worked out at the lowest level that has it."""
    from tui.systems.d20 import library

    shown = library.sample(power)
    does = list(library.script_lines(words, shown, power.does))
    return words(
        "screen.power-help",
        at=library.figures(words, shown) if does else None,
        does=" · ".join(does),
        contest=power.contest,
        save=power.save if power.aim in ("foe", "area") else None,
        half=power.half,
        sr=power.sr,
        note=power.note,
        name=power.label.lower(),
    ).strip()
