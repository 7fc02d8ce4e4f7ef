"""The log, the newest line last."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from rules.fight.events import Entry
from saves.game import Game
from saves.save.chunks import Chunk
from tui.text.lines import Line, Span, boxed, line, span, wrap
from tui.wording.events import look_of, sentence
from tui.wording.words import Words


def pane(
    words: Words, game: Game, said: Sequence[Line], pages_back: int | None, width: int, height: int
) -> tuple[list[Line], int]:
    """Also gives how many pages back it could really go."""
    room = max(1, height - 2)
    step = max(1, room - 1)
    pages_back = max(0, -((room - len(said)) // step)) if pages_back is None else pages_back
    newest_first = list(islice(_newest_first(words, game, said, width - 2), room + pages_back * step))
    skipped = min(pages_back * step, max(0, len(newest_first) - room))
    foot = line(words("screen.more", below=skipped).strip(), "warning") if skipped else ()
    rows = newest_first[skipped : skipped + room][::-1]
    return boxed(line(words("screen.log"), "strong"), rows, width, height, foot), -(-skipped // step)


def _newest_first(words: Words, game: Game, said: Sequence[Line], width: int) -> Iterator[Line]:
    yield from reversed(said)
    for chunk in reversed(game.entries):
        yield from reversed(_lines(words, chunk, width))


@lru_cache(maxsize=256)
def _lines(words: Words, chunk: Chunk[Entry], width: int) -> list[Line]:
    lines: list[Line] = []
    lead = f" {chunk.value.round or '':>1} "
    for event in chunk.value.events:
        glyph, role = look_of(event.kind)
        lines += wrap(
            (Span(lead, "muted"), span(f"{glyph} {sentence(words, event)}".lstrip(), role)), width, len(lead) + 2
        )
    return lines
