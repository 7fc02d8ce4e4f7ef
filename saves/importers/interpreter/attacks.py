"""A block's attacks get a line for each choice. One that cannot be read is left to the GM, and spoils no other."""

import re

from rules import limits
from rules.d20.notation import weapon_names
from rules.d20.notation.attack_lines import read_attack_line, split_attack_line
from rules.refusal import Refusal
from saves.importers.block import Block, field_name
from saves.importers.draft import Draft
from saves.importers.text import cut, excerpt, is_blank, masked

_BONUSES = r"[+-] ?[0-9]+(?: ?/ ?[+-]? ?[0-9]+)*"
_BONUS_WITHOUT_MODE = re.compile(rf"(?<= ){_BONUSES}(?= ?\(| touch| contact|$)")
_COMMA_BEFORE_BONUS = re.compile(rf"(?<=\w), (?={_BONUSES} ?(?:contact )?\()")

# Tables of equipment, and the tools that copy them, write "crossbow, light".
_COMMA_IN_A_NAME = re.compile(
    r"(?<=[^\W\d]) ?,(?= (?:light|heavy|hand|short|long|bastard|composite|repeating|spiked|dwarven|throwing"
    r"|légère|lourde)(?: \([^()]{1,20}\))?(?: [+-][0-9]| ?[,;)]))",
    re.I,
)
_QUALITY_AFTER_A_NAME = re.compile(r"(?<=, )([^(),;]{3,40}), (masterwork|mwk)(?=\))", re.I)
_RANGE = re.compile(r" ?, Range [0-9]+ ?(?:ft\.?|'|m) ?(?=\))")
_WORD_AFTER_A_CRITICAL = re.compile(r"(x ?[2-6]|1[0-9]-20) (?:on a )?crit\w*(?: hit)?\b\.?(?! ?:? ?x?[0-9])", re.I)
_NAME_BEFORE_DAMAGE = re.compile(
    r"(?P<bonus>(?:^|(?<=\bor )|(?<=\band )|(?<=[,;] ))[+-][0-9/+-]{1,30} (?:melee|ranged))"
    r" \((?P<name>[^\W\d][\w' -]{1,40}?),? (?P<damage>[0-9]+d[0-9][^(),]{0,40})\)"
)
_MODE_IN_A_NAME = re.compile(rf" \((melee|ranged)\):? ({_BONUSES})(?= ?\()", re.I)
_GLUED_JOINT = re.compile(r"(?<=\) )(?:or(?!c\b|b\b|n)|and|ou(?!r))(?=[a-zé+])")
_COMMA_BEFORE_MODE = re.compile(r"(?<=[0-9]),(?= (?:corps à corps|(?:à )?distance|contact|melee|ranged)\b)")
_LOST_JOINT = re.compile(
    rf"(?<=[0-9]\)) (?!(?:or|ou|and|et|plus|melee|ranged)\b)"
    rf"(?=(?:[0-9] )?[^\W\d][\w' ]{{2,30}},? {_BONUSES} ?\([0-9]+d)"
)
# One weapon may have two routines: "shortbow +11/+6 or +9/+9/+4 (1d4/x3)".
_OTHER_BONUSES = re.compile(
    rf"(?:^|(?<=\bor ))(?P<weapon>[^(),;]{{3,60}}? )(?P<first>{_BONUSES}) or (?P<second>{_BONUSES}) (?P<hit>\([^()]*\))"
)
_LOST_DASH = re.compile(r"(?<=[0-9]/1[0-9])(?=20\b)")
# PCGen repeats a ranged attack with the bonuses of Point Blank Shot.
_AT_POINT_BLANK = re.compile(r", (within 30 ft\.? [+-][0-9/+-]+ \([^()]*\))")
# An adventure gives two weapons one bonus: "+9 melee (1d8+4, lance, or 1d6+4, short sword)".
_SHARED_BONUS = re.compile(
    r"(?P<bonus>[+-][0-9][0-9/+-]{0,30} (?:melee|ranged)) \((?P<first>[0-9]+d[^(),]+, [^(),]+),? or (?=[0-9]+d[0-9])"
)


def read_attacks(block: Block, draft: Draft) -> None:
    single = _lines(_with_damage(block, "attack", draft), draft)
    if "full_attack" not in block.fields:
        single = [choice for line in single for choice in _by_mode(line)]
    single += _lines(block["melee"], draft, "melee")
    single += _lines(block["ranged"], draft, "ranged")
    full = _lines(_with_damage(block, "full_attack", draft), draft)
    draft.add("attacks", *(single or full)[: limits.LIST])
    if single and list(map(read_attack_line, full)) != list(map(read_attack_line, single)):
        draft.add("full_attack", *full[: limits.LIST])
    if any(dice not in f"{single}{full}{draft.notes}" for dice in re.findall("[0-9]+d[0-9]+", block["damage"])):
        _keep_damage_as_a_note(block, draft)
    if not {"attack", "full_attack", "melee", "ranged"} & block.fields.keys():
        draft.warn("statblock.absent", field=field_name("attack"))


