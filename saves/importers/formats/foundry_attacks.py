"""Foundry adds up an attack only when it is rolled, so its bonus and its damage are worked out here."""

import re
from typing import NamedTuple

from rules import limits
from rules.d20.numbers.offence import resize_dice
from saves.importers.block import Block
from saves.importers.paragraphs import titled
from saves.importers.text import excerpt

SIZES = {
    "fine": "fine",
    "dim": "diminutive",
    "tiny": "tiny",
    "sm": "small",
    "med": "medium",
    "lg": "large",
    "huge": "huge",
    "grg": "gargantuan",
    "col": "colossal",
}
_SIZE_BONUSES = dict(zip(SIZES, (8, 4, 2, 1, 0, -1, -2, -4, -8), strict=True))
_MODES = {"mwak": "melee", "rwak": "ranged", "msak": "melee touch", "rsak": "ranged touch"}
_SIZE_ROLL = re.compile(r"sizeRoll\( ?([0-9]{1,2}), ?([0-9]{1,2})(, ?@size)?[^()]*\)")
_ENERGY = re.compile("acid|cold|electric|fire|sonic|force|negative", re.I)


class Node(NamedTuple):
    """A part of someone's JSON. Whatever is missing, or of another type, reads as empty."""

    value: object

    def at(self, path: str) -> "Node":
        value = self.value
        for key in filter(None, path.split(".")):
            value = value.get(key) if isinstance(value, dict) else None
        return Node(value)

    @property
    def system(self) -> "Node":
        """Foundry 10 renamed this key."""
        return self.at("system" if self.at("system").value else "data")

    def text(self, path: str = "") -> str:
        value = self.at(path).value
        return str(value)[: limits.TEXT] if type(value) in (str, int, float) else ""

    def number(self, path: str = "") -> float:
        text = self.text(path)
        return float(text) if re.fullmatch(r"[+-]?[0-9]{1,6}(?:\.[0-9]+)?", text) else 0

    def children(self, path: str = "") -> list["Node"]:
        value = self.at(path).value
        if isinstance(value, dict):
            value = list(value.values())
        return [Node(each) for each in value[: limits.CREATURES]] if isinstance(value, list) else []


def add_attacks(block: Block, actor: Node) -> None:
    items = actor.children("items")
    lines = {}
    for item in [item for item in items if item.text("type") == "attack"][: limits.LIST]:
        if item.system.text("actionType") in _MODES:
            lines[item.text("name")] = _attack(block, actor, item)
            block.add("attack", lines[item.text("name")])
        else:
            _add_special_attack(block, actor, item)
    for routine in [item for item in items if item.text("type") == "full-attack"][: limits.LIST]:
        attacks = []
        for each in routine.system.children("attacks"):
            if each.text("name") in lines:
                count = f"{each.text('count')} " if each.number("count") > 1 else ""
                attacks.append(count + lines[each.text("name")])
        block.add("full_attack", ", ".join(attacks))
    if not lines and any(item.text("type") == "weapon" for item in items):
        block.warn("statblock.no-attack-items")


def _attack(block: Block, actor: Node, item: Node) -> str:
    data = item.system
    feats = block["feats"].lower()
    name = item.text("name").replace(",", "")
    bonus = _bonus(block, actor, item)
    if f"weapon focus ({(data.text('baseWeaponType') or name).lower()})" in feats:
        bonus += 1
    is_natural = data.text("attackType") == "natural"
    if is_natural and data.at("primaryAttack").value is False:
        bonus -= 2 if "multiattack" in feats else 5
    steps = [0] + [int(part.children()[0].number()) for part in data.children("attackParts") if part.children()]
    if len(steps) == 1 and data.text("attackType") == "weapon" and data.text("autoScaleOption") != "never":
        steps = list(range(0, -min(20, int(actor.system.number("attributes.bab.total"))), -5)) or [0]
    bonuses = "/".join(f"{bonus + step:+}" for step in steps)
    damage, *extras = _damage(block, actor, item) or [""]
    if damage and 0 < data.number("ability.critRange") < 20:
        damage += f"/{data.text('ability.critRange')}-20"
    if damage and data.number("ability.critMult") > 2:
        damage += f"/x{data.text('ability.critMult')}"
    if data.number("enh") and "+" not in name:
        name = f"+{data.text('enh')} {name}"
    remark = re.sub(r"\[\[(?:/r )?|\]\]|<[^<>]*>", "", data.text("effectNotes"))
    if remark or data.number("save.dc"):
        block.warn("statblock.not-played", text=excerpt(f"{name}: {remark} {_save(data)}".strip()))
        block.add("other", f"{name}: {remark} {_save(data)}")
    return f"{name} {bonuses} {_MODES[data.text('actionType')]} ({' plus '.join([damage, *extras])})"


