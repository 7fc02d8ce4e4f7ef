"""One monster of a library, whose keys are read only when they are needed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from rules.notation.words import fold
from saves.text.document import Table


class Spelling(NamedTuple):
    """One of the names by which a monster is found."""

    folded: str
    is_french: bool


@dataclass(frozen=True, eq=False)
class Monster:
    name: str
    french: str
    read_table: Callable[[], Table]
    glossary: Mapping[str, str] = field(default_factory=dict)  # the French for the words of its attacks and gear
    aliases: tuple[str, ...] = ()
    is_own: bool = False

    @cached_property
    def table(self) -> Table:
        """Its keys, as its file has them."""
        return self.read_table()

    @cached_property
    def folded_names(self) -> tuple[str, str]:
        return fold(self.name), fold(self.french)

    @cached_property
    def folded_words(self) -> str:
        """All of its names in a row, each word after a space."""
        return "".join(f" {spelling.folded}" for spelling in self.spellings)

    @cached_property
    def spellings(self) -> list[Spelling]:
        english, french = self.folded_names
        return [
            Spelling(english, is_french=False),
            Spelling(french, is_french=True),
            *(Spelling(fold(alias), is_french=False) for alias in self.aliases),
        ]
