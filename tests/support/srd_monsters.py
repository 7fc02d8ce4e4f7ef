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

PLANAR = [name for name in MONSTERS if re.match("Celestial |Fiendish ", name) and name != "Celestial charger"]
DRAGONS = [name for name in MONSTERS if name.endswith((" dragon", " wyrmling"))]
_PEOPLE = tomllib.loads((LIBRARY / "bestiary" / "people.toml").read_text(encoding="utf-8"))["creature"]
# These are built from the NPC classes.
UNPRINTED = ["Human warrior", "Human commoner", *(table["name"] for table in _PEOPLE)]
PRINTED = [name for name in MONSTERS if name not in PLANAR + UNPRINTED]

_WARRIORS = ("Goblin", "Orc", "Kobold", "Hobgoblin", "Drow", "Dwarf", "Elf", "Gnome", "Halfling")
# The rows whose names are more than one of ours with the words in another order.
_PRINTED_AS = {
    **{name: f"{name}, 1st-Level Warrior" for name in _WARRIORS},
    **{f"{size} viper": f"Snake, {size} Viper" for size in ("Tiny", "Small", "Large", "Huge")},
    "Animated object": "Animated Object, Medium",
    "Barbed devil": "Barbed Devil (Hamatula)",
    "Bearded devil": "Bearded Devil (Barbazu)",
    "Bone devil": "Bone Devil (Osyluth)",
    "Celestial charger": "Celestial Charger, 7th-Level Cleric",
    "Chain devil": "Chain Devil (Kyton)",
    "Hell hound": "Hellhound",
    "Hellcat": "Hellcat (Bezekira)",
    "Hydra": "Five-Headed Hydra",
    "Skeleton": "Human Warrior Skeleton",
    "Viper": "Snake, Medium Viper",
    "Wererat": "Wererat, Hybrid Form",
    "Werewolf": "Werewolf, Hybrid Form",
    "Zombie": "Human Commoner Zombie",
}


@cache
def row_of(name, folder=REFERENCE):
    """Gives its stat block, with plain dashes and spaces."""
    spellings = [_PRINTED_AS.get(name, name), *MONSTERS[name].aliases, f"{name} dragon"]
    rows = _rows(folder)
    row = next(rows[_words(spelling)] for spelling in spellings if _words(spelling) in rows)
    return {key: plain(value) if isinstance(value, str) else value for key, value in row.items()}


def prose_of(name):
    """Gives the text under its heading, with the introduction of its family. The psionic pages are not there."""
    return _prose().get(_words(row_of(name)["heading"]), "")


@cache
def powers_of(name):
    """Gives each of its powers as one table, with the keys of what it starts `from`."""
    return [_resolved(power) for power in MONSTERS[name].table.get("powers", [])]


def is_played(power):
    return bool(power.get("does") or power.get("summons"))


def _resolved(power):
    if isinstance(power, str):
        name, uses, level, dc = re.fullmatch(r"(.*?)(?: (\d+/day))?(?: level (\d+))?(?: dc (\d+))?", power).groups()
        given = {"uses": uses, "level": level and int(level), "dc": dc and int(dc)}
        power = {"from": name} | {key: value for key, value in given.items() if value}
    if "from" not in power:
        return power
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
def _rows(folder):
    lines = (folder / "srd35-monsters.jsonl").read_text(encoding="utf-8").splitlines()
    return {_words(row["name"]): row for row in map(json.loads, lines)}


def _words(name):
    return tuple(sorted(re.findall(r"\w+", fold(name))))
