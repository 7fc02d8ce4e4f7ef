"""What players may see of this system: a foe's role and the damage that it took, never the size of its gauge."""

from rules.fight.events import Shown
from rules.fight.public import health_shown
from rules.fight.system import Looks
from rules.rhapsody.creature import Character, HouseRules
from rules.rhapsody.health import gauges

_HIT = Shown(("announced",), ("was", "left"))

PUBLIC_EVENTS = {
    "hit": _HIT,
    "takes-hit": _HIT,
    "loses": Shown(("amount", "track"), ("was", "left")),
    "regains": Shown(("track",), ("was", "left")),
    "misses": Shown(needs=("by",)),
    "charges": Shown(),
    "sequela": Shown(("severity",)),
    "sequela-named": Shown(("name",)),
    "sequela-healed": Shown(("name",)),
    "out": Shown(),
    "back": Shown(),
}


def conditions(character: Character, _options: HouseRules) -> tuple[str, ...]:
    applied = dict.fromkeys(effect.name for effect in character.effects)
    return () if character.dead else (*applied, *(["charged"] if character.charge else []))


def looks(character: Character, options: HouseRules) -> Looks:
    health = tuple(gauge for gauge in gauges(character, options) if gauge.max)
    taken = sum(gauge.max - gauge.current for gauge in health)
    if health_shown(character, options) == "bar":  # either track takes it out, so one bar follows the emptier
        health = (min(health, key=lambda gauge: gauge.current / gauge.max),)
    sequelae = tuple(sequela.name or f"{sequela.severity} sequela" for sequela in character.sequelae)
    return Looks(
        gauges=health,
        health="" if taken or character.state != "normal" else "unhurt",
        conditions=conditions(character, options) + (() if character.dead else sequelae),
        role=character.sheet.role,
        taken=taken if character.state == "normal" else 0,  # what emptied a gauge is its size
    )
