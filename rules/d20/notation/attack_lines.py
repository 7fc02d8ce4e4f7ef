"""Attack lines, as stat blocks print them and as GMs type them, in English or French."""

import re
from functools import lru_cache
from itertools import pairwise

from msgspec.structs import replace

from rules import limits
from rules.d20.model.weapons import ITERATIVE_STEP, Attack, Routine
from rules.d20.notation import weapon_names
from rules.d20.notation.attack_damage import read_hit_line
from rules.notation.words import fold, plain
from rules.refusal import Refusal

LONGEST_LINE = 1_000
MOST_SWINGS = 100
HIGHEST_BONUS = 999

_BONUSES = r"[+-] ?[0-9]+(?: ?/ ?[+-]? ?[0-9]+)*(?![0-9]|d[0-9])"
_MODE = (
    r"(?:(?:de |au |en |[àa] )?(?:m[eê]l[eé]e|ranged?|touch|contact|corps[ -][àa][ -]corps|c[àa]c|distance)"
    r"|incorporeal|attacks?|to hit|each|chacune?)(?![^\W\d])"
)
_MODES = re.compile(rf"(?: ?{_MODE})+", re.I)
_FRENCH_ORDER = re.compile(rf"\( ?({_BONUSES})(?:((?: ?{_MODE})+) ?[,;:(]?| ?[,;]) ?", re.I)
_DICE = r"(?<![^\W_])[0-9]*d[0-9]+(?: ?[+-] ?[0-9]+(?:d[0-9]+)?)*"
_BONUS_OR_DICE = re.compile(rf"{_DICE}|[0-9]-20|({_BONUSES})", re.I)
_JOINT = re.compile(r"(?:[,;&] ?|\b(?:and|et|or|ou|plus)(?![^\W\d]) ?)+", re.I)
_COUNT = re.compile(r"([0-9]+) ?(?:x )?(?<= )(.+)|(.+?) \(?x ?([0-9]+)\)?", re.I)
_DEPTH_CHANGE = {"(": 1, ")": -1}
_COUNT_WORDS = {"two": 2, "three": 3, "four": 4, "six": 6, "deux": 2, "trois": 3, "quatre": 4}


@lru_cache(maxsize=1024)
def read_attack_line(text: str) -> tuple[Routine, ...]:
    """Gives the routines of a line: "or" stands between two routines, and "and" between the attacks of one."""
    routines = tuple(_read_routine(pieces) for pieces in split_attack_line(text))
    if any(sum(len(attack.bonuses) or 1 for attack in routine) > MOST_SWINGS for routine in routines):
        raise Refusal("attack-line.count", text=text[:60], most=MOST_SWINGS)
    return routines


def split_attack_line(text: str) -> list[list[str]]:
    """Gives the text of each attack of each routine, with French bonuses moved before the parenthesis."""
    if len(text) > LONGEST_LINE:
        raise Refusal("attack-line.too-long", longest=LONGEST_LINE)
    line = " ".join(plain(text).replace("*", "").replace("[", "(").replace("]", ")").split()).rstrip(".")
    line = _FRENCH_ORDER.sub(lambda match: f" {match[1]} {match[2] or ''} (", line)
    line = _balanced(" ".join(re.sub(r"\( *\)|, ?(?=\()", " ", line).split()))
    routines: list[list[str]] = []
    start = 0
    joint = ";"
    for match in (*_JOINT.finditer(_masked(line)), None):
        end = match.start() if match else len(line)
        piece = line[start:end].strip()
        if piece:
            words = set(re.findall(r"\w+|\S", joint.lower()))
            if routines and _continues(piece, words):
                routines[-1][-1] += f" {joint}{piece}"
            elif not routines or words & {"or", "ou"} or words == {";"}:
                routines.append([piece])
            else:
                routines[-1].append(piece)
        if match:
            start = match.end()
            joint = match[0]
    if not any(letter.isalnum() for letter in line) or not routines:
        raise Refusal("attack-line.empty")
    return routines


def _balanced(line: str) -> str:
    """Stat blocks have stray closing parentheses, and lose the last one."""
    kept = []
    depth = 0
    for letter in line:
        if letter == ")" and not depth:
            continue
        depth += _DEPTH_CHANGE.get(letter, 0)
        kept.append(letter)
    line = "".join(kept)
    if depth:
        unclosed = line[_masked(line).rindex("(") + 1 :]
        if "(" in unclosed or re.search(r" [+-][0-9]+ ?[^\W\dd]", unclosed):
            raise Refusal("attack-line.parenthesis", text=line[:60])
    return line + ")" * depth


def _masked(text: str) -> str:
    """Gives the same length of text, with what parentheses hold blanked out."""
    letters = []
    depth = 0
    for letter in text:
        if letter == ")":
            depth -= 1
        letters.append("_" if depth else letter)
        if letter == "(":
            depth += 1
    return "".join(letters)


def _bonuses_in(text: str) -> list[re.Match[str]]:
    return [match for match in _BONUS_OR_DICE.finditer(_masked(text)) if match[1]]


def _continues(piece: str, joint: set[str]) -> bool:
    """Says whether this is more of the last attack's damage, as in "bite +4, 1d6 plus poison"."""
    is_damage = "plus" in joint or re.match(r"[0-9]*d[0-9]|[0-9]+-20|x[0-9]|crit|damage|d[ée]g[âa]ts", piece, re.I)
    return bool(is_damage) and not _bonuses_in(piece)


