"""A title may hold more than a name: a number in a list, a label, a challenge rating."""

import re

from rules import limits
from rules.notation import values
from saves.importers.block import Block
from saves.importers.draft import Draft
from saves.importers.text import cleaned, excerpt, one_line

_BEFORE = re.compile(
    r"^(?:[0-9]{1,3}[.)] |[^\w\"'«(\[?#]+ |About |[0-9]{1,2} (?=.*s$)"
    r"|(?:Creature|Monster|Name|Créature|Monstre|Nom) ?: )"
)
_LINK = re.compile(r" ?[(\[<]?https?://\S+")
_RATING = re.compile(r"[(\[]?\b(?:CR|FP) ?:? ?([0-9]{1,2}(?:/[0-9]{1,2})?)[)\]]?$")
# A site may glue the title of its page to that of the block.
_TWICE = re.compile(r"([A-ZÉ].{2,80}[a-zé)])\1$")
_SMALL_WORDS = re.compile(r"(?<= )(?:(?:Of|The|And|De|Des|Du|La|Le|Les|Et|À|Au|Aux)(?= )|[DL](?='))|'S\b")


def read_name(block: Block, draft: Draft) -> str:
    """A challenge rating that ends the title goes to its own field."""
    name = _BEFORE.sub("", _LINK.sub("", values.text(one_line(cleaned(block.name[:400])))).strip(" :;,"))
    rating = _RATING.search(name)
    if rating and rating.start():
        block.fields["cr"] = block["cr"] or rating[1]
        name = name[: rating.start()]
    name = name.strip(" :;,/-")
    twice = _TWICE.search(name)
    if twice:
        name = twice[1]
    if not any(letter.isalpha() for letter in name):
        draft.warn("statblock.no-name")
        return "?"
    if len(name) > limits.NAME:
        draft.warn("statblock.cut-short", text=excerpt(name, 40), longest=limits.NAME)
    if name.isupper():
        name = _SMALL_WORDS.sub(lambda word: word[0].lower(), name.title())
    return excerpt(name, limits.NAME)
