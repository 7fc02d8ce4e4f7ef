"""The ways in which people, their editors and their word processors save the same TOML."""

import re
import unicodedata

_LINE = re.compile(r"^(?P<key>[^\s=#\[][^=\n]*?) = (?P<value>.*)$", re.M)
_QUOTED = re.compile(r'"([^"\n]*)"')
_WORDS = ("side", "camp", "type", "system", "système", "from", "de", "size", "taille", "con", "theme", "rolls", "dr")


def _bare(text):
    return "".join(each for each in unicodedata.normalize("NFD", text) if not unicodedata.combining(each))


def _keys(change):
    def spelt(text):
        text = re.sub(r"(?m)^\[.*\]$", lambda header: change(header[0]), text)
        return _LINE.sub(lambda line: f"{change(line['key'])} = {line['value']}", text)

    return spelt


def _words(change):
    """The values that are the rules' words, and not names."""
    return lambda text: _LINE.sub(
        lambda line: f"{line['key']} = {change(line['value'])}" if line["key"].strip('"') in _WORDS else line[0], text
    )


def _numbers(template):
    return lambda text: re.sub(r"(?<== )(\d+)(?=$|,| })", template, text, flags=re.M)


def _replacing(*pairs):
    def spelt(text):
        for old, new in pairs:
            text = re.sub(old, new, text)
        return text

    return spelt


ENCODINGS = {
    **{name: lambda text, name=name: text.encode(name) for name in ("utf-8-sig", "utf-16", "utf-32", "cp1252")},
    "utf-16-le, no mark": lambda text: text.encode("utf-16-le"),
    "utf-16-be, no mark": lambda text: text.encode("utf-16-be"),
    "utf-16-be": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "two marks": lambda text: f"\ufeff{text}".encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "Notepad": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "DOS": lambda text: text.replace("\n", "\r\n").encode("cp1252") + b"\x1a",
}
TYPINGS = {
    "no last newline": str.rstrip,
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "keys in capitals": _keys(str.upper),
    "keys in title case": _keys(str.title),
    "keys with no accents": _keys(_bare),
    "keys with stray accents": _keys(lambda key: key.replace("e", "é")),
    "keys with no quotes": _keys(lambda key: key.replace('"', "")),
    "keys with spaces": _keys(lambda key: key.replace("_", " ")),
    "keys with hyphens": _keys(lambda key: key.replace("_", "-")),
    "words in capitals": _words(str.upper),
    "words with no accents": _words(_bare),
    "flags in capitals": _replacing(("= true", "= TRUE"), ("= false", "= False")),
    "flags in French": _replacing(("= true", "= vrai"), ("= false", '= "non"')),
    "quoted numbers": _numbers(r'"\1"'),
    "plus signs": _numbers(r"+\1"),
    "quoted plus signs": _numbers(r'"+\1"'),
    "leading zeros": _numbers(r"0\1"),
    "decimal points": _numbers(r"\1.0"),
    "curly quotes": _replacing((_QUOTED, r"“\1”")),
    "a straight quote closed by a curly one": _replacing((r'(?m)"$', "”")),
    "single curly quotes": _replacing((_QUOTED, r"‘\1’")),
    "German quotes": _replacing((_QUOTED, r"„\1“")),
    "guillemets": _replacing((_QUOTED, "«\u00a0\\1\u00a0»")),
    "minus signs": _replacing((r"-(?=\d)", "−")),
    "en dashes": _replacing((r"-(?=\d)", "–")),
    "times signs": _replacing((r"(?<=/)x(?=\d)", "×")),
    "capital dice": _replacing((r"(?<=\d)d(?=\d+[-+/ ].*\)|\d+\))", "D"), (r'(?<="\d)d(?=\d")', "D")),
    "non-breaking spaces": _replacing((" = ", "\u00a0=\u00a0"), (r" (?=[+(]\d)", "\u00a0")),
    "narrow spaces": _replacing((" = ", "\u202f=\u202f"), ("\n", "\u202f\n")),
    "tabs": _replacing((" = ", "\t=\t"), ("\n", "\t\n\t")),
    "comments": _replacing(("\n", " # l’été, “déjà” = [\n")),
    "one half": _replacing(('"1/2"', '"½"')),
    "one half, bare": _replacing(('"1/2"', "½")),
    "a bare fraction": _replacing(('"1/2"', "1/2")),
    "a decimal comma": _replacing(('"1/2"', "0,5")),
    "a quoted decimal comma": _replacing(('"1/2"', '"0,5"')),
}
SPELLINGS = ENCODINGS | {name: lambda text, spelt=spelt: spelt(text).encode() for name, spelt in TYPINGS.items()}
