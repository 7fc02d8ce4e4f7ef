"""These are the plain numbers of a block: hit points, armour class, saves, scores and challenge rating."""

import re
from fractions import Fraction

from saves.importers.block import Block, field_name
from saves.importers.draft import Draft
from saves.importers.text import excerpt, masked

_END = r"(?![0-9]|[.,/][0-9]| ?d[0-9]|[^\W\d])"
_POINTS = r"([0-9]{1,3}(?:(?:, ?|[ .])[0-9]{3})|[0-9]{1,7})"
_POINTS_IN_BRACKETS = re.compile(
    rf"\( ?(?:hp |pv )?{_POINTS} ?(?:hp|pv|hit points|points de vie)?(?: each| chacune?)? ?\)", re.I
)
_POINTS_FIRST = re.compile(r"([0-9],[0-9]{3}|[0-9]{1,7})(?![0-9]| ?d[0-9]|\.[0-9]|/[0-9] ?d|[^\W\d])")
_POINTS_LAST = re.compile(r"[;,] ?([0-9]{1,7}) ?(?:hp|pv)\b")
_BONUS = rf"([+-]? ?[0-9]{{1,4}}){_END}"
_DICE = re.compile(r"(?<![0-9/])([0-9]{1,4}(?: ?/ ?[1-9][0-9]?)?) ?d ?[0-9]", re.I)
_SCORES = {
    "str": "str(?:ength)?|for?(?:ce)?",
    "wis": "wis(?:dom)?|sag(?:esse)?",
    "cha": "cha(?:risma|risme)?",
    "con": "con(?:stitution)?",
    "dex": "dex(?:terity|térité)?",
    "int": "int(?:elligence)?",
}
_TWO_SCORES = re.compile(r"(?<=[a-z] )[0-9]{1,2}/(?=[0-9])")  # Hero Lab gives a score without its bonuses, then with
_ANOTHER_SCORE = re.compile(r" ?(?:\((?![+-]?[0-9]\)|[+-][0-9]+\))[^()]*[0-9]|or\b|ou\b|(?:[+-][0-9] )?[0-9])")
_SAVES = {"fort": "Fort?(?:itude)?|Vig(?:ueur)?", "ref": "R[ée]f(?:lex(?:es)?)?", "will": "Will|Vol(?:onté)?"}
_PAGE_BEFORE_A_BONUS = re.compile(r"(?<=[a-zé] )[0-9]{2,3} (?=[+-][0-9]{1,2} ?(?:[,;]|$))")
_BARE_SAVES = re.compile(r"([+-]?[0-9]{1,3}) ?[/,] ?([+-]?[0-9]{1,3}) ?[/,] ?([+-]?[0-9]{1,3})(?![0-9/])")
_OTHER_ACS = {
    "touch": r"touch|contact|\btac\b",
    "flat_footed": r"fl ?at[- ]{0,2}footed|\bff(?:ac)?\b|d[ée]pourvu|surpris",
}
_NUMBER_BEFORE_ITS_AC = re.compile(r"[,;(/] ?[0-9]{1,2} (?:touch|flat|contact|pris)", re.I)
_WORN = {
    "armour": r"armou?r|armure|leather|padded|hide|mail|chain|plate|cuir|mailles|harnois|écailles|crevice|clibanion",
    "shield": r"shield|buckler|bouclier|écu|rondache|targe|pavois",
}
_GRAPPLE_IN_CMB = re.compile(r"([+-][0-9]{1,3}) (?:\w+ ){0,2}(?:grappl|lutte)")
TOUGHNESS = re.compile(
    r"(?<!epi. )(?<!improved )(?<!greater )(?<!de la )\b(?:toughness|robustesse)(?! (?:sup|[ée]pi|am[ée]l))"
    r"(?: ?[BS]\b)?(?: ?\(? ?x? ?([0-9]{1,3})| ?\((twice))?",
    re.I,
)


