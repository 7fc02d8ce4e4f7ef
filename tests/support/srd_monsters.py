"""The built-in d20 monsters as their files have them, and what the reference data prints for each."""

import json
import re
import tomllib
from functools import cache
from pathlib import Path

from rules.notation.words import fold, plain
from saves.library.bestiary.built_in import built_in

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = ROOT / "saves" / "library"
REFERENCE = ROOT.parent / "shared" / "data"
MONSTERS = {monster.name: monster for monster in built_in("vitality")}


def _names_in(file_name):
    book = tomllib.loads((LIBRARY / "bestiary" / f"{file_name}.toml").read_text(encoding="utf-8"))
    return [table["name"] for table in book["creature"]]


PLANAR = [name for name in MONSTERS if re.match("Celestial |Fiendish ", name) and name != "Celestial charger"]
DRAGONS = [name for name in MONSTERS if name.endswith((" dragon", " wyrmling"))]
# These are built from the NPC classes, or the text gives them in a line.
UNPRINTED = ["Human warrior", "Human commoner", *_names_in("people"), *_names_in("varieties")]
PRINTED = [name for name in MONSTERS if name not in PLANAR + UNPRINTED]

_LYCANTHROPES = ("Werebear", "Wereboar", "Wererat", "Weretiger", "Werewolf", "Werewolf lord")
_AFTER_THE_NAME = re.compile(r", \w+-Level .*| \(.*")  # its class, or its other name
_LISTED = re.compile(r"(.*?)(?: (\d+(?:/day)?)| at will)?(?: level (\d+))?(?: dc (\d+))?")
# The rows whose names are more than one of ours with the words in another order.
_PRINTED_AS = {
    **{name: f"{name}, Hybrid Form" for name in _LYCANTHROPES},
    **{name: f"Angel, {name}" for name in ("Astral deva", "Planetar", "Solar")},
    **{f"{size} viper": f"Snake, {size} Viper" for size in ("Tiny", "Small", "Large", "Huge")},
    "Animated object": "Animated Object, Medium",
    "Cauchemar": "Nightmare, Cauchemar",
    "Hell hound": "Hellhound",
    "Hill giant dire wereboar": "Hill Giant Dire Wereboar Hybrid Boar Form",
    "Hill giant dire wereboar in boar form": "Hill Giant Dire Wereboar Dire Boar Form",
    "Hydra": "Five-Headed Hydra",
    "Ogre barbarian": "Ogre, 4th-Level Barbarian",
    "Skeleton": "Human Warrior Skeleton",
    "Viper": "Snake, Medium Viper",
    "Wererat in rat form": "Wererat, Dire Rat Form",
    "Werewolf lord in wolf form": "Werewolf Lord, Dire Wolf Form",
    "Zombie": "Human Commoner Zombie",
}


def core_blocks():
    return {plain(row["name"]) for row in _all_rows(REFERENCE) if row["set"] == "core"}


@cache
def row_of(name, folder=REFERENCE):
    """Gives its stat block, with plain dashes and spaces."""
    spellings = [_PRINTED_AS.get(name, name), *MONSTERS[name].aliases, f"{name} dragon"]
    rows = _rows(folder)
    row = next(rows[_words(spelling)] for spelling in spellings if _words(spelling) in rows)
    return {key: plain(value) if isinstance(value, str) else value for key, value in row.items()}


def prose_of(name):
    """Gives the text under its heading, with the introduction of its family. The psionic pages are not there."""
    headings = dict.fromkeys([_words(row_of(name)["heading"]), _words(name)])
    return "".join(_prose().get(heading, "") for heading in headings)


@cache
def powers_of(name):
    """Gives each of its powers as one table, with the keys of what it starts `from`."""
    return [_resolved(power) for power in MONSTERS[name].table.get("powers", [])]


def is_played(power):
    return bool(power.get("does") or power.get("summons"))


def _resolved(power):
    if isinstance(power, str):
        name, uses, level, dc = _LISTED.fullmatch(power).groups()
        given = {"uses": uses, "level": level and int(level), "dc": dc and int(dc)}
        power = {"from": name} | {key: value for key, value in given.items() if value}
    if "from" not in power:
        return power
    if power["from"].startswith("potion of "):
        return power | {"name": power["from"]}
    return _resolved(_library()[fold(power["from"])]) | power


@cache
def _library():
    """A template wins over a spell of its name, as it does for `from`."""
    files = (LIBRARY / "powers").glob("*.toml")
    powers = [power for file in files for power in tomllib.loads(file.read_text(encoding="utf-8"))["power"]]
    return {fold(power["name"]): power for power in sorted(powers, key=lambda power: "template" in power)}


@cache
def _prose():
    """The cells of a table are set apart by a bar."""
    by_heading = {}
    for page in sorted((REFERENCE / "srd").glob("monsters-*.txt")):
        text = plain(page.read_text(encoding="utf-8").replace("\t", "|"))
        for family in re.split(r"^## ", text, flags=re.MULTILINE):
            introduction, *members = re.split(r"^### (?!Combat)", family, flags=re.MULTILINE | re.IGNORECASE)
            by_heading[_words(introduction.partition("\n")[0])] = family
            for member in members:
                by_heading.setdefault(_words(member.partition("\n")[0]), introduction + member)
    return by_heading


@cache
def _all_rows(folder):
    lines = (folder / "srd35-monsters.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


@cache
def _rows(folder):
    """A whole name wins over a shortened one."""
    rows = _all_rows(folder)
    shortened = {_words(_AFTER_THE_NAME.sub("", row["name"])): row for row in rows if row["set"] == "core"}
    return shortened | {_words(row["name"]): row for row in rows}


def _words(name):
    return tuple(sorted(word for word in re.findall(r"\w+", fold(name)) if word != "in"))
