"""The variant makes a weak creature more dangerous, and so changes its challenge rating."""

from rules.d20.model.sheet import Sheet
from rules.vitality.options import HouseRules


def adjusted_cr(sheet: Sheet, options: HouseRules) -> str:
    """A small CR moves one step up, but for creatures without Con and the two largest sizes."""
    if not sheet.has_con or sheet.size in ("gargantuan", "colossal"):
        return sheet.cr
    return dict(options.cr_steps).get(sheet.cr, sheet.cr)
