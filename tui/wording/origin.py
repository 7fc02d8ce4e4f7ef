"""How a creature was built, in words: each step, and what it changed."""

from collections.abc import Iterator

from rules.fight.state import Creature, Difference
from rules.systems import system_named
from tui.wording.words import Words

_MADE_OF_WORDS = ("type", "size", "immune", "resist", "con", "int")


def origin_lines(words: Words, creature: Creature) -> Iterator[str]:
    for step in creature.origin:
        name = " ".join(map(words.word, step.name.split()))
        yield words(f"why.built-by-{step.kind}", who=creature.kind, name=name)
        figures = [each for each in step.changes if not each.is_a_list]
        if figures:
            yield "  " + ", ".join(_difference(words, each) for each in figures)
        yield from (f"  {_difference(words, each)}" for each in step.changes if each.is_a_list)


def _difference(words: Words, difference: Difference) -> str:
    was, now = difference.was, difference.now
    if difference.key in _MADE_OF_WORDS:
        was, now = (_translated(words, text) for text in (was, now))
    if difference.key == "feats":
        was, now = (", ".join(map(words.feature, filter(None, text.split(", ")))) for text in (was, now))
    keys = system_named(words.system).sheet_keys.words
    name = words.word(difference.key)
    if difference.key in keys and not words.knows(f"word.{difference.key}"):
        name = keys.spelling(difference.key, words.is_french).replace("_", " ")
    if difference.is_a_list:
        return words("why.list-changed", name=name, gained=now, lost=was)
    return f"{name} {was or '—'} → {now or '—'}"


def _translated(words: Words, text: str) -> str:
    items = []
    for item in filter(None, text.split(", ")):
        word, _, amount = item.rpartition(" ")
        items.append(f"{words.word(word)} {amount}" if word and amount.isdecimal() else words.word(item))
    return ", ".join(items)