def read_figures(block: Block, draft: Draft) -> None:
    if block["caster_level"]:
        draft.put("caster_level", block["caster_level"])
    for read in (_hit_points, _level, _scores, _initiative, _armour_class, _saves, _base_attack, _rating, _toughness):
        read(block, draft)


def _first_of_several(draft: Draft, name: str, text: str) -> None:
    draft.warn("statblock.first-taken", field=field_name(name), text=excerpt(text))
    draft.notes.append(text)


def _hit_points(block: Block, draft: Draft) -> None:
    field = "hp" if block["hp"] else "hit_dice"
    text = block[field]
    found = _POINTS_FIRST.match(block["hp"]) or _POINTS_IN_BRACKETS.search(text) or _POINTS_LAST.search(text)
    if found is None:
        return
    draft.put("hp", re.sub("[^0-9]", "", found[1]))
    wounds = re.match("[0-9]{1,6}", block["wounds"])
    if wounds:  # under this variant, the hit points are the vitality
        draft.put("vitality", draft.values.get("hp"))
        draft.put("wounds", wounds[0])
    if re.match(r"[,/ ]*(?:[0-9]|\(?(?:or|ou|currently|of|sur)\b)", text[found.end() :]):
        _first_of_several(draft, "hp", block.printed(field))


def _level(block: Block, draft: Draft) -> None:
    text = f"{block['hit_dice']} {block['hp']}"
    stated = re.search(r"([0-9]{1,4}(?:/[1-9])?) ?(?:HD|DV)", text) or re.fullmatch("([0-9]{1,4})", block["hit_dice"])
    counts = _DICE.findall(block["hit_dice"]) or _DICE.findall(block["hp"])
    if stated:
        counts = [stated[1]]
    if counts:
        total = sum(Fraction(count.replace(" ", "")) for count in counts)
        draft.put("level", max(1, int(total)))


def _scores(block: Block, draft: Draft) -> None:
    text = block["abilities"]
    if _TWO_SCORES.search(text):
        draft.warn("statblock.two-scores", text=excerpt(text))
        text = _TWO_SCORES.sub("", text)
    for score, label in _SCORES.items():
        found = re.search(rf"\b(?:{label})[ _:,]{{0,3}}(?:([0-9]{{1,4}}){_END}|-(?! ?[0-9])|Ø)", masked(text), re.I)
        if found is None:
            garbled = re.search(rf"\b(?:{label}) ?[^\s,]{{0,2}}[0-9][^\s,]*", masked(text), re.I)
            if garbled:
                draft.warn("statblock.skipped", text=garbled[0])
            if score == "dex":
                draft.warn("statblock.absent", field=field_name(score))
        elif score == "int" and not found[1]:
            draft.put("mindless", True)
        elif found[1] or score in ("con", "str"):
            draft.put(score, found[1] or "none")
            if _ANOTHER_SCORE.match(text, found.end()):
                _first_of_several(draft, score, text[found.start() :].partition(",")[0])


def _initiative(block: Block, draft: Draft) -> None:
    found = re.match(r"([+-]? ?[0-9]{1,4})(?![0-9]|[.,][0-9]| ?d[0-9])", block["init"])
    if found:
        draft.put("init", found[1])
    else:
        draft.warn("statblock.absent", field=field_name("init"))


def _armour_class(block: Block, draft: Draft) -> None:
    text = block["ac"]
    found = re.match(rf"(?:AC |CA )?(-?[0-9]{{1,4}}){_END}", text)
    if found is None:
        return
    draft.put("ac", found[1])
    is_several = bool(re.search(r"(?:or|ou) ?[0-9]|^ ?[0-9]", masked(text)[found.end() :]))
    for name, label in _OTHER_ACS.items():
        pattern = re.compile(rf"(?:{label})(?: AC)? ?:? ?(-?[0-9]{{1,4}}){_END}", re.I)
        if _NUMBER_BEFORE_ITS_AC.search(text):
            pattern = re.compile(rf"\b([0-9]{{1,4}}) (?:pris au )?(?:{label})", re.I)
        numbers = pattern.findall(masked(text)) or pattern.findall(text)
        if numbers:
            draft.put(name, numbers[0])
        else:
            draft.warn("statblock.absent", field=field_name(name))
        if len(numbers) > 1:
            is_several = True
    if is_several:
        _first_of_several(draft, "ac", block.printed("ac"))
    _worn(text, draft)


