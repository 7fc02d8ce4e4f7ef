"""Every special attack of a block becomes a power or a note. None is dropped."""

import re
from collections.abc import Iterator

from rules import limits
from rules.d20.model.weapons import Attack
from rules.d20.notation.attack_lines import read_attack_line
from rules.refusal import Refusal
from saves.importers.block import Block
from saves.importers.draft import Draft
from saves.importers.paragraphs import Paragraph, paragraphs, untagged_paragraph
from saves.importers.powers import facts
from saves.importers.powers.casters import add_spells
from saves.importers.powers.commands import Table, with_commands
from saves.importers.powers.recipes import RECIPES
from saves.importers.powers.special_attack import SpecialAttack, stem
from saves.importers.powers.unusual import unusual
from saves.importers.text import cut, excerpt, is_blank

_KINDS = {"Ex": "extraordinary", "Ext": "extraordinary", "Su": "supernatural", "Sur": "supernatural"}
_NEXT_LIST = r"; (?=(?:[A-Z][\w']+ ){0,3}(?:Spell|Psi|Extracts|Powers|Sorts|Pouvoirs)|spell)"
_A_NAME = re.compile(r"(?!or |ou )[^\W\d]{3,}(?:[ '-][^\W\d]+){0,3}")
_NEAREST_TABLES = 10_000
_LISTS = ("spell_like", "spells")


def read_special_attacks(block: Block, listed: list[str], draft: Draft) -> None:
    """`listed` holds the clauses of its special attacks that are not on the sheet already."""
    weapons = _weapons(draft)
    spell_lists = []
    for printed in cut(block["spells"], _NEXT_LIST):
        name = _name_in(printed)
        spell_lists.append((name, printed[len(name) :].strip()))
    for attack in _special_attacks(block, listed, weapons, draft):
        kind = _kind(attack.name)
        if kind in _LISTS:
            spell_lists += _lists_in_prose(block, attack)
        elif not facts.says("see_text", facts.simplified(attack.name)):
            _read_attack(block, attack, kind, draft)
    for name, spells in spell_lists:  # they come last, since they may be more than a sheet holds
        add_spells(name, spells, draft)
    _keep_other_abilities(block, draft)


def _lists_in_prose(block: Block, attack: SpecialAttack) -> list[tuple[str, str]]:
    """A caster of two classes has two paragraphs. Those that stand among its numbers are read already."""
    own = [each for each in paragraphs(block.prose) if block.owns_prose and _kind(each.title) == _kind(attack.name)]
    own = [each for each in own if each.title not in ("Spells", "Sorts")]  # these only lead to a list
    found = [(each.title, each.text) for each in own] or [(attack.name, attack.paragraph)]
    if not block["spells"]:
        return found
    return [(title, text) for title, text in found if own and text[:30].strip(" :") not in block["spells"]]


def _keep_other_abilities(block: Block, draft: Draft) -> None:
    """Each of its other paragraphs is a note. One with a DC or dice matters in a fight, and is named."""
    listed = {_identity(_name_in(quality)) for quality in cut(f"{block['qualities']};{block['weaknesses']}", "[,;]")}
    told = {_identity(name) for name in draft.special_attacks} | {"skill", "competence", *_LISTS}
    told |= {stem(weapon.name) for weapon in _weapons(draft)} & {stem(each.title) for each in block.described}
    own = [each for each in paragraphs(block.prose) if _owns_prose(block) or _identity(each.title) in listed]
    names = []
    for paragraph in [*block.described, *own][: limits.LIST]:
        identity = _identity(paragraph.title)
        if identity in told or not paragraph.text or paragraph.title in str(draft.descriptions):
            continue
        told.add(identity)
        if not _figures(paragraph.text):
            draft.leftovers.append(f"{paragraph.title}: {paragraph.text}")
            continue
        draft.describe(paragraph.title, paragraph.text)
        if identity != "regeneration":  # the sheet plays it
            names.append(excerpt(paragraph.title, 40))
    if names:
        draft.warn("statblock.other-notes", n=len(names), names=names)


def _figures(text: str) -> list[str]:
    """Gives the DCs and the dice."""
    return re.findall(r"(?<=\bD[CD] )[0-9]+|\b[0-9]+d[0-9]+", text)


