"""The log, in words."""

from collections.abc import Iterator

from rules.fight.events import Entry, Event
from tui.text.lines import Role
from tui.wording.words import Words

_STRIKING: dict[str, tuple[str, Role]] = {
    **dict.fromkeys(("critical", "takes-critical", "grace", "takes-grace"), ("✸", "warning")),
    **dict.fromkeys(("disabled", "dying", "knocked-out", "out"), ("▼", "danger")),
    "dies": ("†", "danger"),
}
_QUIET = frozenset({"turn", "initiative", "misses", "is-missed", "attack-hits", "attacks", "test"})
_GOOD = frozenset({"healed", "regains", "recovers", "revives", "stable", "back", "sequela-healed"})


def sentence(words: Words, event: Event) -> str:
    return words(f"log.{event.kind}", **event.facts | {"who": event.who, "by": event.by})


def look_of(kind: str) -> tuple[str, Role]:
    """A critical, a fall and a death have a glyph of their own, so that they stand out without colour."""
    role: Role = "muted" if kind in _QUIET else "good" if kind in _GOOD else "strong" if kind == "round" else "plain"
    return _STRIKING.get(kind, ("", role))


def explanation(words: Words, entry: Entry) -> Iterator[str]:
    """Each event, then the rules that decided it."""
    for event in entry.events:
        yield sentence(words, event)
        if words.knows(key := f"why.{event.kind.removeprefix('takes-')}"):
            reasons = words(key, **event.facts | {"who": event.who, "by": event.by}).split("\n")
            yield from (f"  {reason}" for reason in reasons if reason)
