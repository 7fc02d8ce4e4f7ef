"""The one projection behind everything that players see.

It copies out what is listed as public, so a new field is secret until it is named here.
`public_log` does the same for events.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from rules.fight import public_log
from rules.fight.campaign import awards
from rules.fight.events import Entry
from rules.fight.public_log import PublicEvent
from rules.fight.state import Creature, Fight, Gauge, Options
from rules.fight.system import AnySystem, Looks, Scar
from rules.fight.turns import up_next

BAR_STEPS = 10  # coarse, so that a bar does not give away a foe's pools
LAST_EVENTS = 8


class PublicCreature(Struct, frozen=True, kw_only=True):
    name: str
    number: int  # which copy it is, if the name ends with that
    handle: str
    side: str
    state: str
    acting: bool
    next: bool
    owes_dying_roll: bool
    conditions: tuple[str, ...]
    scars: tuple[Scar, ...]
    role: str
    gauges: tuple[Gauge, ...] = ()
    health: str = ""
    bar: int | None = None
    taken: int = 0
    temporary: int = 0
    nonlethal: int = 0
    abilities_lost: tuple[tuple[str, int], ...] = ()
    negative_levels: int = 0


class PublicView(Struct, frozen=True, kw_only=True):
    system: str
    title: str
    round: int
    creatures: tuple[PublicCreature, ...]
    events: tuple[PublicEvent, ...]  # oldest first


def public_view(system: AnySystem, fight: Fight, log: Sequence[Entry], events: int | None = LAST_EVENTS) -> PublicView:
    """With `events=None`, the view holds the whole public log."""
    visible = [creature for creature in fight.creatures if not creature.hidden]
    following = _following(system, fight, visible)
    latest = list(islice(public_log.newest_first(system, fight, log), events))
    return PublicView(
        system=fight.system,
        title=fight.title,
        round=fight.seen_round,
        creatures=tuple(public_creature(system, fight, creature, creature is following) for creature in visible),
        events=tuple(reversed(latest)),
    )


def public_experience(system: AnySystem, fight: Fight, given: Mapping[int, int]) -> dict[str, int]:
    """Gives each PC's XP by name, from what `xp` has given and the foes that players have seen."""
    seen = tuple(creature for creature in fight.creatures if creature.seen_number is not None)
    defeated = dict(Counter(fight.defeated) - Counter(fight.defeated_unseen))
    earned = awards(system.experience(replace(fight, creatures=seen, defeated=defeated)), given)
    return {each.public_name: earned[each.id] for each in sorted(seen, key=lambda each: each.id) if each.id in earned}


def health_shown(creature: Creature, options: Options) -> str:
    """Gives one of the values of `enemy_health`. A friend's health is always shown in numbers."""
    return options.enemy_health if creature.side == "foe" else "numbers"


def _following(system: AnySystem, fight: Fight, visible: Sequence[Creature]) -> Creature | None:
    """To players, a turn that a hidden creature has cut into is still under way."""
    if not fight.seen_round:
        return None
    waiting = tuple(turn for turn in fight.interrupted if turn.creature != fight.seen_turn)
    others = [creature for creature in visible if creature.id != fight.seen_turn]
    in_this_round = up_next(system, replace(fight, interrupted=waiting), others)
    return in_this_round or next(filter(system.takes_turns, visible), None)


def public_creature(system: AnySystem, fight: Fight, creature: Creature, is_next: bool = False) -> PublicCreature:
    looks = system.looks(creature, fight.options)
    shown = health_shown(creature, fight.options)
    conditions = looks.conditions
    if shown != "none":
        conditions += looks.symptoms
    is_acting = creature.id == fight.seen_turn
    owes_dying_roll = any(roll.creature == creature.id and roll.roll == "dying" for roll in fight.owed)
    seen = PublicCreature(
        name=creature.public_name,
        number=creature.seen_number or 0,
        handle=creature.handle,
        side=creature.side,
        state=system.state(creature),
        acting=is_acting,
        next=is_next and not is_acting,
        owes_dying_roll=owes_dying_roll and creature.side != "foe",
        conditions=tuple(dict.fromkeys(conditions)),
        scars=looks.scars,
        role=looks.role,
    )
    if creature.side != "foe":
        seen = replace(seen, abilities_lost=looks.abilities_lost, negative_levels=looks.negative_levels)
    match shown:
        case "numbers":
            return replace(seen, gauges=looks.gauges, temporary=looks.temporary, nonlethal=looks.nonlethal)
        case "words":
            return replace(seen, health=looks.health, taken=looks.taken)
        case "bar":  # beside a bar, the damage taken would give the size of the gauge
            return replace(seen, health=looks.health, bar=_bar(looks, seen.state))
    return seen


def _bar(looks: Looks, state: str) -> int:
    if state != "normal":
        return 0
    left = sum(gauge.current for gauge in looks.gauges) - looks.nonlethal
    full = sum(gauge.max for gauge in looks.gauges)
    if looks.nonlethal and left <= 0:
        return 0
    return max(1, BAR_STEPS * left // max(full, 1))
