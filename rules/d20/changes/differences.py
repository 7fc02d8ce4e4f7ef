"""What a change did to a sheet, for the GM to read before trusting it."""

import re

from rules.d20.changes import basics
from rules.d20.changes.attacks import attack_text
from rules.d20.model.sheet import ABILITIES, ABILITY_OF_SAVE, Sheet
from rules.fight.state import Difference


def differences(old: Sheet, new: Sheet) -> tuple[Difference, ...]:
    found = []
    before = _figures(old)
    for key, figure in _figures(new).items():
        is_now_derived = not figure and key in ("grapple", "init")
        if figure != before[key] and not is_now_derived:
            found.append(Difference(key, before[key], figure))
    had = _lists(old)
    for key, items in _lists(new).items():
        lost = ", ".join(item for item in had[key] if item not in items)
        gained = ", ".join(item for item in items if item not in had[key])
        if lost or gained:
            found.append(Difference(key, "" if key == "attacks" and gained else lost, gained, is_a_list=True))
    return tuple(found)


def _figures(sheet: Sheet) -> dict[str, str]:
    figures: dict[str, object] = {
        "type": sheet.type,
        "size": sheet.size,
        "level": sheet.level,
        "hp": sheet.hp,
        **{str(ability): sheet.score(ability) for ability in ABILITIES},
        "natural_armour": basics.natural_armour(sheet),
        "ac": sheet.usual_ac,
        "init": _signed(sheet.init),
        **{str(kind): _signed(sheet.usual_save(kind)) for kind in ABILITY_OF_SAVE},
        "bab": _signed(sheet.base_attack),
        "grapple": _signed(sheet.grapple),
        "sr": sheet.sr or None,
        "fast_healing": sheet.fast_healing or None,
        "regeneration": sheet.regeneration,
        "turn_resistance": sheet.turn_resistance or None,
        "cr": sheet.cr,
    }
    return {key: "" if figure is None else str(figure) for key, figure in figures.items()}


def _signed(bonus: int | None) -> str | None:
    return None if bonus is None else f"{bonus:+}"


def _lists(sheet: Sheet) -> dict[str, list[str]]:
    routines = [routine for line in sheet.full_attack or sheet.attacks for routine in line.value]
    return {
        "attacks": list(
            dict.fromkeys(_in_any_language(attack_text(attack)) for routine in routines for attack in routine)
        ),
        "dr": [guard.text for guard in sheet.dr],
        "resist": [resistance.text for resistance in sheet.resist],
        "immune": list(sheet.immune),
        "feats": list(sheet.feats),
        "powers": [_with_its_dc(power.label, str(power.dc or "")) for power in sheet.powers],
    }


def _in_any_language(line: str) -> str:
    return re.sub(r"(?<=\d) (melee|ranged)( touch)?", "", line)


def _with_its_dc(label: str, dc: str) -> str:
    return f"{label} ({dc})" if dc.isdecimal() else label
