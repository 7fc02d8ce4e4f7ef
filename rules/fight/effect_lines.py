"""An effect as it is typed, in any system: NAME [DURATION] [STAT+N [TYPE]]… [DAMAGE] [secret]."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from msgspec import Struct

from rules.dice.formula import Formula, is_formula, read_formula, refuse_too_many
from rules.fight import durations, effects
from rules.fight.durations import Duration, Period
from rules.fight.effects import BonusToRoll
from rules.fight.play import AnyPlay
from rules.fight.state import Effect
from rules.fight.system import EffectWords
from rules.notation import values
from rules.notation.phrases import take_word, unquoted
from rules.notation.words import nearest
from rules.refusal import Message, Refusal

_MOST_DICE_A_ROUND = 100  # a rest may roll them thousands of times
_LARGEST_BONUS = 999
_TERM = r"(?:[0-9]*[dD][0-9]+|[0-9]+)"
_BONUS = re.compile(rf"([^\W\d]+)([+-]{_TERM}(?:[+-]{_TERM})*)%?(?:[/:,](.+))?")
_SIGNED = re.compile(rf"[+-]{_TERM}%?")
_FOR = ("for", "pendant")
SECRET_WORDS = ("secret", "secrète", "secrete")


class EffectLine(NamedTuple):
    name: str
    duration: Duration = ()
    bonuses: tuple[BonusToRoll, ...] = ()
    damage: str = ""
    tags: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()  # those that it gives beside its name
    secret: bool = False


class ApplyEffect(Struct, frozen=True):
    """Its dice are rolled once, for all its targets."""

    line: EffectLine
    targets: tuple[int, ...]

    def __call__(self, play: AnyPlay) -> None:
        line = self.line
        rounds = durations.roll_duration(line.duration, play.dice)
        bonuses = tuple(bonus.rolled(play.dice) for bonus in line.bonuses)
        effect = Effect(line.name, bonuses=bonuses, damage=line.damage, tags=line.tags, secret=line.secret)
        effects.apply(play, self.targets, effect, rounds)

    def preview(self, play: AnyPlay) -> None:
        who = [play[id].name for id in self.targets]
        play.previewed += rolled_duration(who, self.line.name, self.line.duration)
        self(play)


def rolled_duration(who: list[str], name: str, duration: Duration) -> list[Message]:
    """A preview's lowest and highest dice would show two durations, so it shows the dice."""
    if len(duration) != 1 or not duration[0].count.dice:
        return []
    return [Message("preview.effect", who=who, effect=name, time=durations.lasting_for(duration))]


def read_effect_line(words: Sequence[str], known: EffectWords) -> EffectLine:
    """The words must start with a name."""
    rest = [word for index, word in enumerate(words) if not (index and word in SECRET_WORDS)]
    is_secret = len(rest) < len(words)
    length = name_length(rest, known)
    name_words = rest[:length]
    rest = _with_bonuses_joined(known, durations.unglued(rest[length:]))
    if rest and len(name_words) > 1 and name_words[-1] in _FOR:
        name_words.pop()
    conditions = _take_last_conditions(name_words, known)
    name = _name(" ".join(name_words), known)

    duration = take_duration(rest, known, is_condition=name in known.conditions or bool(conditions), gives=True)
    if not duration:
        duration = _take_later_duration(rest, known)
    line = EffectLine(name, duration, conditions=conditions, secret=is_secret)
    line = _with_details(line, rest, known)
    if name in line.conditions:  # in `Daze 1 dazed`, the name is not short for the condition
        return line._replace(name=unquoted(" ".join(name_words)))
    return line


def with_its_name_quoted(words: Sequence[str], known: EffectWords, keywords: Collection[str] = ()) -> list[str]:
    """At the prompt, all the words before the first figure are the name, as in `See invisible` and `The secret door`.

    But `secret` ends the name if only conditions and keywords follow it, since a secret must never become a label.
    """
    name = list(words[: name_length(words, known)])
    for index, word in enumerate(name[1:], 1):
        if word in SECRET_WORDS and all(each in keywords or known.conditions.exact(each) for each in name[index + 1 :]):
            del name[index:]
            break
    while len(name) > 1 and name[-1] in SECRET_WORDS + _FOR:
        name.pop()
    is_plain = not any(sign in word for word in name for sign in '"“«=')
    starts_with_a_condition = any(known.conditions.exact(" ".join(name[:end])) for end in range(1, len(name) + 1))
    is_a_slip = starts_with_a_condition and name[0].islower()
    has_a_keyword = any(word in SECRET_WORDS or word in keywords or known.conditions.exact(word) for word in name[1:])
    if not is_plain or is_a_slip or not has_a_keyword:
        return list(words)
    return [f'"{" ".join(name)}"', *words[len(name) :]]


def name_length(words: Sequence[str], known: EffectWords) -> int:
    """Counts the words before the first figure."""
    for index, word in enumerate(words):
        if _is_figure(durations.unglued([word])[0]):
            return index
        following = "".join(words[index + 1 : index + 2])
        if index and _as_bonus(known, word, following):
            return index
    return len(words)


