"""A class's spells go under `prepared` or `known`, and spend its slots. Others are powers with their own uses."""

import re

from rules import limits
from rules.d20.model.classes import CLASS_WORDS
from rules.d20.model.spells_per_day import SPELLCASTING
from rules.d20.notation.character_keys import read_classes
from rules.refusal import Refusal
from saves.importers.draft import Draft
from saves.importers.powers.spell_lists import Spell, SpellList, read_spell_list
from saves.library.active import active_spells
from saves.library.powers.book import Book
from saves.library.powers.entries import built_in

_WITHOUT_CANTRIPS = ("paladin", "ranger")


def add_spells(title: str, listed: str, draft: Draft) -> None:
    """The whole list also stays in the notes, since not every spell is built in."""
    spell_list = read_spell_list(f"{title}: {listed}")
    classes = _casting_classes(draft)
    caster = _caster(f"{title} {listed[:60]}", spell_list, classes)
    added = _add_to_slots(spell_list, caster, classes, draft) if caster else _add_as_powers(spell_list, draft)
    for spell in added:
        if spell.is_cast:
            _add_as_active(spell.name, draft)
    draft.special_attacks[title] = "power" if added else "note"
    draft.describe(title, listed.lstrip(": "))


def _add_as_active(name: str, draft: Draft) -> None:
    """A block's totals hold the spells that it marks as already cast. The GM casts one that needs a choice."""
    try:
        (spell,) = active_spells(Book(built_in()), [name], (), in_french=False)
    except Refusal:
        spell = None
    if spell is None or spell.power.choices:
        draft.warn("statblock.not-active", spell=name)
    else:
        active = tuple(dict.fromkeys((*draft.values.get("active", ()), name)))
        draft.values |= {"active": active, "active_counted": True}


def _casting_classes(draft: Draft) -> dict[str, int]:
    classes = read_classes(draft.values["class"]) if "class" in draft.values else ()
    return {name: level or 0 for name, level in classes if name in SPELLCASTING}


def _caster(heading: str, spell_list: SpellList, classes: dict[str, int]) -> str:
    """Gives the class whose slots the list spends, if the sheet has them. With no class, slots are a sorcerer's."""
    if all(spell.level is None for spell in spell_list.spells):
        return ""
    fitting = [name for name in classes if SPELLCASTING[name].prepares != spell_list.is_known]
    named = [name for name in map(CLASS_WORDS.exact, re.findall(r"[^\W\d]+", heading)) if name in SPELLCASTING]
    if named and named[0] in fitting:
        return named[0]
    if len(fitting) == 1 and not named:
        return fitting[0]
    if spell_list.is_known and spell_list.slots and not classes:
        return "sorcerer"
    return ""


def _add_to_slots(spell_list: SpellList, caster: str, classes: dict[str, int], draft: Draft) -> list[Spell]:
    if len(classes) <= 1 and spell_list.caster_level:
        draft.put("caster_level", spell_list.caster_level)
    if spell_list.slots and classes.get(caster, 0) == max(classes.values(), default=0):
        draft.put("slots", [0] * (caster in _WITHOUT_CANTRIPS and spell_list.slots[0] > 0) + spell_list.slots)
    key = "known" if spell_list.is_known else "prepared"
    added = []
    for spell in sorted(spell_list.spells, key=lambda spell: -(spell.level or 0)):  # the highest get the room
        words = [spell.name, f"x{spell.copies}" * (spell.copies > 1 and key == "prepared"), _dc(spell)]
        if spell.level == 0 and spell_list.has_endless_cantrips:
            words.append("at will")
        if draft.add_power(" ".join(filter(None, words)), key):
            added.append(spell)
    if len(draft.lists[key]) == limits.LIST and len(added) < len(spell_list.spells):
        draft.warn("statblock.spells-left", n=len(spell_list.spells) - len(added))
    return added


def _add_as_powers(spell_list: SpellList, draft: Draft) -> list[Spell]:
    """Without a caster level, the SRD takes the creature's Hit Dice."""
    level = spell_list.caster_level or draft.values.get("level", 1)
    added: dict[str, Spell] = {}
    for spell in spell_list.spells:
        uses = spell.uses
        if (spell.level and not spell_list.is_known) or (uses and spell.copies > 1):
            uses = f"{spell.copies}/day"
        words = [spell.name, uses, f"level {spell.caster_level or level}", _dc(spell)]
        if spell.name not in added and draft.add_power(" ".join(filter(None, words))):
            added[spell.name] = spell
    return list(added.values())


def _dc(spell: Spell) -> str:
    return f"dc {spell.dc}" if spell.dc else ""
