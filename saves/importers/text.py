"""Text as web pages and PDFs leave it, and the few cuts that every layout needs."""

import re
import unicodedata

from rules.notation.words import plain

_LONGEST_ASIDE = 600  # a parenthesis that closes later than this belongs to something else

_LINE_END = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")
_UNPRINTABLE = re.compile(
    "\x1b\\[[0-9;]{0,20}[A-Za-z~]|\u00ad\n|[*†\x00-\x08\x0e-\x1f\x7f-\x9f\u200c-\u200f\u202a-\u202e\ud800-\udfff]"
)
# A page that was decoded wrongly still holds its minus and times signs, in these shapes.
_MISREAD_DASH = re.compile("â€[“”]|â\x80[\x93\x94]|âˆ’|[\x96\x97]")
_FORUM_TAG = re.compile(
    r"\[/?(?:b|i|u|hr|size|fieldset|color|font|spoiler|sblock|quote|indent|h|url|center)(?:=[^\]\n]{0,200})?\]", re.I
)
_WIKI_BOLD = re.compile(r"'{3,5}|(?<![0-9])''|(?<=\+[0-9])''")  # after another number, two quotes are inches
_FOOTNOTE = re.compile(r"(?<=[a-z)])\[[A-Z]{1,4}\]")  # Hero Lab names the book of a feat or a spell
# A site puts one after each heading.
_HEADING_LINK = re.compile(r" ?(?:¶|🔗|\[ ?(?:edit|modifier)[\w |]{0,30}\])$", re.M)
_BULLET = re.compile(r"^ {0,12}(?:[•◦▪■►●\uf0a7\uf0b7]|\. \.) ?", re.M)
_RULED_LINE = re.compile(r"^ *(?:[-=_~─━]{3,400}|(?=.{0,400}\|)[-:|][-:| ]{3,400}) *\n", re.M)
_WATERMARK = re.compile(r"^(?:[0-9]{1,7} ?\n){0,3}paizo\.com #[0-9].*\n(?:[0-9]{1,7} ?\n){0,3}", re.M)
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
# A PDF may put a space inside a ligature or after it: "f ire", "Ref lex", "fl at-footed".
_SPLIT_LIGATURE = re.compile(
    r"\b(f|[Rr][eé]f|[Ii]nf|[Cc]onf|[Aa]ff|[Pp][eé]trif|[Ss]ouff) (?=[il][a-z])"
    r"|\b(f[il]|[Rr][eé]fl|[Ii]nfl|[Aa]ffl|[Pp][eé]trifi|[Ss]ouffl|[Gg]riff|[EeAa]ff) (?=[a-zé])"
)
# The sign of a critical's multiplier comes from a font of symbols, and a conversion may leave anything for it.
_LOST_TIMES = re.compile(r"(?<=[0-9]/)(?:\[[A-Z]{2}\]|[_?¥∞∗•´\ufffd\ue000-\uf8ff]) ?(?=[2-6]\b)")
_SPACED_CAPITALS = re.compile(r"(?:^|(?<=  ))[A-ZÉ](?: [A-ZÉ]\b){2,20}", re.M)
_ACCENTED = re.compile("[A-Za-z][\u0300-\u036f]")


def cleaned(text: str) -> str:
    """Gives typewriter characters and single spaces, with no footnote marks. Tabs and line ends stay."""
    text = _LINE_END.sub("\n", text)
    text = _MISREAD_DASH.sub("-", re.sub("Ã[—\x97]", "x", text))
    for noise in (_UNPRINTABLE, _FORUM_TAG, _WIKI_BOLD, _FOOTNOTE, _HEADING_LINK, _BULLET, _RULED_LINE, _WATERMARK):
        text = noise.sub("", text)
    # Normalising the whole text would take quadratic time on a heap of accents.
    text = _ACCENTED.sub(lambda letter: unicodedata.normalize("NFC", letter[0]), text)
    text = re.sub("(?<=[0-9]) ?½", ".5", text).translate(_LIGATURES)
    text = _SPLIT_LIGATURE.sub(r"\1\2", text)
    text = _LOST_TIMES.sub("x", text)
    text = "\t".join(plain(cell) for cell in text.split("\t"))
    text = re.sub(r"-{2,}", "-", text)  # some converters write a dash as two or three hyphens
    text = _SPACED_CAPITALS.sub(lambda word: word[0].replace(" ", ""), text)
    text = re.sub(r"[^\S\t\n]+", " ", text)
    text = re.sub(r"\| ?$", "", text, flags=re.M).replace("|", "\t")
    for gap in "\t\n":
        text = text.replace(f" {gap}", gap).replace(f"{gap} ", gap)
    return text


def one_line(text: str) -> str:
    return " ".join(text.split())


def excerpt(text: str, longest: int = 80) -> str:
    if len(text) <= longest:
        return text
    return f"{text[: longest - 1].rstrip()}…"


def first_paragraph(text: str) -> str:
    return re.split(r"\n\t*\n", text.lstrip("\n"), maxsplit=1)[0]


def is_blank(text: str) -> bool:
    """A field may say that there is nothing."""
    return text.strip(" -.;,_").lower() in ("", "none", "aucun", "aucune", "n/a")


def masked(text: str) -> str:
    """Blanks out what parentheses hold, and keeps the length. One that is never closed hides nothing."""
    opened: list[int] = []
    spans: list[tuple[int, int]] = []
    for mark in re.finditer(r"[()]", text):
        if mark[0] == "(":
            opened.append(mark.end())
        elif opened and mark.start() - opened[-1] <= _LONGEST_ASIDE:
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, mark.start()))
    pieces = []
    position = 0
    for start, end in spans:
        pieces += [text[position:start], "_" * (end - start)]
        position = end
    return "".join(pieces) + text[position:]


def cut(text: str, separator: str) -> list[str]:
    """Gives the pieces between the separators that stand outside parentheses."""
    pieces = []
    start = 0
    for match in re.finditer(separator, masked(text)):
        pieces.append(text[start : match.start()])
        start = match.end()
    pieces.append(text[start:])
    return [piece.strip() for piece in pieces if piece.strip()]
