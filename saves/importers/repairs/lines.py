"""A copy may lose the line ends and spaces around headings and labels, or gain some inside them."""

import re

from saves.importers.labels import by_letters, labels, letters
from saves.importers.repairs.edits import replacing

# A heading is told from a word of the prose by the label that always follows it.
_FIRST_LABELS = {
    "Defen[sc]es?|Défenses?": r"(?-i:AC|CA) [0-9]",
    "Offen[sc]e|Attaque": r"(?-i:Speed|Spd|VD|Vitesse)\b",
    "Tactics|Tactiques?": r"(?:Before|During) Combat|(?:Avant|Pendant) le combat|(?-i:Morale?)\b",
    "(?<!Base )Statistics|Statistiques|Caractéristiques": r"(?-i:Str|For) [-0-9]",
    "Ecology|[ÉE]cologie": r"(?-i:Environ)",
    "Special Abilities|Capacités spéciales|Pouvoirs spéciaux": r"[^\n.:;()]{2,50}\((?-i:Ext?|Su|Sur|Sp|Mag)\)",
}
_HEADING = (
    " ?(?=[A-ZÉ])((?i:" + "|".join(rf"(?:{name})(?=\s?(?:{label}))" for name, label in _FIRST_LABELS.items()) + r"))\s?"
)
_HEADING_IN_CAPITALS = r"(?m)^(D[EÉ]FENSE|OFFENSE|STATISTICS|TACTICS|SPECIAL ABILITIES|ATTAQUE)(?=[A-Z][a-z])"
_LABEL_AFTER_A_NUMBER = (
    r"(?<=[0-9).])(?=(?:hp|pv|XP|PX|AC|CA) [0-9]|(?:Fort|Réf|BBA) [+-]|(?:Source|Feats|Skills|Space|Ranged) )"
)
_LABEL_AFTER_A_WORD = (
    r"(?<=[a-z0-9)]) (?<!Special )(?=Abilities:? Str [-0-9])"
    r"|(?<=[a-zé0-9).])(?=(?:Init|Base Atk) [+-]|Hit Dice:|Melee [a-z0-9+]|Special Attacks |Corps à corps )"
)
_NUMBER_AFTER_ITS_LABEL = (
    r"\b(AC|CA|HP|hp|PV|pv|HD|DV|Init?|Spd|VD|BBA|BAB|BMO|DMD|SR|RM|DR|RD|Space|Reach|Speed)(?: ?:)?(?=[+-]?[0-9])"
)
_SMALL_LABEL = (
    r"(?m)^(?:init?|ca|ac|vd|r[ée]f|vig|fort|bba)(?= ?:? ?[+-]?[0-9])"
    r"|^(?:corps à corps|attaques spéciales|special attacks)(?= ?:| [^\W\d])"
)
_POINTS_IN_BRACKETS = r"; \(((?:pv|hp) [0-9]+)((?:, (?:pv |hp )?[0-9]+)+)\)"
_TOPIC = r"(?:AC|HP|Saves|Speed|Attacks|Abilities|Skills|Feats|Spells|Psionics|Special (?:Qualities|Abilities))"
_HEADING_OF_LABELS = (
    rf"(?m)^{_TOPIC}(?:(?:,? &|,? and|,) {_TOPIC}){{1,5}}\n(?={_TOPIC}\b|[^\n]{{1,50}} \((?:Ex|Su|Sp)\))"
)
_SHORT_LINE = r"(?m)^[A-ZÉ](?:[^\W\d]| ){5,20}:?$"
_WIKI_HEADING = r"(?m)^(={2,6}) ?([^=\n]{1,120}?) ?\1$"
_CUT_LABEL = r"(?m)^(?P<first>[A-ZÉ]\w+ (?:de|à))[\n\t](?P<cells>(?:[^\n:]{1,200}\n){1,12}?)(?P<rest>[\w/]+) ?:"
_HYPHENATED = r"-(?<=[a-zà-ÿ]-) ?\n(?=[a-zà-ÿ])"
_OWN_HYPHEN = re.compile(
    r"\b(?:[0-9]+(?:st|nd|rd|th)|psi|flat|low|mind|spell|morts?|non|half|demi|loup|ours|homme|two|good|evil|mille|rat"
    r"|tigre|sanglier|croc|en|ci)$",
    re.I,
)


def _free_heading(heading: re.Match[str]) -> str:
    before = heading.string[heading.start() - 1 : heading.start()]
    if before == "\t":
        return heading[0]
    if before == "\n":
        return f"{heading[1]}\n"
    return f"\n{heading[1]}\n"


def _join_heading(line: re.Match[str]) -> str:
    """Small capitals leave spaces inside a heading, as in "Off ense", and notes put a colon after it."""
    word = letters(line[0])
    is_a_label = word in by_letters("full", "anywhere") and line[0].endswith(":")
    if is_a_label or word not in by_letters("headings"):
        return line[0]
    return next(heading for heading in labels("headings") if letters(heading) == word)


def _join_label(found: re.Match[str]) -> str:
    """A page's end may cut a label in two, and put its row's cells between the halves."""
    label = f"{found['first']} {found['rest']}"
    if letters(label) not in by_letters("full"):
        return found[0]
    return f"{label}:{found[0][len(found['first'])]}{found['cells']}"


def _join_word(dash: re.Match[str]) -> str:
    """A word broken at a line's end loses its hyphen, unless it always has one."""
    if _OWN_HYPHEN.search(dash.string, max(0, dash.start() - 9), dash.start()):
        return "-"
    return ""


def _capitalise(label: re.Match[str]) -> str:
    if label[0] in ("ca", "ac", "vd", "bba"):
        return label[0].upper()
    return label[0].capitalize()


join_words = replacing(_HYPHENATED, _join_word)
REPAIRS = (
    replacing(_HEADING, _free_heading),
    replacing(_HEADING_IN_CAPITALS, "\\1\n"),
    replacing(_LABEL_AFTER_A_NUMBER, "\n"),
    replacing(_LABEL_AFTER_A_WORD, "\n"),
    replacing(_NUMBER_AFTER_ITS_LABEL, r"\1 "),
    replacing(r"(?m)^(Melee|Ranged)(?=[a-z+])(?!s\b)", r"\1 "),
    replacing(_SMALL_LABEL, _capitalise),
    replacing(r"\bIni\b(?= ?:? ?[+-]?[0-9])", "Init"),
    replacing(_POINTS_IN_BRACKETS, lambda points: f"; {points[1]}{re.sub('pv |hp ', '', points[2])}"),
    replacing(_SHORT_LINE, _join_heading),
    replacing(_HEADING_OF_LABELS, ""),
    replacing(_WIKI_HEADING, r"\2"),
    replacing(_CUT_LABEL, _join_label),
    join_words,
)
