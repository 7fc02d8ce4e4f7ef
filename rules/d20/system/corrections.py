"""What `set` does alike under every health model."""

from collections.abc import Mapping
from typing import Any, cast

import msgspec
from msgspec.structs import replace

from rules.d20.combat.fallen import STATES
from rules.d20.combat.health import D20Play
from rules.d20.model.creature import AbilityPoints, Fighter
from rules.d20.model.sheet import ABILITIES, Sheet
from rules.d20.model.steps import Ability
from rules.d20.powers import slots
from rules.notation import values
from rules.notation.keys import Key, Keys
from rules.refusal import Refusal

CORRECTION_KEYS = Keys(
    {
        "nonlethal": Key(values.whole(0), "non létal, non létaux"),
        "temporary": Key(values.whole(0), "temporaires", ("temp",)),
        "state": Key(values.choice(STATES), "état"),
        "negative_levels": Key(values.whole(0, 999), "niveaux négatifs"),
    }
)
_LARGEST_AC = 999


def amend_sheet(play: D20Play, before: Fighter, changes: Mapping[str, Any], *, is_raised: bool) -> None:
    """A change of None takes a key off the sheet. A new score replaces whatever had damaged the old one."""
    sheet = before.sheet
    given = play.system.sheet_keys.read(msgspec.to_builtins(sheet, enc_hook=str))
    if "ac" in changes and sheet.flat_footed is not None:  # the flat-footed AC follows the AC
        given["flat_footed"] = max(-_LARGEST_AC, min(_LARGEST_AC, sheet.flat_footed + changes["ac"] - sheet.usual_ac))
    given |= {key: value for key, value in changes.items() if key in play.system.sheet_keys.words}
    given = {key: value for key, value in given.items() if value is not None}
    amended: Sheet = play.system.make_sheet(given)
    if sheet.slots and sheet.class_levels and "class" in changes and "slots" not in changes:
        amended = replace(amended, slots=slots.grown_slots(sheet, amended))

    forgotten = [ability for ability in ABILITIES if ability in changes]
    if is_raised and before.has_spent_its_con:
        forgotten.append("con")
    negative_levels = changes.get("negative_levels", before.negative_levels)
    if "negative_levels" in changes:
        values.whole(0, amended.level - 1)(negative_levels)
    play.update(
        before,
        sheet=amended,
        con_change=0 if "con" in forgotten else before.con_change,
        ability_damage=_without(before.ability_damage, forgotten),
        ability_drain=_without(before.ability_drain, forgotten),
        negative_levels=0 if is_raised and negative_levels >= amended.level else negative_levels,
    )


def refuse_above_maximum(play: D20Play, fighter: Fighter, given: Mapping[str, Any]) -> None:
    for gauge in fighter.gauges(play.options):
        if gauge.name in given and gauge.current > gauge.max:
            raise Refusal("rule.above-maximum", who=fighter.name, pool=gauge.name, most=gauge.max)


def _without(points: AbilityPoints, abilities: list[Ability]) -> AbilityPoints:
    kept = [0 if ability in abilities else lost for ability, lost in zip(ABILITIES, points, strict=True)]
    return cast(AbilityPoints, tuple(kept))
