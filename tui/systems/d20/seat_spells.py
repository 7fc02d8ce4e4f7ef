"""The spells that a player may cast or prepare from a seat. The GM's own library may be secret, so none is from it."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rules.d20.model.creature import Fighter
from rules.d20.model.power import Power
from rules.d20.powers import slots
from rules.d20.powers.slots import Level
from rules.notation.words import fold
from saves.library.powers.entries import built_in
from tui.systems.seat import Offer, Spell
from tui.wording.words import Words


class _Listed(NamedTuple):
    name: str
    label: str


def typed_name(power: Power) -> str:
    """Gives what `use` and `prepare` read as this very power, with its metamagic."""
    if power.metamagic or power.spell_level is not None:
        return power.pool
    return power.name


def other_spells(words: Words, fighter: Fighter) -> Iterator[Offer]:
    """Unless its sheet says which spells it knows, a caster may propose any of its class's."""
    if fighter.sheet.known:
        return
    choices = {}
    for level, each in slots.current_slots(fighter).items():
        for spell in _class_list(level, fighter.sheet.domains, words.is_french) if each.left else ():
            choices[spell.name] = f"{level.number} · {spell.label}"
    if choices:
        yield Offer(verb="use", label=words("seat.other-spell"), group="powers", choices=choices, number="total")


def spellbook(words: Words, fighter: Fighter) -> Iterator[Spell]:
    """Gives what it has prepared, and then the rest of its class's list, level by level."""
    sheet = fighter.sheet
    for level, each in slots.current_slots(fighter).items():
        if not slots.prepares(level):
            continue
        prepared = [spell for spell in sheet.prepared if slots.slot_level(sheet, spell) == level]
        filled = sum(slots.counted_apart(sheet, level).values()) + sum(spell.copies for spell in prepared)
        heading = words("seat.spell-level", name=level.class_name, slot=str(level.number), n=filled, slots=each.size)
        for spell in prepared:
            yield Spell(typed_name(spell), spell.title, heading, spell.copies, filled < each.size)
        for name, label in _class_list(level, sheet.domains, words.is_french):
            if not any(name == typed_name(spell) for spell in prepared):
                yield Spell(name, label, heading, 0, filled < each.size)


@lru_cache(maxsize=256)
def _class_list(level: Level, domains: tuple[str, ...], in_french: bool) -> list[_Listed]:
    found = []
    for entry in built_in():
        numbers = [number for name, number in entry.given.get("levels", ()) if name == level.class_name]
        if level.class_name == "cleric":
            numbers += [number for domain, number in entry.given.get("domains", ()) if domain in domains]
        if not entry.is_template and min(numbers, default=None) == level.number:
            found.append(_Listed(entry.name, entry.french if in_french and entry.french else entry.name))
    return sorted(found, key=lambda spell: fold(spell.label))