def _by_mode(line: str) -> list[str]:
    """An adventure may list a sword and a bow with only a comma between them, yet they are two choices."""
    by_mode: dict[bool, list[str]] = {}
    for attack in split_attack_line(line)[0]:
        by_mode.setdefault(read_attack_line(attack)[0][0].ranged, []).append(attack)
    return [", ".join(attacks) for attacks in by_mode.values()]


def _with_damage(block: Block, field: str, draft: Draft) -> str:
    """Older blocks give damage on a line of its own, in the order of the attacks."""
    line = block[field]
    if is_blank(block["damage"]) or is_blank(line) or re.search("[0-9]d[0-9]", line):
        return line
    separator = r"[,;](?: or| and| ou| et)?|(?<=melee) (?:or|and) |(?<=ranged) (?:or|and) "
    listed = block["damage"]
    if line.endswith(";"):  # PCGen ends each weapon so, and a comma is part of a name
        line = line.replace(",", "")
        listed = listed.replace(",", "")
    attacks = cut(line, separator)
    damages = cut(listed, r"[,;]| or ")
    if len(attacks) != len(damages):
        named = [_damage_of(attack, damages) for attack in attacks]
        if not set(named) >= set(damages):
            _keep_damage_as_a_note(block, draft)
        damages = named
    pieces = []
    for attack, damage in zip(attacks, damages, strict=True):
        joint, _, line = line.partition(attack)
        dice = re.search(r"[0-9]+d[0-9].*", damage)
        pieces.append(f"{joint}{attack}")
        if damage and not damage.endswith("-"):
            pieces.append(f" ({dice[0] if dice else damage})")
    return "".join(pieces)


def _keep_damage_as_a_note(block: Block, draft: Draft) -> None:
    printed = block.printed("damage")
    draft.warn("statblock.not-played", text=excerpt(printed))
    draft.notes.append(printed)


def _damage_of(attack: str, damages: list[str]) -> str:
    """Finds the damage that names this attack's weapon, as "claw 1d4" does for "2 claws +5 melee"."""
    for damage in damages:
        weapon = re.split(r" ?[0-9]", damage)[0].removesuffix("s")
        if weapon and re.match(rf"(?:[0-9]+ )?{re.escape(weapon)}s? [+-]", attack, re.I):
            return damage
    return ""


def _lines(text: str, draft: Draft, mode: str = "") -> list[str]:
    if is_blank(text):
        return []
    text = _COMMA_IN_A_NAME.sub("", _RANGE.sub("", text))
    text = _QUALITY_AFTER_A_NAME.sub(r"\2 \1", text)
    text = _GLUED_JOINT.sub(r"\g<0> ", text)
    text = _COMMA_BEFORE_MODE.sub("", text)
    text = _LOST_JOINT.sub(", ", text.replace("+/+", "/+"))
    text = _OTHER_BONUSES.sub(r"\g<weapon>\g<first> \g<hit> or \g<weapon>\g<second> \g<hit>", text)
    text = _LOST_DASH.sub("-", text)
    text = _MODE_IN_A_NAME.sub(r" \2 \1", text)
    text = _NAME_BEFORE_DAMAGE.sub(r"\g<bonus> (\g<damage>, \g<name>)", text)
    text = _WORD_AFTER_A_CRITICAL.sub(r"\1", text)
    text = _SHARED_BONUS.sub(r"\g<bonus> (\g<first>) or \g<bonus> (", text)
    draft.notes += _AT_POINT_BLANK.findall(text)
    text = _AT_POINT_BLANK.sub("", text)
    if mode:
        text = _COMMA_BEFORE_BONUS.sub(" ", text)
    try:
        routines = split_attack_line(text)
    except Refusal as cause:
        _leave(text, cause, draft)
        return []
    lines = []
    for routine in routines:
        attacks = [_in_mode(attack, mode) for attack in routine]
        readable = [attack for attack in attacks if _is_readable(attack, draft)]
        line = ", ".join(readable)
        if readable and _is_readable(line, draft):
            lines.append(line)
            for attack in readable:
                _check(attack, draft)
    return lines


def _check(printed: str, draft: Draft) -> None:
    attack = read_attack_line(printed)[0][0]
    is_nameless = attack.name in ("melee", "ranged")
    if re.match("[0-9]*d[0-9]", attack.name) or (is_nameless and re.match("[0-9]*d[0-9]", attack.rider)):
        draft.warn("statblock.rolled-count", text=excerpt(printed))
    is_a_snare = attack.ranged and not weapon_names.tags_of(attack.name)  # as a web or a net is
    if not (attack.damage or attack.rider or attack.touch or is_a_snare or "(0)" in printed):
        draft.warn("statblock.no-damage", text=excerpt(printed))


def _in_mode(attack: str, mode: str) -> str:
    """The later layouts say melee or ranged once, in their label."""
    bonuses = list(_BONUS_WITHOUT_MODE.finditer(masked(attack)))
    if not mode or not bonuses:
        return attack
    end = bonuses[-1].end()
    return f"{attack[:end]} {mode}{attack[end:]}"


def _is_readable(line: str, draft: Draft) -> bool:
    try:
        read_attack_line(line)
    except Refusal as cause:
        _leave(line, cause, draft)
        return False
    return True


def _leave(text: str, cause: Refusal, draft: Draft) -> None:
    draft.warn("statblock.attack", text=excerpt(text), cause=cause)
    draft.notes.append(text)
