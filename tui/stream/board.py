"""The public view, in words. The terminal, the web page and the reports all lay out this one thing."""

from msgspec import Struct

from rules.fight.public import BAR_STEPS, PublicCreature, PublicEvent, PublicView
from tui.text.lines import Role
from tui.text.safety import one_line
from tui.wording.events import look_of
from tui.wording.words import Words

_TONES: dict[str, Role] = {"grazed": "plain", "wounded": "warning", "gravely wounded": "danger"}


class Meter(Struct, frozen=True):
    label: str  # none on a foe's bar, which has no figures either
    current: int
    max: int


class Figure(Struct, frozen=True, kw_only=True):
    name: str
    handle: str
    side: str
    state: str
    acting: bool
    next: bool
    meters: tuple[Meter, ...]
    health: str
    tone: Role  # of its health
    conditions: tuple[str, ...]


class News(Struct, frozen=True):
    round: int
    text: str
    glyph: str  # only a critical, a fall and a death have one
    tone: Role


class Board(Struct, frozen=True, kw_only=True):
    language: str
    title: str
    round: str
    acting_label: str
    next_label: str
    figures: tuple[Figure, ...] = ()
    news: tuple[News, ...] = ()  # oldest first


def board_of(words: Words, view: PublicView | None) -> Board:
    """With no view, the board that waits for a fight."""
    words = Words(words.language, view.system) if view else words
    return Board(
        language=words.language,
        title=one_line(view.title) if view else words("public.waiting"),
        round=words("screen.round", round=view.round) if view and view.round else "",
        acting_label=words("public.acting"),
        next_label=words("public.next"),
        figures=tuple(_figure(words, creature) for creature in view.creatures) if view else (),
        news=tuple(_news(words, event) for event in view.events) if view else (),
    )


def _figure(words: Words, creature: PublicCreature) -> Figure:
    is_up = creature.state == "normal"
    labels = (creature.role, creature.health) if is_up else (creature.state, creature.role)
    health = [words.word(label) for label in labels if label]
    health += [words("public.taken", n=creature.taken)] if creature.taken else []
    return Figure(
        name=one_line(creature.name),
        handle=creature.handle,
        side=creature.side,
        state=creature.state,
        acting=creature.acting,
        next=creature.next,
        meters=_meters(words, creature),
        health=" · ".join(health),
        tone=_TONES.get(creature.health, "warning" if creature.taken else "muted") if is_up else "danger",
        conditions=tuple(map(words.word, creature.conditions)),
    )


def _meters(words: Words, creature: PublicCreature) -> tuple[Meter, ...]:
    if creature.state == "dead":
        return ()
    if creature.bar is not None:
        return (Meter("", creature.bar, BAR_STEPS),)
    return tuple(Meter(words.word(gauge.name).capitalize(), gauge.current, gauge.max) for gauge in creature.gauges)


def _news(words: Words, event: PublicEvent) -> News:
    """An event with nothing to hide reads as it does in the GM's log."""
    key = f"public.{event.kind}" if words.knows(f"public.{event.kind}") else f"log.{event.kind}"
    return News(event.round, words(key, **event.facts), *look_of(event.kind))
