"""A creature's modifiers in a grapple, in a trip, in a turning check and in a Concentration check."""

from rules.d20.model.creature import Fighter
from rules.d20.model.steps import Ability, Distraction
from rules.d20.numbers.abilities import Modifiers, modifier_changes, usual_modifier
from rules.d20.numbers.conditions import amounts, conditions, first_with
from rules.d20.numbers.totals import MODIFIER_AT_ZERO, Total, dex_changes, level_penalty, total_of
from rules.fight.effects import bonus_to
from rules.fight.state import Options

_CHECK_BONUS_A_SIZE = 4  # in a grapple or a trip
_STABILITY = 4
_RANKS_ABOVE_LEVEL = 3


def grapple(fighter: Fighter, options: Options, usual: int | None = None) -> Total:
    """A grapple check is like a melee attack roll, with a size modifier of its own."""
    sheet = fighter.sheet
    if usual is None:
        usual = sheet.grapple
    if usual is None:
        usual = sheet.base_attack + usual_modifier(sheet, "str") + _CHECK_BONUS_A_SIZE * sheet.size_steps
    return total_of(
        usual,
        _strength(fighter, options),
        _size_in_checks(fighter),
        amounts("checks", fighter, options),
        bonus_to(fighter, "grapple", "base_attack"),
        level_penalty(fighter),
    )


def trip(fighter: Fighter, options: Options, usual: int | None = None) -> Total:
    """The attacker makes a Strength check."""
    if usual is None:
        usual = usual_modifier(fighter.sheet, "str") + _CHECK_BONUS_A_SIZE * fighter.sheet.size_steps
    return _check(fighter, options, usual, _strength(fighter, options))


def against_trip(fighter: Fighter, options: Options) -> Total:
    """The defender makes the better of a Strength and a Dexterity check."""
    sheet = fighter.sheet
    usual = _CHECK_BONUS_A_SIZE * sheet.size_steps
    if sheet.stable:
        usual += _STABILITY
    by_strength = _check(fighter, options, usual + usual_modifier(sheet, "str"), _strength(fighter, options))
    by_dex = _check(fighter, options, usual + usual_modifier(sheet, "dex"), dex_changes(fighter, options))
    return max(by_strength, by_dex, key=lambda check: check.total)


def why_no_opportunity(fighter: Fighter, options: Options) -> str | None:
    """A creature has one attack of opportunity a round, and none while it is flat-footed or grappling."""
    has = conditions(fighter, options)
    if "flat-footed" in has:
        return "flat-footed"
    if "grappling" in has:
        return "grappling"
    return "left" if fighter.opportunities >= 1 else None


def turning(fighter: Fighter, options: Options) -> Total:
    """A turning check is a Charisma check."""
    return total_of(
        usual_modifier(fighter.sheet, "cha"),
        modifier_changes(fighter, options, "cha"),
        amounts("checks", fighter, options),
        bonus_to(fighter, "checks", "turning"),
        level_penalty(fighter),
    )


def ability_check(fighter: Fighter, options: Options, ability: Ability) -> Total:
    return total_of(
        usual_modifier(fighter.sheet, ability),
        modifier_changes(fighter, options, ability),
        amounts("checks", fighter, options),
        bonus_to(fighter, "checks"),
        level_penalty(fighter),
    )


def concentration(fighter: Fighter, options: Options, distraction: Distraction) -> Total:
    """A caster whose sheet does not give the skill is taken to have full ranks. With no Con, it uses Cha."""
    sheet = fighter.sheet
    ability: Ability = "con" if sheet.has_con else "cha"
    usual = sheet.concentration
    if usual is None:
        usual = sheet.level + _RANKS_ABOVE_LEVEL + usual_modifier(sheet, ability)
    return total_of(
        usual,
        modifier_changes(fighter, options, ability),
        amounts("checks", fighter, options),
        level_penalty(fighter),
    )


def _check(fighter: Fighter, options: Options, usual: int, ability: Modifiers) -> Total:
    checks = amounts("checks", fighter, options) | bonus_to(fighter, "checks")
    return total_of(usual, ability, _size_in_checks(fighter), checks, level_penalty(fighter))


def _size_in_checks(fighter: Fighter) -> Modifiers:
    return {name: _CHECK_BONUS_A_SIZE * steps for name, steps in bonus_to(fighter, "size").items()}


def _strength(fighter: Fighter, options: Options) -> Modifiers:
    reason = first_with("helpless", fighter, options)
    if reason:
        return {reason: MODIFIER_AT_ZERO - usual_modifier(fighter.sheet, "str")}
    return modifier_changes(fighter, options, "str")
