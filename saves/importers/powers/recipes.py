"""Each recipe makes the table of a power from one kind of special attack, or nothing if a number is lacking."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from rules.d20.model.damage_types import Part
from rules.d20.model.sheet import SIZES
from rules.d20.model.steps import Apply, DrainLevels, Hit, OnUser, Temporary
from rules.dice.formula import Formula
from saves.importers.powers import facts
from saves.importers.powers.commands import KILL, Steps, Table, condition, damage_each_round, period
from saves.importers.powers.special_attack import SpecialAttack, stem
from saves.importers.text import excerpt

Recipe = Callable[[SpecialAttack], Table | None]


def _from(template: str, **keys: Any) -> Table | None:
    """A key that is None is needed and lacking. One that is empty is left to the template."""
    if any(value is None for value in keys.values()):
        return None
    return {"from": template} | {key: value for key, value in keys.items() if value not in ("", [])}


def _hit(part: Part | None, usual_type: str = "", extras: Sequence[Part] = ()) -> Steps | None:
    if part is None:
        return None
    if usual_type and not part.tags:
        part = Part(part.formula, (usual_type,))
    return [Hit((part, *extras))]


def _all_damage(attack: SpecialAttack, usual_type: str = "") -> Steps | None:
    """The list may add energy to the first damage, as in "2d6+4 plus 2d6 acid"."""
    extras = facts.damage(attack.aside)[1:]
    if not all(extra.tags for extra in extras) or re.search(r"\b(?:or|ou)\b", attack.aside):
        extras = []
    return _hit(attack.first_damage, usual_type, extras)


def _poison_harm(text: str) -> Steps:
    first = facts.sentences(text)[0]
    steps = facts.outcome(first)
    if not steps and facts.says("death", first):
        return [KILL]
    return steps


def _poison_stages(attack: SpecialAttack) -> Table:
    """A Pathfinder poison has one effect, which our rules deal at the first save and at the second."""
    text = attack.text
    if facts.says("frequency", text):
        frequency, *rest = facts.phrase("effect").split(facts.phrase("frequency").split(text)[1], maxsplit=1)
        harm = _poison_harm(facts.phrase("cure").split("".join(rest))[0])
        return {"does": harm, "second": harm, "unplayed": excerpt(frequency.strip(" ;,:"))}
    pair = facts.phrase("two_stages").search(text)
    if pair:
        return {"does": facts.drains(pair[1]), "second": facts.drains(pair[2])}
    if facts.says("both", text) or attack.row:
        harm = facts.drains(attack.row[1]) if attack.row else []
        harm = harm or _poison_harm(facts.phrase("both").split(text)[-1])
        return {"does": harm, "second": harm}
    initial, *secondary = facts.phrase("secondary").split(facts.phrase("initial").split(text, maxsplit=1)[-1])
    if not secondary:
        return {"does": _poison_harm(facts.on_a_failure(text))} if facts.says("or_else", text) else {}
    stages = {"does": _poison_harm(initial), "second": _poison_harm(secondary[0])}
    for stage, printed in zip(stages.values(), (initial, secondary[0]), strict=True):
        if not stage and not facts.says("nothing", printed):
            return {}
    return stages


def poison(attack: SpecialAttack) -> Table | None:
    stages = _poison_stages(attack)
    if not stages.get("does") and not stages.get("second"):
        return None
    return _from("Poison", on=attack.carriers, dc=attack.dc, **stages)


def disease(attack: SpecialAttack) -> Table | None:
    incubation = facts.phrase("incubation").search(attack.text)
    if incubation:
        delay = f"{facts.amount(incubation[1])} {facts.word_for('units', incubation[2])}"
    else:
        incubation = facts.phrase("no_incubation").search(attack.text)
        delay = "1 round"  # the shortest that the rules can count
    if incubation is None:
        return None
    harm = facts.drains(facts.sentences(attack.text[incubation.end() :])[0]) or None
    return _from("Disease", on=attack.carriers, dc=attack.dc, incubation=delay, does=harm, cure=_cure(attack))


def _cure(attack: SpecialAttack) -> int | str:
    """Gives how many saves in a row cure a disease, unless it is the usual two."""
    if facts.says("no_cure", attack.text):
        return 0
    saves = facts.amount(facts.captured("saves_to_cure", attack.text))
    if saves.isdecimal() and saves != "2":
        return int(saves)
    return ""


def breath(attack: SpecialAttack) -> Table | None:
    """A breath of energy allows a Reflex save for half. A gas says its own save."""
    often: Table = facts.limits_on_use(attack.text)
    if facts.says("secondary", attack.text):
        stages = _poison_stages(attack) or {"does": None}
        return _from("Breath of gas", dc=attack.dc, descriptors=["poison"], **stages, **often)
    own = facts.damage(attack.aside)
    opening = attack.aside if own else ". ".join(facts.sentences(attack.text)[:3])
    dealt = facts.damage(opening)[:1]
    save = next(iter(facts.named_in("saves", opening)), "")
    if dealt:
        # Only one energy may be named, or else the GM must choose.
        energies = facts.named_in("energies", opening) or facts.named_in("energies", attack.text)
        does = _hit(dealt[0], energies[0] if len(energies) == 1 else "")
        if len(own) > 1:
            does = _all_damage(attack)
        table = _from("Breath weapon", dc=attack.dc, save=save, does=does, **often)
        if table and save and not facts.says("half", opening) and save != "ref":
            table["saved"] = []
        return table
    harm = facts.outcome(opening)
    often["descriptors"] = descriptors(opening, harm)
    return _from("Breath of gas", dc=attack.dc, save=save or None, does=harm or None, **often)


def grab(attack: SpecialAttack) -> Table | None:
    size = facts.largest_size(attack.text)
    if facts.says("any_size", attack.text):
        size = "colossal"
    return _from("Improved grab", on=attack.carriers, only=f"size<={size}" if size else "")


def constrict(attack: SpecialAttack) -> Table | None:
    return _from("Constrict", does=_all_damage(attack, "bludgeoning"))


def rend(attack: SpecialAttack) -> Table | None:
    count = re.match(r"\(([2-9]) ", attack.aside)
    return _from("Rend", on=attack.carriers, hits=int(count[1]) if count else "", does=_all_damage(attack))


def rake(attack: SpecialAttack) -> Table | None:
    bonus = re.search(r"(?<![0-9])[+-][0-9]{1,2}\b", attack.text)
    count = re.search(r"(?:^\(?|\. )(\w+) (?:claws|talons|griffes|serres)", attack.text)
    number = facts.amount(count[1]) if count else ""
    return _from(
        "Rake",
        attack=f"melee {bonus[0]}" if bonus else None,
        count=int(number) if number.isdecimal() else "",
        does=_all_damage(attack, "slashing"),
    )


def trip(attack: SpecialAttack) -> Table | None:
    bonus = re.search(r"[+-][0-9]{1,2}\b", attack.text)
    return _from("Free trip", on=attack.carriers or None, bonus=int(bonus[0]) if bonus else "")


def swallow(attack: SpecialAttack) -> Table | None:
    harms = next(filter(None, map(facts.damage, facts.sentences(attack.text))), [])
    size = facts.largest_size(attack.text)
    names = (attack.name.capitalize(), "Digestion")
    does = [damage_each_round(name, harm) for name, harm in zip(names, harms, strict=False)]
    return _from("Swallow whole", does=does or None, only=f"held and size<={size}" if size else "")


def trample(attack: SpecialAttack) -> Table | None:
    return _from("Trample", dc=attack.dc or attack.dc_from("str"), does=_all_damage(attack, "bludgeoning"))


def crush(attack: SpecialAttack) -> Table | None:
    does = _hit(attack.first_damage, "bludgeoning")
    if does is None:
        return None
    return _from("Crush", dc=attack.dc, does=[*does, condition("pinned")], only=_smaller_by(attack, 3))


def sweep(attack: SpecialAttack) -> Table | None:
    return _from("Tail sweep", dc=attack.dc, does=_hit(attack.first_damage, "bludgeoning"), only=_smaller_by(attack, 4))


def _smaller_by(attack: SpecialAttack, steps: int) -> str:
    """Only a dragon of at least Huge size has these attacks, so another creature's get no limit."""
    sizes = list(SIZES)
    own = sizes.index(attack.sheet.get("size", "medium"))
    if own < sizes.index("huge") or attack.sheet.get("type", "dragon") != "dragon":
        return ""
    return f"size<={sizes[own - steps]}"


