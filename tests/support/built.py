"""Creatures built from keys, as a prep file would give them."""

import tomli_w

from rules.refusal import Refusal
from tests.support.table import Table
from tui.wording.words import Words


def prep(*creatures, system="hit-points", **top):
    return tomli_w.dumps({"system": system, **top, "creature": list(creatures)})


def built(base, system="hit-points", **keys):
    """A key that Python keeps for itself ends with an underscore."""
    creature = {"from": base} | {key.rstrip("_"): value for key, value in keys.items()}
    return Table(prep(creature, system=system)).fight.creatures[0]


def fault(text):
    try:
        Table(text)
    except Refusal as refusal:
        return Words("en", "hit-points").say(refusal)
    raise AssertionError("the file was accepted")


def lines(sheet):
    return [line.text for line in sheet.full_attack or sheet.attacks]


def saves(sheet):
    return tuple(sheet.usual_save(kind) for kind in ("fort", "ref", "will"))


def power_names(sheet):
    return [power.name for power in sheet.powers]
