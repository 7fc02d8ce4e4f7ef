"""Values that are read once, and that keep their text for the save."""

import re
from collections.abc import Callable
from typing import Generic, TypeVar

from rules.notation.sums import Sum, Variables

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

_BRACES = re.compile(r"\{([^{}]*)\}")
_NO_DICE = re.compile(r"\b0d[0-9]+")


class Written:
    """A value that is compared, and saved, by the text that it was read from."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return repr(self.text)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Written) and other.text == self.text

    def __hash__(self) -> int:
        return hash(self.text)


class Parsed(Written, Generic[T_co]):
    __slots__ = ("value",)

    def __init__(self, text: str, read: Callable[[str], T_co]) -> None:
        super().__init__(text)
        self.value = read(text)

    def altered(self, alter: Callable[[T_co], T]) -> "Parsed[T]":
        """Gives the same text with another value."""
        return Parsed(self.text, lambda _: alter(self.value))


class Scaled(Written, Generic[T_co]):
    """Text with sums in braces, such as "{min(level, 10)}d6". It is read once for each value of its variables."""

    __slots__ = ("_known", "_read", "_sums", "variables")

    def __init__(self, text: str, read: Callable[[str], T_co]) -> None:
        super().__init__(text)
        self._read = read
        self._sums = [Sum(inside) for inside in _BRACES.findall(text)]
        self.variables = tuple(dict.fromkeys(name for each in self._sums for name in each.variables))
        self._known: dict[tuple[int | str, ...], T_co] = {}

    def at(self, variables: Variables) -> T_co:
        values = tuple(map(variables, self.variables))
        if values not in self._known:
            results = tuple(each.result(variables) for each in self._sums)
            self._known[values] = self._read(self._filled(results))
        return self._known[values]

    def altered(self, alter: Callable[[T_co], T]) -> "Scaled[T]":
        """Gives the same text, whose every value passes through `alter`."""
        return Scaled(self.text, lambda filled: alter(self._read(filled)))

    def _filled(self, results: tuple[int | str, ...]) -> str:
        remaining = iter(results)
        text = _BRACES.sub(lambda _: str(next(remaining)), self.text)
        if not results:
            return text
        text = text.replace("+-", "-").replace("--", "+")
        return _NO_DICE.sub("0", text)
