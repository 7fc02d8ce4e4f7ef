"""Rhapsody, as the screen and the reports know it."""

from typing import cast

from rules.fight.state import Fight
from rules.fight.system import AnySystem
from rules.refusal import Message
from rules.rhapsody import health, odds
from rules.rhapsody.creature import Character, HouseRules, Test
from rules.rhapsody.sheet import Sequela
from tui.systems.presenter import Json, Lesson, Presenter, begins_with
from tui.systems.rhapsody import panel

_LESSONS = (
    Lesson("charge", lambda creature: creature.side != "foe", begins_with("charges")),
    Lesson("hit", lambda creature: creature.side == "foe", begins_with("hit", "takes-hit")),
    Lesson("attack", lambda _: True, begins_with("attacks")),
)


def _summary(character: Character, _options: HouseRules) -> Message:
    sheet = character.sheet
    return Message(
        "screen.summary", role=sheet.role, physical=sheet.physical, attack=sheet.attack, defence=sheet.defence
    )


def _roll(_fight: Fight, character: Character, test: Test) -> Message:
    if test.roll == "charge":
        return Message("preview.charge")
    harms = odds.possible(odds.sequela_odds(character.sheet, test.dice))
    return Message("preview.sequela", dice=test.dice, mental=test.track == "mental", **harms)


def _creature_json(character: Character, options: HouseRules) -> Json:
    return {
        **{gauge.name: {"current": gauge.current, "max": gauge.max} for gauge in health.gauges(character, options)},
        "charged": bool(character.charge),
        "sequelae": [_sequela_json(sequela) for sequela in character.sequelae],
    }


def _sequela_json(sequela: Sequela) -> Json:
    fields: Json = {
        "track": sequela.track,
        "severity": sequela.severity,
        "healed": sequela.healed,
        "needed": sequela.needed,
    }
    if sequela.name:
        fields["name"] = sequela.name
    if sequela.penalty is not None:
        fields["penalty"] = sequela.penalty
    return fields


def _threats(fight: Fight) -> list[Json]:
    everyone = cast(tuple[Character, ...], fight.creatures)
    threats = odds.threats(everyone, everyone, cast(HouseRules, fight.options))
    return [_threat_json(threat) for threat in sorted(threats, key=lambda threat: threat.danger, reverse=True)]


def _threat_json(threat: odds.RhapsodyThreat) -> Json:
    return {
        "attacker": threat.attacker.name,
        "attack": threat.attacker.sheet.weapon.name,
        "target": threat.target.name,
        "hit": threat.odds.hit,
        "light": threat.odds.light,
        "grave": threat.odds.grave,
        "drop": threat.odds.drop,
        "round_drop": threat.turn_drop,
    }


def presenter_for(_system: AnySystem) -> Presenter[Character, HouseRules, Test]:
    return Presenter(
        keys={"charge": "g"},
        hinted=("attack", "hit", "charge", "heal"),
        columns=panel.columns,
        cells=panel.cells,
        panel=panel.panel,
        summary=_summary,
        roll=_roll,
        lessons=_LESSONS,
        creature_json=_creature_json,
        roll_json=lambda test: {"dice": test.dice},
        threats=_threats,
    )
