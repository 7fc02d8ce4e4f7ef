"""Traps. One has no turn and no hit points: it is sprung or disarmed, and either earns its XP once."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rules import limits
from rules.d20.combat.health import D20Play
from rules.d20.model.creature import Fighter
from rules.d20.model.power import Power
from rules.d20.model.steps import TRAP, Aimed, AttackRoll, Cause, Hit, SavingThrow, Steps
from rules.d20.notation.trap_keys import Mechanism, read_mechanism
from rules.d20.numbers import totals
from rules.d20.powers import aiming, outlook, planning
from rules.d20.powers.casting import Casting
from rules.d20.powers.interpreter import play_steps
from rules.d20.powers.targeting import Target
from rules.dice.rolling import roll
from rules.fight import roster
from rules.fight.state import Trap
from rules.refusal import Message, Refusal


class Lay(Struct, frozen=True, kw_only=True):
    trap: Trap
    count: int = 1

    def __call__(self, play: D20Play) -> None:
        if len(play.fight.traps) + self.count > limits.LIST:
            raise Refusal("value.too-many", most=limits.LIST)
        play.change(traps=(*play.fight.traps, *[self.trap] * self.count))
        play.tell("trap-laid", **self._facts())

    def preview(self, play: D20Play) -> None:
        self(play)
        play.previewed.append(Message("preview.trap-laid", **self._facts()))

    def _facts(self) -> dict[str, int | str | None]:
        trap = self.trap
        checks = {"search": trap.search or None, "disable": trap.disable or None}
        return {"trap": trap.name, "cr": trap.cr, "count": self.count if self.count > 1 else None, **checks}


def disarm(play: D20Play, trap: Trap) -> None:
    if trap.state == "disarmed":
        raise Refusal("rule.trap-disarmed", trap=trap.name)
    play.tell("trap-disarmed", trap=trap.name, cr=trap.cr if trap.state == "armed" else None)
    _overcome(play, trap, "disarmed")


class Spring(Struct, frozen=True, kw_only=True):
    """`use TRAP`. One that the fight does not hold yet is laid first."""

    trap: Trap
    targets: tuple[int, ...]

    def __call__(self, play: D20Play) -> None:
        mechanism = read_mechanism(self.trap)
        casting = Casting(mechanism.power, None, play.options)
        self._warn(play)
        if self.trap not in play.fight.traps:
            Lay(trap=self.trap)(play)
        _overcome(play, self.trap, "sprung")
        play.tell("power", None, note=mechanism.power.note, **_facts(casting))
        aimed = []
        for each in self._aim(play, casting):
            shots = roll(mechanism.shots, play.dice).total
            aimed.append(Aimed(each.target, _after_the_save(each.steps, _shot(play, mechanism, each.target) * shots)))
        if mechanism.power.is_played:
            aiming.play_aimed(play, casting, _cause(mechanism, casting), aimed)
            return
        for each in aimed:
            play_steps(play, _cause(mechanism, casting), each.target, each.steps)

    def preview(self, play: D20Play) -> None:
        mechanism = read_mechanism(self.trap)
        casting = Casting(mechanism.power, None, play.options)
        self._warn(play)
        play.previewed.append(Message("preview.power", **_facts(casting), **mechanism.power.area_facts))
        aimed = self._aim(play, casting)[: outlook.MOST_TARGETS]
        if mechanism.power.is_played:
            play.previewed += _outlooks(play, _cause(mechanism, casting), aimed)
        if mechanism.weapon is not None:
            facts = {"weapon": mechanism.weapon.name, "bonus": mechanism.weapon.bonuses[0]}
            play.previewed.append(Message("preview.trap-weapon", shots=str(mechanism.shots), **facts))
        if mechanism.weapon is not None or mechanism.on_hit is not None:
            shots = [Aimed(each.target, _shot(play, mechanism, each.target)) for each in aimed]
            play.previewed += _outlooks(play, _cause(mechanism, casting), shots)
        if mechanism.power.note:
            play.previewed.append(Message("preview.unplayed", note=mechanism.power.note))

    def _aim(self, play: D20Play, casting: Casting) -> list[Aimed]:
        if not casting.power.is_played:
            return [Aimed(id, ()) for id in self.targets]
        return aiming.aim(casting, [play[id] for id in self.targets])

    def _warn(self, play: D20Play) -> None:
        if self.trap.state == "disarmed":
            play.warn("rule.trap-disarmed", trap=self.trap.name)


def _overcome(play: D20Play, trap: Trap, state: Literal["sprung", "disarmed"]) -> None:
    traps = list(play.fight.traps)
    traps[traps.index(trap)] = replace(trap, state=state)
    play.change(traps=tuple(traps))
    if trap.state == "armed":
        play.change(defeated=roster.with_one_more(play.fight.defeated, trap.cr))


def _facts(casting: Casting) -> dict[str, int | str | None]:
    power = casting.power
    return {"power": power.label, "level": power.level, "save": power.save, "dc": casting.known_dc}


def _cause(mechanism: Mechanism, casting: Casting) -> Cause:
    """A save against its poison is one against poison, but not the save that avoids its pit."""
    cause = casting.cause
    if mechanism.on_hit is not None and not mechanism.power.is_played:
        cause = replace(Casting(mechanism.on_hit, None, casting.options).cause, power=cause.power, english="")
    return replace(cause, descriptors=(*cause.descriptors, TRAP))


def _shot(play: D20Play, mechanism: Mechanism, target: int) -> Steps:
    """Gives one attack of its weapon, with what comes with a hit. A gas or a smeared handle needs no attack."""
    fighter: Fighter = play[target]
    on_hit: Steps = ()
    if mechanism.on_hit is not None:
        on_hit = planning.plan_steps(Casting(mechanism.on_hit, None, play.options), Target(fighter))
        if mechanism.power.is_played:
            on_hit = _with_its_own_bonuses(play, fighter, mechanism.on_hit, on_hit)
    weapon = mechanism.weapon
    if weapon is None:
        return on_hit
    if weapon.damage:
        on_hit = (Hit(weapon.damage, multiplier=weapon.multiplier), *on_hit)
    return (AttackRoll(weapon.bonuses[0], weapon.ranged, weapon.touch, on_hit, by_itself=True, threat=weapon.threat),)


def _with_its_own_bonuses(play: D20Play, fighter: Fighter, power: Power, steps: Steps) -> Steps:
    """The pit is the cause of every save, so a dwarf's bonus against the poison on its spikes goes in the step."""
    changed = []
    for step in steps:
        if isinstance(step, SavingThrow):
            usual = totals.save(fighter, play.options, step.kind).total
            against_it = totals.save(fighter, play.options, step.kind, power.descriptors).total
            step = replace(step, modifier=step.modifier + against_it - usual)
        changed.append(step)
    return tuple(changed)


def _after_the_save(steps: Steps, shots: Steps) -> Steps:
    """Only whoever falls into a pit meets its spikes."""
    if len(steps) == 1 and isinstance(steps[0], SavingThrow):
        return (replace(steps[0], failed=steps[0].failed + shots),)
    return steps + shots


def _outlooks(play: D20Play, cause: Cause, aimed: list[Aimed]) -> list[Message]:
    named = [(play[each.target], each.steps) for each in aimed]
    return outlook.summed_up([(each.name, outlook.outlook(play, None, each, cause, steps)) for each, steps in named])