def whirlwind(attack: SpecialAttack) -> Table | None:
    dealt = facts.damage(attack.row[1] if attack.row else attack.text)
    return _from("Whirlwind", dc=attack.dc, does=_hit(next(iter(dealt), None)))


def energy_drain(attack: SpecialAttack) -> Table | None:
    """The SRD gives the drainer 5 temporary points for each level."""
    levels = facts.amount(facts.captured("levels", attack.text))
    if not levels.isdecimal():
        return None
    does = [DrainLevels(Formula((), int(levels))), OnUser((Temporary(Formula((), 5 * int(levels))),))]
    return _from("Energy drain", on=attack.carriers, dc=attack.dc, does=does)


def blood_drain(attack: SpecialAttack) -> Table | None:
    return _from("Blood drain", does=facts.drains(attack.text)[:1] or None)


def paralysis(attack: SpecialAttack) -> Table | None:
    in_the_title = "".join(re.findall(r"^\([^()]*\)", attack.text))
    lasts = facts.duration(attack.aside or in_the_title, anywhere=True) or facts.duration(attack.text)
    does = [condition("paralysed", lasts)] if lasts else None
    return _from("Paralysis", on=attack.carriers, save=attack.save(), dc=attack.dc, does=does)


def presence(attack: SpecialAttack) -> Table | None:
    """The template plays a dragon's, so another creature's paragraph must say what its own does."""
    conditions = facts.named_in("conditions", attack.text)
    does = facts.effects(attack.text) if len(conditions) == 1 else []
    return _from("Frightful presence", dc=attack.dc, does=does)


