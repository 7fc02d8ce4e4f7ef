"""A creature's row in the list, and its panel. Health is drawn as boxes."""

from collections.abc import Sequence
from typing import cast

from rules.fight.state import Fight, Gauge
from rules.rhapsody import attack, health
from rules.rhapsody.creature import Character, HouseRules
from tui.text.lines import Line, Span, bar, health_role, joined, line, span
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
    sheet = character.sheet
    kinds = [line(words.word(word), "muted") for word in (sheet.role, "monster" * sheet.monster) if word]
    state = line(words.word(character.state), "danger") if character.state != "normal" else ()
    rows = [joined([*kinds, state])]
    for gauge in health.gauges(character, cast(HouseRules, fight.options)):
        if gauge.max:
            label = span(f"{words(f'screen.{gauge.name}' + '-short' * (width < 36)):{9 if width < 36 else 16}}")
            rows.append((label, *_boxes(gauge, width - len(label.text) - 7), Span(f" {gauge.current}/{gauge.max}")))
    weapon, armour = sheet.weapon, sheet.armour
    dice = words("screen.dice", attack=attack.attack_dice(character), defence=attack.defence_dice(character))
    rows += [line(dice.strip(" ·"))] if dice else []
    damage = max(1, attack.weapon_damage(character))
    rows.append(line(words("screen.weapon", name=weapon.name, damage=damage, penalty=weapon.penalty or None)))
    if points := attack.reduction(character):
        rows.append(line(words("screen.armour", name=armour.name, reduction=points, penalty=armour.penalty or None)))
    for number, sequela in enumerate(character.sequelae, 1):
        gauge_boxes = "■" * sequela.healed + "□" * (sequela.needed - sequela.healed)
        name = words("screen.sequela", name=sequela.name, severity=sequela.severity, track=sequela.track)
        rows.append((Span(f"{number} ", "muted"), Span(f"{gauge_boxes:5} ", "good"), span(name, "danger")))
    return [row for row in rows if row]
