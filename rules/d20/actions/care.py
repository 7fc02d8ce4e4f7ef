"""Healing, temporary points, Con, and the care of the fallen."""

from msgspec import Struct

from rules.d20.combat import drain, fallen, healing
from rules.d20.combat.health import D20Play, health_of
from rules.d20.model.steps import Heal
from rules.dice.formula import Formula
from rules.dice.rolling import roll
from rules.refusal import Refusal


class GiveHealing(Struct, frozen=True):
    remedy: Heal
    targets: tuple[int, ...]
    by: int | None = None

    def __call__(self, play: D20Play) -> None:
        if self.by not in self.targets:
            fallen.warn_if_unfit(play, self.by)
        healing.heal(play, self.remedy, self.targets, self.by)


class GiveTemporaryPoints(Struct, frozen=True):
    formula: Formula
    targets: tuple[int, ...]

    def __call__(self, play: D20Play) -> None:
        rolled = roll(self.formula, play.dice)
        dice = str(self.formula) if rolled.faces else ""
        for id in self.targets:
            healing.grant_temporary(play, play[id], max(0, rolled.total), dice=dice, faces=rolled.listed)


class ChangeCon(Struct, frozen=True):
    """Unlike ability damage, this change does not heal."""

    formula: Formula
    targets: tuple[int, ...]

    def __call__(self, play: D20Play) -> None:
        for id in self.targets:
            amount = roll(self.formula, play.dice).total
            before = play[id]
            if not before.sheet.has_con:
                raise Refusal("rule.no-con", who=before.name)
            if before.is_dead:
                play.warn("rule.already-dead", who=before.name)
            play.update(before, con_change=before.con_change + amount)
            drain.follow_con(play, before)


class Exert(Struct, frozen=True):
    """A disabled creature takes a standard or strenuous action."""

    targets: tuple[int, ...]

    def __call__(self, play: D20Play) -> None:
        for id in self.targets:
            if play[id].state != "disabled":
                raise Refusal("rule.not-disabled", who=play[id].name)
            health_of(play).exert(play, play[id])


class Stabilise(Struct, frozen=True):
    targets: tuple[int, ...]
    by: int | None = None
    total: int | None = None  # with none, the GM says that the Heal check succeeded

    def __call__(self, play: D20Play) -> None:
        for id in self.targets:
            patient = play[id]
            if patient.is_dead:
                raise Refusal("rule.already-dead", who=patient.name)
            if patient.state == "normal":
                raise Refusal("rule.not-dying", who=patient.name)
            fallen.warn_if_unfit(play, self.by)
            succeeds = self.total is None or self.total >= fallen.HEAL_CHECK_DC
            kind = "aided" if succeeds else "aid-fails"
            play.tell(kind, patient, play.find(self.by), total=self.total, dc=fallen.HEAL_CHECK_DC)
            if succeeds:
                fallen.aid(play, patient)


class Tend(Struct, frozen=True):
    """Long-term care begins or ends."""

    targets: tuple[int, ...]
    tended: bool

    def __call__(self, play: D20Play) -> None:
        for id in self.targets:
            if play[id].tended == self.tended:
                raise Refusal("rule.already-tended" if self.tended else "rule.not-tended", who=play[id].name)
            play.tell("tended" if self.tended else "untended", play.update(play[id], tended=self.tended))
