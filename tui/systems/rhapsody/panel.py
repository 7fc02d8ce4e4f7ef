"""A creature's row in the list, and its panel. Health is drawn as boxes."""

from collections.abc import Iterator, Sequence
from typing import cast

from rules.fight.state import Fight, Gauge
from rules.rhapsody import health, numbers, odds
from rules.rhapsody.creature import Character, HouseRules
from tui.text.lines import Line, Role, Span, bar, health_role, joined, line, span
from tui.wording.words import Words


def columns(width: int) -> Sequence[tuple[str, int]]:
    if width < 40:
        return (("physical", 3), ("mental", 3))
    return (("physical", 10), ("mental", 6), ("", 2)) if width < 62 else (("physical", 13), ("mental", 9), ("", 4))


def cells(_words: Words, character: Character, options: HouseRules, widths: Sequence[int]) -> list[Line]:
    boxes = [_boxes(gauge, width) for gauge, width in zip(health.gauges(character, options), widths, strict=False)]
    if len(widths) < 3:
        return boxes
    marks = "".join("●" if sequela.severity == "grave" else "○" for sequela in character.sequelae)
    return [*boxes, line(marks if len(marks) <= widths[2] else f"{len(marks)}●", "danger")]


def _boxes(gauge: Gauge, width: int) -> Line:
    """A bar and a figure, where they would not fit."""
    if gauge.max <= width:
        lost = gauge.max - gauge.current
        return (Span("■" * gauge.current, health_role(gauge.current, gauge.max)), Span("□" * lost, "muted"))
    figure = str(gauge.current).rjust(3)
    return (*bar(gauge.current, gauge.max, max(0, width - len(figure))), Span(figure))


def panel(words: Words, character: Character, fight: Fight, width: int) -> list[Line]:
    options = cast(HouseRules, fight.options)
    rows = [
        _standing(words, character),
        *(_health(words, gauge, width) for gauge in health.gauges(character, options) if gauge.max),
        *_sequelae(words, character),
        *_gear(words, character),
        *_worst_threat(words, character, fight, options),
    ]
    return [row for row in rows if row]


def _standing(words: Words, character: Character) -> Line:
    sheet = character.sheet
    kinds = [line(words.word(word), "muted") for word in (sheet.role, "monster" if sheet.monster else "") if word]
    return joined([*kinds, line(words.word(character.state), "danger") if character.state != "normal" else ()])


def _health(words: Words, gauge: Gauge, width: int) -> Line:
    label = words(f"screen.{gauge.name}").ljust(16) if width >= 36 else words(f"screen.{gauge.name}-short").ljust(9)
    figures = f" {gauge.current}/{gauge.max}"
    room = width - len(label) - len(f" {gauge.max}/{gauge.max}")
    return (span(label), *(_boxes(gauge, room) if gauge.max <= room else bar(*gauge[1:], room)), Span(figures))


def _sequelae(words: Words, character: Character) -> Iterator[Line]:
    """Numbered, for `recover 2 1`."""
    for number, sequela in enumerate(character.sequelae, 1):
        gauge = "■" * sequela.healed + "□" * (sequela.needed - sequela.healed)
        name = words("screen.sequela", name=sequela.name, severity=sequela.severity, track=sequela.track)
        role: Role = "danger" if sequela.severity == "grave" else "warning"
        yield (Span(f"{number} ", "muted"), Span(f"{gauge:5} ", "good"), span(name, role))


def _gear(words: Words, character: Character) -> Iterator[Line]:
    """The dice already have the gear's penalties taken off."""
    weapon, armour = character.sheet.weapon, character.sheet.armour
    attack, damage = numbers.attack_dice(character), numbers.weapon_damage(character)
    defence, reduction = numbers.defence_dice(character), numbers.reduction(character) or None
    yield line(words("screen.attack", dice=attack, damage=damage))
    if defence is not None or reduction:
        yield line(words("screen.defence", dice=defence, reduction=reduction))
    for kind, gear in (("weapon", weapon), ("armour", armour)):
        if gear.name or gear.penalty:
            yield line(words(f"screen.{kind}", name=gear.name, penalty=gear.penalty or None, rare=gear.rare), "muted")


def _worst_threat(words: Words, character: Character, fight: Fight, options: HouseRules) -> Iterator[Line]:
    threats = odds.threats(cast(tuple[Character, ...], fight.creatures), [character], options)
    if character.side != "foe" and (worst := max(threats, key=lambda threat: threat.danger, default=None)):
        facts = {"hit": worst.odds.hit, "grave": worst.odds.grave or None, "drop": worst.odds.drop or None}
        yield line(words("screen.threat", by=worst.attacker.name, **facts), "warning")
