"""A healer heals a friend who is down."""

from rules.analysis.forecast.playout import Playout
from rules.analysis.forecast.quiet_play import Blame
from rules.d20.actions.use import Use
from rules.d20.model.creature import Fighter
from rules.d20.model.power import Power
from rules.d20.model.steps import Heal
from rules.d20.powers import aiming, costs
from rules.d20.powers.casting import Casting
from rules.dice.chances import mean
from rules.fight.state import Options
from rules.refusal import Refusal


def cure_the_fallen(playout: Playout, healer: Fighter, cures: tuple[Power, ...]) -> bool:
    """Gives its strongest ready cure to a fallen friend, the dying first. Says whether it did."""
    play = playout.play
    fallen = [play[id] for id in play.fallen if id in play.creatures]
    patients = [each for each in fallen if _is_down(each) and not each.is_enemy_of(healer)]
    for patient in sorted(patients, key=lambda each: each.state != "dying"):
        offers = [_offer(healer, patient, play.options, power) for power in cures]
        points, use = max(offers, key=lambda offer: offer[0])
        if points:
            playout.do(use, Blame(healer.kind, use.power.label))
            return True
    return False


def _is_down(fighter: Fighter) -> bool:
    return not fighter.is_dead and (fighter.state != "normal" or fighter.is_knocked_out)


def _offer(healer: Fighter, patient: Fighter, options: Options, power: Power) -> tuple[float, Use]:
    """Gives the points that the power would heal on average, and the action that uses it."""
    readiness = costs.readiness(healer, options, power)
    amount = 0
    if power.amount is not None:
        lost = sum(gauge.max - gauge.current for gauge in patient.gauges(options)) + patient.nonlethal
        amount = min(lost, Casting(power, healer, options).value(power.amount), readiness.left or lost)
    use = Use(power=power, by=healer.id, targets=(patient.id,), amount=amount)
    if not readiness.is_ready or power.aim == "self":
        return 0, use
    try:
        steps = aiming.aim(Casting(power, healer, options, amount=amount), [patient])[0].steps
    except Refusal:
        return 0, use
    return sum(mean(step.formula) for step in steps if isinstance(step, Heal)), use