def _worn(armour_class: str, draft: Draft) -> None:
    """The first parenthesis says what makes up the AC, as in "(+1 Dex, +4 chain shirt)"."""
    for part in "".join(re.findall(r"[(\[]([^()\]]*)", armour_class)[:1]).split(","):
        bonus = re.search(r"\+([0-9]{1,2})", part)
        for key, names in _WORN.items():
            if bonus and re.search(names, part, re.I) and not re.search("natur|faith|foi", part, re.I):
                draft.put(key, bonus[1])


def _saves(block: Block, draft: Draft) -> None:
    text = _PAGE_BEFORE_A_BONUS.sub("", block["saves"])
    bare = _BARE_SAVES.match(text)
    if bare:
        _bare_saves(block, bare, draft)
    for name, label in _SAVES.items():
        found = re.findall(rf"\b(?:{label})\.? ?:? ?(?:{_BONUS}|-(?! ?[0-9]))", masked(text), re.I)
        if not found:
            continue
        draft.put(name, found[0] or 0)
        if not found[0]:
            draft.warn("statblock.no-save", field=field_name(name))
        if len(found) > 1:
            _first_of_several(draft, name, text)
    if "(" in text or ";" in text:
        draft.notes.append(text)


def _bare_saves(block: Block, bonuses: re.Match[str], draft: Draft) -> None:
    """English books all start with Fortitude. French ones start with Reflex, but French notes may not."""
    order = ("fort", "ref", "will")
    if block.is_french:
        order = ("ref", "fort", "will")
        draft.warn("statblock.save-order", text=bonuses[0])
    for name, bonus in zip(order, bonuses.groups(), strict=True):
        draft.put(name, bonus)


def _base_attack(block: Block, draft: Draft) -> None:
    """The SRD prints "+4/+14". Pathfinder's manoeuvre bonus stands for the grapple modifier."""
    bonuses = re.match(r"([+-]? ?[0-9]{1,3})(?: ?/ ?([+-] ?[0-9]{1,3}))?", block["base_attack"])
    grapples = [block["grapple"], *_GRAPPLE_IN_CMB.findall(block["cmb"]), block["cmb"]]
    if bonuses:
        draft.put("bab", bonuses[1])
        # Under a label that names no grapple, "+6/+1" lists the attacks of a round.
        if bonuses[2] and "/" in block.labels.get("base_attack", "/"):
            grapples.append(bonuses[2])
    for printed in grapples:
        grapple = re.match(r"[+-]? ?[0-9]{1,3}", printed)
        if grapple:
            draft.put("grapple", grapple[0])
            return


def _rating(block: Block, draft: Draft) -> None:
    text = block["cr"]
    found = re.match(r"[0-9]{1,3}(?: ?/ ?[0-9]{1,2}|[.,](?:5|25|125))?(?![0-9]|\.[0-9])", text)
    if found is None:
        draft.warn("statblock.absent", field=field_name("cr"))
        return
    draft.put("cr", found[0])
    if re.match(r"[^.]{0,30}[0-9]", re.sub(r"\([^()]*(?:XP|PX)[^()]*\)", "", text[found.end() :])):
        _first_of_several(draft, "cr", excerpt(block.printed("cr")))


def _toughness(block: Block, draft: Draft) -> None:
    count = 0
    for times, twice in TOUGHNESS.findall(block["feats"]):
        count += 2 if twice else int(times or 1)
    if count:
        draft.put("toughness", count)
