"""A GM's spreadsheet has columns that are no keys of a prep file, and cells that say more than a key takes."""

import re

from rules import limits
from rules.d20.model.classes import CLASS_WORDS
from rules.d20.model.spells_per_day import SPELLCASTING
from rules.notation.words import plain
from rules.refusal import Message
from saves.importers.labels import any_of, labels
from saves.importers.text import excerpt

SPELLS = "spells"
ATTACK_PARTS = ("weapon", "damage", "critical")  # they complete a column of attacks
_MODES = ("melee", "ranged")
OWN_COLUMNS = (SPELLS, "saves", *ATTACK_PARTS, *_MODES)

_SAVES = {"fort": "fort|vig", "ref": "r[ée]f", "will": "will|vol"}
_SCORES = ("str", "dex", "con", "int", "wis", "cha")
_SCORE_AND_MODIFIER = re.compile(r"(\d+) ?\([+−–-]?\d+\)")
_THREE_ACS = re.compile(
    r"(\d+)[ ,;(]+(?:touch|contact) (\d+)[ ,;]+(?:flat[- ]?footed|ff|pris au dépourvu) (\d+)\)?", re.I
)
_NUMBER_KEYS = ("level", "hp", "ac", "touch", "flat_footed", "init", "bab", "grapple", *_SAVES)
_NUMBER_AND_UNIT = re.compile(r"(?:(?:AC|CA) )?([+−–-]?\d+)(?:[.,]0+|st|nd|rd|th| ?(?:hp|pv))?", re.I)
_NUMBER_AND_REMARK = re.compile(r"([+−–-]?\d+) ?(\([^()]+\)|\*+)")
_BONUS_ALONE = re.compile(r"[+−–-]?\d+(?: ?/ ?[+−–-]?\d+)*")


def bare_header(header: str) -> str:
    """Gives "Hit Points" for "Hit Points (max)"."""
    words = re.sub(r"[_()]", " ", header)
    return " ".join(re.sub(rf"(?i)\b{any_of(labels('header_fillers'))}\b\.?", " ", words).split())


def parts_of_header(header: str) -> list[str]:
    """Gives the headers that one joins, as in "AC/Touch/FF" or "Saves (F/R/W)"."""
    listed = re.sub(r"^.*\((?=.*/)|\)$", "", header[:80])
    if re.fullmatch(r"F ?/ ?R ?/ ?W", listed, re.I):
        return list(_SAVES)
    return [part.strip() for part in listed.split("/")]


def split_armour_class(cells: dict[str, str]) -> None:
    """One cell may hold all three, as in "17 (touch 11, flat-footed 16)". A column of their own wins."""
    found = _THREE_ACS.fullmatch(cells.get("ac", ""))
    if found:
        cells["ac"] = found[1]
        cells.setdefault("touch", found[2])
        cells.setdefault("flat_footed", found[3])


def take_saves(cells: dict[str, str], name: str) -> list[Message]:
    """Three saves in one cell need their names, since English and French books give them in different orders."""
    listed = plain(cells.pop("saves", ""))
    if not listed:
        return []
    found = {
        save: re.search(rf"(?i)\b(?:{label})[^\W\d]*[ .:]*([+-]?[0-9]+)", listed) for save, label in _SAVES.items()
    }
    for save, bonus in found.items():
        if bonus:
            cells.setdefault(save, bonus[1])
    if not all(found.values()):
        return [Message("statblock.saves-skipped", who=excerpt(name), text=excerpt(listed, 40))]
    if len(re.findall("[0-9]+", listed)) > len(_SAVES):
        return [_skipped("statblock.remarks-skipped", name, [listed])]
    return []


def keep_maximum(cells: dict[str, str], name: str) -> list[Message]:
    """Hit points such as "95/107" do not say how much was vitality and how much wounds."""
    both = re.fullmatch(r"([0-9]{1,6}) ?/ ?([0-9]{1,6})", cells.get("hp", ""))
    if both is None:
        return []
    cells["hp"] = max(both.groups(), key=int)
    if both[1] == both[2]:
        return []
    return [Message("statblock.maximum-taken", who=excerpt(name), text=both[0])]


