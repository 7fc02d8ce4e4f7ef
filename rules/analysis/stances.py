"""A stance is all that a roll can tell of a creature. Creatures in one stance are worked out once."""

from functools import lru_cache

from msgspec.structs import replace

from rules.d20.model.creature import Fighter
from rules.d20.model.steps import D20Effect
from rules.fight.state import TOP, Options

_MOST_KEPT = 2048


class Stance:
    """There is one object for each stance, so it is quick to hash. `fighter` is the first that was found in it."""

    __slots__ = ("fighter", "options")

    def __init__(self, fighter: Fighter, options: Options) -> None:
        self.fighter = fighter
        self.options = options


_known: dict[tuple[object, ...], Stance] = {}


def stance_of(fighter: Fighter, options: Options) -> Stance:
    """Its points do not count, nor the time that its effects have left. Its id counts only in a grapple."""
    effects: tuple[D20Effect, ...] = ()
    id = None
    if fighter.effects:
        effects = timeless(fighter.effects)
        if any(effect.opponent is not None for effect in effects):
            id = fighter.id
    likeness = (
        fighter.sheet,
        fighter.side == "foe",
        fighter.state,
        fighter.is_knocked_out,
        fighter.health_conditions(options),
        fighter.has_yet_to_act,
        fighter.ability_damage,
        fighter.ability_drain,
        fighter.con_change,
        fighter.negative_levels,
        effects,
        id,
        options,
    )
    stance = _known.get(likeness)
    if stance is None:
        if len(_known) >= _MOST_KEPT:
            _known.clear()
        if id is None:  # nothing may depend on who was first
            id = -1 if fighter.side == "foe" else -2
        stance = Stance(replace(fighter, id=id, effects=effects, inured_to=()), options)
        _known[likeness] = stance
    return stance


def timeless(effects: tuple[D20Effect, ...]) -> tuple[D20Effect, ...]:
    """Gives what a roll can tell of the effects. One that only waits, as a poison does, is left out."""
    return tuple([_timeless(effect) for effect in effects if not effect.countdown])


@lru_cache(maxsize=1024)
def _timeless(effect: D20Effect) -> D20Effect:
    """A paralysis is the same whenever it ends, and whichever ghoul caused it."""
    cause = effect.cause and replace(effect.cause, by=None, weapon="", critical=False)
    return _first_equal(replace(effect, ends=None, place=TOP, burns=None, cause=cause))


@lru_cache(maxsize=1024)
def _first_equal(effect: D20Effect) -> D20Effect:
    """Tuples compare their items by identity first, which is far quicker than field by field."""
    return effect
