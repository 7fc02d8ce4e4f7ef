"""One fight, played to its end."""

from contextlib import suppress
from typing import Any, Literal, Protocol

from rules.analysis.forecast.quiet_play import FOES, PARTY, Blame, QuietPlay
from rules.analysis.forecast.tally import Tally
from rules.fight import summoning, turns, waves
from rules.fight.action import follow_through
from rules.fight.play import Action, AnyPlay
from rules.fight.state import Creature, Fight, Options, Tactics
from rules.refusal import Message, Refusal

MOST_ROUNDS = 50
_NOBODY = Blame()

Winner = Literal["party", "foes", "draw"]


class Conduct(Protocol):
    """How the creatures of one family of systems behave. It is made once for a fight, and serves all its playouts."""

    def new_play(self, fight: Fight, seed: str) -> QuietPlay: ...

    def can_hurt(self, play: QuietPlay, attacker: Any, target: Any) -> bool: ...

    def take_turn(self, playout: "Playout", id: int) -> None: ...

    def finish_turn(self, playout: "Playout", id: int) -> None:
        """Plays what is left to a creature that has already acted in the turn under way."""

    def aftermath(self, playout: "Playout", winner: Winner) -> None: ...

    def lasting_injuries(self, creature: Any) -> int | None:
        """Counts its grave ones. It gives None under rules that have no such thing."""

    def not_played(self, fight: Fight, tally: Tally) -> list[Message]:
        """Some of it is known only from the fights that were played."""


