"""What a d20 creature does with its turn."""

from functools import partial
from math import ceil
from typing import Any, NamedTuple

from rules.analysis.forecast.d20 import aftermath, curing, omissions, worth
from rules.analysis.forecast.d20.referees import D20Referee, QuickReferee
from rules.analysis.forecast.d20.repertoire import is_a_charge, repertoire
from rules.analysis.forecast.playout import Conduct, Playout, Winner
from rules.analysis.forecast.quiet_play import Blame, QuietPlay, Reminder
from rules.analysis.forecast.tally import Tally
from rules.d20.actions.use import Use
from rules.d20.combat import swings
from rules.d20.combat.health import AnyHealth, D20Play, D20System
from rules.d20.model.creature import AttackRequest, Fighter, fighters_of
from rules.d20.model.power import Power
from rules.d20.model.steps import Apply
from rules.d20.powers import costs, effect_steps, grappling
from rules.d20.powers.casting import Casting
from rules.dice.chances import mean
from rules.fight.state import Fight
from rules.refusal import Message, Refusal

_MOST_WEIGHED = 4  # of those that an area would catch; they stand for the rest


class _PowerChoice(NamedTuple):
    worth: float
    power: Power
    targets: tuple[int, ...]


def conduct_for(system: D20System[Any, Any], fight: Fight, *, by_the_book: bool) -> Conduct:
    return D20Conduct(system.health, fight, by_the_book=by_the_book)


class D20Conduct:
    def __init__(self, health: AnyHealth, fight: Fight, *, by_the_book: bool) -> None:
        self.health = health
        self.referee = D20Referee() if by_the_book else QuickReferee(health, fight)
        self._repertoires = {each.sheet: repertoire(each, fight.options) for each in fighters_of(fight)}

    def can_hurt(self, play: QuietPlay, attacker: Fighter, target: Fighter) -> bool:
        if self._best_attack(play, attacker.id, target.id, is_full=True):
            return True
        for power in self._repertoires[attacker.sheet].attacks:
            has_uses_left = costs.readiness(attacker, play.options, power).left != 0
            if (has_uses_left or power.lasts) and any(self._worth(play, attacker, target, power)):
                return True
        return any(power.aura and any(self._worth(play, attacker, target, power)) for power in attacker.sheet.powers)

    def take_turn(self, playout: Playout, id: int) -> None:
        play = playout.play
        confusion = self._heed_reminders(playout) if play.reminders else "normal"
        fighter = play.creatures.get(id)
        if fighter is None or playout.tactics[id] == "passive":
            return
        profile = play.statuses[id].profile
        if not profile.can_act or confusion in ("babbles", "flees"):
            return
        is_full = not profile.has_one_action and not (playout.opens_by_surprise and play.fight.round == 1)
        if profile.is_prone:
            playout.do(partial(_stand_up, id))
            is_full = False
        if confusion == "nearest":
            self._lash_out(playout, play[id], is_full)
        else:
            self._act(playout, play.creatures[id], is_full)
        if play.reminders:
            self._heed_reminders(playout)

    def finish_turn(self, playout: Playout, id: int) -> None:
        fighter = playout.play.find(id)
        if fighter is not None and fighter.full_attack and playout.play.statuses[id].profile.can_act:
            self._move_on(playout, id)

    def aftermath(self, playout: Playout, winner: Winner) -> None:
        aftermath.play_out(playout, winner, lambda fighter: self._repertoires[fighter.sheet].cures)

    def lasting_injuries(self, creature: Fighter) -> int | None:
        return None

    def not_played(self, fight: Fight, tally: Tally) -> list[Message]:
        return omissions.of(fight, self._repertoires, tally)

    def _act(self, playout: Playout, fighter: Fighter, is_full: bool) -> None:
        play = playout.play
        known = self._repertoires[fighter.sheet]
        if known.cures and curing.cure_the_fallen(playout, fighter, known.cures):
            return
        target = self._target(playout, fighter)
        if target is None:
            return
        if known.boosts:
            fighter = self._boost(playout, fighter, target, known.boosts)
        attack = self._best_attack(play, fighter.id, target.id, is_full=is_full)
        if known.attacks:
            to_beat = attack.worth.against(play.statuses[target.id].points) if attack else 0
            choice = self._best_power(playout, fighter, target, known.attacks)
            if choice is not None and choice.worth >= to_beat:
                use = Use(power=choice.power, by=fighter.id, targets=choice.targets, at_once=True)
                playout.do(use, Blame(fighter.kind, choice.power.label))
                return
        if attack is not None:
            self._attack(playout, fighter, target.id, attack.request)
            self._move_on(playout, fighter.id)

    def _best_attack(self, play: QuietPlay, by: int, target: int, *, is_full: bool) -> worth.AttackChoice | None:
        statuses = play.statuses
        return worth.best_attack(self.health, statuses[by].profile.stance, statuses[target].profile.stance, is_full)

    def _attack(self, playout: Playout, fighter: Fighter, target: int, request: AttackRequest) -> None:
        try:  # noqa: SIM105 (suppress is slow, and this runs for every attack)
            self.referee.attack(playout.play, fighter.id, target, request)
        except Refusal:  # a limit was reached, such as the number of effects on one creature
            pass
        playout.settle()

    def _move_on(self, playout: Playout, id: int) -> None:
        """The swings that are left go to the next target."""
        play = playout.play
        while id in play.creatures and play.creatures[id].full_attack and play.statuses[id].profile.can_act:
            fighter = play[id]
            target = self._target(playout, fighter)
            if target is None:
                return
            request = swings.following(fighter, target, play.options, fighter.full_attack.request)
            self._attack(playout, fighter, target.id, request)
            if id in play.creatures and play[id].full_attack == fighter.full_attack:
                return

    def _target(self, playout: Playout, fighter: Fighter) -> Any:
        """A creature in a grapple can reach only its opponent."""
        if playout.play.statuses[fighter.id].profile.is_grappling:
            for id in grappling.opponents(fighter):
                if id in playout.enemies(fighter):
                    return playout.play[id]
        return playout.target(fighter)

    def _lash_out(self, playout: Playout, fighter: Fighter, is_full: bool) -> None:
        """With no map, the nearest creature is any that stands."""
        play = playout.play
        others = [id for side in play.standing.values() for id in side if id != fighter.id]
        for id in playout.some_of(others, 1):
            attack = self._best_attack(play, fighter.id, id, is_full=is_full)
            if attack is not None:
                self._attack(playout, fighter, id, attack.request)

    def _boost(self, playout: Playout, fighter: Fighter, target: Fighter, boosts: tuple[Power, ...]) -> Fighter:
        play = playout.play
        for power in boosts:
            if _is_worth_starting(Casting(power, fighter, play.options), fighter, target):
                playout.do(Use(power=power, by=fighter.id, targets=(fighter.id,), at_once=True))
                fighter = play[fighter.id]
        return fighter

    def _best_power(
        self, playout: Playout, user: Fighter, target: Fighter, powers: tuple[Power, ...]
    ) -> _PowerChoice | None:
        play = playout.play
        best = None
        area: tuple[int, ...] = ()
        for power in powers:
            if not _is_ready(playout, user, power):
                continue
            targets: tuple[int, ...] = (target.id,)
            if power.aim == "area":
                area = area or _caught(playout, user, target.id)
                targets = area
            weighed = [play[id] for id in targets[:_MOST_WEIGHED]]
            total = sum(self._worth(play, user, each, power).against(play.statuses[each.id].points) for each in weighed)
            total *= len(targets) / len(weighed)
            if total and power.hd_pool is not None:
                pool = mean(Casting(power, user, play.options).value(power.hd_pool))
                total *= min(1, pool / sum(play[id].sheet.level for id in targets))
            if total > (best.worth if best else 0):
                best = _PowerChoice(total, power, targets)
        return best

    def _worth(self, play: QuietPlay, user: Fighter, target: Fighter, power: Power) -> worth.Worth:
        if (user.id, power.label) in target.inured_to:
            return worth.Worth()
        if power.counts_points:
            return worth.of_use(self.health, user, target, play.options, power)
        return worth.of_power(
            self.health, play.statuses[user.id].profile.stance, play.statuses[target.id].profile.stance, power
        )

    def _heed_reminders(self, playout: Playout) -> str:
        """Plays the auras and the death throes, and gives what a confused creature does."""
        play = playout.play
        confusion = "normal"
        while play.reminders:
            reminder = play.reminders.pop(0)
            if reminder.kind == "confusion":
                confusion = str(reminder.facts["does"])
            else:
                _play_reminder(playout, reminder)
        return confusion


