"""What play changes in a creature, the rolls that it may owe, and the table's options."""

from collections.abc import Callable, Sequence
from typing import Annotated, Literal

from msgspec import Meta

from rules import limits
from rules.fight.play import Play
from rules.fight.state import Count, Creature, Options, Owed
from rules.notation import values
from rules.notation.keys import Key, Keys
from rules.notation.words import Vocabulary
from rules.refusal import Refusal
from rules.rhapsody.sheet import Sequela, Sheet, Track

_MOST_ACTIONS = 9
Boxes = Annotated[int, Meta(ge=0, le=limits.DICE)]


class Character(Creature, frozen=True, kw_only=True):
    physical: Boxes
    mental: Boxes
    stopped: Count = 0  # by its armour, since it was last unhurt; players count those points as taken
    dead: bool = False
    charge: Literal["", "fresh", "due"] = ""  # due: it lapses when the turn under way ends
    sequelae: tuple[Sequela, ...] = ()  # oldest first
    sheet: Sheet

    @property
    def state(self) -> str:
        if self.dead:
            return "dead"
        if self.physical == 0:
            return "out"
        if self.mental == 0 and self.sheet.boxes("mental"):
            return "out"
        return "normal"

    def health(self, track: Track) -> int:
        return self.physical if track == "physical" else self.mental


class Test(Owed, frozen=True, kw_only=True):
    """A creature owes a sequela test, or its charge's die."""

    dice: Boxes = 1
    track: Track = "physical"
    damage: Count = 0  # a charge's die holds its hit back, since one loss makes one test


class HouseRules(Options, frozen=True, kw_only=True):
    ties: Literal["defender", "attacker"] = "defender"
    minions: Literal["first-sequela", "first-hit"] = "first-sequela"
    actions: Annotated[int, Meta(ge=1, le=_MOST_ACTIONS)] = 2  # of a turn, in the odds and the forecast
    defence_roll: Literal["opposed", "fixed"] = "opposed"
    light_penalty: Boxes = 0
    grave_penalty: Boxes = 0

    def successes_to_hit(self, defence: int) -> int:
        if self.ties == "attacker":
            return defence
        return defence + 1

    def penalty(self, sequela: Sequela) -> int:
        """Gives the dice that a sequela takes off attack and defence."""
        if sequela.penalty is not None:
            return sequela.penalty
        if sequela.track == "mental":
            return 0
        return self.light_penalty if sequela.severity == "light" else self.grave_penalty


_TIES = Vocabulary("value", {"defender": "défenseur", "attacker": "attaquant"})
_MINIONS = Vocabulary("value", {"first-sequela": "première séquelle", "first-hit": "premier coup"})
_DEFENCE_ROLLS = Vocabulary("value", {"opposed": "opposé", "fixed": "fixe"})
HOUSE_RULE_KEYS = Keys(
    {
        "ties": Key(values.choice(_TIES), "égalités"),
        "minions": Key(values.choice(_MINIONS), "sbires"),
        "actions": Key(values.whole(1, _MOST_ACTIONS)),
        "defence_roll": Key(values.choice(_DEFENCE_ROLLS), "jet de défense", ("defense_roll",)),
        "light_penalty": Key(values.whole(0, limits.DICE), "malus léger"),
        "grave_penalty": Key(values.whole(0, limits.DICE), "malus grave"),
    }
)

RhapsodyPlay = Play[Character, HouseRules]


def warn_if_out(play: RhapsodyPlay, actor: int | None) -> None:
    """A creature that is out or dead cannot act, but the GM's word is law."""
    character = play.find(actor)
    if character and character.state != "normal":
        play.warn("rule.cannot-act", who=character.name, condition=character.state)


def warn_if_dead(play: RhapsodyPlay, target: Character) -> None:
    if target.dead:
        play.warn("rule.already-dead", who=target.name)


def those_concerned(play: RhapsodyPlay, targets: Sequence[int], check: Callable[[Character], object]) -> list[int]:
    """Of a group, those whom `check` refuses are passed over with a warning. It refuses if nobody is left."""
    concerned = []
    refusals = []
    for id in targets:
        try:
            check(play[id])
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            concerned.append(id)
    if refusals and not concerned:
        raise refusals[0]
    if refusals:
        play.warn("rule.passed-over", who=[play[id].name for id in targets if id not in concerned])
    return concerned
