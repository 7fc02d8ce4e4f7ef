"""The last line: the keys that apply now, as the GM has bound them."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from tui.dashboard.machine import KeyMachine
from tui.dashboard.modes.prompt import Prompt
from tui.dashboard.modes.stray_answer import StrayAnswer
from tui.dashboard.proposals import next_proposal
from tui.keymap import FIXED, key_for, shown
from tui.systems.presenter import presenter_of
from tui.text.lines import Line, joined, line, span, width_of
from tui.wording.words import Words

_MOST_CHOICES = 20


def hints(machine: KeyMachine, width: int) -> Line:
    words = machine.session.words
    mode = machine.mode
    if isinstance(mode, Prompt) and mode.offered and not machine.is_clean:
        choices = list(enumerate(mode.offered.choices))[max(0, (mode.chosen or 0) - 2) :][:_MOST_CHOICES]
        return joined((line(text, "selected" if index == mode.chosen else "plain") for index, text in choices), "  ")
    if isinstance(mode, StrayAnswer) and machine.is_clean:  # it looks like the answer to a hidden creature's roll
        return _worded(words, Prompt.hints)
    if mode is not None:
        return _worded(words, mode.hints)
    if machine.held.keys:
        return _worded(words, "screen.held-keys")
    keys = ((name, FIXED.get(name) or key_for(machine.keys, name)) for name in (*_worth_hinting(machine), "help"))
    return _as_many_as_fit(words, tuple(keys), width)


def _worded(words: Words, key: str) -> Line:
    return _pairs(pair.split(" ", 1) for pair in words(key).split("  "))


@lru_cache(maxsize=16)
def _as_many_as_fit(words: Words, keys: tuple[tuple[str, str | None], ...], width: int) -> Line:
    pairs = [(shown(words, key), words(f"hint.{name}")) for name, key in keys if key]
    while width_of(_pairs(pairs)) > width and len(pairs) > 1:
        del pairs[-2]
    return _pairs(pairs)


def _worth_hinting(machine: KeyMachine) -> list[str]:
    """Gives the most useful first, since the last are dropped for want of room."""
    fight = machine.session.game.fight
    if machine.is_clean:
        return ["view"]
    if not fight.creatures:
        return ["add", "open", "quit"]
    usual = [*presenter_of(fight.system).hinted, "effect", "rest", "undo", "add", "why", "forecast", "view", "quit"]
    about_a_proposal = ["take", "amend", "drop"] if next_proposal(fight) else []
    return [*about_a_proposal, "roll" if fight.owed else "next", *usual]


def _pairs(pairs: Iterable[Sequence[str]]) -> Line:
    return joined(((span(key, "accent"), span(f" {label}", "muted")) for key, label in pairs), "  ")
