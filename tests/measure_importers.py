"""Measures how well whole pages are read: python tests/measure_importers.py [DATA] [--only PATTERN] [--verbose]

DATA holds the pages (`pages/`, `drs/`) and a reference row for each creature (`*.jsonl`). The expected values come
from those rows, by code that shares nothing with the reader. A wrong value counts as warned of only if a message
names that very field. A creature that is not found counts as wrong without a warning.
"""

import argparse
import json
import re
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from rules.d20.notation.attack_lines import read_attack_line
from rules.refusal import Refusal
from saves.importers.reading import read_blocks

TARGETS = {"pages": 0.97, "drs": 0.90}
SIZES = ["fine", "diminutive", "tiny", "small", "medium", "large", "huge", "gargantuan", "colossal"]
FRENCH_SIZES = dict(zip(["I", "Min", "TP", "P", "M", "G", "TG", "Gig", "C"], SIZES, strict=True))
SIGNS = str.maketrans({"–": "-", "—": "-", "−": "-", "×": "x", "\uf0d7": "x", "\xa0": " ", "*": "", "½": "1/2"})
NAMED_BY = {
    "name": "column-names|no-name|odd-name",
    "hp": "field-(hp|hit-dice)",
    "con": "field-(con|abilities)",
    "saves": "field-(fort|ref|will|saves)",
    "attack": r"statblock\.attack|field-attack",
}
CELLS = ["size_type", "hit_dice", "armor_class", "saves", "abilities", "challenge_rating", "attack", "full_attack"]
CELLS += ["attacks_30", "damage_30"]


def number(pattern, text):
    found = re.search(pattern, text)
    return int(re.sub("[, ]", "", found[1])) if found else None


def expected(row):
    """None stands for a number that the row does not print, which the reader must not make up."""
    cell = {key: (row.get(key) or "").translate(SIGNS) for key in CELLS}
    french = "name_en" in row
    kind = cell["size_type"]
    saves = ("Vig", "Réf", "Vol") if french else ("Fort", "Ref", "Will")
    rating = re.match(r"[\d/]+", cell["challenge_rating"])
    wanted = {
        "name": words(row["name"]),
        "hp": number(r"\(([\d,]+)(?: hp| pv)?\)", cell["hit_dice"]),
        "con": number(r"Con (\d+)", cell["abilities"]) or "none",
        "size": FRENCH_SIZES[kind.split("taille")[1].split()[0]] if french else re.match(r"\w+", kind)[0].lower(),
        "ac": number(r"(\d+)", cell["armor_class"]),
        "saves": tuple(number(rf"{save} ([+-]?\d+)", cell["saves"]) for save in saves),
        "cr": rating and rating[0],
        "attack": expected_bite(row, cell) if row["kind"] == "dragon_age" else expected_attack(cell),
    }
    if row["kind"] == "dragon_age" and french:
        wanted["cr"] = row["english"]["challenge_rating"]
    return wanted


def words(name):
    return " ".join(re.findall(r"\w+", name.casefold()))


def expected_bite(row, cell):
    """A dragon's row has only a bonus. Its bite deals the dice of its size, plus its Strength bonus."""
    dice = row.get("english", row)["dragon"]["damage_dice"]["bite"]
    strength = (number(r"(?:Str|For) (\d+)", cell["abilities"]) - 10) // 2
    return (int(cell["attack"]), f"{dice}{strength:+}".removesuffix("+0"), 20, 2)


def expected_attack(cell):
    """Bonus, damage, threat and multiplier of the first attack."""
    line = cell["attack"] or cell["full_attack"] or f"{cell['attacks_30'].split(',')[0]} ({cell['damage_30']})"
    if not re.search(r"\w", line):
        return None
    line = re.sub(r"\((?:\+\d+ Str|bonus de For|For \+|limite de)[^)]*\)", "", line)
    line = re.sub(r"([+-]) (?=\d)", r"\1", line)
    first = re.split(r"\)[ ,;]*(?:melee|ranged)?[ ,;]*(?:or|ou|and|et|[,;])", line)[0]
    rolled = re.search(r"([+-]\d+)(?:/\+?-?\d+)* ?(?:melee|ranged|touch|corps|contact|distance|à dist|au corps)", first)
    rolled = rolled or re.search(r"([+-]\d+)(?:/[+-]\d+)*(?: ?\((?![+-])|,| [a-z]+ \()", first)
    harm = first[rolled.end() :] if rolled else first
    if rolled and re.match(r" ?(?:touch)? ?(?:,? or|;|, \d+ [a-z]+ [+-])", harm):
        harm = ""
    dealt = re.search(r"(?:^|[(,] ?(?:[A-Z+][\w ]+? )?)(\d+d\d+(?: ?[+-]\d+(?!d))?|\d+)(.{0,30})", harm)
    is_ability = dealt and re.match(r" (?:points? d[e’] ?)?(?:Str|Dex|Con|Int|Wis|Cha|For|Sag)", dealt[2])
    damage = dealt[1].replace(" ", "") if dealt and not is_ability and dealt[1] != "0" else None
    threat, times = number(r"(\d+)-20", harm) or 20, number(r"(?:/ ?x? ?| x)([2-6])\b", harm) or 2
    return (rolled and int(rolled[1]), damage and damage.removesuffix("+0"), threat, times)


