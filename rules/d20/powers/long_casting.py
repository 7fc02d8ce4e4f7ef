"""A spell that takes a round or more is an effect on its caster, and comes into effect when that runs out."""

from msgspec import MsgspecError, json

from rules.d20.combat.health import D20Play
from rules.d20.model.creature import Fighter
from rules.d20.model.power import Power
from rules.d20.model.steps import CASTING, Begun, D20Effect
from rules.d20.numbers.conditions import why_unable
from rules.fight import effects
from rules.refusal import Refusal


def under_way(user: Fighter | None) -> D20Effect | None:
    if user is None:
        return None
    return next((effect for effect in user.effects if effect.begun), None)


def is_casting(user: Fighter | None, power: Power) -> bool:
    effect = under_way(user)
    return effect is not None and effect.begun is not None and effect.begun.name == power.name


def begin(play: D20Play, user: Fighter, begun: Begun, rounds: int) -> None:
    """A caster has one spell under way at a time."""
    lose(play, user)
    effects.begin(play, user, D20Effect(CASTING, secret=user.side == "foe", begun=begun), rounds)


def lose(play: D20Play, user: Fighter) -> None:
    effect = under_way(user)
    if effect is not None and effect.begun is not None:
        play.tell("casting-lost", user, power=effect.begun.label)
        effects.set_effects(play, user.id, tuple(each for each in user.effects if each is not effect))


def break_off(play: D20Play) -> None:
    """Whoever can no longer act loses the spell."""
    for fighter in [each for each in play.creatures.values() if each.effects and under_way(each)]:
        if why_unable(fighter, play.options):
            lose(play, fighter)


def as_text(record: object) -> str:
    """An effect cannot hold a power or a sheet, since those hold effects. So it keeps their keys as text."""
    return json.encode(record, enc_hook=str).decode()


def power_of(play: D20Play, begun: Begun) -> Power:
    assert play.system.read_power is not None
    power = play.system.read_power(_table(begun.power))
    assert isinstance(power, Power)
    return power


def monster_of(play: D20Play, begun: Begun) -> Fighter:
    sheet = play.system.make_sheet(play.system.sheet_keys.read(_table(begun.monster_sheet)))
    return play.system.recruit(sheet, play.options, {"name": begun.monster, "notes": begun.monster_notes})


def _table(text: str) -> dict[str, object]:
    try:
        return json.decode(text, type=dict[str, object])
    except MsgspecError:
        raise Refusal("file.wrong-value") from None