def take_duration(words: list[str], known: EffectWords, *, is_condition: bool, gives: bool = False) -> Duration:
    """Takes it off the start of the words. Dice are damage, unless a unit follows or they time a condition.

    With `gives`, a condition that follows the dice counts as one that they time.
    """
    periods: list[Period] = []
    while words and is_formula(words[0]) and not words[0].startswith("+"):
        count = read_formula(words[0])
        following = "".join(words[1:2])
        if durations.is_unit(following):
            period = Period(count, durations.seconds_in(following))
            del words[:2]
        else:
            times_a_condition = is_condition or (gives and known.conditions.exact(following) is not None)
            is_damage = following.isalpha() and bool(known.damage_tags.candidates(following))
            if periods or is_damage or (count.dice and not times_a_condition):
                break
            period = Period(count)
            del words[0]
        if not count.dice:
            values.whole(1)(count.flat)
        periods.append(period)
    return tuple(periods)


def _take_later_duration(words: list[str], known: EffectWords) -> Duration:
    """A duration may also follow the bonuses."""
    for start, word in enumerate(words):
        if word.isdecimal():
            later = words[start:]
            duration = take_duration(later, known, is_condition=False)
            words[start:] = later
            return duration
    return ()


def _is_figure(word: str) -> bool:
    return is_formula(word) or _BONUS.fullmatch(word) is not None


def _as_bonus(known: EffectWords, first: str, second: str) -> str:
    """`attack +1` and `+1 attack` are both attack+1. Any other pair gives nothing."""
    if known.stats.exact(first) and _SIGNED.fullmatch(second):
        return first + second
    if _SIGNED.fullmatch(first) and known.stats.exact(second):
        return second + first
    return ""


def _with_bonuses_joined(known: EffectWords, words: list[str]) -> list[str]:
    joined = []
    while words:
        bonus = _as_bonus(known, words[0], "".join(words[1:2]))
        if bonus:
            joined.append(bonus)
            del words[:2]
        else:
            joined.append(words.pop(0))
    return joined


def _take_last_conditions(name_words: list[str], known: EffectWords) -> tuple[str, ...]:
    """In `Web entangled`, the capital makes a name, and what follows in lower case is a condition."""
    conditions: list[str] = []
    if not name_words or name_words[0][0].islower() or known.conditions.exact(" ".join(name_words)):
        return ()
    while len(name_words) > 1 and name_words[-1].islower():
        condition = known.conditions.exact(name_words[-1])
        if condition is None:
            break
        name_words.pop()
        conditions.insert(0, condition)
    return tuple(conditions)


def _name(typed: str, known: EffectWords) -> str:
    """A near miss in lower case is taken for a slip. A capital or quotes make it the GM's own effect."""
    name = values.name(unquoted(typed))
    if name != typed:
        return known.conditions.exact(name) or name
    condition = known.conditions.exact(name)
    if condition is None and not (name.isupper() and len(name) > 1):  # initials, such as PA, begin no word
        condition = known.conditions.find(name)
    if condition is not None:
        return condition
    if name[0].islower():
        _refuse_a_slip(name, known)
    return known.conditions.exact(name) or name


def _refuse_a_slip(name: str, known: EffectWords) -> None:
    words = name.split()
    for length in range(1, len(words)):
        if known.conditions.exact(" ".join(words[:length])):
            raise Refusal("command.after-condition", typed=" ".join(words[length:]))
    meant = nearest(name, known.conditions.spellings(), 0.8)
    if name.islower() and meant:
        raise Refusal("command.near-condition", typed=name, meant=meant)


def _with_details(line: EffectLine, words: list[str], known: EffectWords) -> EffectLine:
    """A type follows its bonus, or stands before them all. Tags follow the damage."""
    bonuses: list[BonusToRoll] = []
    usual_type = ""
    follows_damage = False
    while words:
        condition = _take_condition(words, known)
        if condition:
            line = line._replace(conditions=(*line.conditions, condition))
            continue
        word = words.pop(0)
        match = _BONUS.fullmatch(word)
        if match:
            stat = known.stats.read(match[1])
            type = known.bonus_types.read(match[3]) if match[3] else usual_type
            bonuses.append(BonusToRoll(stat, _amount(match[2]), type))
            follows_damage = False
        elif is_formula(word) and not line.damage and word[0] not in "+-":
            line = line._replace(damage=_damage(word))
            follows_damage = True
        elif follows_damage:
            line = line._replace(tags=(*line.tags, take_word(known.damage_tags, word, words)))
        elif bonuses:
            last = bonuses.pop()
            bonuses.append(BonusToRoll(last.stat, last.amount, known.bonus_types.read(word)))
        else:
            usual_type = known.bonus_types.find(word) or ""
            if not usual_type or not words:
                raise Refusal("command.not-a-working", typed=word[:40])
    return line._replace(bonuses=tuple(bonuses))


def _take_condition(words: list[str], known: EffectWords) -> str | None:
    """A condition is spelt whole, in up to three words."""
    for length in (3, 2, 1):
        condition = known.conditions.exact(" ".join(words[:length]))
        if condition:
            del words[:length]
            return condition
    return None


def _amount(typed: str) -> Formula:
    formula = read_formula(typed)
    values.whole(-_LARGEST_BONUS, _LARGEST_BONUS)(formula.flat)
    refuse_too_many(formula.dice, _MOST_DICE_A_ROUND)
    return formula


def _damage(typed: str) -> str:
    formula = read_formula(typed)
    refuse_too_many(formula.dice, _MOST_DICE_A_ROUND)
    return str(formula)
