"""Which pool each kind of healing goes to."""

from msgspec.structs import replace

from rules.d20.combat.health import Healing
from rules.d20.model.steps import Heal
from rules.vitality.creature import VitalityFighter
from rules.vitality.options import HouseRules


def magical(fighter: VitalityFighter, options: HouseRules, remedy: Heal, total: int) -> Healing:
    """Dice heal vitality, and the flat part heals wounds. A fixed amount heals wounds first."""
    if remedy.pool == "nonlethal":
        total = 0
    if remedy.pool == "wounds" or not fighter.sheet.has_con:
        wounds = total
    elif remedy.pool == "vitality":
        wounds = 0
    elif remedy.formula.dice or remedy.table_roll is not None:
        flat_part = replace(remedy.formula, dice=()).result(remedy.formula.flat)
        wounds = min(total, max(0, flat_part))
    else:
        wounds = min(total, max(0, fighter.max_wounds(options) - fighter.wounds))
    vitality = total - wounds
    return Healing({"vitality": vitality, "wounds": wounds}, {"to_vitality": vitality, "to_wounds": wounds})


def fast_healing_pool(fighter: VitalityFighter) -> str:
    return "vitality" if fighter.sheet.has_con else "wounds"


def natural(_fighter: VitalityFighter, for_hours: int, for_nights: int) -> dict[str, int]:
    """Wounds come back only by a night's rest, with or without Con."""
    return {"vitality": for_hours, "nonlethal": for_hours, "wounds": for_nights}
