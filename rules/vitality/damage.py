"""Hits, criticals, areas and the coup de grâce, from their dice to the saves that they cause."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from rules.dice.formula import read_formula
from rules.dice.rolling import Rolled, roll
from rules.fight.events import Fact
from rules.fight.state import Effect
from rules.vitality import criticals, dying, injury
from rules.vitality.conditions import can_be_stunned, first_with
from rules.vitality.creature import Blow, Fighter, SaveKind, Scene
from rules.vitality.damage_types import Part, Points
from rules.vitality.defences import harm

Kind = Literal["hit", "critical", "grace"]
STUN_DC = 5
GRACE_DC = 10


class Strike(NamedTuple):
    """Damage as it is announced."""

    kind: Kind
    parts: tuple[Part, ...]  # the usual damage
    multiplier: int = 2
    by: int | None = None
    source: str = ""


def strike(
    scene: Scene,
    announced: Strike,
    targets: Sequence[int],
    halved: Collection[int] = (),
    save: tuple[SaveKind, int] | None = None,
) -> None:
    """One roll of the dice, whatever the number of targets."""
    rolled: dict[tuple[Part, ...], Blow] = {}
    for id in targets:
        target = scene[id]
        _warn(scene, announced, target, is_halved=id in halved)
        critical, parts, facts = _as_taken(scene, announced, target)
        blow = rolled[parts] = rolled.get(parts) or _roll(scene, parts, announced)
        if save and id not in halved and target.state != "dead":
            scene.owe(target, "save", kind=save[0], dc=save[1], blow=blow)
        else:
            land(scene, target, blow, announced.kind, critical=critical, half=id in halved, facts=facts)


def suffer(scene: Scene, fighter: Fighter, effect: Effect) -> None:
    part = Part(read_formula(effect.damage), effect.tags)
    strike(scene, Strike("hit", (part,), source=effect.name), [fighter.id])


def land(
    scene: Scene,
    target: Fighter,
    blow: Blow,
    kind: Kind = "hit",
    *,
    critical: bool = False,
    half: bool = False,
    facts: dict[str, Fact] | None = None,
) -> None:
    taken = harm(target, scene.options, blow.points, critical=critical, half=half)
    after = target
    if target.state != "dead":
        after = scene.update(
            target,
            temporary=target.temporary - taken.temporary,
            vitality=target.vitality - taken.vitality,
            wounds=max(0, target.wounds - taken.wounds),
            nonlethal=target.nonlethal + taken.nonlethal,
        )
    by = scene.find(blow.by)
    scene.tell(
        kind if by else f"takes-{kind}",
        target,
        by,
        damage=sum(points.amount for points in blow.points),
        types=",".join(dict.fromkeys(tag for points in blow.points for tag in points.tags if not blow.source)),
        dice=blow.dice,
        faces=blow.faces,
        source=blow.source,
        **(facts or {}) | taken.defences | injury.changes(target, after),
    )
    injury.tell_how_it_stands(scene, target)
    if taken.wounds and target.state != "dead":
        _owe_saves(scene, target, taken.wounds, is_grace=critical and kind == "grace")


def _owe_saves(scene: Scene, before: Fighter, wound_damage: int, *, is_grace: bool) -> None:
    if is_grace:
        scene.owe(before, "coup-de-grace", dc=GRACE_DC + wound_damage, damage=wound_damage)
    if not scene[before.id].wounds:
        dying.reach_zero(scene, before)
    if can_be_stunned(before):
        scene.owe(before, "stun", dc=STUN_DC + wound_damage, damage=wound_damage)


def _as_taken(scene: Scene, announced: Strike, target: Fighter) -> tuple[bool, tuple[Part, ...], dict[str, Fact]]:
    """Whether it counts as a critical for this target, the parts to roll, and why."""
    sheet, parts, critical = target.sheet, announced.parts, announced.kind != "hit"
    facts: dict[str, Fact] = {}
    if not criticals.takes_sneak_attacks(sheet):
        parts = criticals.without_sneak_attack(parts)
        critical = critical and criticals.takes_criticals(sheet)
        if parts != announced.parts or critical != (announced.kind != "hit"):
            facts["no_vitals"] = True
    if sheet.fortification and (critical or parts != criticals.without_sneak_attack(parts)):
        face = scene.dice(100)
        facts["fortified" if face <= sheet.fortification else "unfortified"] = face
        facts["fortification"] = sheet.fortification
        if face <= sheet.fortification:
            critical, parts = False, criticals.without_sneak_attack(parts)
    if critical and parts:
        usual, parts = parts, criticals.converted(parts, announced.multiplier, scene.options)
        if parts != usual:
            facts |= {"usual": str(criticals.formula(usual)), "multiplier": announced.multiplier}
    return critical, parts, facts


def at_least(part: Part, total: int) -> Points:
    """Penalties leave a hit at least 1."""
    return Points(max(total, 1 if part.formula.dice or part.formula.flat else 0), part.tags)


def _roll(scene: Scene, parts: tuple[Part, ...], announced: Strike) -> Blow:
    rolls = [roll(part.formula, scene.dice) for part in parts]
    together = Rolled(0, tuple(face for rolled in rolls for face in rolled.faces))
    return Blow(
        tuple(at_least(part, rolled.total) for part, rolled in zip(parts, rolls, strict=True)),
        dice=str(criticals.formula(parts)) if together.faces else "",
        faces=together.listed,
        by=announced.by,
        source=announced.source,
    )


def _warn(scene: Scene, announced: Strike, target: Fighter, *, is_halved: bool) -> None:
    if target.state == "dead":
        scene.warn("rule.already-dead", who=target.name)
    elif announced.kind != "hit" and not criticals.takes_criticals(target.sheet):
        scene.warn("rule.no-vitals", who=target.name)
    elif announced.kind == "grace" and not first_with("helpless", target, scene.options):
        scene.warn("rule.not-helpless", who=target.name)
    elif is_halved and target.sheet.evasion:
        scene.warn("rule.has-evasion", who=target.name)
