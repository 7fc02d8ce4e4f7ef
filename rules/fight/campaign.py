"""From one fight to the next, the party arrives as it left."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules.dice.rolling import lowest
from rules.fight import effects, roster
from rules.fight.action import Outcome, resolve
from rules.fight.play import AnyPlay
from rules.fight.state import Creature, Fight, Options
from rules.fight.system import AnySystem


def new_fight(
    system: AnySystem, title: str, options: Options, recruits: Sequence[Creature] = (), after: Fight | None = None
) -> Outcome:
    """A fight that has not started. With `after`, its party, their owed rolls and the clock come along."""
    party = _party(system, after) if after else []

    def gather(play: AnyPlay) -> None:
        roster.arrive(play, [*party, *recruits])
        ids = {old.id: new for old, new in zip(party, play.creatures, strict=False)}
        for roll in after.owed if after else ():
            if roll.creature in ids and system.outlasts_the_fight(roll):
                play.owed.append(replace(roll, creature=ids[roll.creature]))

    empty = Fight(system=system.name, title=title, options=options, clock=after.clock if after else 0)
    return resolve(system, empty, gather, lowest, rehearsal=True)


def _party(system: AnySystem, fight: Fight) -> list[Creature]:
    """A dead PC may yet be raised, so only dead allies stay behind."""
    members = (
        creature
        for creature in sorted(fight.creatures, key=lambda creature: creature.id)
        if creature.side == "pc" or (creature.side == "ally" and system.state(creature) != "dead")
    )
    return [
        replace(
            creature,
            seen_number=None,
            initiative=None,
            last_turn=0,
            surprised=False,
            holding="",
            last_target=None,
            effects=tuple(effects.carried_over(effect, fight) for effect in creature.effects),
        )
        for creature in members
    ]
