"""What players may see of this system: a foe's role and the damage that it took, never the size of its gauge."""

from msgspec.structs import replace

from rules.fight.events import Fact, Shown, Witnessed
from rules.fight.public import health_shown
from rules.fight.system import Looks, Scar
from rules.rhapsody.creature import Character, HouseRules
from rules.rhapsody.health import gauges


def _damage(hit: Witnessed) -> dict[str, Fact]:
    """A foe's armour is secret, so a hit on it is told as announced, unless its Health is shown in numbers."""
    if hit.is_about_foes and hit.enemy_health != "numbers":
        return {"damage": hit.facts.get("announced", 0)}
    return {"damage": hit.facts.get("amount", 0)}


def _loss(loss: Witnessed) -> dict[str, Fact]:
    return {"damage": loss.facts.get("amount", 0)}


_HIT = Shown((), ("was", "left"), merges=True, derived=_damage)

PUBLIC_EVENTS = {
    "hit": _HIT,
    "takes-hit": _HIT,
    "loses": Shown(("track",), ("was", "left"), merges=True, derived=_loss),
    "regains": Shown(("track",), ("was", "left")),
    "misses": Shown(needs=("by",)),
    "charges": Shown(),
    "sequela": Shown(("severity", "track")),
    "sequela-named": Shown(("name",)),
    "sequela-healed": Shown(("name", "severity", "track")),
    "out": Shown(merges=True),
    "back": Shown(),
}


def conditions(character: Character, _options: HouseRules) -> tuple[str, ...]:
    if character.dead:
        return ()
    names = list(dict.fromkeys(effect.name for effect in character.effects))
    if character.charge:
        names.append("charged")
    return tuple(names)


def without_secrets(character: Character) -> Character:
    return replace(character, effects=tuple(effect for effect in character.effects if not effect.secret))


def looks(character: Character, options: HouseRules) -> Looks:
    character = without_secrets(character)
    tracks = tuple(gauge for gauge in gauges(character, options) if gauge.max)
    taken = sum(gauge.max - gauge.current for gauge in tracks)
    if character.physical < character.sheet.boxes("physical"):  # the row adds up what the events announced
        taken += character.stopped
    is_up = character.state == "normal"
    if health_shown(character, options) == "bar":  # either track takes it out, so one bar follows the emptier
        tracks = (min(tracks, key=lambda gauge: gauge.current / gauge.max),)
    return Looks(
        gauges=tracks,
        health="unhurt" if is_up and not taken else "",
        conditions=conditions(character, options),
        role=character.sheet.role,
        taken=taken if is_up else 0,  # what emptied a gauge is its size
        scars=_scars(character),
    )


def _scars(character: Character) -> tuple[Scar, ...]:
    if character.dead:
        return ()
    return tuple(Scar(each.severity, each.name, f"{each.severity} sequela") for each in character.sequelae)
