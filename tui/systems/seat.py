"""What a player's seat asks of a rule system. Each family gives it as SEAT in tui/systems/FAMILY/seat.py."""

from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from typing import Any, Generic, Literal

from msgspec import Struct, field

from rules.fight.state import Answer, Fight
from rules.fight.system import C, R
from rules.systems import family_of
from tui.wording.words import Words


class Question(Struct, frozen=True):
    """An owed roll as its player reads it: no DC, no chance, and nothing of what caused it."""

    text: str
    has_several_dice: bool = False
    takes_a_total: bool = True
    successes: int | None = None  # the most that there can be, where the answer is a count of them


class Offer(Struct, frozen=True, kw_only=True):
    """Something that a player may propose. It becomes the command `VERB ARGUMENT [CHOICE] [NUMBERS] TARGETS by WHO`."""

    verb: str
    argument: str = ""
    kind: str = ""  # it tells apart the offers that have one verb and no argument
    label: str
    detail: str = ""
    group: Literal["attacks", "powers", "others"] = "others"
    is_ready: bool = True
    has_targets: bool = True
    choices: Mapping[str, str] = field(default_factory=dict)  # each with its label
    number: Literal["", "die", "total", "amount"] = ""  # what the player may add; an amount must be given
    most_numbers: int = 1

    @property
    def key(self) -> str:
        return f"{self.verb} {self.argument or self.kind}".strip()


class Spell(Struct, frozen=True):
    """A spell that a player may prepare."""

    name: str  # as `prepare` reads it
    label: str
    level: str
    copies: int
    has_room: bool


class SeatPresenter(Struct, Generic[C, R], frozen=True, kw_only=True):
    without_secrets: Callable[[C], C]  # the others are given what this gives
    stats: Callable[[Words, Fight, C], Iterable[tuple[str, str]]]  # each label and its value
    offers: Callable[[Words, Fight, C], Iterable[Offer]]
    question: Callable[[Words, Fight, C, R], Question]
    slots: Callable[[Words, C], Iterable[str]] = lambda *_: ()  # a line for each class
    spellbook: Callable[[Words, C], Iterable[Spell]] = lambda *_: ()
    durations: Callable[[Fight, C], Mapping[str, int]] = lambda *_: {}  # the rounds left, where the party knows them
    answer_by_face: Callable[[R, int], Answer] = lambda _, face: Answer(face)
    modifier: Callable[[Fight, C, R], int] = lambda *_: 0  # what the roll adds to its die


def seat_presenter(system: str) -> SeatPresenter[Any, Any]:
    presenter: SeatPresenter[Any, Any] = import_module(f"tui.systems.{family_of(system)}.seat").SEAT
    return presenter
