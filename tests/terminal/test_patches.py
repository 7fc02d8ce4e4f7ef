from random import Random

import pyte
import pytest

from tui.terminal.patches import patch

WIDTH, HEIGHT = 30, 14
COLOURS = {"": "default", "31": "red", "1;32": "green"}
BLANK = [((" ", ""),) * WIDTH] * HEIGHT


def row(text, style=""):
    return tuple((letter, style) for letter in text.ljust(WIDTH))


def random_row(random):
    cells = []
    while len(cells) < WIDTH:
        letter, style = random.choice("ab é漢字" if len(cells) < WIDTH - 1 else "ab"), random.choice(list(COLOURS))
        cells += [(letter, style), ("", style)] if letter in "漢字" else [(letter, style)]
    return tuple(cells)


@pytest.mark.parametrize("seed", range(5))
def test_a_patched_terminal_shows_exactly_the_new_frame(seed):
    random, screen, old = Random(seed), pyte.Screen(WIDTH, HEIGHT), BLANK
    stream = pyte.Stream(screen)
    stream.feed("\x1b[?7l")
    for _ in range(60):
        new = list(old)
        for _ in range(random.randint(0, 4)):
            del new[random.randrange(HEIGHT)]
            new.insert(random.randrange(HEIGHT), random_row(random))
        stream.feed(patch(old, new))
        shown = [[(screen.buffer[y][x].data, screen.buffer[y][x].fg) for x in range(WIDTH)] for y in range(HEIGHT)]
        assert shown == [[(text, COLOURS[style]) for text, style in each] for each in new]
        assert screen.cursor.attrs == screen.default_char
        old = new


def test_only_the_cells_that_differ_are_sent():
    assert patch([row("Orc 12 of 17")], [row("Orc 12 of 17")]) == ""
    assert patch([row("Orc 12 of 17")], [row("Orc 15 of 17")]) == "\x1b[1;6H5"


def test_lines_that_moved_up_are_not_sent_again():
    log = [row(letter * WIDTH) for letter in "abcdefg"]
    sent = patch([row("title"), *log[:5], row("prompt")], [row("title"), *log[2:], row("prompt")])
    assert [letter for letter in "abcdefg" if letter * 2 in sent] == ["f", "g"]