def drop_modifiers(cells: dict[str, str]) -> None:
    """A score is often written with its modifier, as in "14 (+2)"."""
    for score in _SCORES:
        both = _SCORE_AND_MODIFIER.fullmatch(cells.get(score, ""))
        if both:
            cells[score] = both[1]


def drop_bare_modifiers(cells: dict[str, str], name: str) -> list[Message]:
    """With a sign, a number under "Con" is a modifier. It would be a very low score."""
    signed = [score for score in _SCORES if re.fullmatch(r"[+−–-]\d{1,2}", cells.get(score, ""))]
    if not signed:
        return []
    return [_skipped("statblock.modifiers-skipped", name, [f"{score.title()} {cells.pop(score)}" for score in signed])]


def drop_remarks(cells: dict[str, str], name: str) -> list[Message]:
    """A number may come with a unit or a remark, as in "22 hp" or "18 (19 with Dodge)"."""
    if "bab" in cells and _BONUS_ALONE.fullmatch(cells["bab"]):
        cells["bab"] = cells["bab"].partition("/")[0].strip()  # the other attacks of a round follow from the first
    remarks = []
    for key in _NUMBER_KEYS:
        with_remark = _NUMBER_AND_REMARK.fullmatch(cells.get(key, ""))
        number = with_remark or _NUMBER_AND_UNIT.fullmatch(cells.get(key, ""))
        if with_remark:
            remarks.append(cells[key])
        if number:
            cells[key] = number[1]
    if not remarks:
        return []
    return [_skipped("statblock.remarks-skipped", name, remarks)]


def add_weapons(cells: dict[str, str], name: str) -> list[Message]:
    """Columns for melee and ranged attacks count where they give damage, and not only a bonus."""
    lines = []
    skipped = []
    for mode in _MODES:
        cell = cells.pop(mode, "")
        if re.search(r"[0-9]d[0-9]", cell):
            lines.append(re.sub(r"(?<=[0-9])(?= ?\([0-9]+d)", f" {mode}", cell))
        elif cell:
            skipped.append(cell)
    if lines:
        cells["attacks"] = " or ".join(filter(None, [cells.get("attacks"), *lines]))
    if not skipped:
        return []
    return [_skipped("statblock.weapons-skipped", name, skipped)]


def join_attack(cells: dict[str, str], name: str) -> list[Message]:
    """A bonus alone takes the weapon, the damage and the critical that stand beside it."""
    parts = {part: cells.pop(part) for part in ATTACK_PARTS if part in cells}
    if not parts:
        return []
    bonus = cells.get("attacks", "")
    if not _BONUS_ALONE.fullmatch(bonus):
        return [_skipped("statblock.cells-skipped", name, list(parts.values()))]
    if bonus[0].isdigit():
        bonus = f"+{bonus}"
    line = f"{parts.pop('weapon', '')} {bonus}"
    if "damage" in parts:
        cells["attacks"] = f"{line} ({'/'.join(parts.values())})".strip()
        return []
    cells["attacks"] = line.strip()
    if parts:
        return [_skipped("statblock.cells-skipped", name, list(parts.values()))]
    return []


def take_spells(cells: dict[str, str], name: str) -> list[Message]:
    """A caster's spells spend its slots. Those of anyone else have one use a day each time that they are listed."""
    if SPELLS not in cells:
        return []
    from saves.importers.powers.spell_lists import spells_in_a_cell

    copies, unknown = spells_in_a_cell(cells.pop(SPELLS))
    classes = [CLASS_WORDS.exact(word) for word in re.findall(r"[^\W\d]+", cells.get("class", ""))]
    casters = [SPELLCASTING[each] for each in classes if each in SPELLCASTING]
    if not casters:
        key, spells = "powers", [f"{spell} {count}/day" for spell, count in copies.items()]
    elif any(caster.prepares for caster in casters):
        key, spells = "prepared", [f"{spell} x{count}" for spell, count in copies.items()]
    else:
        key, spells = "known", list(copies)
    if spells:
        cells[key] = ", ".join(filter(None, [cells.get(key), *spells]))
    if not unknown:
        return []
    return [_skipped("statblock.spells-skipped", name, unknown)]


def _skipped(key: str, name: str, texts: list[str]) -> Message:
    return Message(key, who=excerpt(name), skipped=[excerpt(text, 40) for text in texts[: limits.LIST]])