def _read_routine(pieces: list[str]) -> Routine:
    """After the first attack, a weapon is in the off hand, and a natural attack at a lower bonus is secondary."""
    first, *others = map(_read_attack, pieces)
    routine = [first]
    for attack in others:
        is_weaker = attack.bonuses[:1] < first.bonuses[:1]
        is_secondary = is_weaker if attack.grip == "natural" else first.grip != "natural"
        routine.append(replace(attack, secondary=attack.secondary or is_secondary))
    return tuple(routine)


def _read_attack(text: str) -> Attack:
    name, bonuses, rest = _around_bonus(text)
    mode, on_a_hit = _mode_and_damage(rest)
    if not name:
        # The paragraphs of adventures put the weapon last: +6 melee (1d6+5, claw).
        last = re.fullmatch(r"(.+), ?((?:[0-9]+ )?(?:\+[0-9]+ )?(?!x[0-9])[^\W\d][^,]*)", on_a_hit)
        name = mode or "attack"
        if last:
            on_a_hit, name = last.groups()
    count, name = _counted(name)
    if re.search(r"\([^)]*[0-9]d[0-9]", name) or len(name) > limits.NAME:
        raise Refusal("attack-line.name", text=name[:60], longest=limits.NAME)
    if not 1 <= count <= MOST_SWINGS:
        raise Refusal("attack-line.count", text=text[:60], most=MOST_SWINGS)
    # Each of "2 morningstars +12/+7" swings twice, where "2 claws +6/+6" gives each claw its own bonus.
    if count != len(bonuses) or all(first - second == ITERATIVE_STEP for first, second in pairwise(bonuses)):
        bonuses = tuple(bonus for bonus in bonuses for _ in range(count))
    parts, threat, multiplier, rider = read_hit_line(on_a_hit, weapon_names.tags_of(name))
    said = set(fold(mode).split())
    is_melee = bool(said & {"melee", "corps", "cac"})
    is_ranged = not is_melee and bool(said & {"ranged", "range", "distance"} or weapon_names.is_ranged(name))
    return Attack(
        name=name,
        bonuses=bonuses,
        damage=parts,
        ranged=is_ranged,
        touch=bool(said & {"touch", "contact"}) or weapon_names.is_touch(name),
        threat=threat,
        multiplier=multiplier,
        rider=rider,
        grip=weapon_names.grip_of(name, ranged=is_ranged),
        secondary=weapon_names.is_off_hand(name),
    )


def _around_bonus(text: str) -> tuple[str, tuple[int, ...], str]:
    """Gives the name, the attack bonuses and what follows them. A name may hold a bonus of its own: +1 longsword."""
    found = _bonuses_in(text)
    start = re.search(rf"\(|{_DICE}", text, re.I)
    if not found:
        if start is None or not weapon_names.needs_no_roll(text[: start.start()]):
            raise Refusal("attack-line.no-bonus", text=text[:60])
        return text[: start.start()].strip(), (), text[start.start() :]
    follows = re.compile(rf" ?(?:{_MODE}|[(,: ]*[0-9]*d[0-9])", re.I)
    match = next((each for each in found if follows.match(text, each.end())), found[-1])
    if match is not found[-1]:
        raise Refusal("attack-line.no-joint", text=text[:60])
    written = match[0].replace(" ", "").split("/")
    if any(len(bonus) > 9 or abs(int(bonus)) > HIGHEST_BONUS for bonus in written):
        raise Refusal("attack-line.bonus", text=match[0][:60], most=HIGHEST_BONUS)
    bonuses = tuple(map(int, written))
    name = text[: match.start()].strip(" :").removeprefix("+ ")
    rest = text[match.end() :]
    late = re.match(r" ?([^\W\d][^(]*)(.*)", rest)
    if late and not name and not follows.match(rest):  # the name follows the bonus
        if len(bonuses) == 1 and 1 <= bonuses[0] <= 5:  # a magic weapon, or an attack bonus?
            raise Refusal("attack-line.no-bonus", text=text[:60])
        name = late[1].strip()
        rest = late[2]
    return re.sub(r"^\+(?=[^\W\d])", "", name), bonuses, rest


def _mode_and_damage(rest: str) -> tuple[str, str]:
    """Melee, ranged and touch may stand before the damage or after it."""
    first = _MODES.match(rest)
    mode = first[0] if first else ""
    rest = rest[len(mode) :].strip(" ,:")
    if not rest.startswith("("):
        return mode.strip(), rest
    end = _masked(rest).index(")")
    on_a_hit = rest[1:end].strip()
    tail = rest[end + 1 :]
    last = _MODES.match(tail)
    if last:
        mode = f"{mode} {last[0]}"
        tail = tail[last.end() :]
    tail = re.sub(r"^[0-9]$", "", tail.strip())  # a footnote's mark
    separator = ", " if tail[:1].isalnum() else " "
    return mode.strip(), f"{on_a_hit}{separator}{tail}".strip()


def _counted(name: str) -> tuple[int, str]:
    word, _, others = name.partition(" ")
    if others and word.lower() in _COUNT_WORDS:
        return _COUNT_WORDS[word.lower()], others
    match = _COUNT.fullmatch(name)
    if match:
        return int(match[1] or match[4]), match[2] or match[3]
    return 1, name
