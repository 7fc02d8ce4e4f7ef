"""How Rhapsody's creatures behave in a forecast: each attacks once a turn."""

from rules.analysis.forecast.playout import Conduct, Playout, Winner
from rules.analysis.forecast.quiet_play import Blame, QuietPlay, Status
from rules.analysis.forecast.tally import Tally
from rules.fight.state import Fight
from rules.fight.system import AnySystem
from rules.refusal import Message
from rules.rhapsody.attack import Attack
from rules.rhapsody.creature import Character
from rules.rhapsody.numbers import ASSUMED_DICE, attack_dice, defence_dice
from rules.rhapsody.odds import chance_to_hit


class _RhapsodyPlay(QuietPlay):
    def assess(self, creature: Character) -> Status:
        return Status(creature.state == "normal", creature.side == "foe", creature.physical)


class RhapsodyConduct:
    def __init__(self, system: AnySystem) -> None:
        self._system = system

    def new_play(self, fight: Fight, seed: str) -> QuietPlay:
        return _RhapsodyPlay(self._system, fight, seed)

    def can_hurt(self, play: QuietPlay, attacker: Character, target: Character) -> bool:
        """A hit always deals 1, but some attacks have too few dice ever to hit."""
        return chance_to_hit(attack_dice(attacker, play.options), defence_dice(target, play.options), play.options) > 0

    def take_turn(self, playout: Playout, id: int) -> None:
        attacker = playout.play[id]
        if attacker.state != "normal" or playout.tactics(attacker) == "passive":
            return
        target = playout.target(attacker)
        if target is not None:
            playout.do(Attack(by=id, targets=(target.id,)), Blame(attacker.kind))

    def finish_turn(self, playout: Playout, id: int) -> None:
        """A turn holds one action, so nothing is left."""

    def aftermath(self, playout: Playout, winner: Winner) -> None:
        """Nobody is ever dying: whoever is out stays out."""

    def lasting_injuries(self, creature: Character) -> int:
        return sum(sequela.severity == "grave" for sequela in creature.sequelae)

    def not_played(self, fight: Fight, tally: Tally) -> list[Message]:
        characters = [each for each in fight.creatures if isinstance(each, Character) and not each.dead]
        unknown = [each.kind for each in characters if None in (each.sheet.attack, each.sheet.defence)]
        messages = []
        if unknown:
            messages.append(Message("forecast.assumed-dice", who=list(dict.fromkeys(unknown)), dice=ASSUMED_DICE))
        messages.append(Message("forecast.only-attacks"))
        return messages


def conduct_for(system: AnySystem, _fight: Fight, *, by_the_book: bool) -> Conduct:
    """Rhapsody takes no shortcut, so it always goes by the book."""
    return RhapsodyConduct(system)
