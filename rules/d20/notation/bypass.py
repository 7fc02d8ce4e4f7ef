"""The notation that damage reduction and regeneration share."""

import re
from functools import lru_cache

from rules.d20.model.damage_types import TAGS
from rules.d20.model.guards import Guard
from rules.notation import values
from rules.notation.words import fold, plain
from rules.refusal import Refusal


@lru_cache(maxsize=256)
def read_guard(text: str) -> Guard:
    """Reads 5, 5/-, 10/cold iron and good, 5/fire or acid, and the same in French."""
    match = re.fullmatch(r"\+?([0-9]{1,6}) *(?:/(.*))?", plain(text).strip())
    if match is None:
        raise Refusal("value.not-guard", value=text[:40])
    amount = int(match[1])
    bypass = fold(match[2] or "")
    if bypass in ("", "none", "aucun"):
        return Guard(amount)
    read_tag = values.choice(TAGS)
    groups = []
    for group in re.split(r",? (?:or|ou) |,", bypass):
        groups.append(tuple(read_tag(word) for word in re.split(r" (?:and|et) ", group)))
    return Guard(amount, tuple(groups))
