"""The properties that a weapon's name gives it, as in "+1 holy undead bane mace"."""

import re
from collections.abc import Iterable

from rules.d20.model.damage_types import ENERGY_WORDS
from rules.d20.model.sheet import SUBTYPES, TYPES
from rules.d20.model.weapons import Attack, singular
from rules.d20.notation.attack_lines import read_attack_line
from rules.d20.notation.feature_lines import read_kind, unknown_feature
from rules.notation.words import Vocabulary, fold
from rules.refusal import Refusal
from saves.library.features.entries import Entry, listed

_WEAPONS_OWN_TAGS = {"magic", "bludgeoning", "piercing", "slashing"}
_NO_KIND_OF_FOE = re.compile(r"cold iron|fer froid|de (?:feu|froid)")
_AGAINST_A_KIND = re.compile(
    r"([0-9]+d[0-9]+) (?:de |d')?(\w*) ?(?:damage |dégâts )?(?:vs\.?|versus|against|contre) ([^,;:]{1,40})"
)
_ONLY_WORDS = re.compile(r"\b(?:creatures?|foes?|opponents?|targets?|les|le|la|l|alignement|aligned)\b")
_TOO_BROAD = ("humanoid", "outsider")  # a subtype comes with these


def weapon_features(lines: Iterable[str], feats: Iterable[str]) -> list[str]:
    features = []
    for line in lines:
        for routine in read_attack_line(line):
            for attack in routine:
                properties = _properties(attack, set(feats))
                features += properties + _dice_against_a_kind(attack, properties)
    return list(dict.fromkeys(features))


def _properties(attack: Attack, feats: set[str]) -> list[str]:
    """Holy water and a shocker lizard's shock are no magic weapons."""
    if attack.grip == "natural" or not attack.damage or _WEAPONS_OWN_TAGS.isdisjoint(attack.damage[0].tags):
        return []
    words = re.findall(r"[^\W\d_]+", fold(attack.name))
    name = f" {' '.join(words)} "
    features = []
    for entry in listed("weapons"):
        is_named = any(f" {word} " in name.replace("bane ", " bane ") for word in entry.other_spellings)
        if is_named and (not entry.needs or entry.needs in feats):
            features.append(_feature(entry, name))
    return features


def _dice_against_a_kind(attack: Attack, properties: list[str]) -> list[str]:
    """A line may print "plus 2d6 vs. undead". That is counted once, even if the weapon's name says it too."""
    features = []
    weapon = "_".join(re.findall(r"[^\W\d_]+", fold(attack.name)))
    for dice, energy, kind in _AGAINST_A_KIND.findall(attack.rider):
        try:
            foe = "+".join(read_kind(_ONLY_WORDS.sub("", fold(kind)).strip())).replace(" ", "_")
        except Refusal:
            continue
        typed = "/".join(filter(None, (dice, ENERGY_WORDS.exact(energy))))
        benefit = f"adds={typed} with={weapon} against={foe}"
        if not any(benefit in each for each in properties):
            features.append(f"{dice} vs. {kind}: {benefit}")
    return features


def _feature(entry: Entry, name: str) -> str:
    foe = _designated_foe(name) if "{foe}" in entry.does else ()
    if "{foe}" in entry.does and not foe:
        return unknown_feature(entry.name)
    return entry.as_line({"choice": "_".join(name.split()), "foe": "+".join(foe).replace(" ", "_")})


def _designated_foe(name: str) -> tuple[str, ...]:
    name = _NO_KIND_OF_FOE.sub("", name.replace("bane ", " "))
    types = sorted(_named(TYPES, name), key=len)[-1:]  # a monstrous humanoid is no humanoid
    if types and types[0] not in _TOO_BROAD:
        return tuple(types)
    return (*types, *_named(SUBTYPES, name)[:1])


def _named(kinds: Vocabulary, name: str) -> list[str]:
    spaced = f" {singular(name)} "
    found = []
    for kind in kinds:
        if any(f" {singular(spelling)} " in spaced for spelling in (kind, *kinds.french(kind))):
            found.append(kind)
    return found
