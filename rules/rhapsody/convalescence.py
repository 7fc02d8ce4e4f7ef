"""Convalescence points go to one sequela at a time, and a full gauge removes it."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from rules.notation.words import fold
from rules.refusal import Refusal
from rules.rhapsody.creature import Character, RhapsodyPlay, those_concerned, warn_if_dead, warn_if_out
from rules.rhapsody.sequelae import refuse_if_unscathed
from rules.rhapsody.sheet import SEVERITIES, TRACKS


class Recover(Struct, frozen=True, kw_only=True):
    """Points go to the sequela that the GM picks, else the one begun, else the oldest. The rest go on to the next."""

    by: int | None = None
    targets: tuple[int, ...]
    points: int
    sequela: str = ""  # its name or any word of it, its number on the panel, its severity or its track

    def __call__(self, play: RhapsodyPlay) -> None:
        warn_if_out(play, self.by)
        for id in those_concerned(play, self.targets, self._check):
            self._recover(play, play[id])

    def _check(self, character: Character) -> None:
        refuse_if_unscathed(character)
        if self.sequela:
            matching_sequelae(character, self.sequela)

    def _recover(self, play: RhapsodyPlay, character: Character) -> None:
        warn_if_dead(play, character)
        points = self.points
        if self.sequela:
            picked = _first_due(character, matching_sequelae(character, self.sequela))
            _warn_if_another_is_begun(play, character, picked)
            points -= _spend(play, character, picked, points)
        while points and play[character.id].sequelae:
            character = play[character.id]
            points -= _spend(play, character, _next_due(character), points)
        if points:
            play.tell("points-left", character, points=points)


def _next_due(character: Character) -> int:
    return _first_due(character, range(len(character.sequelae)))


def _first_due(character: Character, indexes: Sequence[int]) -> int:
    """Of these sequelae, one that is begun comes first, and then the oldest."""
    for index in indexes:
        if character.sequelae[index].healed:
            return index
    return indexes[0]


def _warn_if_another_is_begun(play: RhapsodyPlay, character: Character, picked: int) -> None:
    due = _next_due(character)
    sequela = character.sequelae[due]
    if sequela.healed and due != picked:
        play.warn("rule.sequela-begun", who=character.name, name=sequela.name, number=due + 1)


def _spend(play: RhapsodyPlay, character: Character, index: int, points: int) -> int:
    """Fills one sequela's gauge as far as the points go, and gives the number of points spent."""
    sequelae = list(character.sequelae)
    sequela = sequelae[index]
    spent = min(points, max(0, sequela.needed - sequela.healed))
    healed = sequela.healed + spent
    if healed < sequela.needed:
        sequelae[index] = replace(sequela, healed=healed)
        kind = "convalesces"
    else:
        del sequelae[index]
        kind = "sequela-healed"
    play.update(character, sequelae=tuple(sequelae))
    which = {"name": sequela.name, "severity": sequela.severity, "track": sequela.track}
    play.tell(kind, character, healed=healed, needed=sequela.needed, **which)
    return spent


def matching_sequelae(character: Character, typed: str) -> list[int]:
    found = _matching_by_name(character, typed) or _matching_by_number_or_kind(character, typed)
    if not found:
        choices = [each.name or str(number) for number, each in enumerate(character.sequelae, 1)]
        raise Refusal("rule.no-such-sequela", who=character.name, typed=typed, choices=choices)
    return found


def _matching_by_name(character: Character, typed: str) -> list[int]:
    """A whole name comes before the start of one of a name's words."""
    wanted = fold(typed)
    names = [fold(sequela.name) for sequela in character.sequelae]
    found = [index for index, name in enumerate(names) if name == wanted]
    if not found:
        found = [index for index, name in enumerate(names) if f" {wanted}" in f" {name}"]
    choices = list(dict.fromkeys(character.sequelae[index].name for index in found))
    if len(choices) > 1:
        raise Refusal("value.ambiguous", typed=typed, choices=choices)
    return found


def _matching_by_number_or_kind(character: Character, typed: str) -> list[int]:
    kinds = [*SEVERITIES.candidates(typed), *TRACKS.candidates(typed)]
    return [
        index
        for index, sequela in enumerate(character.sequelae)
        if typed == str(index + 1) or sequela.severity in kinds or sequela.track in kinds
    ]
