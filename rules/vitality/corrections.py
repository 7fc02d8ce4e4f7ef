"""`set`: the GM's word on any number. It asks no save."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import asdict

from rules.notation import values
from rules.notation.keys import Key, Keys
from rules.notation.words import Vocabulary
from rules.refusal import Refusal
from rules.vitality import constitution, pools
from rules.vitality.creature import Fighter, Scene
from rules.vitality.keys import make_sheet

STATES = Vocabulary(
    "state",
    {
        "normal": "normale",
        "disabled": "neutralisé, neutralisée, hors de combat",
        "dying": "mourant, mourante",
        "stable": "",
        "dead": "mort, morte",
    },
)
CORRECTION_KEYS = Keys(
    {
        "max_vitality": Key(values.whole(0), "vitalité max"),
        "max_wounds": Key(values.whole(1), "blessures max"),
        "nonlethal": Key(values.whole(0), "non létal, non létaux"),
        "temporary": Key(values.whole(0), "temporaires", ("temp",)),
        "state": Key(values.choice(STATES), "état"),
    }
)
_CURRENT = ("vitality", "wounds", "nonlethal", "temporary")


def amend(scene: Scene, before: Fighter, given: Mapping[str, Any]) -> None:
    """`vitality` and `wounds` are the current values here. A new maximum keeps the damage taken."""
    on_sheet = {key.removeprefix("max_"): value for key, value in given.items() if key not in (*_CURRENT, "state")}
    sheet = make_sheet(asdict(before.sheet) | on_sheet)
    scene.update(before, sheet=sheet, con_change=0 if "con" in given else before.con_change)
    constitution.move_pools(scene, before)
    if not before.wounds:
        scene.update(before, wounds=0)
    fighter = scene.update(before, **{key: given[key] for key in _CURRENT if key in given})
    for gauge in pools.gauges(fighter, scene.options):
        if gauge.name in given and gauge.current > gauge.max:
            raise Refusal("rule.above-maximum", who=fighter.name, pool=gauge.name, most=gauge.max)

    fate = given.get("state", "normal" if given.get("wounds") else fighter.state)
    wounds = fighter.wounds
    if "state" in given and fate != "dead":
        wounds = max(1, wounds) if fate == "normal" else 0
    if not wounds and not sheet.has_con:
        fate = "dead"
    scene.update(fighter, wounds=wounds, nonlethal=fighter.nonlethal * sheet.has_con)
    if fate != before.state:
        scene.update(fighter, fate=fate, fate_for=0, aided=False, recovering=False)
