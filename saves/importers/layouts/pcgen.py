"""PCGen exports a character as one paragraph, or as a plain text sheet. Its other stat blocks follow the books."""

import re
from collections.abc import Iterator
from functools import partial

from rules.d20.model.sheet import SIZES
from rules.d20.notation import weapon_names
from saves.importers.block import Block, BlockStart
from saves.importers.heading import last_name
from saves.importers.layouts import compact_fields
from saves.importers.text import cut, excerpt, masked, one_line

_PARAGRAPH = re.compile(r"\bCR\s{1,2}([0-9/.-]{1,5})\s?;\s?Size:\s?(\w{1,10})\s[^;]{0,40}?Type:?\s([^;]{1,200});")
_WEAPONS = re.compile(r"(\bAC\s[0-9]+\s\([^()]*\)),(.*?)(?=\bSA:|\bVision:)", re.S)
_WEAPON = re.compile(
    r"(?P<name>.{1,200}?) (?P<bonus>[+-][0-9]+(?:/[+-][0-9]+)*)(?:;\S+)? (?:(?P<range>[0-9]+) ?(?:'|ft\.?|m) ?/)?\S* ?"
    r"\((?P<damage>[0-9]\S*) (?P<threat>[0-9]+(?:-20)?)(?:/[0-9-]+)?/x(?P<times>[0-9])(?P<rest>.*)"
)
_THROWN = re.compile(r"dagger|spear|club|hammer|handaxe|trident|sai|starknife", re.I)
_SHEET = re.compile(r"^Name: (.{1,200})\nRace: ?(.*)\nPlayer:.*\nClasses: ?(.*)", re.M)
_SHEET_FIELDS = {
    "hp": "Hit Points|Vitality",
    "wounds": "Wound Points",
    "init": "Initiative",
    "speed": "Speed",
    "senses": "Vision",
    "base_attack": "BAB",
}
_SHEET_WEAPON = re.compile(
    r"^(.{1,200}):\nto hit: (\S+)\ndamage: (\S+)\ncritical: (\S+)(\n+\t?\n*range:.*)?"
    r"(?:\n+\t?\n*special properties: ?(.*))?",
    re.M,
)
_HAND_AND_SIZE = re.compile(
    r"^ ?(?:Primary|Off-hand|Both|Carried|Equipped|Two-Weapons|Not Carried|Natural)? ?[FDTSMLHGC]\b"
)
_EXTRA_DAMAGE = re.compile(
    r"(?P<dice>[0-9]+d[0-9]+) (?:points of |bonus |extra )*(?:(?P<energy>acid|cold|electricity|fire|sonic)"
    r"|(?:\w+ ){0,2}(?:vs\.?|against|to) (?:all )?(?P<foe>[a-z]+))",
    re.I,
)
_MATERIAL = re.compile("silver|cold iron|adamantine")


def places(text: str) -> Iterator[BlockStart]:
    for head in _PARAGRAPH.finditer(text):
        floor = max(0, head.start() - 400)
        start, title = last_name(text[floor : head.start()])
        claimed = max(head.end(), text.find("Sv:", head.end(), head.end() + 8_000))
        yield BlockStart(floor + start, claimed, partial(_read_paragraph, text, head, title))
    for head in _SHEET.finditer(text):
        claimed = max(head.end(), text.find("\nFortitude:", head.end(), head.end() + 50_000))
        yield BlockStart(head.start(), claimed, partial(_read_sheet, text, head))


def _read_paragraph(text: str, head: re.Match[str], title: str, end: int) -> list[Block]:
    name, _, classes = one_line(title).partition(", ")
    size = next((size for size in SIZES if size.startswith(head[2].lower())), head[2])
    body = text[head.end() : min(end, head.end() + 20_000)]
    block = Block(name, f"{size} {one_line(head[3])} ; {classes}", {"cr": head[1]})
    weapons = _WEAPONS.search(body)
    if weapons:
        _add_weapons(block, one_line(weapons[2]))
        body = f"{body[: weapons.end(1)]}; {body[weapons.end() :]}"
    body = re.sub(r"Vision: ?Normal\b", "", body)
    # Its SA lists class features and defences, rather than attacks.
    compact_fields.read_fields(block, re.sub(r"\bSA:", "SQ", body))
    return [block]


