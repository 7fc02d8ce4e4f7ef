"""Every line of a block is read, or else kept in the notes. One that may matter in a fight is also named.

This looks only at the block's text and at what came of it, so it holds whatever a layout has dropped.
"""

import re
from functools import cache

from rules import limits
from rules.d20.model.sheet import SIZES, SUBTYPES, TYPES
from rules.notation.words import fold
from saves.importers.block import Block
from saves.importers.draft import Draft
from saves.importers.labels import all_labels
from saves.importers.text import cut, excerpt, masked, one_line

# The interpreter takes only numbers from these fields. It plays or notes all that the others hold.
_NUMBERS = {"hp", "hit_dice", "wounds", "init", "ac", "saves", "abilities", "cr", "base_attack", "grapple", "cmb"}
_NEXT_CLAUSE = r";|(?<=[a-z)0-9]{2})\.\s|(?<![,/(-])\n+\t?(?=[A-ZÉ])"
_WITHOUT_ATTACKS = ("speed", "reach", "senses", "feats", "immune", "resist", "weaknesses", "dr", "sr", "alignment")
_AN_ATTACK = re.compile(r"[+-][0-9]+(?: [a-z]+){0,2} ?\([0-9]+d[0-9]")
_MATTERS = re.compile(
    r"[0-9]d[0-9]|\b(?:DR|RD|SR|RM) [0-9]|(?i:\b(?:immun\w+|r[ée]g[ée]n[ée]rat\w+|fast healing|resist\w* \w+ [0-9]))"
    r"|\bD[CD] ?[0-9]"
)
# These lines describe a creature's life or its plans, whatever dice they hold.
_NO_RULE = re.compile(
    r"(?i)organi[sz]ation|treasure|trésor|advancement|évolution|possessions|(?:\w+ )?gear|équipement|skills|compétences"
    r"|(?:before|during) combat|(?:avant|pendant) le combat|morale?|tacti|base stat"
)


def keep_leftovers(block: Block, draft: Draft) -> None:
    read = [block.name, *draft.notes, *draft.descriptions, str(draft.values), str(draft.lists)]
    read += [value for field, value in block.fields.items() if field not in _NUMBERS]
    read += [f"{paragraph.title} {paragraph.text}" for paragraph in block.described]
    known = _usual_words() | _words(" ".join([*read, *block.labels.values()]))
    numbers = " ".join([block.kind, *(block[field] for field in _NUMBERS)])
    known |= {word for word in _words(numbers) if not word.isalpha()}
    known |= _words(" ".join(re.findall(r"\(([^()]*)\)", numbers)))
    doubted = [block[field] for field in _WITHOUT_ATTACKS if _AN_ATTACK.search(block[field])]
    lines = re.sub(r"(?<=[^\W\d]):?\t", ": ", block.text)
    for clause in map(one_line, [*cut(lines, _NEXT_CLAUSE), *block.asides][: 4 * limits.LIST]):
        if _words(clause) <= known:
            continue
        draft.leftovers.append(clause.strip(" .,"))
        matters = _MATTERS.search(masked(clause)) or _AN_ATTACK.search(clause)
        if matters and clause not in block.asides and not _NO_RULE.match(clause):
            doubted.append(clause)
    for clause in doubted[:3]:
        draft.warn("statblock.skipped", text=excerpt(clause))
    if doubted[3:]:
        draft.warn("statblock.more-lines", n=len(doubted) - 3)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[0-9]+d[0-9]+|[0-9]+|[a-z]{3,}", fold(text)))


@cache
def _usual_words() -> set[str]:
    return _words(" ".join([*all_labels(), *SIZES.spellings(), *TYPES.spellings(), *SUBTYPES.spellings()]))
