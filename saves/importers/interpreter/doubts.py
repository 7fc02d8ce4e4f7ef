"""The numbers of a block follow from one another. One that does not fit was misprinted or misread, and is doubted.

The margins leave room for magic items, feats and class features, which a block need not spell out.
"""

import re

from rules.d20.model.sheet import SIZES, modifier
from rules.d20.notation.attack_lines import read_attack_line
from rules.refusal import Message
from saves.importers.block import Block, field_name
from saves.importers.draft import Draft
from saves.importers.heading import looks_like_a_name
from saves.importers.text import excerpt, masked

_SAVE_SCORES = {"fort": "con", "ref": "dex", "will": "wis"}
_SIZE_BONUSES = dict(zip(SIZES, (8, 4, 2, 1, 0, -1, -2, -4, -8), strict=True))
_HIT_DICE = re.compile(r"[0-9]{1,4} ?d ?[0-9]+(?:\)? ?(?:[+-]|plus|and|et) ?\(?[0-9]+(?:,[0-9]{3})?(?:d[0-9]+)?)*")
_TERM = re.compile(r"([+-]?) ?\b([0-9]{1,4})(?: ?d ?([0-9]{1,3}))?")


def doubt_misfits(name: str, block: Block, draft: Draft) -> None:
    if not block.is_a_record and name != "?" and not looks_like_a_name(name):
        draft.warn("statblock.odd-name", text=excerpt(block.name))
    _check_hit_points(block, draft)
    _check_armour_class(block, draft)
    if "level" in draft.values:
        _check_saves(block, draft)
        _check_attacks(draft)


def _doubt(draft: Draft, field: str, value: object, against: str, text: str) -> None:
    draft.warn("statblock.misfit", field=field_name(field), value=value, against=Message(against), text=excerpt(text))


def _modifier(draft: Draft, score: str) -> int:
    value = draft.values.get(score)
    return modifier(value) if isinstance(value, int) else 0


def _check_hit_points(block: Block, draft: Draft) -> None:
    printed = f"{block['hit_dice']} {block['hp']}".strip()
    formula = _HIT_DICE.search(re.sub(r" ?\([^()0-9]*\)", "", printed))
    if formula is None or "hp" not in draft.values or "/" in printed:
        return
    least = most = 0
    for sign, count, sides in _TERM.findall(formula[0].replace(",", "")):
        least += int(sign + count)
        most += int(sign + count) * int(sides or 1)
    if not re.search(r"[+-] ?[0-9]+(?![0-9d])", formula[0]):  # the block may leave out what Constitution adds
        from_con = _modifier(draft, "con") * draft.values.get("level", 1)
        least += min(0, from_con)
        most += max(0, from_con) + 3 * draft.values.get("toughness", 0)
    leeway = 2 * draft.values.get("level", 1)  # Pathfinder has more such bonuses
    if not least <= draft.values["hp"] <= max(1, most) + leeway:
        _doubt(draft, "hp", draft.values["hp"], "statblock.its-dice", printed)


def _check_armour_class(block: Block, draft: Draft) -> None:
    if "ac" not in draft.values:
        return
    total = draft.values["ac"]
    for other in ("touch", "flat_footed"):
        if draft.values.get(other, total) > total:
            _doubt(draft, other, draft.values[other], "statblock.its-ac", block["ac"])
    for listed in re.findall(r"\(([^()]*)\)", block["ac"])[:1]:
        parts = [re.findall(r"[+-] ?[0-9]{1,3}", part) for part in re.split("[,;]", listed)]
        is_a_sum = all(len(bonuses) == 1 for bonuses in parts) and not re.search(r"\b(?:or|ou|vs)\b", block["ac"])
        if is_a_sum and not block.is_a_record and 10 + sum(int(each.replace(" ", "")) for (each,) in parts) != total:
            _doubt(draft, "ac", total, "statblock.its-parts", block["ac"])


def _check_saves(block: Block, draft: Draft) -> None:
    level = draft.values["level"]
    from_charisma = max(0, _modifier(draft, "cha"))  # as for a paladin, or Pathfinder's undead
    for save, score in _SAVE_SCORES.items():
        if save in draft.values and isinstance(draft.values.get(score), int):
            base = draft.values[save] - _modifier(draft, score)
            if not level // 4 - 2 <= base <= 7 + level + from_charisma:
                _doubt(draft, save, f"{draft.values[save]:+}", "statblock.its-level", block["saves"])


def _check_attacks(draft: Draft) -> None:
    level = draft.values["level"]
    size = _SIZE_BONUSES[draft.values.get("size", "medium")]
    scores = [_modifier(draft, "str"), _modifier(draft, "dex")]
    lowest = draft.values.get("bab", level // 2) + size + min(scores) - 8 - level // 4
    highest = draft.values.get("bab", level) + size + max(scores) + 6 + level // 2
    for line in draft.values.get("attacks", ()):
        first, *others = read_attack_line(line)[0]
        if first.bonuses and "str" in draft.values and not lowest <= first.bonuses[0] <= highest:
            _doubt(draft, "attack", f"{first.bonuses[0]:+}", "statblock.its-level", line)
        if first.damage and not first.ranged and first.damage[0].formula.flat < min(0, scores[0]) - 1:
            _doubt(draft, "damage", str(first.damage[0].formula), "statblock.its-level", line)
        for attack in (first, *others):
            is_odd = re.search(r"(?i)^(?:full|atk|or|and|ou|et)\b|[:;]|[a-z]{3}\. ", masked(attack.name))
            holds_another_attack = re.search(r"(?<![0-9])[+-][0-9]+ ?(?:melee|ranged|\()", attack.rider)
            if is_odd or holds_another_attack or len(masked(attack.name).split()) > 9:
                draft.warn("statblock.odd-attack", text=excerpt(line))