def _play_reminder(playout: Playout, reminder: Reminder) -> None:
    play = playout.play
    user = play.find(reminder.by if reminder.kind == "aura" else reminder.who)
    if user is None or reminder.who not in play.creatures:
        return
    targets: tuple[int, ...] = (reminder.who,)
    if reminder.kind == "death-throes":
        targets = _caught(playout, user, None)
    for power in user.sheet.powers:
        if power.label == reminder.facts["power"] and power.does and targets:
            playout.do(Use(power=power, by=user.id, targets=targets, at_once=True), Blame(user.kind, power.label))


def _caught(playout: Playout, user: Fighter, first: int | None) -> tuple[int, ...]:
    """An area catches the user's target, and others at random up to its share of their side."""
    enemies = playout.enemies(user)
    count = ceil(len(enemies) * playout.play.options.area_share / 100)
    if first is None:
        return tuple(playout.some_of(list(enemies), count))
    return (first, *playout.some_of([id for id in enemies if id != first], count - 1))


def _is_worth_starting(boost: Casting, user: Fighter, target: Fighter) -> bool:
    power = boost.power
    if any(effect.answers_to(power.label) for effect in user.effects):
        return False
    if not costs.readiness(user, boost.options, power).is_ready:
        return False
    try:
        steps = [boost.value(line).step for line in power.does]
    except Refusal:  # a drained score may leave a GM's own power with no duration
        return False
    foes = [step.effect.against for step in steps if isinstance(step, Apply) and step.effect.against]
    return target.sheet.traits.issuperset(foes)


def _is_ready(playout: Playout, user: Fighter, power: Power) -> bool:
    if is_a_charge(power) and playout.play.fight.round > 1:
        return False
    if power.lasts is not None and any(effect.name == power.label for effect in user.effects):
        return True
    return costs.readiness(user, playout.play.options, power).is_ready


def _stand_up(id: int, play: D20Play) -> None:
    effect_steps.end_effects(play, play[id], ("prone",))
