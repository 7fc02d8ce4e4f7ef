"""A scanner takes the digits 1 and 0 for the letters l, I and O."""

import re

from saves.importers.block import Block
from saves.importers.draft import Draft

_FIELDS = ("abilities", "hp", "hit_dice", "ac", "saves", "init", "attack", "full_attack", "melee", "ranged", "special")
_GARBLED = re.compile(
    r"\b(?=[0-9d]{0,5}[lIO])(?:(?=[lIOd]{0,3}[0-9])[0-9lIO]{1,3}(?:d[0-9lIO]{1,3})?"
    r"|(?<=\b(?:Str|For|Dex|Con|Int|Wis|Sag|Cha) )[lI][lIO]?|(?<= [+-])[lIO]{1,2})\b(?!')"
)
_GLUED_SCORE = re.compile(r"\b(Str|For|Dex|Con|Int|Wis|Sag|Cha)(?=[lI][0-9])")
_DIGITS = str.maketrans("lIO", "110")


def mend_misprints(block: Block, draft: Draft) -> None:
    if block["abilities"]:
        block.fields["abilities"] = _GLUED_SCORE.sub(r"\1 ", block["abilities"])
    block.text = _GARBLED.sub(lambda number: number[0].translate(_DIGITS), block.text)
    for field in _FIELDS:
        for printed in _GARBLED.findall(block[field]):
            draft.warn("statblock.misprint", text=printed, taken=printed.translate(_DIGITS))
        if block[field]:
            block.fields[field] = _GARBLED.sub(lambda number: number[0].translate(_DIGITS), block[field])
