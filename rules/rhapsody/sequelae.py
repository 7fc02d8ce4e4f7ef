"""The test that follows each loss of Health, and what it means for monsters."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rules.fight.state import Answer
from rules.refusal import Refusal
from rules.rhapsody import successes
from rules.rhapsody.creature import Character, HouseRules, RhapsodyPlay, Test, those_concerned
from rules.rhapsody.sheet import Sequela, Sheet, Track

Verdict = Literal["nothing", "light", "grave", "death"]
SAFE = 2  # successes


class NameSequela(Struct, frozen=True, kw_only=True):
    """The name goes to each target's newest sequela."""

    targets: tuple[int, ...]
    name: str

    def __call__(self, play: RhapsodyPlay) -> None:
        for id in those_concerned(play, self.targets, refuse_if_unscathed):
            character = play[id]
            if any(roll.creature == id and roll.roll == "sequela" for roll in play.owed):
                play.warn("rule.test-first", who=character.name)
            *older, newest = character.sequelae
            play.update(character, sequelae=(*older, replace(newest, name=self.name)))
            play.tell("sequela-named", character, name=self.name)


def refuse_if_unscathed(character: Character) -> None:
    if not character.sequelae:
        raise Refusal("rule.no-sequela", who=character.name)


def verdict(sheet: Sheet, rolled: int) -> Verdict:
    """A minion dies of any sequela. A boss takes a grave one for a light one, and dies of a grave one."""
    if rolled >= SAFE:
        return "nothing"
    if sheet.monstrous_role == "minion":
        return "death"
    if sheet.monstrous_role == "boss":
        return "grave" if rolled else "death"
    return "light" if rolled else "grave"


def dies_of_any_hit(character: Character, options: HouseRules) -> bool:
    return options.minions == "first-hit" and character.sheet.monstrous_role == "minion"


def call_for_test(play: RhapsodyPlay, character: Character, track: Track) -> None:
    """The test rolls as many dice as that Health has left. With none, there is nothing to roll."""
    left = character.health(track)
    if left:
        play.owe(character, "sequela", dice=left, track=track)
    else:
        _pass_verdict(play, character, track, dice=0, rolled=0)


def answer(play: RhapsodyPlay, character: Character, test: Test, given: Answer) -> None:
    rolled = successes.answered(test.dice, given, play.dice)
    _pass_verdict(play, character, test.track, test.dice, rolled)


def die(play: RhapsodyPlay, character: Character) -> None:
    play.update(character, dead=True, charge="")
    play.tell("dies", character)


def _pass_verdict(play: RhapsodyPlay, character: Character, track: Track, dice: int, rolled: int) -> None:
    result = verdict(character.sheet, rolled)
    role = "" if result == "nothing" else character.sheet.monstrous_role
    kind = "test" if dice else "no-dice"
    play.tell(kind, character, dice=dice, successes=rolled, track=track, role=role)
    if result == "death":
        die(play, character)
    elif result == "nothing":
        play.tell("unscathed", character)
    else:
        play.update(character, sequelae=(*character.sequelae, Sequela(track, result)))
        play.tell("sequela", character, severity=result, track=track)
