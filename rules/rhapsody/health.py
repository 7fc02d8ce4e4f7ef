"""Physical and Mental Health, and how their boxes are lost."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rules.dice.formula import read_formula
from rules.dice.rolling import roll
from rules.fight.events import Fact
from rules.fight.state import Effect, Gauge
from rules.refusal import Refusal
from rules.rhapsody import odds, sequelae
from rules.rhapsody.creature import Character, HouseRules, RhapsodyPlay, those_concerned, warn_if_dead, warn_if_out
from rules.rhapsody.sheet import BOTH_TRACKS, Sheet, Track


class Lose(Struct, frozen=True, kw_only=True):
    """This loss is no attack, so armour does nothing."""

    by: int | None = None
    targets: tuple[int, ...]
    amount: int
    track: Track = "physical"

    def __call__(self, play: RhapsodyPlay) -> None:
        warn_if_out(play, self.by)
        for id in those_concerned(play, self.targets, partial(refuse_if_lacking, track=self.track)):
            before = play[id]
            play.add_preview(partial(odds.preview_loss, before, self.track, self.amount))
            facts = _remove_boxes(play, before, self.track, self.amount)
            play.tell("loses", before, **facts)
            _follow_loss(play, before, self.track)


def recruit(sheet: Sheet, _options: HouseRules, common: Mapping[str, Any]) -> Character:
    boxes: dict[str, Any] = {track: sheet.boxes(track) for track in BOTH_TRACKS}
    return Character(sheet=replace(sheet, sequelae=()), sequelae=sheet.sequelae, **boxes, **common)


def gauges(character: Character, _options: HouseRules) -> tuple[Gauge, ...]:
    return tuple(Gauge(track, character.health(track), character.sheet.boxes(track)) for track in BOTH_TRACKS)


def set_health(play: RhapsodyPlay, character: Character, track: Track, boxes: int) -> Character:
    if track == "physical":
        return play.update(character, physical=boxes)
    return play.update(character, mental=boxes)


def refuse_if_lacking(character: Character, track: Track) -> None:
    if not character.sheet.boxes(track):
        raise Refusal("rule.no-mental", who=character.name)


def take_hit(play: RhapsodyPlay, before: Character, by: Character | None, amount: int, **details: Fact | None) -> None:
    """The details say, for the log, how the amount was reached."""
    is_fatal = not before.dead and sequelae.dies_of_any_hit(before, play.options)
    facts = _remove_boxes(play, before, "physical", amount)
    kind = "hit" if by else "takes-hit"
    play.tell(kind, before, by, fatal=is_fatal, **facts, **details)
    if is_fatal:
        sequelae.die(play, before)
    else:
        _follow_loss(play, before, "physical")


def suffer(play: RhapsodyPlay, before: Character, effect: Effect) -> None:
    """Deals one round of an effect's damage, which is no attack either."""
    track = _track_of(effect)
    if not before.sheet.boxes(track):
        return
    amount = roll(read_formula(effect.damage), play.dice).total
    if amount > 0:
        facts = _remove_boxes(play, before, track, amount)
        play.tell("loses", before, source=effect.name, secret=effect.secret, **facts)
        _follow_loss(play, before, track)


def warn_of_harmless_effects(play: RhapsodyPlay, before: Character) -> None:
    """A new effect's Mental damage does nothing to a creature that has no Mental Health."""
    for effect in play[before.id].effects:
        if effect.damage and effect not in before.effects and not before.sheet.boxes(_track_of(effect)):
            play.warn("rule.no-mental-damage", who=before.name, effect=effect.name)


def _track_of(effect: Effect) -> Track:
    return "mental" if "mental" in effect.tags else "physical"


def _remove_boxes(play: RhapsodyPlay, before: Character, track: Track, amount: int) -> dict[str, Fact]:
    """Health stops at 0. This gives the facts for the log."""
    warn_if_dead(play, before)
    was = before.health(track)
    if track == "physical" and was == before.sheet.boxes(track):
        play.update(before, stopped=0)
    left = max(0, was - amount)
    set_health(play, before, track, left)
    return {"amount": amount, "track": track, "was": was, "left": left}


def _follow_loss(play: RhapsodyPlay, before: Character, track: Track) -> None:
    """Each loss calls for one test, whatever its size."""
    if before.dead:
        return
    sequelae.call_for_test(play, play[before.id], track)
    if before.state == "normal" and play[before.id].state == "out":
        play.update(before, charge="")
        play.tell("out", before)
