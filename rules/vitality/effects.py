"""What follows when a creature gains or loses an effect."""

from rules.vitality import constitution
from rules.vitality.conditions import can_be_stunned
from rules.vitality.corrections import STATES
from rules.vitality.creature import Fighter, Scene


def changed(scene: Scene, before: Fighter) -> None:
    for effect in scene[before.id].effects:
        if effect in before.effects:
            continue
        if effect.name == "stunned" and not can_be_stunned(before):
            scene.warn("rule.never-stunned", who=before.name)
        elif state := STATES.exact(effect.name):
            scene.warn("rule.only-a-label", state=state)
    constitution.follow(scene, before)