class Playout:
    def __init__(self, conduct: Conduct, fight: Fight, seed: str) -> None:
        self.play = conduct.new_play(fight, seed)
        self.play.take_stock()
        self.conduct = conduct
        self.rounds = 0
        self.opens_by_surprise = any(each.surprised for each in fight.creatures)
        self._order: list[int] = []
        self._arrivals = -1  # as they were when `_order` was drawn up
        self._targets = {each.id: each.last_target for each in fight.creatures}
        self._picked: dict[tuple[bool, Tactics], int] = {}  # whom each side gangs up on in this round

    def play_out(self, *, has_acted: bool = False, is_stalemate: bool = False) -> Winner:
        """`has_acted` says that the creature whose turn it is has used it."""
        if not self.play.fight.round:
            self.do(waves.begin_play)
        if self.play.fight.round or self.play.fight.passage:
            follow_through(self.play)  # it makes the rolls that are owed, and plays what was waiting for them
            self.play.forget_the_departed()
        self.settle()
        if self.is_on and not is_stalemate:
            self._fight(has_acted)
        winner = self._winner()
        self.conduct.aftermath(self, winner)
        return winner

    @property
    def is_on(self) -> bool:
        standing = self.play.standing
        return bool(standing[FOES] and standing[PARTY]) or self._awaits_a_wave()

    def do(self, action: Action, deed: Blame | None = None) -> None:
        if deed is not None:
            self.play.deed = deed
        with suppress(Refusal):  # a limit was reached, such as the number of effects on one creature
            action(self.play)
        self.settle()

    def settle(self) -> None:
        """Plays what follows from an action, but leaves the next turn to the playout."""
        play = self.play
        try:
            if play.owed:
                play.roll_owed()
            if play.changed:
                play.take_stock()
                if play.has_loose_ends:
                    _tie_up(play)
        except Refusal:
            play.take_stock()

    def begin_turn(self, creature: Creature) -> None:
        self.play.deed = _NOBODY
        try:  # noqa: SIM105 (suppress is slow, and this runs for every turn)
            self.play.begin_turn(creature)
        except Refusal:
            pass
        self.settle()

    def open_round(self) -> None:
        turns.open_round(self.play)
        self.play.carry_endings_over()
        self._picked.clear()

    def tactics(self, creature: Creature) -> Tactics:
        if creature.tactics:
            return creature.tactics
        options: Options = self.play.options
        return options.foe_tactics if creature.side == "foe" else options.party_tactics

    def enemies(self, creature: Creature) -> dict[int, None]:
        """Gives the ids of those that still stand against it."""
        return self.play.standing[not self.play.status(creature.id).fights_for_foes]

    def target(self, creature: Creature) -> Any:
        """Gives the enemy that its tactics pick, among those that it can hurt. With no such enemy, it gives None."""
        play = self.play
        is_a_foe = play.status(creature.id).fights_for_foes
        enemies = play.standing[not is_a_foe]
        if not enemies:
            return None
        tactics = self.tactics(creature)
        gang = (is_a_foe, tactics)
        id = self._targets.get(creature.id) if tactics == "random" else self._picked.get(gang)
        if id is None or id not in enemies:
            id = self._pick(tactics, list(enemies))
            self._picked[gang] = id
        if not self.conduct.can_hurt(play, creature, play.creatures[id]):
            others = [other for other in enemies if self.conduct.can_hurt(play, creature, play[other])]
            if not others:
                return None
            id = self._pick(tactics, others)
        self._targets[creature.id] = id
        return play.creatures[id]

    def some_of(self, ids: list[int], count: int) -> list[int]:
        """Draws that many at random."""
        left = list(ids)
        return [left.pop(int(self.play.draw() * len(left))) for _ in range(min(count, len(left)))]

    def _pick(self, tactics: Tactics, ids: list[int]) -> int:
        if tactics == "random":
            return ids[int(self.play.draw() * len(ids))]
        status = self.play.status
        if tactics == "strongest":
            return min([(-status(id).points, id) for id in ids])[1]
        return min([(status(id).points, id) for id in ids])[1]

    def _fight(self, has_acted: bool) -> None:
        play = self.play
        if not play.fight.round:
            _start(play)
            self.settle()
        first = play.fight.round
        self._finish_what_was_begun(has_acted)
        while self.is_on:
            self._play_round()
            if not self.is_on or play.fight.round - first + 1 >= MOST_ROUNDS:
                break
            self.open_round()
            if play.fight.waves:
                self.do(_bring_in_the_wave)
        self.rounds = play.fight.round - first + 1

    def _finish_what_was_begun(self, has_acted: bool) -> None:
        """The turn under way comes first, then the turns that it cut into, then the actions that are held."""
        play = self.play
        fight = play.fight
        if fight.turn is None:
            return
        waiting = [turn.creature for turn in reversed(fight.interrupted)]
        waiting += [each.id for each in play.order() if each.holding and each.last_turn == fight.round]
        if has_acted:
            self.conduct.finish_turn(self, fight.turn)
            self._end_turn(fight.turn)
        else:
            waiting.insert(0, fight.turn)
        play.change(interrupted=(), place=min([fight.place, *(turn.place for turn in fight.interrupted)]))
        for id in dict.fromkeys(waiting):
            if id in play.creatures and self.is_on:
                play.change(turn=play.update(play[id], holding="").id)
                self._act(id)

    def _play_round(self) -> None:
        """Whoever arrives in the middle of it has the order gone through again."""
        play = self.play
        creatures = play.creatures
        foes = play.standing[FOES]
        party = play.standing[PARTY]
        round = play.fight.round
        if self._arrivals != play.fight.arrivals:
            self._arrivals = play.fight.arrivals
            self._order = [each.id for each in play.order()]
        for id in self._order:
            creature = creatures.get(id)
            if creature is None or creature.last_turn >= round or creature.surprised:
                continue
            if id in play.fallen and not play.system.takes_turns(creature):
                continue
            self.begin_turn(creature)
            if (id in foes or id in party or play.reminders) and foes and party:
                self.conduct.take_turn(self, id)
            if id in creatures:
                play.system.turn_ends(play, creatures[id])
            if not (foes and party) and not self.is_on:
                return
            if self._arrivals != play.fight.arrivals:
                self._play_round()
                return

    def _awaits_a_wave(self) -> bool:
        """Says whether each side has someone standing, or still to come."""
        coming = {wave.creature.side == "foe" for wave in self.play.fight.waves}
        return all(side in coming or self.play.standing[side] for side in (FOES, PARTY))

    def _act(self, id: int) -> None:
        if id in self.play.creatures and self.is_on:
            self.conduct.take_turn(self, id)
        self._end_turn(id)

    def _end_turn(self, id: int) -> None:
        creature = self.play.creatures.get(id)
        if creature:
            self.play.system.turn_ends(self.play, creature)

    def _winner(self) -> Winner:
        """If the last of both sides fall together, nobody has won."""
        has_foes = bool(self.play.standing[FOES])
        has_party = bool(self.play.standing[PARTY])
        if has_foes == has_party:
            return "draw"
        return "foes" if has_foes else "party"


def _bring_in_the_wave(play: AnyPlay) -> None:
    waves.bring_in_due(play, play.fight.round)


def _start(play: QuietPlay) -> None:
    if not play.fight.starting:
        turns.next_turn(play)
    play.roll_owed()
    turns.open_fight(play)


def _tie_up(play: QuietPlay) -> None:
    while True:
        summoning.see_off(play)
        if not play.system.go_on(play) and not play.owed:
            break
        play.roll_owed()
    play.take_stock()
    play.forget_the_departed()
