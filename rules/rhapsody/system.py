"""Rhapsody's health and sequelae, as the rest of the app knows them."""

from rules.fight.state import Answer
from rules.fight.system import RuleSystem
from rules.notation.words import Vocabulary
from rules.refusal import Message
from rules.rhapsody import attack, health, public, sequelae
from rules.rhapsody.creature import HOUSE_RULE_KEYS, Character, HouseRules, Scene, Test
from rules.rhapsody.sheet import SHEET_KEYS, TRACKS, make_sheet


def _remarks(character: Character) -> list[Message]:
    """Powerful gear must be rare or carry a penalty."""
    weapon, armour = character.sheet.weapon, character.sheet.armour
    carried = (("rule.free-weapon", weapon, weapon.damage > 1), ("rule.free-armour", armour, armour.reduction > 0))
    free = (key for key, gear, is_powerful in carried if is_powerful and not (gear.rare or gear.penalty))
    return [Message(key, who=character.kind) for key in free]


def _time_passes(scene: Scene, character: Character, _rounds: int) -> None:
    attack.turn_begins(scene, character)
    passage = scene.fight.passage
    if passage and passage.resting and scene.fight.clock >= passage.until:
        health.refill(scene, scene[character.id])


def _answer(scene: Scene, character: Character, test: Test, given: Answer) -> None:
    (attack.answer_charge if test.roll == "charge" else sequelae.answer)(scene, character, test, given)


SYSTEM = RuleSystem[Character, HouseRules, Test](
    name="rhapsody",
    creature_type=Character,
    options_type=HouseRules,
    owed_type=Test,
    sheet_keys=SHEET_KEYS,
    option_keys=HOUSE_RULE_KEYS,
    make_sheet=make_sheet,
    recruit=health.recruit,
    amend=health.amend,
    correction_keys=health.CORRECTION_KEYS,
    state=lambda character: character.state,
    takes_turns=lambda character: character.state == "normal",
    gauges=health.gauges,
    conditions=public.conditions,
    remarks=_remarks,
    stats=Vocabulary("stat", {"attack": "attaque", "defence": "défense", "damage": "dégâts", "armour": "armure"}),
    damage_tags=TRACKS,
    suffer=health.suffer,
    time_passes=_time_passes,
    turn_ends=attack.turn_ends,
    rolls=frozenset({"charge", "sequela"}),
    answer=_answer,
    outlasts_the_fight=lambda test: test.roll == "sequela",
    looks=public.looks,
    public_events=public.PUBLIC_EVENTS,
)
