"""A creature's usual d20 numbers, which play does not change."""

from functools import cached_property
from typing import Literal

from msgspec import Struct, field

from rules.d20.model import classes
from rules.d20.model.guards import Guard, Resistance
from rules.d20.model.power import Power
from rules.d20.model.steps import Ability
from rules.d20.model.weapons import Attack, Routine
from rules.dice.formula import Formula
from rules.notation.parsed import Parsed
from rules.notation.words import Vocabulary

SIZES = Vocabulary(
    "size",
    {
        "fine": "infime, I",
        "diminutive": "minuscule, Min",
        "tiny": "très petit, très petite, TP",
        "small": "petit, petite, P",
        "medium": "moyen, moyenne, M",
        "large": "grand, grande, G",
        "huge": "très grand, très grande, TG",
        "gargantuan": "gigantesque, Gig",
        "colossal": "colossale, C",
    },
)
TYPES = Vocabulary(
    "creature-type",
    {
        "aberration": "",
        "animal": "",
        "construct": "créature artificielle, construction",
        "dragon": "",
        "elemental": "élémentaire",
        "fey": "fée",
        "giant": "géant",
        "humanoid": "humanoïde",
        "magical beast": "créature magique",
        "monstrous humanoid": "humanoïde monstrueux",
        "ooze": "vase",
        "outsider": "extérieur",
        "plant": "plante",
        "swarm": "nuée",
        "undead": "mort-vivant",
        "vermin": "vermine",
    },
)
SUBTYPES = Vocabulary(
    "creature-type",
    {
        "air": "",
        "aquatic": "aquatique",
        "chaotic": "chaos, chaotique",
        "cold": "froid",
        "earth": "terre",
        "elf": "elfe",
        "evil": "mal, mauvais",
        "extraplanar": "extraplanaire",
        "fire": "feu",
        "good": "bien, bon",
        "incorporeal": "intangible",
        "lawful": "loi, loyal",
        "shapechanger": "métamorphe",
        "swarm": "nuée",
        "water": "eau",
    },
)
ABILITIES: tuple[Ability, ...] = ("str", "dex", "con", "int", "wis", "cha")
HARMED_BY_SUNLIGHT = "harmed by sunlight"
_WITHOUT_VITALS = ("construct", "elemental", "ooze", "plant", "swarm", "undead")
_MOST_SNEAK_DICE = 100
_MEDIUM = list(SIZES).index("medium")

Score = int | Literal["none"]
Evasion = bool | Literal["improved"]


