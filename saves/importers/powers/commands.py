"""A recipe builds the steps of a power. They are worded only here, as the commands that a library keeps."""

from typing import Any

from rules.d20.model.damage_types import Part
from rules.d20.model.steps import AnyStep, Apply, D20Effect, Drain, DrainLevels, Hit, OnUser, Simple, Temporary
from rules.dice.formula import read_formula
from rules.fight.durations import Duration, Period, seconds_in

Steps = list[AnyStep]
Table = dict[str, Any]
"""The keys of a power, with steps under those that say what it does."""

KILL = Simple("kill")

_SCRIPTS = ("does", "saved", "second")
_UNITS = {seconds_in(unit): unit for unit in ("rounds", "min", "hours", "days")}


def period(count: str, unit: str) -> Duration:
    return (Period(read_formula(count), seconds_in(unit)),)


def condition(name: str, duration: Duration = ()) -> Apply:
    return Apply(D20Effect(name=name), duration)


def damage_each_round(name: str, part: Part, duration: Duration = ()) -> Apply:
    """With no duration, it goes on until the fight ends."""
    return Apply(D20Effect(name=name, damage=str(part.formula), tags=part.tags, encounter=not duration), duration)


def with_commands(table: Table) -> dict[str, Any]:
    scripts = {key: [command(step) for step in table[key]] for key in _SCRIPTS if isinstance(table.get(key), list)}
    return table | scripts


def command(step: AnyStep) -> str:
    match step:
        case Hit():
            return "hit " + " + ".join(" ".join([str(part.formula), *part.tags]) for part in step.parts)
        case Drain():
            return f"drain {step.formula} {step.ability}" + " permanent" * step.permanent
        case DrainLevels():
            return f"drain {step.formula} levels"
        case Temporary():
            return f"temp {step.formula}"
        case OnUser():
            return f"self: {command(step.steps[0])}"
        case Apply():
            return _effect_command(step)
        case Simple():
            return step.what
    raise TypeError(f"no recipe builds {step}")


def _effect_command(step: Apply) -> str:
    effect = step.effect
    words = [f'"{effect.name}"' if effect.damage else effect.name]
    words += [f"{each.count} {_UNITS[each.seconds]}" for each in step.duration]
    if effect.encounter:
        words.append("encounter")
    if effect.damage:
        words += [effect.damage, *effect.tags]
    return f"effect {' '.join(words)}"
