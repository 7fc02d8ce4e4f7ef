"""Obsidian's Fantasy Statblocks keeps a creature as YAML, in a fence or in a note's front matter."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from rules import limits
from rules.notation.words import fold
from rules.refusal import Refusal
from saves.importers.block import Block, Source, refuse_if_too_long, refuse_too_many
from saves.importers.formats import pages, records
from saves.importers.labels import letters
from saves.importers.markup.markdown import FRONT_MATTER, without_links
from saves.importers.paragraphs import Paragraph, titled
from saves.importers.text import cleaned

_FENCE = re.compile(r"^([> ]{0,8})(?:```|~~~)+ ?statblock[ \t]*\n((?s:.*?))(?:^[> ]*(?:```|~~~)[`~]*|\Z)", re.M)

_ENTRY = re.compile(r"^([^\s:#-][^:\n]{0,60}):(?!\S)((?s:.*?))(?=\n[^ \t\n-]|\Z)", re.M)
_FILLED_KEY = re.compile(r"^([a-z0-9_]+|HP|AC):(?: |\n *- )", re.M)
_AN_ATTACK = re.compile(r"[+-][0-9][0-9/+-]*(?: [a-z]+){0,2} ?\([0-9]")
# The plugin's examples word an attack as the fifth edition does.
_TO_HIT = re.compile(r"(?P<mode>[\w :]{0,40})(?P<bonus>[+-][0-9]+) to hit.{0,80}?Hit: (?P<damage>[^.]{1,200})\.?")
_AVERAGE = re.compile(r"[0-9]+ \(([^()]*)\)")
_A_DEFENCE = re.compile(
    r"(?:Regeneration|Fast Healing|Damage Reduction|Spell Resistance|DR|SR) [0-9]|Immun\w+ to ", re.I
)
_WEAPON_FIELDS = ("attack", "full_attack", "melee", "ranged")
_PARENT = "extends|monster|creature"
_LONGEST_ENTRY = 20_000
_LONGEST_SOURCE = 40_000


def applies(text: str) -> bool:
    return bool(_sources(text))


def read(source: Source) -> list[Block]:
    refuse_if_too_long(source.text)
    statblocks = _sources(source.text)
    refuse_too_many(len(statblocks))
    blocks = [_block(*_inherit(statblock, source)) for statblock in statblocks]
    if statblocks == [source.text]:
        return blocks
    # A note may give the same creature as YAML and as text.
    in_text = pages.read_markdown(Source(_FENCE.sub("", FRONT_MATTER.sub("", source.text))))
    if in_text:
        blocks = [block for block in blocks if block.name]
    names = {fold(block.name) for block in blocks}
    return blocks + [block for block in in_text if fold(block.name) not in names]


def _sources(note: str) -> list[str]:
    """Gives the YAML of each creature."""
    found = [re.sub(rf"(?m)^{re.escape(fence[1])}", "", fence[2]) for fence in _FENCE.finditer(note)]
    front = FRONT_MATTER.match(note)
    bare = front[1] if front else note
    keys = {records.field_of(key) for key in _FILLED_KEY.findall(bare[:_LONGEST_ENTRY])}
    is_whole = keys >= {"hp", "ac"} and keys & {"abilities", "con"}
    if not (front or re.match(r"\s*(?:name|layout): ", note)) or not (is_whole or "\nextends:" in bare):
        return found
    # A fence may do no more than show the creature of the front matter.
    others = [each for each in found if _value(each, _PARENT) != _value(bare, "name") or _value(each, "name")]
    return others or [bare]


def _value(statblock: str, keys: str) -> str:
    found = re.search(rf"(?m)^(?:{keys}): *(.{{1,200}})", statblock)
    return without_links(found[1]).strip(" \"'[]") if found else ""


@lru_cache(maxsize=1)  # every note of an import has the same neighbours
def _by_name(notes: tuple[str, ...]) -> dict[str, str]:
    return {fold(_value(statblock, "name")): statblock for note in notes for statblock in _sources(note)}


def _inherit(statblock: str, source: Source) -> tuple[list[tuple[str, Any]], str]:
    """Gives its entries over those of its parents, and the name of a parent that no note describes."""
    if len(statblock) > _LONGEST_SOURCE:
        raise Refusal("statblock.too-long", longest=_LONGEST_SOURCE)
    chain = [statblock]
    parent = _value(statblock, _PARENT)
    while parent and len(chain) < limits.NESTING:
        found = _by_name(tuple(source.neighbours) or (source.text,)).get(fold(parent))
        if found is None or found in chain:
            break
        chain.append(found)
        parent = _value(found, _PARENT)
    entries: list[tuple[str, Any]] = []
    for each in reversed(chain):
        entries = _overlaid(entries, list(_entries(without_links(each[:_LONGEST_SOURCE]))))
    return entries, parent


def _overlaid(inherited: list[tuple[str, Any]], own: list[tuple[str, Any]]) -> list[tuple[str, Any]]:
    """A key replaces its parent's. With a + it adds to the parent's list, and with a - it takes away by name."""
    replaced = {letters(key) for key, _ in own if not key.endswith(("+", "-"))}
    removed = {fold(_flat(_named(item)["name"])) for key, items in own if key.endswith("-") for item in items}
    kept = []
    for key, value in inherited:
        if isinstance(value, list) and removed:
            value = [item for item in value if fold(_flat(_named(item)["name"])) not in removed]
        if letters(key) not in replaced:
            kept.append((key, value))
    return kept + [(key.removesuffix("+"), value) for key, value in own if not key.endswith("-")]


def _block(parsed: list[tuple[str, Any]], base: str) -> Block:
    entries: list[tuple[str, str]] = []
    described: list[Paragraph] = []
    for key, value in parsed:
        field = records.field_of(key)
        if field in ("paragraphs", "actions") and isinstance(value, list):
            value = [_named(item) for item in value]
        if field in ("paragraphs", "actions", "special", "attack") and _is_described(value):
            for item in value:
                paragraph = titled(cleaned(_flat(item["name"])), cleaned(_flat(item.get("desc", ""))))
                entries.append(_entry_of(paragraph, field))
                if _A_DEFENCE.match(paragraph.title):
                    entries.append(("special qualities", paragraph.title))
                described.append(paragraph)
        elif field == "spells" and _is_described(value):
            levels = [f"{_flat(item['name'])}-{_flat(item.get('desc', ''))}".lstrip("-") for item in value]
            entries.append((key, " ".join(levels)))
        elif field == "actions":
            entries.append(("special attacks", _flat(value)))
        elif field or not re.search(r"\b(?:DC|DD) ?[0-9]", _flat(value)):
            entries.append((key, _flat(value)))
        else:
            # A key of the GM's own, with a DC in it, is a special attack.
            described.append(titled(key.replace("_", " "), cleaned(_flat(value))))
            entries.append(("special attacks", described[-1].title))
    block = records.block_of(entries)
    block.described = described
    block.base = base
    block.name = block.name or base
    return block


def _entries(source: str) -> Iterator[tuple[str, Any]]:
    """Each key is parsed apart, since hand-made YAML often has a line that no parser takes."""
    for entry in _ENTRY.finditer(source):
        yield entry[1].strip("\"' "), _parsed(entry[2].rstrip())


def _named(item: Any) -> Any:
    """The plugin also takes a trait as a pair, and a GM may write it as a table of one key, or as one line."""
    if isinstance(item, dict) and "name" in item:
        return item
    if isinstance(item, dict) and len(item) == 1:
        return {"name": next(iter(item)), "desc": list(item.values())}
    if isinstance(item, list) and item:
        return {"name": item[0], "desc": item[1:]}
    name, _, description = _flat(item).partition(": ")
    return {"name": name, "desc": description}


def _is_described(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) and "name" in item for item in value)


def _entry_of(paragraph: Paragraph, field: str) -> tuple[str, str]:
    """The plugin's basic layout has no keys for weapons and defences. They stand among its actions and traits."""
    own_field = records.field_of(paragraph.title)
    if own_field in (*_WEAPON_FIELDS, "special", "qualities", "dr", "sr", "immune", "resist") and not paragraph.sort:
        return paragraph.title, paragraph.text
    if field == "paragraphs":
        return "special abilities", f"{paragraph.title} ({paragraph.sort or 'Ex'}): {paragraph.text}"
    hit = _TO_HIT.fullmatch(paragraph.text)
    if hit:
        mode = "ranged" if hit["mode"].lower().startswith("ranged") else "melee"
        damage = _AVERAGE.sub(r"\1", hit["damage"])
        return "attack", f"{paragraph.title} {hit['bonus']} {mode} ({damage})"
    if field == "attack" or _AN_ATTACK.match(paragraph.text):
        return "attack", f"{paragraph.title} {paragraph.text}"
    return "special attacks", paragraph.title


def _parsed(value: str) -> Any:
    """The base loader gives only text, lists and tables, and runs no tag. What it cannot take stays as text."""
    import yaml

    source = f"key:{value}"
    depth = 0
    try:
        for event in yaml.parse(source, yaml.BaseLoader):
            if isinstance(event, yaml.CollectionStartEvent):
                depth += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            if isinstance(event, yaml.AliasEvent) or depth > limits.NESTING:
                return _as_text(value)
        return yaml.load(source, yaml.BaseLoader)["key"]
    except (yaml.YAMLError, ValueError, OverflowError):
        return _as_text(value)


def _as_text(value: str) -> str:
    value = re.sub(r"\n[ \t]*desc: ?", ": ", value)
    return re.sub(r"\n[ \t]*- (?:name: ?)?", "\n", value).strip().strip("[]\"'")


def _flat(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(_flat(item) or "-" for item in value)
    if isinstance(value, dict) and "name" in value:
        return f"{_flat(value['name'])} {_flat(value.get('desc', ''))}"
    if isinstance(value, dict):
        return ", ".join(f"{key} {_flat(item)}" for key, item in value.items())
    return re.sub(r"\[([^\[\]]{1,200})\]\([^()]{1,300}\)", r"\1", str(value))
