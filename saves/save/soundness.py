"""The app never writes a save that it would refuse to open: what an action changes is first read back."""

from rules.fight.state import Creature, Fight
from rules.refusal import Refusal
from rules.systems import system_named
from saves.save import tables


def refuse_if_unreadable(fight: Fight, sound: Fight | None = None) -> None:
    """Whatever it shares with the `sound` fight is not looked at again."""
    system = system_named(fight.system)
    known: dict[int, Creature] = {each.id: each for each in sound.creatures} if sound else {}
    has_new_options = sound is None or sound.options != fight.options
    changed = [each for each in fight.creatures if has_new_options or known.get(each.id) is not each]
    sheets = {tables.sheet_of(known[each.id]) for each in changed if each.id in known}
    name = ""
    try:
        tables.read_head(system, tables.head_of(fight))
        for creature in changed:
            name, sheet = creature.name, tables.sheet_of(creature)
            tables.read_creature(system, fight.options, tables.table_of(creature), sheet if sheet in sheets else None)
            sheets.add(sheet)
        if any(each.id not in known or _marks(known[each.id]) != _marks(each) for each in changed):
            for index, clash in tables.clashes(list(fight.creatures)):
                name = fight.creatures[index].name
                raise clash
    except Refusal as refusal:
        raise Refusal("file.would-be-unreadable", creature=name, cause=refusal) from None


def _marks(creature: Creature) -> tuple[str, str]:
    return creature.name, creature.handle