def read_values(table):
    attack = None
    if table.get("attacks"):
        first = read_attack_line(table["attacks"][0])[0][0]
        damage = str(first.damage[0].formula) if first.damage else None
        attack = (first.bonuses[0] if first.bonuses else None, damage, first.threat, first.multiplier)
    saves = tuple(table.get(save) for save in ("fort", "ref", "will"))
    return {key: table.get(key) for key in ("hp", "con", "size", "ac", "cr")} | {"saves": saves, "attack": attack}


def reference_rows(data):
    english, french = (
        [json.loads(line) for line in (data / name).read_text(encoding="utf-8").split("\n") if line.strip()]
        for name in ("srd35-monsters.jsonl", "drs35-monstres-fr.jsonl")
    )
    by_name = {row["name"]: row for row in english}
    return english + [row | {"english": by_name.get(row["name_en"])} for row in french]


def rows_on(page, text, rows):
    """A row names the page that it came from. A Markdown page holds the rows whose numbers it prints."""
    if page.parent.name == "drs":
        return [row for row in rows if row["source"].endswith(f"DRS {page.name.split('-')[0]}")]
    if page.suffix == ".txt":
        return [row for row in rows if f"/{page.stem.removeprefix('page-')}.html" in row["source"]]
    printed = words(text)
    english = [row for row in rows if row.get("set") == "core" and row["kind"] == "block"]
    return [row for row in english if all(words(row[key] or "?") in printed for key in ("hit_dice", "abilities"))]


def differences(wanted, reading):
    got = read_values(reading.table) | {"name": words(reading.name)}
    return {key: (value, got[key]) for key, value in wanted.items() if got[key] != value}


def pair(rows, readings):
    """Each row takes the reading most like it, the best matches first. Gives the pairs, and the readings left over."""
    wanted = [expected(row) for row in rows]
    ranked = sorted(
        (len(differences(values, reading)), row, place)
        for row, values in enumerate(wanted)
        for place, reading in enumerate(readings)
    )
    taken = {}
    for distance, row, place in ranked:
        if row not in taken and place not in taken.values() and distance < 6:
            taken[row] = place
    pairs = [(row, readings[taken[index]] if index in taken else None) for index, row in enumerate(rows)]
    return pairs, [reading for place, reading in enumerate(readings) if place not in taken.values()]


def measure(page, rows, verbose):
    text = page.read_text(encoding="utf-8")
    rows = rows_on(page, text, rows)
    try:
        readings = read_blocks(text)
    except Refusal:
        readings = []
    pairs, others = pair(rows, readings)
    tally = Counter(creatures=len(rows), others=len(others))
    for row, reading in pairs:
        if reading and row["kind"] == "block":  # a dragon's twelve ages would swell the share
            tally.update(reading.special_attacks.values())
    for reading in others:
        print(f"  not in the reference: {reading.name}")
    for row, reading in pairs:
        if reading is None:
            tally["silent"] += 1
            print(f"  SILENT {row['name']}: not found")
            continue
        faults = differences(expected(row), reading)
        said = repr(reading.missing + reading.warnings)
        silent = [key for key in faults if not re.search(NAMED_BY.get(key, rf"field-{key}\b"), said)]
        tally.update(right=not faults, silent=bool(silent))
        for key, (value, got) in faults.items():
            if verbose or key in silent:
                print(f"  {'SILENT' if key in silent else 'warned'} {row['name']}: {key} is {value}, read as {got}")
    return tally


def summary(tally):
    specials = tally["power"] + tally["weapon"] + tally["note"]
    share = tally["right"] / max(1, tally["creatures"])
    return (
        f"{tally['right']} of {tally['creatures']} right ({share:.1%}), {tally['silent']} wrong without a warning, "
        f"{tally['others']} not in the reference; "
        f"{tally['power']} of {specials} special attacks are powers ({tally['power'] / max(1, specials):.1%}), "
        f"and {tally['weapon']} are in attack lines"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, nargs="?", default=Path(__file__).parents[2] / "shared/data")
    parser.add_argument("--only", default="", metavar="PATTERN", help="measure the pages whose name matches")
    parser.add_argument("--verbose", action="store_true", help="list every wrong value")
    options = parser.parse_args()
    if not (options.data / "pages").is_dir():
        parser.error(f"{options.data} has no pages folder")
    rows = reference_rows(options.data)
    has_failed = False
    for folder, target in TARGETS.items():
        total = Counter()
        for page in sorted((options.data / folder).iterdir()):
            if re.search(options.only, page.name):
                tally = measure(page, rows, options.verbose)
                if +tally:
                    print(f"{page.name}: {summary(tally)}")
                total.update(tally)
        print(f"ALL OF {folder}: {summary(total)}")
        has_failed |= total["right"] < target * total["creatures"] or total["silent"] > 0
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
