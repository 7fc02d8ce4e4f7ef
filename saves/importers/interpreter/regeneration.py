"""Most blocks say only in the prose under them what gets past their regeneration."""

import re
from functools import lru_cache

from rules.d20.model.damage_types import ENERGIES, TAGS, WEAPON_QUALITIES
from rules.notation.words import fold
from saves.importers.draft import Draft
from saves.importers.text import excerpt, one_line

_PARAGRAPH = re.compile(r"R[ée]g[ée]n[ée]ration(?: [0-9]{1,3})?\s{0,2}(?:\((?:Ext?|Su|Sur)\)\s{0,2}[:.]?|:)", re.I)
_HURTS = re.compile(r"(?:normal|lethal) damage|degats (?:normaux|letaux)")
_NOTHING = re.compile(r"no form of attack|aucune (?:forme d )?attaque")
_UNSURE = re.compile(r"\b(?:not|no|except|unless|only|but|if|while|ne|n|sauf|si|non)\b")
_FILLER = re.compile(r"\b(?:weapons?|spells?|effects?|artifacts?|aligned|damage|armes?|sorts?|effets?|alignees?)\b")
_ADJECTIVES = {"silvered": "silver", "argentees": "silver", "saintes": "good", "impies": "evil", "magiques": "magic"}


def read_regeneration(amount: str, aside: str, prose: str, draft: Draft) -> bool:
    """Says whether the sheet holds the whole clause."""
    named = re.findall(r"cold iron|fer froid|\w{4,}|feu", _FILLER.sub("", aside))
    is_listed = bool(named) and all(TAGS.exact(word) or word in _ADJECTIVES for word in named)
    sentence = aside if is_listed else _sentence(prose)
    words = fold(sentence)
    groups = [] if _UNSURE.search(words) else _groups(words)
    bypass = " or ".join(" and ".join(group) for group in groups)
    draft.put("regeneration", f"{amount}/{bypass or '-'}")
    if not groups and not _NOTHING.search(words):
        draft.warn("statblock.regeneration")
    elif not is_listed and any(len(group) > 1 or group[0] not in ENERGIES for group in groups):
        taken = draft.values.get("regeneration", "")
        draft.warn("statblock.regeneration-read", text=excerpt(sentence, 160), taken=taken)
    if aside.strip() and not is_listed:
        draft.warn("statblock.condition", text=excerpt(aside.strip()))
        return False
    return True


@lru_cache(maxsize=1)  # the columns of a table share their prose
def _sentence(prose: str) -> str:
    heading = _PARAGRAPH.search(prose)
    if heading is None:
        return ""
    sentences = one_line(prose[heading.end() : heading.end() + 600]).split(".")[:2]
    return next((each.strip() for each in sentences if _HURTS.search(fold(each))), "")


def _groups(words: str) -> list[tuple[str, ...]]:
    """Any one of these gets past; "good-aligned silvered weapons" must be both."""
    # Only the part that lists attacks: a fire troll's name is no weakness.
    words = re.split(r"\b(?:deals?|infligen?t?)\b", words)[0]
    words = re.split(r"\b(?:damage from|degats (?:normaux|letaux))\b", words)[-1]
    groups = []
    for part in re.split(r"[,/]|\b(?:and|or|et|ou)\b", words):
        names = re.findall(r"cold iron|fer froid|\w+", part)
        tags = [_ADJECTIVES.get(name) or TAGS.exact(name) for name in names]
        group = tuple(dict.fromkeys(tag for tag in tags if tag and tag in ENERGIES | WEAPON_QUALITIES))
        if group:
            groups.append(group)
    return list(dict.fromkeys(groups))
