"""The help: every key and command of this system, with the GM's own keys, narrowed by what is typed."""

from collections.abc import Iterator, Mapping, Sequence

from rules.notation.words import fold
from tui.commands import registry
from tui.keymap import DOINGS, keys_for
from tui.text.lines import Line, Span, boxed, fit, line, span, text_of, wrap
from tui.wording.words import Words

_KEY_COLUMN = 12


def pane(
    words: Words,
    keys: Mapping[str, str],
    macros: Mapping[str, Sequence[str]],
    query: str,
    scroll: int,
    width: int,
    height: int,
) -> tuple[list[Line], int]:
    """Also gives how far it could really scroll."""
    wanted = fold(query).split()
    topics = [
        topic
        for topic in _topics(words, keys, macros)
        if all(word in fold(" ".join(map(text_of, topic))) for word in wanted)
    ]
    rows = [piece for topic in topics for row in topic for piece in wrap(row, width - 2, _KEY_COLUMN + 3)]
    scroll = max(0, min(scroll, len(rows) - height + 2))
    more = words("screen.more", above=scroll or None, below=max(0, len(rows) - scroll - height + 2) or None).strip()
    rows = rows[scroll:] or [line(" " + words("screen.no-help"), "muted")]
    return boxed(line(words("screen.help"), "strong"), rows, width, height, line(more, "muted") if more else ()), scroll


def key_label(words: Words, keys: Mapping[str, str], name: str) -> str:
    own = [words("screen.space") if key == " " else key for key in keys_for(keys, name)]
    return " ".join(["0-9"] * (name == "hit") + [words("screen.enter")] * (name == "roll") + own)


def _topics(words: Words, keys: Mapping[str, str], macros: Mapping[str, Sequence[str]]) -> Iterator[list[Line]]:
    yield [_row("A-Z", words("help.handle"))]
    for name, commands in macros.items():
        yield [_row(key_label(words, keys, name), "; ".join(commands), name)]
    commands_by_verb = registry.commands_of(words.system)
    for command in sorted(commands_by_verb.values(), key=lambda command: not key_label(words, keys, command.verb)):
        verb = command.french.split(", ")[0] if words.is_french else command.verb
        example = (Span(" " * (_KEY_COLUMN + 3)), span(words(f"example.{command.verb}"), "muted"))
        yield [_row(key_label(words, keys, command.verb), words(f"help.{command.verb}"), verb), example]
    yield from ([_row(key_label(words, keys, name), words(f"help.{name}"))] for name in DOINGS)
    yield from (
        [_row(words(f"help.{name}-keys"), words(f"help.{name}"))] for name in ("scroll", "targets", "prompt", "paste")
    )


def _row(key: str, text: str, verb: str = "") -> Line:
    return (Span(" "), *fit(line(key, "accent"), _KEY_COLUMN), span(f"{verb}  " if verb else "", "strong"), span(text))
