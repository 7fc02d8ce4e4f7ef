"""`effect`, `check`, `drain` and `restore`: a step that the GM typed, with or without a save against it."""

from msgspec import Struct

from rules.d20.combat import fallen
from rules.d20.combat.health import D20Play
from rules.d20.model.creature import Fighter
from rules.d20.model.steps import AnyStep, Apply, Cause, Drain, DrainLevels, SaveKind, SavingThrow, Steps
from rules.d20.numbers import immunities
from rules.d20.powers import effect_steps, outlook
from rules.d20.powers.interpreter import play_steps
from rules.fight.effect_lines import rolled_duration
from rules.refusal import Refusal

_MOST_PREVIEWED = 24


class Afflict(Struct, frozen=True, kw_only=True):
    """The GM's word is law, so an immunity only warns."""

    step: AnyStep | None = None
    save: tuple[SaveKind, int] | None = None
    targets: tuple[int, ...]
    by: int | None = None

    def __call__(self, play: D20Play) -> None:
        step = self.step
        fallen.warn_if_unfit(play, self.by)
        if isinstance(step, Apply):
            step = effect_steps.roll_effect(step, play.dice)
        if self.save is not None:  # the saves may be a while coming
            play.tell("save-asked", save=self.save[0], dc=self.save[1])
        for id in self.targets:
            self._warn(play, play[id])
            if isinstance(step, Apply) and self.save is None:  # even the dead may bear a label
                effect_steps.apply_effect(play, Cause(), play[id], step)
            else:
                play_steps(play, Cause(by=self.by), id, self._steps(step))

    def preview(self, play: D20Play) -> None:
        step = self.step
        if isinstance(step, Apply) and self.save is None and not _needs_describing(step):
            play.previewed += rolled_duration([play[id].name for id in self.targets], step.effect.name, step.duration)
            self(play)
            return
        fallen.warn_if_unfit(play, self.by)
        outlooks = []
        for id in self.targets[:_MOST_PREVIEWED]:
            self._warn(play, play[id])
            outlooks.append((play[id].name, outlook.outlook(None, play[id], play.options, Cause(), self._steps(step))))
        play.previewed += outlook.summed_up(outlooks)

    def _steps(self, step: AnyStep | None) -> Steps:
        steps = () if step is None else (step,)
        if self.save is None:
            return steps
        return (SavingThrow(*self.save, failed=steps),)

    def _warn(self, play: D20Play, fighter: Fighter) -> None:
        reason = None
        match self.step:
            case Apply(effect=effect):
                reason = immunities.against_conditions(fighter, (effect.name, *effect.conditions))
            case Drain(ability=ability) if fighter.sheet.score(ability) == "none":
                raise Refusal("rule.no-score", who=fighter.name, name=ability)
            case Drain(ability=ability, permanent=permanent):
                reason = immunities.against_drain(fighter, ability, permanent=permanent)
            case DrainLevels():
                reason = immunities.first_among(fighter, ["energy drain"])
        if reason is None and self.save is not None and self.save[0] == "fort":
            reason = immunities.first_among(fighter, [immunities.FORTITUDE])
        if reason == "stun":
            play.warn("rule.never-stunned", who=fighter.name)
        elif reason:
            play.warn("rule.immune", who=fighter.name, reason=reason)
        if fighter.is_dead and not (isinstance(self.step, Apply) and self.save is None):
            play.warn("rule.already-dead", who=fighter.name)


def _needs_describing(step: Apply) -> bool:
    """Says whether a preview of its duration's dice alone would leave something out."""
    if effect_steps.effect_facts(step.effect) and any(period.count.dice for period in step.duration):
        return True
    formulas = [*(bonus.amount for bonus in step.bonuses), step.temporary, step.images]
    return any(formula is not None and formula.dice for formula in formulas)
