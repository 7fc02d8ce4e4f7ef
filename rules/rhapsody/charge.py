"""Charge: if the next attack hits, up to the end of the creature's next turn, one dS may add a point."""

from rules.rhapsody.creature import Character, Scene, warn_if_out


def declare(scene: Scene, id: int) -> None:
    """Charging again adds nothing, and renews the time limit."""
    before = scene[id]
    warn_if_out(scene, before)
    scene.tell("charges", scene.update(before, charge="fresh"), again=bool(before.charge))


def time_passes(scene: Scene, character: Character) -> None:
    """Its next turn begins, or goes by in a wait."""
    if character.charge and scene.fight.passage:
        _lapse(scene, character)
    elif character.charge:
        scene.update(character, charge="due")


def turn_ends(scene: Scene, character: Character) -> None:
    if character.charge == "due":
        _lapse(scene, character)


def _lapse(scene: Scene, character: Character) -> None:
    scene.tell("charge-lapses", scene.update(character, charge=""))
