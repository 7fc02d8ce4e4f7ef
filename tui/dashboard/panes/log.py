"""The log, the newest line last."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from math import ceil

from rules.fight.events import Entry
from rules.refusal import Message
from saves.format.game import Game
from saves.format.history import Chunk
from tui.dashboard.panes import out_of_sight
from tui.text.lines import Box, Line, Span, line, span, wrap
from tui.wording.digest import digest
from tui.wording.events import REMINDERS
from tui.wording.words import Words

_MOST_SAID = 200


def pane(words: Words, game: Game, said: Sequence[Line], pages_back: int, width: int, height: int) -> tuple[Box, int]:
    """Also gives how many pages back it could really go."""
    step = max(1, height - 1)
    newest_first = list(islice(_newest_first(words, game, said, width), height + pages_back * step))
    skipped = min(pages_back * step, max(0, len(newest_first) - height))
    rows = newest_first[skipped : skipped + height][::-1]
    return Box(rows, line(words("screen.log"), "strong"), out_of_sight(words, 0, skipped)), ceil(skipped / step)


def reply_lines(words: Words, said: Sequence[Message | str], width: int) -> list[Line]:
    """Gives what the last command answered. A line that begins with a space explains the one above it."""
    lines: list[Line] = []
    for each in said[-_MOST_SAID:]:
        text = each if isinstance(each, str) else words.say(each)
        for part in text.split("\n"):
            lines += wrap(line(f" {part}", "muted" if part.startswith(" ") else "accent"), width, 5)
    return lines


def _newest_first(words: Words, game: Game, said: Sequence[Line], width: int) -> Iterator[Line]:
    yield from reversed(said)
    is_this_turn = True
    for age, chunk in enumerate(reversed(game.entries)):
        yield from reversed(_lines(words, chunk, width, is_last=age == 0, is_this_turn=is_this_turn))
        is_this_turn = is_this_turn and not any(event.kind == "turn" for event in chunk.value.events)


@lru_cache(maxsize=256)
def _lines(words: Words, chunk: Chunk[Entry], width: int, *, is_last: bool, is_this_turn: bool) -> list[Line]:
    """Whose turn it is stands in the log only until something happens, and a reminder until the turn ends."""
    entry = chunk.value
    events = [event for event in entry.events if is_last or event.kind != "turn"]
    events = [event for event in events if is_this_turn or event.kind not in REMINDERS]
    lead = Span(f" {entry.round or '':>1} ", "muted")
    told = list(digest(words, events))
    if entry.seat and told:
        told[0] = (*told[0], span(f" ‹{words('seat.mark', who=entry.seat)}›", "muted"))
    return [piece for each in told for piece in wrap((lead, *each), width, len(lead.text) + 2)]
