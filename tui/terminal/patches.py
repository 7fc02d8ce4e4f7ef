"""The bytes that turn one frame into the next. Textual would resend each changed line from its left edge."""

from collections.abc import Iterator, Sequence
from itertools import compress, count, groupby
from operator import itemgetter, ne

Cell = tuple[str, str]
"""Its text, and its style as the parameters of an SGR sequence. The second half of a wide character has no text."""

Row = tuple[Cell, ...]

_JUMP = 8  # moving the cursor costs about as much as resending that many cells
_FURTHEST_SCROLL = 12


def patch(old: Sequence[Row], new: Sequence[Row]) -> str:
    """Between two frames of one size. It leaves the terminal's style reset, as it found it."""
    scrolling, shown = _scrolled(old, new)
    pieces, pen = [scrolling], ""
    for y, (was, now) in enumerate(zip(shown, new, strict=True)):
        for start, end in _runs(was, now) if was != now else ():
            pieces.append(f"\x1b[{y + 1};{start + 1}H")
            for style, cells in groupby(now[start:end], itemgetter(1)):
                if style != pen:
                    pieces.append(f"\x1b[0;{style}m" if pen and style else f"\x1b[{style}m")
                    pen = style
                pieces += map(itemgetter(0), cells)
    return "".join(pieces) + ("\x1b[m" if pen else "")


def _runs(was: Row, now: Row) -> Iterator[tuple[int, int]]:
    """The columns that differ, with no wide character cut in two."""
    differing = list(compress(count(), map(ne, was, now)))
    start = differing[0]
    for x, following in zip(differing, [*differing[1:], None], strict=True):
        if following is None or following - x > _JUMP:
            yield start, x + 1
            start = following or 0


def _scrolled(old: Sequence[Row], new: Sequence[Row]) -> tuple[str, Sequence[Row]]:
    """When the log moves up, the terminal is told to move it. Also gives what it then shows."""
    changed = [y for y, row in enumerate(new) if row != old[y]]
    best: list[int] = []
    distance = 0
    for step in range(1, _FURTHEST_SCROLL + 1):
        moved = [y for y in changed if y + step < len(old) and new[y] == old[y + step]]
        for _, pairs in groupby(enumerate(moved), lambda pair: pair[1] - pair[0]):
            if len(block := [y for _, y in pairs]) > max(len(best), step // 4):
                best, distance = block, step
    if len(best) < 2:
        return "", old
    top, bottom = best[0], best[-1] + distance + 1
    blank = ((" ", ""),) * len(old[0])
    sequence = f"\x1b[{top + 1};{bottom}r\x1b[{bottom};1H" + "\x1bD" * distance + "\x1b[r"
    return sequence, [*old[:top], *old[top + distance : bottom], *[blank] * distance, *old[bottom:]]
