"""The log as Markdown. Users' text stays text."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from rules.fight.events import Entry, dated
from tui.stream.board import News
from tui.text.safety import one_line
from tui.wording.events import look_of, sentence
from tui.wording.words import Words

_ENTITIES = str.maketrans({"<": "&lt;", ">": "&gt;", "&": "&amp;"})
_MARKUP = re.compile(r"[\\`*_\[\]#|~$@]|(?<=\w):(?=//)|(?<=www)\.", re.IGNORECASE)
_LIST_START = re.compile(r"^(\d+(?=[.)])|(?=[-+=]))")


def whole_log(words: Words, log: Iterable[Entry]) -> Iterator[News]:
    for entry in log:
        mark = f" ({words('seat.mark', who=entry.seat)})" if entry.seat else ""
        for round, event in dated(entry):
            if event.kind != "round":  # the heading says it
                yield News(round, sentence(words, event) + mark, *look_of(event.kind))
                mark = ""


def markdown(words: Words, title: str, news: Iterable[News]) -> Iterator[str]:
    yield f"# {escaped(title or words('screen.log'))}"
    for round, items in groupby(news, lambda each: each.round):
        heading = words("screen.round", round=round) if round else words("cli.before-the-fight")
        yield from ("", f"## {heading}", "")
        for item in items:
            if item.glyph:
                yield f"- **{escaped(item.text)}**"
            else:
                yield f"- {escaped(item.text)}"


def escaped(text: str) -> str:
    text = _MARKUP.sub(r"\\\g<0>", one_line(text).strip()).translate(_ENTITIES)
    return _LIST_START.sub(r"\1\\", text)
