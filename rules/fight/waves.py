"""Creatures that come later. Until then they are not among the fight's creatures, so no rule has to leave them out."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules import limits
from rules.dice.formula import Formula
from rules.dice.rolling import highest, lowest, roll
from rules.fight import roster
from rules.fight.play import AnyPlay
from rules.fight.state import Wave
from rules.refusal import Refusal

AS_PLAY_BEGINS = 0  # the round of a wave that waits only for its count to be rolled


def expect(play: AnyPlay, wave: Wave) -> None:
    if wave.round <= play.fight.round:
        raise Refusal("rule.round-has-begun", round=wave.round)
    play.change(waves=in_order_of_arrival([*play.fight.waves, wave]))
    refuse_too_many(len(play.creatures), play.fight.waves)
    play.tell("expected", wave.creature, count=str(wave.count), round=wave.round)


def in_order_of_arrival(waves: Sequence[Wave]) -> tuple[Wave, ...]:
    return tuple(sorted(waves, key=lambda wave: wave.round))


def refuse_too_many(present: int, waves: Sequence[Wave]) -> None:
    """It is refused now, since a round could not begin if its wave had no room."""
    if present + sum(most_in(wave.count) for wave in waves) > limits.CREATURES:
        raise Refusal("rule.too-many-creatures", most=limits.CREATURES)


def least_in(count: Formula) -> int:
    return max(1, roll(count, lowest).total)


def most_in(count: Formula) -> int:
    return max(1, roll(count, highest).total)


def begin_play(play: AnyPlay) -> None:
    """Rolls what the prep file left to the dice. Reading that file rolls nothing, so that it always reads the same."""
    for creature in play.order():
        play.system.get_ready(play, creature)
    bring_in_due(play, AS_PLAY_BEGINS)


def bring_in_due(play: AnyPlay, round: int) -> bool:
    """Brings in those that are due by that round, and says whether there were any."""
    due = [wave for wave in play.fight.waves if wave.round <= round]
    for wave in due:
        _bring_in(play, wave)
        if not wave.creature.hidden:  # players see that a round has begun, even if a hidden creature opens it
            play.change(seen_turn=None)
    return bool(due)


def bring_in_early(play: AnyPlay, waves: Sequence[Wave]) -> None:
    """Plays `reveal`, so players see even those that were to come in hidden."""
    for wave in waves:
        if wave.round != AS_PLAY_BEGINS:  # else it came as this very action began
            _bring_in(play, wave, is_revealed=True)


def call_off(play: AnyPlay, waves: Sequence[Wave]) -> None:
    for wave in waves:
        _stop_expecting(play, wave)
        play.tell("called-off", wave.creature, round=wave.round or None)


def come_nearer(play: AnyPlay, rounds: int) -> None:
    """A wait does not count the fight's rounds, but the waves are on their way meanwhile."""
    next_round = play.fight.round + 1
    play.change(waves=tuple(replace(wave, round=max(next_round, wave.round - rounds)) for wave in play.fight.waves))


def _bring_in(play: AnyPlay, wave: Wave, *, is_revealed: bool = False) -> None:
    _stop_expecting(play, wave)
    rolled = roll(wave.count, play.dice)
    count = min(max(1, rolled.total), limits.CREATURES - len(play.creatures))
    if wave.count.dice:
        play.tell("counted", wave.creature, dice=str(wave.count), faces=rolled.listed, count=count)
    recruit = replace(wave.creature, hidden=wave.creature.hidden and not is_revealed)
    roster.arrive(play, [recruit] * count)


def _stop_expecting(play: AnyPlay, wave: Wave) -> None:
    waves = list(play.fight.waves)
    if wave not in waves:  # its count was rolled as this very action began
        raise Refusal("rule.wave-has-come", who=wave.creature.name)
    waves.remove(wave)
    play.change(waves=tuple(waves))