class Sheet(Struct, frozen=True, kw_only=True, omit_defaults=True, cache_hash=True, dict=True):
    """A score or a number that is None is one that the sheet does not give."""

    level: int = 1
    hp: int | None = None
    con: Score
    toughness: int = 0
    npc: bool = False
    vitality: int | None = None  # these two override the derived maximum
    wounds: int | None = None
    size: str = "medium"
    type: str = ""
    subtypes: tuple[str, ...] = ()
    alignment: str = ""
    mindless: bool = False
    cr: str = ""
    strength: Score | None = field(default=None, name="str")
    dex: int | None = None
    intelligence: Score | None = field(default=None, name="int")
    wis: int | None = None
    cha: int | None = None
    classes: Parsed[tuple[tuple[str, int | None], ...]] | None = field(default=None, name="class")
    caster_level: int | None = None
    init: int | None = None
    # Defences.
    ac: int = 10
    touch: int | None = None
    flat_footed: int | None = None
    armour: int | None = None
    shield: int | None = None
    fort: int = 0
    ref: int = 0
    will: int = 0
    dr: tuple[Parsed[Guard], ...] = ()
    resist: tuple[Parsed[Resistance], ...] = ()
    immune: tuple[str, ...] = ()
    vulnerable: tuple[str, ...] = ()
    regeneration: Parsed[Guard] | None = None
    fast_healing: int = 0
    fortification: int = 0
    evasion: Evasion | None = None
    sr: int = 0
    turn_resistance: int = 0
    stable: bool = False
    ferocity: bool = False
    # Attacks.
    bab: int | None = None
    grapple: int | None = None
    attacks: tuple[Parsed[tuple[Routine, ...]], ...] = ()
    full_attack: tuple[Parsed[tuple[Routine, ...]], ...] = ()  # only where it is more than the attacks' own lines say
    strikes_as: tuple[str, ...] = ()  # tags that all its weapons have, such as a demon's evil
    sneak: Parsed[Formula] | None = None
    powers: tuple[Power, ...] = ()

    @property
    def has_con(self) -> bool:
        return self.con != "none"

    @property
    def has_vitals(self) -> bool:
        return self.has_con and self.type not in _WITHOUT_VITALS and self.traits.isdisjoint(("incorporeal", "swarm"))

    @property
    def size_steps(self) -> int:
        """Counts the sizes above Medium, or below it."""
        return list(SIZES).index(self.size) - _MEDIUM

    @cached_property
    def traits(self) -> frozenset[str]:
        """A power's tests know its type, its subtypes, the parts of its alignment, and a few words more."""
        traits = {self.type, *self.subtypes, *self.alignment.split()}
        if self.has_con and self.type not in ("construct", "undead"):
            traits.add("living")
        if self.has_con and not self.type:  # a character's sheet seldom says so
            traits.add("humanoid")
        if self.mindless or self.intelligence == "none":
            traits.add("mindless")
        if "sunlight" in self.vulnerable:
            traits.add(HARMED_BY_SUNLIGHT)
        return frozenset(traits)

    @cached_property
    def class_levels(self) -> dict[str, int]:
        """A class that is given without a level has all the levels that the others leave."""
        listed = self.classes.value if self.classes else ()
        remaining = max(1, self.level - sum(level or 0 for _, level in listed))
        return {name: level or remaining for name, level in listed}

    @cached_property
    def base_attack(self) -> int:
        if self.bab is not None:
            return self.bab
        return classes.base_attack(self.class_levels, self.type, self.level)

    # A key that the sheet gives comes before what its classes would.

    @cached_property
    def sneak_attack(self) -> Formula | None:
        if self.sneak is not None:
            return self.sneak.value
        count = min(classes.sneak_attack_dice(self.class_levels), _MOST_SNEAK_DICE)
        return Formula(((count, 6),)) if count else None

    @cached_property
    def evades(self) -> Evasion:
        if self.evasion is not None:
            return self.evasion
        if classes.has_feature(self.class_levels, "improved evasion"):
            return "improved"
        return classes.has_feature(self.class_levels, "evasion")

    @cached_property
    def has_uncanny_dodge(self) -> bool:
        """It keeps whatever Dex bonus it has when it is flat-footed."""
        if self.flat_footed is not None:
            return self.flat_footed == self.ac
        return classes.has_feature(self.class_levels, "uncanny dodge")

    @cached_property
    def reductions(self) -> tuple[Guard, ...]:
        if self.dr:
            return tuple(each.value for each in self.dr)
        amount = classes.damage_reduction(self.class_levels)
        return (Guard(amount),) if amount else ()

    @cached_property
    def immunities(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.immune + classes.immunities(self.class_levels)))

    @cached_property
    def routines(self) -> tuple[Routine, ...]:
        """Its full attacks come first, then its single ones."""
        return tuple(routine for line in self.full_attack + self.attacks for routine in line.value)

    @cached_property
    def weapons(self) -> tuple[Attack, ...]:
        """Each attack is listed once, and single attacks come first."""
        by_identity: dict[object, Attack] = {}
        for line in self.attacks + self.full_attack:
            for routine in line.value:
                for attack in routine:
                    by_identity.setdefault(attack.identity, attack)
        return tuple(by_identity.values())

    def score(self, ability: Ability) -> Score | None:
        if ability == "str":
            return self.strength
        if ability == "int":
            return "none" if self.mindless and self.intelligence is None else self.intelligence
        score: Score | None = getattr(self, ability)
        return score


def ability_named(name: str) -> Ability:
    """The name must be one of the six."""
    return next(ability for ability in ABILITIES if ability == name)


def modifier(score: int) -> int:
    return (score - 10) // 2
