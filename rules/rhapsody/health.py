"""Physical and Mental Health: losing boxes, and getting them back."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import asdict

from rules.dice.formula import read_formula
from rules.dice.rolling import roll
from rules.fight.events import Fact
from rules.fight.state import Effect, Gauge
from rules.notation import values
from rules.notation.keys import Key, Keys
from rules.refusal import Refusal
from rules.rhapsody import sequelae
from rules.rhapsody.creature import Character, HouseRules, Scene
from rules.rhapsody.sheet import Sheet, Track, make_sheet

_TRACKS: tuple[Track, ...] = ("physical", "mental")
CORRECTION_KEYS = Keys(
    {
        "max_physical": Key(values.whole(1, 1000), "physique max"),
        "max_mental": Key(values.whole(0, 1000), "mentale max"),
        "dead": Key(values.flag, "mort, morte"),
    }
)


def recruit(sheet: Sheet, _options: HouseRules, common: Mapping[str, Any]) -> Character:
    return Character(sheet=sheet, physical=sheet.boxes("physical"), mental=sheet.boxes("mental"), **common)


def gauges(character: Character, _options: HouseRules) -> tuple[Gauge, ...]:
    return tuple(Gauge(track, character.health(track), character.sheet.boxes(track)) for track in _TRACKS)


def lose(scene: Scene, id: int, track: Track, amount: int, source: str = "") -> None:
    """A loss that is no attack, so armour does nothing."""
    _must_have(scene[id], track)
    drop(scene, scene[id], track, amount, "loses", None, {"source": source})


def drop(
    scene: Scene, before: Character, track: Track, amount: int, kind: str, by: Character | None, facts: dict[str, Fact]
) -> None:
    """One test for each loss, whatever its size."""
    if before.dead:
        scene.warn("rule.already-dead", who=before.name)
    after = scene.update(before, **{track: max(0, before.health(track) - amount)})
    scene.tell(
        kind, before, by, amount=amount, track=track, was=before.health(track), left=after.health(track), **facts
    )
    if before.dead:
        return
    if kind != "loses" and dies_of_any_hit(before, scene.options):
        sequelae.die(scene, before)
        return
    sequelae.call_for_test(scene, after, track)
    if scene[before.id].state == "out" != before.state:
        scene.tell("out", before)


def dies_of_any_hit(character: Character, options: HouseRules) -> bool:
    return options.minions == "first-hit" and character.sheet.monster and character.sheet.role == "minion"


def suffer(scene: Scene, character: Character, effect: Effect) -> None:
    track: Track = "mental" if "mental" in effect.tags else "physical"
    if character.sheet.boxes(track) and (amount := roll(read_formula(effect.damage), scene.dice).total) > 0:
        lose(scene, character.id, track, amount, effect.name)


def heal(scene: Scene, id: int, track: Track, amount: int) -> None:
    before = scene[id]
    _must_have(before, track)
    if before.dead:
        scene.warn("rule.dead-not-healed", who=before.name)
        scene.tell("past-healing", before)
        return
    after = scene.update(before, **{track: min(before.sheet.boxes(track), before.health(track) + amount)})
    scene.tell("regains", before, track=track, was=before.health(track), left=after.health(track))
    if after.state != before.state:
        scene.tell("back", before)


def refill(scene: Scene, character: Character) -> None:
    """A rest refills both Healths, and leaves sequelae as they are."""
    for track in _TRACKS:
        if not character.dead and character.health(track) < character.sheet.boxes(track):
            heal(scene, character.id, track, character.sheet.boxes(track))


def amend(scene: Scene, before: Character, given: Mapping[str, Any]) -> None:
    """`physical` and `mental` are the current values here. A new maximum keeps the boxes lost."""
    on_sheet = {key.removeprefix("max_"): value for key, value in given.items() if key not in (*_TRACKS, "dead")}
    sheet = make_sheet(asdict(before.sheet) | on_sheet)
    scene.update(before, sheet=sheet, dead=given.get("dead", before.dead))
    for track in _TRACKS:
        moved = max(0, before.health(track) + sheet.boxes(track) - before.sheet.boxes(track))
        if given.get(track, 0) > sheet.boxes(track):
            raise Refusal("rule.above-maximum", who=before.name, pool=track, most=sheet.boxes(track))
        scene.update(before, **{track: given.get(track, moved)})


def _must_have(character: Character, track: Track) -> None:
    if not character.sheet.boxes(track):
        raise Refusal("rule.no-mental", who=character.name)