def _owns_prose(block: Block) -> bool:
    """The prose under a classic block may go on to other creatures, so its list, if it has one, decides."""
    return (block.owns_prose or _is_late(block) or "special" not in block.fields) and not block.shares_prose


def _is_late(block: Block) -> bool:
    """The later layouts give melee and ranged attacks each a line."""
    return bool({"melee", "ranged"} & block.fields.keys())


def _weapons(draft: Draft) -> list[Attack]:
    lines = [*draft.values.get("attacks", ()), *draft.values.get("full_attack", ())]
    return [attack for line in lines for routine in read_attack_line(str(line)) for attack in routine]


def _kind(name: str) -> str:
    return facts.word_for("attacks", facts.simplified(name))


def _name_in(clause: str) -> str:
    """Gives "rend" for "rend 2d6+9"."""
    return re.split(r" ?[(:]| (?:D[CD] )?[+-]?[0-9]", clause)[0].strip(" .") or clause


def _identity(name: str) -> str:
    return _kind(name) or stem(name)


def _special_attacks(block: Block, listed: list[str], weapons: list[Attack], draft: Draft) -> Iterator[SpecialAttack]:
    """Besides those that are listed, one may be named only in a weapon's line, or only have a paragraph."""
    described = [*block.described, *paragraphs(block.prose)]
    is_late = _is_late(block)
    clauses = {_identity(_name_in(clause)): clause for clause in listed if not is_blank(clause)}
    for weapon in weapons:
        for rider in cut(weapon.rider, ",| or "):
            is_described = any(_identity(each.title) == _identity(rider) for each in described)
            is_known = _kind(rider) or facts.word_for("whole", facts.simplified(rider))
            # The later layouts do not list again what a weapon's line names.
            is_unlisted = is_late and _A_NAME.fullmatch(rider) and not any(stem(rider) in each for each in clauses)
            if is_known or is_described or is_unlisted:
                clauses.setdefault(_identity(rider), rider)
    qualities = {_identity(_name_in(quality)) for quality in cut(block["qualities"], "[,;]")}
    for position, paragraph in enumerate(described):
        is_own = _owns_prose(block) or position < len(block.described)
        is_an_attack = _is_an_attack(paragraph) or (is_own and _does_harm(paragraph))
        if is_an_attack and (is_own or _identity(paragraph.title) in qualities):
            clauses.setdefault(_identity(paragraph.title), paragraph.title)
    for clause in list(clauses.values())[: limits.LIST]:
        name = _name_in(clause)
        prose, matching = _paragraphs_on(name, block)
        choices = [
            SpecialAttack(name, clause, each.text, each.sort, block.name, draft.values, weapons, prose)
            for each in matching
        ]
        yield min(choices, key=_misfit)


def _paragraphs_on(name: str, block: Block) -> tuple[str, list[Paragraph]]:
    """Gives the prose that describes a special attack, and the paragraphs in it that have its title."""
    identity = _identity(name)
    below = [each for each in block.described if _describes(each, identity)]
    below = below or [each for each in paragraphs(block.prose) if _describes(each, identity)]
    if identity == "spells" and below:
        # One paragraph gives the caster level, and the next lists the spells.
        return "", [Paragraph("", "", " ".join(f"{each.title} {each.text}" for each in below[:2]))]
    family = facts.simplified(re.split("[ ,]", block.name)[0])
    if block.shares_prose and family in facts.simplified(block.prose_above):
        above = [each for each in paragraphs(block.prose_above) if _describes(each, identity)]
        if above and not any(family in facts.simplified(each.text) for each in below):
            return block.prose_above, above[-1:]
    return block.prose[:_NEAREST_TABLES], below or untagged_paragraph(name, block.prose) or [Paragraph("", "", "")]


def _is_an_attack(paragraph: Paragraph) -> bool:
    if facts.says("own_weakness", facts.simplified(paragraph.title)):
        return False
    text = facts.simplified(paragraph.text)
    return bool(_kind(paragraph.title) or (facts.dcs(text) and facts.named_in("saves", text)))