def _bonus(block: Block, actor: Node, item: Node) -> int:
    data = item.system
    modifier = actor.system.number(f"abilities.{data.text('ability.attack')}.mod")
    is_light = data.text("attackType") == "natural" or data.at("finesseable").value
    if is_light and "weapon finesse" in block["feats"].lower():
        modifier = max(modifier, actor.system.number("abilities.dex.mod"))
    if data.text("attackBonus") not in ("", "0") and not data.number("attackBonus"):
        block.warn("statblock.formula", name=item.text("name"), text=excerpt(data.text("attackBonus")))
    parts = [
        actor.system.number("attributes.bab.total"),
        modifier,
        _SIZE_BONUSES.get(_size(actor), 0),
        data.number("attackBonus"),
        data.number("enh") or bool(data.at("masterwork").value),
        actor.system.number("attributes.attack.general"),
        actor.system.number(f"attributes.attack.{_MODES[data.text('actionType')].split()[0]}"),
    ]
    if data.at("proficient").value is False:
        parts.append(-4)
    return int(sum(parts))


def _size(actor: Node) -> str:
    return actor.system.text("traits.actualSize") or actor.system.text("traits.size")


def _damage(block: Block, actor: Node, item: Node) -> list[str]:
    """Gives each part with its energy. The first takes the bonuses."""
    data = item.system
    modifier = actor.system.number(f"abilities.{data.text('ability.damage')}.mod")
    share = data.number("ability.damageMult") or 1
    if data.text("attackType") == "natural" and data.at("primaryAttack").value is False:
        share = 0.5
    bonus = int(min(modifier, modifier * share) if modifier < 0 else modifier * share) + int(data.number("enh"))
    bonus += int(actor.system.number("attributes.damage.general") + actor.system.number("attributes.damage.weapon"))
    if (
        f"weapon specialization ({(data.text('baseWeaponType') or item.text('name')).lower()})"
        in block["feats"].lower()
    ):
        bonus += 2
    parts = []
    for part in data.children("damage.parts"):
        formula, *kinds = [each.text() for each in part.children()] or [""]
        dice = _SIZE_ROLL.sub(lambda roll: _sized_dice(roll, _size(actor)), formula).replace(" ", "")
        plain = re.fullmatch(r"([0-9]{1,3}(?:d[0-9]{1,3})?)((?:[+-][0-9]{1,3})*)", dice)
        if plain is None:
            block.warn("statblock.formula", name=item.text("name"), text=excerpt(formula))
            continue
        flat = bonus + sum(map(int, re.findall("[+-][0-9]+", plain[2])))
        energy = "".join(_ENERGY.findall(" ".join(kinds))[:1]).lower().replace("electric", "electricity")
        parts.append(f"{plain[1]}{f'{flat:+}' if flat else ''} {energy}".strip())
        bonus = 0
    return parts


def _sized_dice(roll: re.Match[str], size: str) -> str:
    """The formula gives a Medium weapon's dice."""
    sizes = list(SIZES)
    steps = sizes.index(size) - sizes.index("med") if roll[3] and size in sizes else 0
    count, sides = resize_dice((int(roll[1]), int(roll[2])), steps)
    return f"{count}d{sides}"


def _save(data: Node) -> str:
    """Gives "Reflex DC 13 half" for a save of type "reflexhalf"."""
    kind = re.match(r"(?i)(fortitude|reflex|will) ?(\w*)", data.text("save.type") or data.text("save.description"))
    if kind is None or not data.number("save.dc"):
        return ""
    return f"{kind[1].title()} DC {data.text('save.dc')} {kind[2]}".strip()


def _add_special_attack(block: Block, actor: Node, item: Node) -> None:
    name = item.text("name").partition(" (")[0]
    numbers = ", ".join(filter(None, [" plus ".join(_damage(block, actor, item)), _save(item.system)]))
    block.add("special", f"{name} ({numbers})" if numbers else item.text("name"))
    description = re.sub(r"<[^<>]*>", " ", item.system.text("description.value"))
    block.described.append(titled(name, description))
