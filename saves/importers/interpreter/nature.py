"""A block's heading gives size, type, alignment and class, and the rules give a creature traits for them."""

import re

from rules.d20.model.damage_types import TAGS
from rules.d20.model.sheet import SUBTYPES, TYPES
from rules.notation.words import fold
from saves.importers.block import Block, field_name
from saves.importers.draft import Draft
from saves.importers.heading import KIND, LONE_SIZE, LONE_TYPE
from saves.importers.labels import labels, letters
from saves.importers.text import excerpt

_NO_ANATOMY = ("critical", "sneak", "stun", "poison", "sleep", "paralysis")
_NO_LIFE = (*_NO_ANATOMY, "nonlethal", "disease", "mind-affecting")
TRAITS = {
    "construct": _NO_LIFE,
    "undead": _NO_LIFE,
    "elemental": _NO_ANATOMY,
    "ooze": (*_NO_ANATOMY, "mind-affecting"),
    "plant": (*_NO_ANATOMY, "mind-affecting"),
    "dragon": ("sleep", "paralysis"),
    "swarm": ("critical", "sneak"),
}
OPPOSITES = {"fire": "cold", "cold": "fire"}

_ALIGNMENTS = ("good", "evil", "lawful", "chaotic")
_TYPES = {letters(word): TYPES.exact(word) for word in TYPES.spellings()}
_INITIALS = re.compile(r"\b(?:[LNC][GNEBM]|N)\b")
_FRENCH_INITIALS = str.maketrans("BM", "GE")


def read_nature(block: Block, draft: Draft) -> None:
    heading = KIND.search(block.kind)
    kind = _size_and_type(block.kind, heading, draft)
    if kind in (None, "humanoid"):
        kind = _size_of_its_race(block, draft) or kind
    if kind is None and "size" not in draft.values and not block["cr"] and not block.base:
        kind = "humanoid"  # it is a player's sheet
        draft.put("size", "medium")
        draft.warn("statblock.medium-humanoid")
    if kind is None:
        draft.warn("statblock.absent", field=field_name("type"))
    else:
        _traits(kind, block, draft)
    if draft.values.get("mindless"):
        draft.add("immune", "mind-affecting")
    for subtypes in re.findall(r"\(([^()]*)\)", heading[0] if heading else block.kind):
        for subtype in subtypes.split(","):
            _subtype(subtype.strip(), draft)
    _alignment(block, draft)


def _size_and_type(text: str, heading: re.Match[str] | None, draft: Draft) -> str | None:
    """Puts the size on the sheet, and gives the type. Notes may give the two apart."""
    if heading:
        draft.put("size", re.sub("^Col$", "C", heading["size"] or heading["size_fr"] or heading["size_before"]))
        return _TYPES.get(letters(heading["type"] or heading["type_fr"]))
    size = LONE_SIZE.search(text)
    if size:
        draft.put("size", size["size"] or size["size_fr"])
    kind = LONE_TYPE.search(text)
    if kind:
        return _TYPES.get(letters(kind[0]))
    return None


def _size_of_its_race(block: Block, draft: Draft) -> str | None:
    """Gives the type of the first race that the heading names. Its size counts if no other is given."""
    races = labels("races")
    for word in re.findall(r"[\w-]+", f"{block.kind} {block.name}".lower()):
        if word in races:
            if "size" not in draft.values:
                draft.put("size", races[word])
                draft.warn("statblock.size-of-race", race=word)
            return "humanoid"
    return None


def _traits(kind: str, block: Block, draft: Draft) -> None:
    draft.put("type", kind)
    if kind in ("construct", "undead") and not re.search(r"\bCon", block["abilities"], re.I):
        draft.put("con", "none")
        draft.warn("statblock.no-con")
    is_living_construct = kind == "construct" and draft.values.get("con") != "none"
    if not is_living_construct:
        draft.add("immune", *TRAITS.get(kind, ()))


def _subtype(printed: str, draft: Draft) -> None:
    subtype = SUBTYPES.exact(printed)
    if subtype is None:
        if printed:
            draft.notes.append(printed)
        if any(TAGS.exact(word) in (*_ALIGNMENTS, *OPPOSITES) for word in printed.split()):
            draft.warn("statblock.not-played", text=excerpt(printed))
        return
    draft.add("subtypes", subtype)
    if subtype == "swarm":
        draft.put("type", "swarm")
        draft.add("immune", *TRAITS["swarm"])
        if draft.values.get("size") in ("fine", "diminutive"):
            draft.add("immune", "weapons")
    elif subtype in OPPOSITES:
        draft.add("immune", subtype)
        draft.add("vulnerable", OPPOSITES[subtype])
    elif subtype in _ALIGNMENTS:
        draft.add("strikes_as", subtype)


def _alignment(block: Block, draft: Draft) -> None:
    """A choice of alignments is left to the GM."""
    initials = _INITIALS.findall(block["alignment"]) or _INITIALS.findall(block.kind)
    words = fold(re.sub(r"\(.*", "", block["alignment"])).split()
    parts = [tag for tag in map(TAGS.exact, words) if tag in _ALIGNMENTS]
    if len(initials) == 1:
        draft.put("alignment", initials[0].translate(_FRENCH_INITIALS))
    elif parts and not {"any", "or", "ou"} & set(words):
        order = next((part[0].upper() for part in parts if part in ("lawful", "chaotic")), "N")
        morals = next((part[0].upper() for part in parts if part in ("good", "evil")), "N")
        draft.put("alignment", order + morals)
