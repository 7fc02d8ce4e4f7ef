"""A true dragon has two tables with a row for each age: one of numbers, and one of abilities.

The rows are found by their shape, since a PDF gives each cell on a line of its own.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from rules.d20.model.damage_types import ENERGIES, TAGS
from rules.d20.model.sheet import modifier
from saves.importers.block import Block, BlockStart
from saves.importers.heading import last_name
from saves.importers.labels import any_of, letters
from saves.importers.paragraphs import paragraphs
from saves.importers.text import excerpt, is_blank, one_line

_DATA = tomllib.loads(Path(__file__).with_name("dragons.toml").read_text(encoding="utf-8"))
_AGES = {letters(age): rank for language in ("en", "fr") for rank, age in enumerate(_DATA[language]["ages"])}
_AGE = rf"\b(?i:{any_of(_DATA['en']['ages'] + _DATA['fr']['ages'])})"
_BONUS = r"[+-]?\s?[0-9]{1,3}"
_NUMBERS = re.compile(
    rf"\b(?P<size>TP|TG|Gig|[TSMLHGCP])\s+(?P<dice>[0-9]{{1,2}}d12(?:\s?\+\s?[0-9]{{1,4}})?)\s*"
    rf"(?:\((?P<hp>[0-9,]{{1,5}})(?:\s?hp|\s?pv)?\)\s+)?(?P<scores>(?:[0-9]{{1,2}}\s+){{6}})"
    rf"(?P<base>{_BONUS}\s?/\s?{_BONUS})\s+(?P<attack>{_BONUS})\s+(?P<saves>(?:{_BONUS}\s+){{3}})"
    r"(?P<breath>[0-9]{1,2}d[0-9]{1,2})?\s*(?:\((?P<dc>[0-9]{1,2})\)|-)?(?:\s+(?P<presence>[0-9]{2})\b(?!d))?"
)
_ABILITIES = re.compile(r"(?P<init>[+-][0-9]{1,2}) (?P<ac>[0-9]{1,2}) ?\(")
_AFTER_AC = re.compile(
    r"(?:footed|dépourvu) ?[0-9]+ (?P<gained>.*?) ?(?P<caster>-|[0-9]+\w{0,2}) (?P<sr>-|[0-9]+)(?: |$)"
)
_REDUCTION = re.compile(r"(?:DR|damage reduction|réduction des dégâts) \(?[0-9]+/\w+\)?", re.I)
_KIND = re.compile(r"^\t?Dragon (\([^()]{1,60}\))$", re.M)
_RATINGS = re.compile(r"(?:Challenge\sRatings?|Facteur\sde\spuissance)\s?:?\s([^:]{1,400})", re.I)
_ALIGNMENT = re.compile(r"^\t?Aligne?ment ?:?\s(.*)", re.M)
_TITLE = re.compile(r"^(.{0,60}?\bDragon)s?(?: by Age|( .{1,30}))$", re.M | re.I)
_LONGEST_HEAD = 8_000
_SECONDARY_PENALTY = 5


def places(text: str) -> Iterator[BlockStart]:
    floor = 0
    for rows in _tables(text):
        floor = max(floor, rows[0].start() - _LONGEST_HEAD)
        head = text[floor : rows[0].start()]
        kinds = list(_KIND.finditer(head))
        titles = list(_TITLE.finditer(head))
        dragon = Block("")
        start = len(head)
        if kinds:
            start, dragon.name = last_name(head[: kinds[-1].start()])
            dragon.kind = kinds[-1][1]
        elif titles:
            start = titles[-1].start()
            dragon.name = titles[-1][1] + (titles[-1][2] or "")
        yield BlockStart(floor + start, rows[-1].end(), partial(_read, text, floor + start, dragon, rows))
        floor = rows[-1].end()


def is_named_in(text: str) -> bool:
    return bool(re.search(r"by Age$|Hit Dice \(hp\)|DV \(pv\)", text, re.M))


def _tables(text: str) -> Iterator[list[re.Match[str]]]:
    rows: list[re.Match[str]] = []
    if "d12" not in text:
        return
    for row in _NUMBERS.finditer(text):
        if rows and (row.start() - rows[-1].end() > 400 or len(rows) == len(_DATA["en"]["ages"])):
            yield rows
            rows = []
        rows.append(row)
    if rows:
        yield rows


def _read(text: str, start: int, dragon: Block, rows: list[re.Match[str]], end: int) -> list[Block]:
    head = one_line(text[start : rows[0].start()])
    words = _DATA["fr" if re.search(r"\bSag\b|\bDragonnet\b", head[-400:]) else "en"]
    is_reflex_first = bool(re.search(r"R[ée]f.{0,30}(?:Vig|Fort)", head[-300:]))
    ratings = _ratings(head)
    abilities = _ability_rows(one_line(text[rows[-1].end() : end][:_LONGEST_HEAD]), len(rows))
    name = dragon.name.title() if dragon.name.isupper() else dragon.name
    blocks = []
    gained: list[str] = []
    for position, row in enumerate(rows):
        age = _age(text, row, position, len(rows))
        size = dict(zip(words["sizes"], _DATA["dice"], strict=True)).get(row["size"], "")
        block = Block(f"{name}, {words['ages'][age]}", f"{size} dragon {dragon.kind}", prose=text[start:end])
        block.shares_prose = True
        block.add("alignment", "".join(_ALIGNMENT.findall(text, start, rows[0].start())[:1]))
        block.add("cr", ratings.get(age, ""))
        _add_numbers(block, row, words, is_reflex_first)
        _add_attacks(block, row, words, _DATA["dice"].get(size, []))
        if abilities:
            _add_abilities(block, abilities[position], gained)
        blocks.append(block)
    return blocks


def _age(text: str, row: re.Match[str], position: int, count: int) -> int:
    """A whole table goes by its order, since a page's end may cut an age's name in two."""
    named = re.search(rf"({_AGE})\s+$", text[max(0, row.start() - 30) : row.start()])
    if named and count < len(_DATA["en"]["ages"]):
        return _AGES.get(letters(named[1]), position)
    return position


def _ratings(head: str) -> dict[int, str]:
    listed = "".join(_RATINGS.findall(head)[-1:])
    ratings: dict[int, str] = {}
    for age, rating in re.findall(rf"({_AGE}) ([0-9]{{1,2}})\b", listed):
        ratings.setdefault(_AGES.get(letters(age), -1), rating)
    return ratings


def _add_numbers(block: Block, row: re.Match[str], words: dict[str, Any], is_reflex_first: bool) -> None:
    # A page's end may put the hit points and the DC after the rest of their row.
    late = re.match(r"[^()]{0,30}\(([0-9]+)\)", row.string[row.end() : row.end() + 40])
    points = row["hp"] or (late[1] if late else "")
    block.add("hit_dice", f"{one_line(row['dice'])} ({points})")
    scores = zip(words["scores"], row["scores"].split(), strict=True)
    block.add("abilities", ", ".join(f"{name} {score}" for name, score in scores))
    block.add("base_attack", one_line(row["base"]))
    names = ("Ref", "Fort", "Will") if is_reflex_first else ("Fort", "Ref", "Will")
    saves = zip(names, re.findall(_BONUS, row["saves"]), strict=False)
    block.add("saves", ", ".join(f"{name} {bonus.strip()}" for name, bonus in saves))


def _add_attacks(block: Block, row: re.Match[str], words: dict[str, Any], dice: list[str]) -> None:
    """The bite adds the Strength bonus, claws and wings half of it, and the tail and a crush one and a half."""
    strength = modifier(int(row["scores"].split()[0]))
    half = min(strength, strength // 2)
    more = max(strength, strength * 3 // 2)
    damages = [
        f"{die}{bonus:+}".removesuffix("+0")
        for die, bonus in zip(dice, (strength, half, half, more, more, more), strict=False)
    ]
    bonus = int("".join(row["attack"].split()))
    attacks: list[str] = []
    for weapon, damage in zip(words["weapons"], damages, strict=False):
        penalty = _SECONDARY_PENALTY if attacks else 0
        attacks.append(f"{weapon} {bonus - penalty:+} melee ({damage})")
    block.add("attack", "".join(attacks[:1]))
    block.add("full_attack", ", ".join(attacks))
    hit_dice = int(row["dice"].partition("d")[0])
    dc = row["dc"] or 10 + hit_dice // 2 + modifier(int(row["scores"].split()[2]))  # as the SRD works it out
    if row["breath"]:
        block.add("special", words["breath"].format(damage=f"{row['breath']} {_energy(block.prose)}".strip(), dc=dc))
    for attack, damage in zip(("crush", "sweep"), damages[4:], strict=False):
        block.add("special", words[attack].format(damage=damage, dc=dc))
    if row["presence"]:
        block.add("special", words["presence"].format(dc=row["presence"]))


def _energy(prose: str) -> str:
    """Only the paragraph on the breath says what it is made of."""
    for paragraph in paragraphs(prose):
        if letters(paragraph.title) in ("breathweapon", "souffle"):
            words = re.findall(r"\w+", paragraph.text)
            return next((word for word in words if TAGS.exact(word) in ENERGIES and word not in ("son", "force")), "")
    return ""


def _ability_rows(text: str, count: int) -> list[str]:
    """Each row runs from its speed to the next row's age."""
    middles = list(_ABILITIES.finditer(text))[:count]
    if len(middles) < count:
        return []
    starts = []
    floor = 0
    for middle in middles:
        ages = list(re.finditer(rf"(?:{_AGE}|Grand|Très|Very|Great|Mature) (?=[0-9])", text[floor : middle.start()]))
        if ages:
            starts.append((floor + ages[-1].start(), floor + ages[-1].end()))
        else:
            starts.append((middle.start(), middle.start()))
        floor = middle.end()
    stops = [start for start, _ in starts[1:]] + [floor + 300]
    return [text[start:stop] for (_, start), stop in zip(starts, stops, strict=True)]


def _add_abilities(block: Block, row: str, gained: list[str]) -> None:
    """A dragon keeps what it gained at each earlier age, but a better damage reduction replaces the last."""
    middle = _ABILITIES.search(row)
    if middle is None:
        return
    after = _AFTER_AC.search(row, middle.end())
    block.add("speed", row[: middle.start()].strip())
    block.add("init", middle["init"])
    block.add("ac", row[middle.start("ac") : after.start("gained") if after else None].strip())
    if after is None:  # a page's end has shuffled the row
        block.warn("statblock.skipped", text=excerpt(row[middle.end() :]))
        _gain(gained, "".join(_REDUCTION.findall(row)))
    else:
        _gain(gained, after["gained"])
        if not is_blank(after["sr"]):
            block.add("sr", after["sr"], "SR")
        if not is_blank(after["caster"]):
            block.add("caster_level", re.sub(r"\D", "", after["caster"]))
    block.add("qualities", "; ".join(each for each in gained if not is_blank(each)))


def _gain(gained: list[str], abilities: str) -> None:
    if _REDUCTION.search(abilities):
        gained[:] = [_REDUCTION.sub("", each) for each in gained]
    gained.append(abilities)
