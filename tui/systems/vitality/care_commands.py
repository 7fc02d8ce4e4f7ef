"""Healing, Con, the care of the dying, surprise and experience."""

import re
from functools import partial

from rules.dice.formula import Formula, is_formula, read_formula
from rules.dice.rolling import roll
from rules.fight import turns
from rules.fight.play import Action
from rules.notation import values
from rules.notation.words import Vocabulary, fold
from rules.refusal import Refusal
from rules.vitality import challenge, constitution, dying, healing, recovery
from rules.vitality.healing import Remedy
from tui.commands import arguments
from tui.commands.command import Command, Request, for_each, on_targets

_POOLS = Vocabulary("gauge", {"vitality": "vitalité", "wounds": "blessures", "nonlethal": "non létal, non létaux"})
_SPELL_WORDS = Vocabulary(
    "spell",
    {
        "cure": "soins",
        "inflict": "blessure, blessures",
        "heal": "guérison",
        "mass": "groupe",
        "minor": "superficiels, superficielle, superficielles, mineurs",
        "light": "légers, légère, légères",
        "moderate": "modérés, modérée, modérées",
        "serious": "importants, grave, graves",
        "critical": "intensifs, critique, critiques",
    },
)


def _heal(request: Request) -> Action:
    words = re.sub(r" ?\+ ?", "+", " ".join(request.words)).split()
    if not words:
        raise request.usage()
    remedy = _amount(words) if is_formula(words[0]) or not words[0][0].isalpha() else _spell(request, words)
    return lambda play: healing.heal(play, remedy, request.targets, request.actor)


def _amount(words: list[str]) -> Remedy:
    """9+5 is dice rolled at the table, then the flat part."""
    formula = read_formula(words[0])
    if words[0].startswith("-") or (not formula.dice and formula.flat < 0):
        raise Refusal("command.negative-healing")
    remedy = Remedy(formula, pool=_POOLS.read(" ".join(words[1:])) if words[1:] else "")
    if split := re.fullmatch(r"([0-9+]*[0-9])\+([0-9]+)", words[0]):
        return remedy._replace(formula=Formula((), int(split[2])), table_roll=read_formula(split[1]).flat)
    return remedy


def _spell(request: Request, words: list[str]) -> Remedy:
    level = values.whole(1, 999)(words.pop()) if not words[-1][0].isalpha() else None
    spell = re.sub(r"\b(?:wounds|des? blessures?|de|supreme)\b", " ", fold(" ".join(words)))
    said = set(map(_SPELL_WORDS.read, spell.split()))
    degrees = [degree for degree in healing.CURES if degree in said]
    if len(degrees) + ("heal" in said) != 1:
        raise request.usage()
    if level is None and degrees != ["minor"]:
        raise Refusal("command.needs-caster-level")
    if not degrees:
        return healing.heal_spell(level or 1, mass="mass" in said)
    return healing.cure(degrees[0], level or 1, mass="mass" in said, inflict="inflict" in said)


def _temp(request: Request) -> Action:
    if not request.words:
        raise request.usage()
    formula = read_formula(request.text)
    if request.words[0].startswith("-") or (not formula.dice and formula.flat < 0):
        raise Refusal("command.negative-temporary")
    return lambda play: healing.grant_temporary(play, request.targets, formula)


def _con(request: Request) -> Action:
    if not request.words or request.words[0][0] not in "+-":
        raise request.usage()
    formula = read_formula(request.text)
    if formula == Formula():
        raise request.usage()
    values.whole(-999, 999)(formula.flat)
    return for_each(request.targets, lambda play, id: constitution.change(play, id, roll(formula, play.dice).total))


def _stabilise(request: Request) -> Action:
    total = arguments.number(request, -99, 999) if request.words else None
    return for_each(request.targets, lambda play, id: dying.stabilise(play, id, request.actor, total))


def _tend(request: Request) -> Action:
    return for_each(request.targets, partial(recovery.tend, tended=request.command.verb == "tend"))


COMMANDS = (
    Command("heal", "soigner, soin, soins", _heal, offers=lambda _: [_POOLS, _SPELL_WORDS], is_announced=True),
    Command("temp", "temporaires", _temp),
    Command("con", "constitution", _con),
    Command("exert", "effort", lambda request: for_each(request.targets, dying.exert), arguments="none"),
    Command("stabilise", "stabiliser, stabilize", _stabilise, is_announced=True),
    Command("tend", "veiller", _tend, arguments="none"),
    Command("untend", "délaisser", _tend, arguments="none"),
    Command("surprise", "surprendre", on_targets(turns.surprise), arguments="none"),
    Command("xp", "px", lambda _: challenge.tell_experience, arguments="none", aims="nobody"),
)