def _add_weapons(block: Block, listed: str) -> None:
    """A weapon reads "longsword +11/+6 0'/S (1d8+6 19-20/x2 Primary M (its properties))"."""
    for printed in cut(listed.strip("; "), r"(?<=\)) ?or\b"):
        weapon = _WEAPON.match(printed.strip("; "))
        if weapon is None:
            block.warn("statblock.skipped", text=excerpt(printed))
            block.add("other", printed)
            continue
        has_range = int(weapon["range"] or 0) > 0
        is_thrown = "thrown" in weapon["name"].lower()
        is_launcher = weapon["range"] is None and weapon_names.is_ranged(weapon["name"])
        is_ranged = is_thrown or is_launcher or (has_range and not _THROWN.search(weapon["name"]))
        critical = f"{weapon['threat']}/x{weapon['times']}"
        on_a_hit = _on_a_hit(block, weapon["name"], weapon["damage"], critical, weapon["rest"].removesuffix(")"))
        _add_weapon(block, weapon["name"], weapon["bonus"], on_a_hit, is_ranged)


def _add_weapon(block: Block, name: str, bonus: str, on_a_hit: str, is_ranged: bool) -> None:
    mode = "ranged" if is_ranged else "melee"
    if "," in masked(name):
        name = name.replace(",", "")
    block.add("attack", f"{name} {bonus} {mode} ({on_a_hit})")


def _on_a_hit(block: Block, name: str, damage: str, critical: str, properties: str) -> str:
    """A weapon's special properties are sentences, as in "+1d6 fire damage". They also stay in the notes."""
    properties = _HAND_AND_SIZE.sub("", properties).strip()
    line = f"{damage.partition('/')[0]}/{critical.removeprefix('20/')}"
    for clause in re.split(r"[,;]|\.\s", properties):
        extra = _EXTRA_DAMAGE.search(clause)
        if extra and not re.search("(?i)crit", clause):
            line += f" plus {extra['dice']} {extra['energy'] or 'vs. ' + extra['foe']}"
        elif re.search("[0-9]d[0-9]", clause):
            block.warn("statblock.not-played", text=excerpt(clause.strip()))
    for material in dict.fromkeys(_MATERIAL.findall(properties.lower())):
        line += f", {material}"
    if properties:
        block.add("other", f"{name}: {properties}")
    return line


def _read_sheet(text: str, head: re.Match[str], end: int) -> list[Block]:
    sheet = text[head.end() : end]
    block = Block(head[1], f"{head[2]} {head[3]}")
    for field, label in _SHEET_FIELDS.items():
        for printed, value in re.findall(rf"^({label}): (.*)", sheet, re.M)[:1]:
            block.add(field, value, printed)
    levels = re.findall(r"[0-9]{1,2}", head[3])
    if levels:
        block.add("hit_dice", str(sum(map(int, levels))))
    block.add("abilities", ", ".join(re.findall(r"^(?:STR|DEX|CON|INT|WIS|CHA) \S+", sheet, re.M)))
    block.add("saves", ", ".join(re.findall(r"^(?:Fortitude|Reflex|Will): \S+", sheet, re.M)))
    for total, touch, flat_footed in re.findall(r"^AC: (\S+) ?/ (\S+) ?/ (\S+)", sheet, re.M)[:1]:
        block.add("ac", f"{total}, touch {touch}, flat-footed {flat_footed}")
    block.add("feats", ", ".join(re.findall(r"^Toughness.*", sheet, re.M)))
    weapons = sorted(_SHEET_WEAPON.findall(sheet), key=lambda weapon: weapon[0] == "Unarmed attack")
    for name, bonus, damage, critical, reach, properties in weapons:
        _add_weapon(block, name, bonus, _on_a_hit(block, name, damage, critical, properties), bool(reach))
    block.text = sheet[:20_000]
    return [block]