def _does_harm(paragraph: Paragraph) -> bool:
    """Spines or a burning body may hurt without a saving throw."""
    if not paragraph.sort or facts.says("own_weakness", facts.simplified(paragraph.title)):
        return False
    opening = " ".join(facts.sentences(facts.simplified(paragraph.text))[:2])
    return facts.says("damage", opening) and bool(re.search(facts.DICE, opening))


def _describes(paragraph: Paragraph, identity: str) -> bool:
    return any(_identity(title.strip()) == identity for title in paragraph.title.split("/"))


def _misfit(attack: SpecialAttack) -> tuple[int, int]:
    """Of a family's paragraphs with one title, a creature's has the DC that its numbers give, or else names it."""
    printed = facts.dcs(attack.text)
    gap = abs(printed[0] - attack.usual_dc) if printed and attack.usual_dc else 0
    words = re.findall(r"\w{4,}", facts.simplified(attack.owner))
    return gap, -sum(word in attack.text for word in words)


def _read_attack(block: Block, attack: SpecialAttack, kind: str, draft: Draft) -> None:
    whole = facts.word_for("whole", facts.simplified(attack.name))
    try:
        table = _whole(whole, attack) if whole else RECIPES.get(kind, unusual)(attack)
        is_in_a_weapon = table is None and _is_in_a_weapon(attack)
        listed_dice = [str(dealt.formula) for dealt in facts.damage(attack.aside)]
    except Refusal:  # its dice cannot be rolled
        table, is_in_a_weapon, listed_dice = None, False, []
    if is_in_a_weapon:
        draft.special_attacks[attack.name] = "weapon"
        draft.describe(attack.listed, attack.paragraph)
        return
    if table is not None:
        table = {"name": excerpt(attack.name[:1].upper() + attack.name[1:], limits.NAME)} | with_commands(table)
        if attack.sort in _KINDS:
            table["kind"] = _KINDS[attack.sort]
        if block.is_french:
            table["in_french"] = True
    if table is None or not draft.add_power(table):
        if attack.name.lower() not in map(str.lower, draft.notes):  # or else it is one of the special qualities
            draft.special_attacks[attack.name] = "note"
        draft.describe(attack.listed, attack.paragraph)
        return
    draft.special_attacks[attack.name] = "power"
    if _may_say_more(attack, kind) or any(figure not in str(table) for figure in _figures(attack.paragraph)):
        draft.describe(attack.listed, attack.paragraph)
    if not kind and not whole:
        draft.warn("statblock.power-worked-out", name=table["name"])
    if any(dice not in str(table) for dice in listed_dice):
        draft.warn("statblock.not-played", text=excerpt(attack.listed))
    if "incubation" in table and facts.says("no_incubation", attack.text):
        draft.warn("statblock.onset", name=table["name"])
    _check_dc(block, attack, table, draft)


def _may_say_more(attack: SpecialAttack, kind: str) -> bool:
    """A power plays one sentence. The usual paragraph on a grab takes three."""
    told = [sentence for sentence in facts.sentences(attack.text) if not facts.says("based", sentence)]
    return not kind or bool(attack.aside) or len(told) > (3 if kind == "grab" else 1)


def _whole(template: str, attack: SpecialAttack) -> Table:
    table: Table = {"from": template} | facts.limits_on_use(attack.aside)
    if template == "Attach" and attack.carriers:
        table["on"] = attack.carriers
    return table


def _is_in_a_weapon(attack: SpecialAttack) -> bool:
    """A giant's rock and a salamander's heat are played with the attack lines."""
    name = facts.simplified(attack.name)
    if any(stem(weapon.name) in name for weapon in attack.weapons if weapon.ranged and weapon.damage):
        return True
    extras = {part.formula for weapon in attack.weapons for part in weapon.damage[1:]}
    first = attack.first_damage
    return not facts.named_in("saves", attack.text) and first is not None and first.formula in extras


def _check_dc(block: Block, attack: SpecialAttack, table: Table, draft: Draft) -> None:
    if "dc" not in table or facts.dcs(attack.aside) or attack.row:
        return
    if not facts.dcs(attack.text):
        draft.warn("statblock.dc-worked-out", name=table["name"], dc=table["dc"])
    elif block.shares_prose and attack.usual_dc not in (None, table["dc"], table["dc"] - 2):
        draft.warn("statblock.dc-shared", name=table["name"], dc=table["dc"], usual=attack.usual_dc)
