"""Words as people type them: any case, any accents, English or French, whole or begun."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache

from rules.refusal import Refusal

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("−–—‐‑‒", "-")
    | dict.fromkeys("\u00a0\u202f\u2009\u2007\u2002\u2003\t", " ")
    | dict.fromkeys("‘’", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("×\uf0d7", "x")  # U+F0D7 is the Symbol font's ×, as PDFs leave it
    | dict.fromkeys("\u00ad\u200b\ufeff", "")
    | {"½": "1/2", "⅓": "1/3", "¼": "1/4", "⅙": "1/6", "⅛": "1/8", "⅒": "1/10", "⁄": "/"}
)
_SEPARATORS = re.compile(r"[\s_'-]+")


def plain(text: str) -> str:
    """The same text with a typewriter's dashes, spaces, quotes and fractions."""
    return text if text.isascii() and "\t" not in text else text.translate(_TYPOGRAPHY)


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """The form in which words are compared: no case, no accents, one space between words."""
    letters = unicodedata.normalize("NFKD", plain(text).casefold().replace("œ", "oe").replace("æ", "ae"))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return _SEPARATORS.sub(" ", bare).strip()


def nearest(word: str, spellings: Iterable[str], closeness: float = 0.6) -> str:
    """The spelling that was probably meant, or nothing. Of two as near, the first: English stands before French."""
    from difflib import SequenceMatcher, get_close_matches

    typed, folded = fold(word[:80]), {fold(spelling): spelling for spelling in spellings}
    close = get_close_matches(typed, folded, 5, closeness)
    ratios = {folded[each]: SequenceMatcher(None, each, typed).ratio() for each in folded if each in close}
    return max(ratios, key=ratios.__getitem__, default="")


def natural_order(name: str) -> list[tuple[int, str]]:
    """A sort key that puts Orc 2 before Orc 10."""
    return [(len(piece) if piece.isdecimal() else 0, piece) for piece in re.split(r"(\d+)", fold(name))]


class Choice(str):
    """An English word that an error offers, which a French reader is shown in French."""

    french: str


class Vocabulary:
    """English words, each with its French spellings (separated by commas) and any English synonyms.

    English is tried first, so that no French word changes what an English abbreviation does.
    """

    def __init__(self, kind: str, french: Mapping[str, str], synonyms: Mapping[str, str] | None = None) -> None:
        self.kind = kind
        self._words = french
        self._synonyms = synonyms or {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __contains__(self, word: object) -> bool:
        return word in self._words

    def french(self, word: str) -> list[str]:
        return [spelling for spelling in self._words[word].split(", ") if spelling]

    def spelling(self, word: str, in_french: bool) -> str:
        """As it is shown to a reader of that language."""
        return next(iter(self.french(word)), word) if in_french else word

    def spellings(self) -> list[str]:
        return [*self._words, *(spelling for word in self._words for spelling in self.french(word))]

    @cached_property
    def _english(self) -> dict[str, str]:
        return {fold(word): word for word in self._words}

    @cached_property
    def _others(self) -> dict[str, str]:
        french = {fold(spelling): word for word in self._words for spelling in self.french(word)}
        return french | {fold(synonym): word for synonym, word in self._synonyms.items()}

    def exact(self, typed: str) -> str | None:
        folded = fold(typed)
        return self._english.get(folded) or self._others.get(folded)

    def candidates(self, typed: str) -> list[str]:
        """Every word that this may stand for."""
        folded = fold(typed)
        if not folded:
            return []
        if folded in self._english:
            return [self._english[folded]]
        begun = [word for spelling, word in self._english.items() if spelling.startswith(folded)]
        if len(begun) != 1 and folded in self._others:
            return [self._others[folded]]
        return begun or list({word: 0 for spelling, word in self._others.items() if spelling.startswith(folded)})

    def find(self, typed: str) -> str | None:
        """The word that this spells or begins, if any."""
        candidates = self.candidates(typed)
        if len(candidates) > 1:
            raise Refusal("value.ambiguous", typed=typed, choices=self._choices(candidates))
        return candidates[0] if candidates else None

    def read(self, typed: str) -> str:
        if (word := self.find(typed)) is None:
            raise self.unknown(typed)
        return word

    def unknown(self, typed: str) -> Refusal:
        # A French spelling must be closer, since it would puzzle an English reader.
        meant = nearest(typed, self.spellings(), 0.75) or nearest(typed, self._words)
        meant = self._choices([meant])[0] if meant in self._words else meant
        choices = [] if meant or len(self._words) > 12 else self._choices(self._words)
        return Refusal("value.unknown", kind=self.kind, typed=typed[:80], meant=meant, choices=choices)

    def _choices(self, words: Iterable[str]) -> list[Choice]:
        choices = [Choice(word) for word in words]
        for choice in choices:
            choice.french = self.spelling(str(choice), in_french=True)
        return choices
