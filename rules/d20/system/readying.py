"""What a creature does before it fights: it rolls its hit points, and casts the spells that it has up."""

from collections.abc import Callable

from msgspec.structs import replace

from rules.d20.actions import use
from rules.d20.combat.health import D20Play
from rules.d20.model.creature import Fighter
from rules.d20.model.sheet import ABILITIES, ABILITY_OF_SAVE, Sheet
from rules.d20.numbers import abilities, armour, totals
from rules.d20.powers import aiming
from rules.d20.powers.casting import Casting
from rules.d20.system.forms import put_on_sheet
from rules.dice.rolling import roll
from rules.fight.effects import bonus_to
from rules.fight.state import Options
from rules.notation.keys import KeyRefusal
from rules.refusal import Refusal


def get_ready(play: D20Play, fighter: Fighter) -> None:
    """Players see none of it, since it happened before they came."""
    was_secret = play.is_secret
    play.is_secret = True
    if fighter.rolls_hit_points:
        _roll_hit_points(play, fighter)
    if fighter.active and (play.fight.starting or play.fight.round):
        _cast_active_spells(play, play[fighter.id])
    play.is_secret = was_secret


def refuse_what_cannot_be_cast(fighter: Fighter, options: Options) -> None:
    """The fight must not find out as it starts that a caster level is missing."""
    for spell in fighter.active:
        try:
            aiming.aim(Casting(spell.power, fighter, options, spell.level, choice=spell.choice), [fighter])
        except Refusal as refusal:
            raise KeyRefusal("active", refusal) from None


def _roll_hit_points(play: D20Play, fighter: Fighter) -> None:
    from rules.d20.changes import basics

    fighter = play.update(fighter, rolls_hit_points=False)
    sheet = fighter.own_sheet
    if sheet.hp is None:
        return
    dice = basics.hit_dice(sheet)
    rolled = roll(dice, play.dice)
    luck = int((rolled.total - basics.mean_of(dice)) * basics.share_of_a_die(sheet))
    hp = max(sheet.level, sheet.hp + luck)
    _change_sheets(play, fighter, lambda each: replace(each, hp=hp))
    play.tell("rolls-hit-points", fighter, dice=str(dice), faces=rolled.listed, hp=hp, usual=sheet.hp)


def _cast_active_spells(play: D20Play, fighter: Fighter) -> None:
    printed = play.update(fighter, active=(), active_counted=False)
    if fighter.is_dead:
        return
    for spell in fighter.active:
        casting = use.resumed_use(play, play[fighter.id], replace(spell, targets=(fighter.id,)))
        replace(casting, at_once=True, is_paid=False)(play)
    if fighter.active_counted:
        _take_out_of_the_totals(play, printed)


def _take_out_of_the_totals(play: D20Play, printed: Fighter) -> None:
    """Its printed totals held its spells. They now come from the spells themselves, and will go with them."""
    from rules.d20.changes.sheets import change_sheet, sheet_values
    from rules.d20.model.sheet_change import SheetChange

    def apply(change: SheetChange) -> None:
        def changed(sheet: Sheet) -> Sheet:
            made: Sheet = play.system.make_sheet(change_sheet(sheet_values(sheet), change))
            return made

        _change_sheets(play, play[printed.id], changed)

    cast = play[printed.id]
    gained = {roll: sum(bonus_to(cast, roll).values()) for roll in ("attack", "damage")}
    for ability in ABILITIES:
        gained[ability] = sum(abilities.changes(cast, play.options, ability).values())
    apply(SheetChange(adds={key: -amount for key, amount in gained.items() if amount}))

    wanted = _defences(printed, play.options)
    cast = play[printed.id]
    excess = {key: total - wanted[key] for key, total in _defences(cast, play.options).items()}
    bare = _defences(replace(cast, effects=printed.effects), play.options)
    apply(SheetChange(sets={key: bare[key] - amount for key, amount in excess.items() if amount}))


def _defences(fighter: Fighter, options: Options) -> dict[str, int]:
    ready = replace(fighter, has_yet_to_act=False, surprised=False)
    defences = {str(kind): totals.save(ready, options, kind).total for kind in ABILITY_OF_SAVE}
    defences["ac"] = armour.armour_class(ready, options).total
    defences["touch"] = armour.armour_class(ready, options, touch=True).total
    return defences


def _change_sheets(play: D20Play, fighter: Fighter, change: Callable[[Sheet], Sheet]) -> None:
    true_sheet = change(fighter.true_sheet) if fighter.true_sheet else None
    put_on_sheet(play, fighter, change(fighter.sheet), true_sheet=true_sheet)
