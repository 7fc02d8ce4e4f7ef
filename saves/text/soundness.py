"""The app never writes a save that it would refuse to open: what an action changes is first read back."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from rules.fight.state import Creature, Fight
from rules.refusal import Refusal
from rules.systems import system_named
from saves.fights.save import tables


def refuse_if_unreadable(fight: Fight, sound: Fight | None = None) -> None:
    """Whatever the fight shares with one that is known to be `sound` is not looked at again."""
    system = system_named(fight.system)
    if sound is None or replace(fight, creatures=()) != replace(sound, creatures=()):
        with _refusing():
            tables.read_head(system, tables.head_of(fight))

    before = {creature.id: creature for creature in sound.creatures} if sound else {}
    changed = list(fight.creatures)
    if sound and sound.options == fight.options:
        changed = [creature for creature in changed if creature is not before.get(creature.id)]

    sound_sheets = {tables.sheet_of(before[creature.id]) for creature in changed if creature.id in before}
    for creature in changed:
        sheet = tables.sheet_of(creature)
        known_sheet = sheet if sheet in sound_sheets else None
        with _refusing(creature.name):
            tables.read_creature(system, fight.options, tables.table_of(creature), known_sheet)
        sound_sheets.add(sheet)

    if any(_may_clash(creature, before.get(creature.id)) for creature in changed):
        for index, clash in tables.clashes(list(fight.creatures)):
            with _refusing(fight.creatures[index].name):
                raise clash


def _may_clash(creature: Creature, before: Creature | None) -> bool:
    return before is None or before.name != creature.name or before.handle != creature.handle


@contextmanager
def _refusing(creature: str = "") -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal("file.would-be-unreadable", creature=creature, cause=refusal) from None