def fear_aura(attack: SpecialAttack) -> Table | None:
    level = facts.captured("caster_level", attack.text)
    does = facts.effects(attack.text)
    if does:
        return _from("Fear aura", dc=attack.dc, does=does, saved=())
    return _from("Fear aura", dc=attack.dc, level=int(level or attack.sheet.get("level", 1)))


def web(attack: SpecialAttack) -> Table | None:
    thrown = [weapon for weapon in attack.weapons if stem(weapon.name) == stem(attack.name) and weapon.bonuses]
    listed = re.search(r"[+-][0-9]{1,2}\b", attack.aside)
    ray = ""
    if thrown:
        ray = f"ray {thrown[0].bonuses[0]:+}"
    elif listed:
        ray = f"ray {listed[0]}"
    return _from("Throw web", attack=ray, **facts.limits_on_use(attack.text))


def burn(attack: SpecialAttack) -> Table | None:
    flames = [Part(dealt.formula, ("fire",)) for dealt in facts.damage(attack.aside)[:1]]
    does = [damage_each_round("Burn", part, period("1d4", "rounds")) for part in flames]
    return _from("Burn", on=attack.carriers, dc=attack.dc or attack.dc_from("con"), does=does)


def charge(attack: SpecialAttack) -> Table | None:
    """A charge gives +2 to the attack roll, which a printed bonus already counts."""
    printed = re.search(r"(?<![0-9])\+[0-9]{1,2}\b", attack.text)
    weapons = [weapon for weapon in attack.weapons if weapon.bonuses and not weapon.ranged]
    weapons.sort(key=lambda weapon: weapon.name.lower() not in attack.carriers)
    if printed:
        bonus = printed[0]
    elif weapons:
        bonus = f"{weapons[0].bonuses[0] + 2:+}"
    else:
        return None
    return _from("Powerful charge", attack=f"melee {bonus}", does=_hit(attack.first_damage))


def rage(attack: SpecialAttack) -> Table | None:
    """A beast's rage gives +4 to Strength and Constitution. A barbarian's follows from its class."""
    if attack.sheet.get("type") == "animal":
        return _from("Berserk rage")
    if "barbarian" in str(attack.sheet.get("class", "")) and "rounds/" not in attack.aside:
        return _from("Rage", **facts.limits_on_use(attack.text))
    return None


def distraction(attack: SpecialAttack) -> Table | None:
    return _from("Distraction", dc=attack.dc)


def stench(attack: SpecialAttack) -> Table | None:
    lasts = facts.duration(attack.aside, anywhere=True)
    does = facts.effects(facts.on_a_failure(attack.text))
    if not does and lasts:
        does = [condition("sickened", lasts)]
    return _from("Stench", dc=attack.dc, does=does or None)


def menace(attack: SpecialAttack) -> Table | None:
    return _from("Aura of menace", dc=attack.dc)


def lycanthropy(attack: SpecialAttack) -> Table | None:
    return _from("Curse of lycanthropy", on=attack.carriers, dc=attack.dc or "")


def channel(attack: SpecialAttack) -> Table | None:
    """Pathfinder's clerics harm the living around them, who save for half."""
    dealt = facts.damage(attack.aside)
    if not dealt or not facts.dcs(attack.aside):
        return None
    table: Table = {"kind": "supernatural", "aim": "area", "only": "living", "does": _hit(dealt[0], "negative")}
    return table | {"save": "will", "dc": attack.dc, "saved": "half"} | facts.limits_on_use(attack.aside)


def descriptors(text: str, does: Steps) -> list[str]:
    """A description may state a descriptor, and a condition implies one."""
    stated = [name for name, pattern in facts.WORDS["descriptors"].items() if re.search(pattern, text)]
    implied = [facts.word_for("implied", step.effect.name) for step in does if isinstance(step, Apply)]
    return list(dict.fromkeys(filter(None, implied + stated)))


RECIPES: dict[str, Recipe] = {
    recipe.__name__: recipe
    for recipe in (
        poison,
        disease,
        breath,
        grab,
        constrict,
        rend,
        rake,
        trip,
        swallow,
        trample,
        crush,
        sweep,
        whirlwind,
        energy_drain,
        blood_drain,
        paralysis,
        presence,
        fear_aura,
        web,
        burn,
        charge,
        rage,
        distraction,
        stench,
        menace,
        lycanthropy,
        channel,
    )
}
"""The keys are those under `attacks` in words.toml."""
