"""Puts messages and events into one language's words."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from rules.fight.clock import DAY, HOUR, MINUTE
from rules.notation.words import Choice, fold
from rules.refusal import Message
from rules.systems import DEFAULT_SYSTEM
from tui.systems.presenter import presenter_of
from tui.text.safety import one_line
from tui.wording import template
from tui.wording.lookup import look_up

_UNITS = (("days", DAY), ("hours", HOUR), ("minutes", MINUTE))
_ELIDED = re.compile(r"[aeiou]|y[^aeiou]|h(ect|el|enr|erv|ipp|omm|ort|ug|um|yd)")  # an h is mute only in some names


@dataclass(frozen=True)
class Words:
    language: str = "en"
    system: str = DEFAULT_SYSTEM

    @property
    def is_french(self) -> bool:
        return self.language == "fr"

    def __call__(self, key: str, /, **facts: object) -> str:
        """A key that a later release wrote in a save is shown as it is."""
        text = look_up(key, self.language, self.system)
        return one_line(key) if text is None else template.fill(template.parse(text), facts, self._write)

    def say(self, message: Message) -> str:
        return self(message.key, **message.facts)

    def knows(self, key: str) -> bool:
        return look_up(key, self.language, self.system) is not None

    def word(self, word: str) -> str:
        """One of the rules' words. Any other, such as the name of the GM's own effect, is left alone."""
        if self.knows(f"word.{word}"):
            return self(f"word.{word}")
        for vocabulary in presenter_of(self.system).vocabularies if self.is_french else ():
            if word in vocabulary and vocabulary.french(word):
                return vocabulary.french(word)[0]
        return one_line(word)

    def percent(self, chance: Fraction) -> str:
        """What may happen is never 0%, and what may not is never 100%."""
        value = chance * 100
        digits = 0 if 9.95 <= value <= 99 else 1
        text = "<0.1" if 0 < value < 0.05 else ">99.9" if 99.95 < value < 100 else _rounded(value, digits)
        return text.replace(".", ",") + "\u00a0%" if self.is_french else f"{text}%"

    def duration(self, rounds: int) -> str:
        if rounds < 2 * MINUTE or (rounds < 10 * MINUTE and rounds % MINUTE):
            return self("screen.rounds", n=rounds)
        parts = []
        for unit, length in _UNITS:
            count, rounds = divmod(rounds, length)
            parts += [self(f"screen.{unit}", n=count)] if count else []
        return " ".join(parts[:2])

    def modifiers(self, amounts: Mapping[str, int]) -> str:
        """A reason may go on after a slash, as a stat does with its type of bonus."""
        texts = []
        for reason, amount in amounts.items():
            first, *others = map(self.word, filter(None, reason.split("/"))) if reason.strip("/") else [reason]
            texts.append(f"{first} {signed(amount)}" + f" ({' '.join(others)})" * bool(others))
        return ", ".join(texts)

    def _write(self, fact: object, style: str) -> str:
        match fact, style:
            case _, "?" | "!":
                return ""
            case Message() as message, _:
                return self.say(message)
            case ((list() | tuple()) as items, _):
                return ("\n" if style == "lines" else ", ").join(self._write(item, style) for item in items)
            case dict() as amounts, _:
                return self.modifiers(amounts)
            case Fraction() as chance, _:
                return self.percent(chance)
            case Path() as path, _:
                return one_line(short_path(path))
            case int() as number, "+":
                return signed(number)
            case int() as rounds, "time":
                return self.duration(rounds)
            case int() as count, _ if "|" in style:
                return style.split("|")[count > 1 if self.is_french else count != 1]
            case str() as listed, "word":
                return " ".join(map(self.word, listed.split(","))) if ", " not in listed else one_line(listed)
            case str() as name, _ if style.startswith(">"):
                return self(style[1:] + name)
            case str() as name, "de":
                return ("d’" if _ELIDED.match(fold(name)) else "de ") + one_line(name)
            case str() as figure, "number" if self.is_french:
                return one_line(figure).replace(".", ",")
            case Choice() as choice, _ if self.is_french:
                return choice.french
        return one_line(str(fact))


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def short_path(path: Path) -> str:
    """As the GM would type it from here."""
    try:
        return str(path.relative_to(Path.cwd()))
    except (ValueError, OSError):
        return str(path)


def _rounded(value: Fraction, digits: int) -> str:
    return f"{int(value * 10**digits + Fraction(1, 2)) / 10**digits:g}"
