"""Our kits for NPCs, and each class's usual spells."""

from collections import Counter
from functools import cache
from itertools import cycle, islice
from pathlib import Path

import msgspec
import rtoml

from rules.d20.changes.npcs import Armoury, Npc
from rules.d20.model.classes import CLASS_WORDS
from rules.d20.model.sheet import Sheet
from rules.d20.powers.slots import daily_slots
from rules.notation.words import fold
from saves.text.document import Table

_ITEMS = {
    "armour": ("{}", "{}"),
    "shield": ("heavy shield{}", "écu{}"),
    "deflection": ("ring of protection +{}", "anneau de protection +{}"),
    "natural_armour": ("amulet of natural armour +{}", "amulette d’armure naturelle +{}"),
    "resistance": ("cloak of resistance +{}", "cape de résistance +{}"),
    "best_score": ("an item of {score} +{}", "un objet de {score} +{}"),
}
_SCORES_IN_FRENCH = {"str": "For", "wis": "Sag"}


@cache
def armoury() -> Armoury:
    return msgspec.convert(_book(), Armoury)


def usual_spells(sheet: Sheet) -> dict[str, list[str]]:
    """Gives `prepared` and `known` as a prep file would list them, for the sheet's classes, level and scores."""
    spells: dict[str, list[str]] = {}
    for (name, level), (size, _) in sorted(daily_slots(sheet).items()):
        choices = _book()["spells"].get(name, {})
        lists = _book()["spells"].get(choices.get("same_as", name), {}).get("lists", ())
        if not 1 <= level <= len(lists):
            continue
        if "known" in choices:
            rows = choices["known"].split()
            known = rows[min(sheet.casting_levels.get(name, sheet.level), len(rows)) - 1]
            count = int(known[level - 1 : level] or 1)
            spells.setdefault("known", []).extend(list(dict.fromkeys(lists[level - 1]))[:count])
        else:
            copies = Counter(islice(cycle(lists[level - 1]), size))
            spells.setdefault("prepared", []).extend(f"{spell} x{count}" for spell, count in copies.items())
    return spells


def race_of(base_name: str) -> Table:
    """Gives the race that a printed warrior stands for, if it is one of the characters' races."""
    races: dict[str, Table] = _book()["races"]
    for name, race in races.items():
        if fold(base_name) in (fold(name), fold(race.get("printed_in_french", ""))):
            return race
    return {}


def npc_name(base_name: str, npc: Npc, *, in_french: bool) -> str:
    race = race_of(base_name).get("french" if in_french else "name", base_name)
    if npc.main_class not in CLASS_WORDS:
        return f"{race} {npc.main_class}"
    return f"{race} {CLASS_WORDS.spelling(npc.main_class, in_french)}"


def gear_note(npc: Npc, *, in_french: bool) -> str:
    score = npc.best_score.capitalize()
    if in_french:
        score = _SCORES_IN_FRENCH.get(npc.best_score, score)
    carried = npc.items()
    items = [
        names[in_french].format(carried[key], score=score).strip() for key, names in _ITEMS.items() if key in carried
    ]
    if not items:
        return ""
    return f"{'Équipement :' if in_french else 'Gear:'} {', '.join(items)}."


@cache
def _book() -> Table:
    return rtoml.load(Path(__file__).with_name("npcs.toml"))
