"""A creature's row in the list, and its panel."""

from collections.abc import Callable, Iterator, Sequence
from typing import cast

from rules.fight.state import Fight, Gauge
from rules.vitality import criticals, numbers, odds, pools, swings
from rules.vitality.bypass import read_guard
from rules.vitality.challenge import adjusted_cr
from rules.vitality.creature import Fighter
from rules.vitality.injury import injury
from rules.vitality.numbers import Number
from rules.vitality.options import HouseRules
from rules.vitality.weapons import Attack
from tui.text.lines import Line, Span, bar, health_role, joined, line, span, width_of
from tui.wording.words import Words, signed


def columns(width: int) -> Sequence[tuple[str, int]]:
    if width < 40:
        return (("vitality", 3), ("wounds", 3))
    if width < 62:
        return (("vitality", 9), ("wounds", 7))
    return (("vitality", 16 if width < 90 else 22), ("wounds", 11 if width < 90 else 16), ("ac", 2))


def cells(_words: Words, fighter: Fighter, options: HouseRules, widths: Sequence[int]) -> list[Line]:
    vitality, wounds = pools.gauges(fighter, options)
    ac = [line(f"{numbers.armour_class(fighter, options).total:2}", "muted")] if len(widths) > 2 else []
    return [_gauge(vitality, widths[0], 7), _gauge(wounds, widths[1], 5), *ac]


def _gauge(gauge: Gauge, width: int, figures: int) -> Line:
    if not gauge.max:
        return ()
    figure = f"{gauge.current}/{gauge.max}".rjust(figures) if width > 10 else f"{gauge.current:3}"
    if width <= len(figure) + 1:
        return line(figure.strip().rjust(width), health_role(gauge.current, gauge.max))
    return (*bar(gauge.current, gauge.max, width - len(figure) - 1), Span(f" {figure}"))


def panel(words: Words, fighter: Fighter, fight: Fight, width: int) -> list[Line]:
    options = cast(HouseRules, fight.options)
    return [
        _standing(words, fighter, options, width),
        *_pools(words, fighter, options, width),
        *_defences(words, fighter, options, width),
        *(row for weapon in swings.weapons(fighter.sheet) for row in _weapon(words, fighter, options, weapon, width)),
        *_guards(words, fighter),
        *_threat(words, fighter, fight, options),
    ]


def _standing(words: Words, fighter: Fighter, options: HouseRules, width: int) -> Line:
    sheet, cr = fighter.sheet, adjusted_cr(fighter.sheet, options)
    rank = words("screen.cr", cr=cr, printed=sheet.cr if cr != sheet.cr else "") if cr else ""
    state = fighter.state if fighter.state != "normal" else injury(fighter, options)
    pieces = [
        line(words("screen.level", level=sheet.level), "muted") if not rank or width > 40 else (),
        line(rank, "muted") if rank else (),
        line(words.word(sheet.type), "muted") if sheet.type and width > 40 and not state else (),
        line(words.word(state), "warning" if fighter.state == "normal" else "danger") if state else (),
    ]
    return joined(pieces)


def _pools(words: Words, fighter: Fighter, options: HouseRules, width: int) -> Iterator[Line]:
    for gauge in pools.gauges(fighter, options):
        if gauge.max:
            figure = f"{gauge.current}/{gauge.max}".rjust(8)
            yield (
                span(f"{words.word(gauge.name).capitalize():10}"),
                *bar(gauge.current, gauge.max, width - 10 - len(figure)),
                Span(figure),
            )
    extras = words(
        "screen.extras",
        temporary=fighter.temporary or None,
        nonlethal=fighter.nonlethal or None,
        con=pools.con_change(fighter) or None,
        aided=fighter.aided,
        tended=fighter.tended,
    )
    if extras:
        yield line(extras.removeprefix(" · "), "accent")


def _defences(words: Words, fighter: Fighter, options: HouseRules, width: int) -> Iterator[Line]:
    ac = numbers.armour_class(fighter, options)
    touch = numbers.armour_class(fighter, options, touch=True)
    flat = numbers.armour_class(fighter, options, unaware=True)
    others = words("screen.other-ac" if width > 36 else "screen.other-ac-short", touch=touch.total, flat=flat.total)
    yield (*_figure(words.word("ac"), ac, str), span(f" {others}", "muted"))
    saves = ((kind, numbers.save(fighter, options, kind)) for kind in ("fort", "ref", "will"))
    yield joined((_figure(words.word(kind), save, signed, width > 36) for kind, save in saves), "  ")


def _figure(label: str, number: Number, write: Callable[[int], str], with_usual: bool = True) -> Line:
    """The usual value follows one that has changed."""
    if number.total == number.usual:
        return (span(f"{label} "), Span(write(number.total), "strong"))
    usual = f" ({write(number.usual)})" if with_usual else ""
    return (span(f"{label} "), Span(write(number.total), "warning"), Span(usual, "muted"))


def _weapon(words: Words, fighter: Fighter, options: HouseRules, weapon: Attack, width: int) -> list[Line]:
    bonuses = dict.fromkeys(numbers.attack_bonus(fighter, options, weapon, usual).total for usual in weapon.bonuses)
    name = (span(weapon.name), Span(f" {'/'.join(map(signed, bonuses))}", "strong"))
    parts = swings.damage_parts(fighter, options, weapon)
    harm = words(
        "screen.weapon",
        damage=" +".join(str(part.formula) for part in parts),
        critical=critical_of(fighter, options, weapon),
        threat=weapon.threat if weapon.threat < 20 and width > 36 else None,
        rider=weapon.rider,
    ).strip(" ·")
    if width_of(name) + len(harm) + 2 <= width:
        return [(*name, span(f"  {harm}", "muted"))]
    return [name, line(f"  {harm}", "muted")]


def critical_of(fighter: Fighter, options: HouseRules, weapon: Attack) -> str | None:
    parts = swings.damage_parts(fighter, options, weapon)
    return (
        str(criticals.formula(criticals.converted(parts, weapon.multiplier, options)))
        if parts and weapon.bonuses
        else None
    )


def _guards(words: Words, fighter: Fighter) -> Iterator[Line]:
    sheet = fighter.sheet
    text = words(
        "screen.guards",
        dr=[_guard(words, guard) for guard in sheet.dr],
        resist=[f"{words.word(energy)} {amount}" for energy, amount in map(str.split, sheet.resist)],
        immune=sheet.immune,
        vulnerable=sheet.vulnerable,
        regeneration=sheet.regeneration and _guard(words, sheet.regeneration),
        fast_healing=sheet.fast_healing or None,
        fortification=sheet.fortification or None,
        evasion=sheet.evasion,
        sneak=sheet.sneak,
    )
    if text:
        yield line(text.removeprefix(" · "), "accent")


def _guard(words: Words, text: str) -> str:
    guard = read_guard(text)
    groups = (f" {words.word('and')} ".join(map(words.word, group)) for group in guard.bypass)
    either = f" {words.word('or')} ".join(groups)
    return f"{guard.amount}/{either or '—'}"


def _threat(words: Words, fighter: Fighter, fight: Fight, options: HouseRules) -> Iterator[Line]:
    others = cast(tuple[Fighter, ...], fight.creatures)
    if fighter.side != "foe" and (threat := odds.worst_threat(others, fighter, options)):
        facts = {"by": threat.attacker.name, "weapon": threat.attack, **threat.odds._asdict()}
        yield line(words("screen.threat", **facts), "warning")
