"""What an attack line says a hit does: 1d8+4/19-20/x3 plus 1d6 fire plus poison."""

import re
from typing import NamedTuple

from rules.d20.model.damage_types import TAGS, Part, energy_of
from rules.d20.notation.damage_lines import is_an_extra, split_extra
from rules.dice.formula import Formula, read_formula, refuse_too_many
from rules.notation.words import fold
from rules.refusal import Refusal

LOWEST_THREAT = 10
HIGHEST_MULTIPLIER = 6

_TERM = r"(?:[0-9]*d[0-9]+|[0-9]+)"
_FORMULA = re.compile(rf"(?<![^\W_])(?<![-.]){_TERM}(?: ?[+-] ?{_TERM})*(?![0-9]|d\b|\.[0-9])", re.I)
_CRITICAL = re.compile(
    r"(?:(?:^|[/,;] ?| )(?:crit\w*\.?:? ?)?(?P<threat>[0-9]{1,2}) ?- ?(?P<top>20)"
    r"|[/,] ?(?P<low>[0-9]{1,2}) ?- ?(?P<high>[0-9]{1,2})"
    r"|(?:[/,;] ?| |^|(?<=[0-9]))(?:crit\w*\.?:? ?)?x ?(?P<times>[0-9]{1,3})"
    r"|/ ?(?P<bare>[0-9]{1,3}))(?![0-9d+])",
    re.I,
)
_JOINT = re.compile(r"((?:[,;/]|\bplus(?![a-ce-z])|\b(?:and|et|or|ou)\b|\+(?= ?(?!d[0-9])[^\W\d]))(?![^()]*\)))", re.I)
_NOT_HIT_POINTS = re.compile(
    r"\b(?:str|dex|con|int|wis|cha|for|sag|strength|dexterit[ye]|constitution|intelligence|wisdom|sagesse|charism[ae]"
    r"|de force$|drain|ability|levels?|niveaux?|rounds?|minutes?|hours?|heures?|dc|dd|ft|feet|m|affaiblissement)\b"
)
_FILLER = re.compile(r"\b(?:damage|dmg|degats?|points?|pts|hp|pv|of|de|d|energy|energie|each|chacune?)\b")


class HitLine(NamedTuple):
    parts: tuple[Part, ...]
    threat: int
    multiplier: int
    rider: str


def read_hit_line(text: str, weapon: tuple[str, ...]) -> HitLine:
    """`weapon` holds the tags of the weapon's name, which every part but energy takes."""
    threat, multiplier = _critical(text)
    pieces = _JOINT.split(_CRITICAL.sub(" ", text))
    parts: list[Part] = []
    riders: list[str] = []
    for joint, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        piece, *asides = re.split(r"(?=\()", piece, maxsplit=1)
        is_choice = joint.lower() in ("or", "ou")
        found: list[Part] = []
        rest = piece
        if not is_choice:
            found, rest = _read_term(piece.strip(), weapon, is_first=not parts)
        is_the_other_hands = parts and found and joint in ",;/" and found[0].tags == weapon
        if is_the_other_hands:
            found = []
            rest = piece
        tags = None if found or is_choice else _tags(rest)
        if parts and tags and not energy_of(tags):  # as in "1d8+3, silver"
            parts[0] = Part(parts[0].formula, _joined(parts[0].tags, tags))
            rest = ""
        parts += found
        if is_choice:
            rest = f"{joint} {rest}"
        riders.append(" ".join(f"{rest} {''.join(asides)}".split()))
    dealt = tuple(part for part in parts if part.formula != Formula())
    refuse_too_many(term for part in dealt for term in part.formula.dice)
    return HitLine(dealt, threat, multiplier, ", ".join(filter(None, riders)).replace(", or ", " or "))


def _critical(text: str) -> tuple[int, int]:
    threats = set()
    multipliers = set()
    for match in _CRITICAL.finditer(text):
        low = match["threat"] or match["low"]
        times = int(match["times"] or match["bare"] or 0)
        if match["bare"] == "20":
            threats.add(20)
        elif low:
            if not LOWEST_THREAT <= int(low) <= 20 or (match["top"] or match["high"]) != "20":
                raise Refusal("attack-line.threat", text=match[0].strip("/,; "), least=LOWEST_THREAT)
            threats.add(int(low))
        elif 2 <= times <= HIGHEST_MULTIPLIER:
            multipliers.add(times)
        else:
            raise Refusal("attack-line.multiplier", text=match[0].strip("/,; "), most=HIGHEST_MULTIPLIER)
    if len(threats) > 1 or len(multipliers) > 1:
        raise Refusal("attack-line.two-criticals", text=text[:60])
    return min(threats, default=20), max(multipliers, default=2)


def _read_term(term: str, weapon: tuple[str, ...], *, is_first: bool) -> tuple[list[Part], str]:
    """Gives the hit points that one term deals, and what is left of it for the GM."""
    if _NOT_HIT_POINTS.search(fold(term)):
        return [], term
    match = _FORMULA.search(term)
    if match is None:
        if re.search(r"[0-9]", term):
            raise Refusal("attack-line.damage", text=term[:60])
        return [], term
    before = term[: match.start()].lstrip("+ ")
    after = term[match.end() :]
    words = f"{before} {after}".strip()
    tags = _tags(words)
    if tags is None and not is_first:
        return [], term
    if re.search(r"[0-9+]|^-", words) or after.strip() == "-" or (tags is None and after[:1].isalpha()):
        # In "1d8+3 slashing + 1d6 fire", the second sign joins two terms.
        split = re.fullmatch(r"([^+0-9]+)\+(.+)", after)
        if tags is None and split:
            first, rest = _read_term(term[: match.end()] + split[1].rstrip(), weapon, is_first=True)
            more, other = _read_term(split[2].strip(), weapon, is_first=False)
            return first + more, f"{rest} {other}"
        raise Refusal("attack-line.damage", text=term[:60])
    if tags is None:
        return _parts(match[0], weapon, ()), words
    return _parts(match[0], weapon, tags), ""


def _parts(formula: str, weapon: tuple[str, ...], tags: tuple[str, ...]) -> list[Part]:
    if not is_an_extra(tags):
        return [Part(_formula(formula), _joined(weapon, tags))]
    own = tags if energy_of(tags) else _joined(weapon, tags)
    first, last = split_extra(formula)
    if not first:
        return [Part(_formula(formula), own)]
    return [Part(_formula(first), weapon), Part(_formula(last), own)]


def _formula(text: str) -> Formula:
    try:
        return read_formula(text)
    except Refusal as cause:
        raise Refusal("attack-line.dice", cause=cause) from None


def _tags(words: str) -> tuple[str, ...] | None:
    """Gives the damage types that these words name, unless they say anything else."""
    bare = " ".join(_FILLER.sub(" ", fold(words)).replace("sneak attack", "sneak").split())
    whole = TAGS.exact(bare.removeprefix("attaque "))
    if whole:
        return (whole,)
    tags = [TAGS.exact(word) for word in bare.split()]
    if None in tags:
        return None
    return tuple(tag for tag in tags if tag)


def _joined(tags: tuple[str, ...], more: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(tags + more))
