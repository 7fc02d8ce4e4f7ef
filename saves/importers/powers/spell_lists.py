"""A list of spell-like abilities, or of spells known or prepared, is read into spells with their counts and DCs."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from rules.d20.model.spells import SCHOOLS
from rules.notation.words import fold
from saves.importers.powers import facts
from saves.importers.text import cut, masked
from saves.library.powers.entries import PowerEntry, built_in
from saves.library.powers.items import take_metamagic

_FREQUENCY = re.compile("|".join(facts.phrase(name).pattern for name in ("at_will", "per_day", "rarely")))
_COUNT = r"[x×*]? ?([1-9]\d?) ?(?:[x×]|/ ?(?:day|jour|j))?"
_COUNT_AFTER = re.compile(rf"(.+?)(?: |(?=[(×*]))\(?{_COUNT}\)?", re.IGNORECASE)
_COUNT_BEFORE = re.compile(rf"{_COUNT} (.+)", re.IGNORECASE)
_SLOTS = re.compile(r"(?<![\w/+])[0-9]{1,2}(?:\+1)?(?: ?/ ?[0-9]{1,2}(?:\+1)?){1,9}(?![0-9/])")
_RANK = r"(?:greater|lesser|mass)"
_LONGEST_ITEM = 80
_LONGEST_NAME = 5  # words


class Spell(NamedTuple):
    name: str  # as the library spells it, with any metamagic
    level: int | None = None
    copies: int = 1
    uses: str = ""  # of a spell-like ability; with none it is at will
    dc: int | None = None
    caster_level: str = ""  # where it differs from its list's
    is_cast: bool = False  # before the fight


class SpellList(NamedTuple):
    spells: list[Spell]
    caster_level: str
    slots: list[int]  # from the lowest level that it prints
    is_known: bool
    has_endless_cantrips: bool


@cache
def _entries() -> dict[str, list[PowerEntry]]:
    by_name: dict[str, list[PowerEntry]] = {}
    for entry in built_in():
        for name in entry.folded_names:
            by_name.setdefault(name, []).append(entry)
    return by_name


def _entry(name: str) -> PowerEntry | None:
    named = _entries().get(fold(name), ())
    return next((entry for entry in named if not entry.is_template and _inherited(entry, "kind") == "spell"), None)


def _inherited(entry: PowerEntry, key: str) -> Any:
    if key in entry.given or "from" not in entry.given:
        return entry.given.get(key)
    return _inherited(_entries()[fold(entry.given["from"])][0], key)


def spell_named(name: str) -> str:
    """Gives the built-in spell of that name, in the same language, if there is one."""
    entry = _entry(name)
    if entry is None:
        return ""
    return entry.name if fold(name) == fold(entry.name) else entry.french


def read_spell_list(printed: str) -> SpellList:
    text = re.sub(rf"([a-z' ]+), ({_RANK})(?= ?[,;.(]|$)", r" \2 \1", facts.simplified(printed))
    heads = list(facts.phrase("spell_level").finditer(masked(text)))
    heads = [head for head in heads if not text.startswith("level", head.end())]
    return SpellList(
        spells=list(_by_spell_level(text, heads)) or list(_by_frequency(text)),
        caster_level=facts.captured("caster_level", masked(text)) or facts.captured("caster_level", text),
        slots=_slots(text, heads),
        is_known=facts.says("known", text),
        has_endless_cantrips=any(
            head[1] == "0" and facts.says("at_will", text[head.start() : head.end()]) for head in heads
        ),
    )


def _slots(text: str, heads: list[re.Match[str]]) -> list[int]:
    """They stand together, as in "(6/7/4+1)", or each beside its level, as in "2nd (4/day)"."""
    together = _SLOTS.search(text, 0, heads[0].start()) if heads else None
    if together:
        return [sum(map(int, count.split("+"))) for count in together[0].split("/")]
    per_day = {int(head[1]): facts.captured("per_day", text[head.start() : head.end()]) for head in heads}
    if not any(per_day.values()):
        return []
    return [int(facts.amount(per_day.get(level) or "0").partition("d")[0]) for level in range(max(per_day) + 1)]


def _by_spell_level(text: str, heads: list[re.Match[str]]) -> Iterator[Spell]:
    base_dcs = _base_dcs(text)
    stops = [head.start() for head in heads[1:]] + [len(text)]
    for head, stop in zip(heads, stops, strict=False):
        for spell, school in _spells_in(text[head.end() : stop]):
            base_dc = base_dcs.get(school) or base_dcs.get("")
            dc = spell.dc or (base_dc + int(head[1]) if base_dc else None)
            yield spell._replace(level=int(head[1]), dc=dc)


def _base_dcs(text: str) -> dict[str, int]:
    """Reads "save DC 14 + spell level, 16 + spell level for evocation", and a footnote that names its school first."""
    found: dict[str, int] = {}
    for base in facts.phrase("base_dc").finditer(text):
        after = re.split(r"[;:).]|, ?(?:dc |dd |or )?[0-9]|\b(?:or|ou) ", text[base.end() : base.end() + 100])[0]
        before = re.split(r"[(.]|[0-9]", text[max(0, base.start() - 70) : base.start()])[-1] if "" in found else ""
        schools = [SCHOOLS.exact(word.removesuffix("s")) for word in re.findall("[a-z]{7,}", f"{after} {before}")]
        for school in list(filter(None, schools)) or [""]:
            found.setdefault(school, int(base[1] or base[2]))
    return found


def _by_frequency(text: str) -> Iterator[Spell]:
    """English puts "3/day" before its spells, and the French SRD puts it after them."""
    marks = list(_FREQUENCY.finditer(masked(text)))
    if not marks:
        return
    starts = [0] + [mark.end() for mark in marks]
    stops = [mark.start() for mark in marks] + [len(text)]
    pieces = [text[start:stop] for start, stop in zip(starts, stops, strict=True)]
    has_spells_before = re.sub(r"^[^:]*:|\(.*?\)|\W", "", pieces[0])
    if re.match(r" ?[-:]", pieces[1]) or not has_spells_before:
        del pieces[0]
    for mark, listed in zip(marks, pieces, strict=False):
        uses = ""
        if mark[2]:
            uses = facts.amount(mark[2])  # as charges, since no fight lasts an hour
        elif mark[1]:
            uses = f"{facts.amount(mark[1])}/day"
        for spell, _ in _spells_in(listed):
            yield spell._replace(uses=uses)


def _spells_in(listed: str) -> Iterator[tuple[Spell, str]]:
    """Gives each built-in spell, with its school."""
    for item in cut(listed, r"[,;:.]| (?:and|et|or|ou) "):
        metamagic, name = _name_in(item)
        entry = _entry(name)
        if entry is None:
            continue
        copies = re.search(r"\(x?([2-9])[,;)]", item) or re.match(r"([2-9]) ?x", item)
        spell = Spell(
            f"{metamagic} {spell_named(name)}".strip(),
            copies=int(copies[1]) if copies else 1,
            dc=next(iter(facts.dcs(item)), None),
            caster_level=facts.captured("caster_level", item),
            is_cast=facts.says("already_cast", item),
        )
        yield spell, _inherited(entry, "school") or ""


def _name_in(item: str) -> tuple[str, str]:
    """Gives any metamagic, and the name. In a sentence, a spell's name stands just before its caster level."""
    name = re.sub(r"^[2-9] ?x|\(.*", "", item).strip(" -")
    words = name.removesuffix(" spell").split()
    metamagic, rest = take_metamagic(words)
    names = [("", name), (metamagic, " ".join(rest))]
    names += [(feat, each.removesuffix("d")) for feat, each in names]  # a domain spell has a D after it
    if len(words) > _LONGEST_NAME and facts.says("caster_level", item):
        names += [("", " ".join(words[-length:])) for length in range(_LONGEST_NAME, 0, -1)]
    return next((pair for pair in names if _entry(pair[1])), ("", ""))


def spells_in_a_cell(cell: str) -> tuple[Counter[str], list[str]]:
    """Counts the spells of a list such as "web, magic missile x2", and gives the items that name no built-in spell."""
    copies = Counter[str]()
    unknown = []
    for item in re.split(r"[,;]", cell):
        item = item.strip(" .")
        name, count = _counted(item[:_LONGEST_ITEM])
        spell = spell_named(name)
        if spell:
            copies[spell] += count
        elif item:
            unknown.append(item)
    return copies, unknown


def _counted(item: str) -> tuple[str, int]:
    after = _COUNT_AFTER.fullmatch(item)
    if after:
        return after[1], int(after[2])
    before = _COUNT_BEFORE.fullmatch(item)
    if before:
        return before[2], int(before[1])
    return item, 1
