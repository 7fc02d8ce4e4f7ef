"""What the libraries add to a question: the actions that anyone has, and the monsters that its summonings call."""

from collections.abc import Iterator

from rules.analysis.forecast.question import Kit, Question, everyone_in
from rules.d20.model.creature import Fighter
from rules.d20.model.power import Power
from rules.d20.notation.power_keys import make_power
from rules.d20.powers.calling import Summoned
from rules.fight.shared_keys import recruits
from rules.fight.state import Fight
from rules.refusal import Refusal
from rules.systems import system_named
from saves.library import monsters
from saves.library.powers.book import Book
from saves.library.powers.shelves import book_for, kept_by
from tui.commands.d20.summons import summonable

_COMMON = ("Escape", "Avert eyes", "Wake")


def equipped(question: Question) -> Question:
    fight = question.fights[0]
    system = system_named(fight.system)
    if system.read_power is None:
        return question
    fighters = [each for fight in question.fights for each in everyone_in(fight) if isinstance(each, Fighter)]
    powers = [power for sheet in dict.fromkeys(each.sheet for each in fighters) for power in sheet.repertoire]
    book = book_for(system, kept_by(fight))
    common = tuple(
        make_power(book.resolved(entry.given, chain=[entry])) for name in _COMMON for entry in book.named(name)[-1:]
    )
    summons = {power.name: list(_called_by(fight, book, power)) for power in powers if power.summons}
    return question._replace(kit=Kit(common, summons))


def _called_by(fight: Fight, book: Book, power: Power) -> Iterator[Summoned]:
    system = system_named(fight.system)
    for option in summonable({entry.folded_names[0]: entry for entry in book.usable()}, power):
        try:
            keys = monsters.find(system, option.monster, whole=True).keys(system)
        except Refusal:  # the bestiary lacks it
            continue
        (monster,) = recruits(system, fight.options, keys)
        assert isinstance(monster, Fighter)
        yield Summoned(option.number, monster)
