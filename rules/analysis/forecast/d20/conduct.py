"""What a d20 creature does with its turn."""

from functools import lru_cache, partial
from math import ceil
from typing import Any, NamedTuple

from rules.analysis.forecast.d20 import aftermath, curing, omissions, worth
from rules.analysis.forecast.d20.repertoire import is_a_charge, repertoire
from rules.analysis.forecast.d20.table_play import BookPlay, TablePlay, Tables
from rules.analysis.forecast.d20.worth import Appraiser
from rules.analysis.forecast.playout import Conduct, Playout, Winner
from rules.analysis.forecast.quiet_play import Blame, QuietPlay, Reminder
from rules.analysis.forecast.tally import Tally
from rules.analysis.stances import Stance, stance_of
from rules.d20.actions.attack import MakeAttack
from rules.d20.actions.use import Use
from rules.d20.combat import swings
from rules.d20.combat.encounter_level import challenge_weight
from rules.d20.combat.health import AnyD20System, D20Play
from rules.d20.model.creature import AttackRequest, Fighter, fighters_of
from rules.d20.model.power import Power
from rules.d20.model.sheet import Sheet
from rules.d20.model.steps import Apply
from rules.d20.numbers.conditions import conditions, first_with, why_unable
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


def conduct_for(system: AnyD20System, fight: Fight, *, by_the_book: bool) -> Conduct:
    return D20Conduct(system, fight, by_the_book=by_the_book)


class D20Conduct:
    def __init__(self, system: AnyD20System, fight: Fight, *, by_the_book: bool) -> None:
        self._system = system
        self._tables = None if by_the_book else Tables(system, fight.options)
        self._repertoires = {each.sheet: repertoire(each, fight.options) for each in fighters_of(fight)}
        self._usual: dict[tuple[Sheet, bool], Stance] = {}
        self._attacks: dict[object, worth.AttackChoice | None] = {}
        self._options = fight.options
        strongest = {each.side == "foe": each for each in sorted(fighters_of(fight), key=challenge_weight)}
        yardsticks = {
            side: self._usual_stance(strongest.get(side) or strongest[not side]) for side in (True, False) if strongest
        }
        self._appraiser = Appraiser(system, yardsticks)

    def new_play(self, fight: Fight, seed: str) -> QuietPlay:
        if self._tables is None:
            return BookPlay(self._system, fight, seed)
        return TablePlay(self._tables, fight, seed)

    def can_hurt(self, play: QuietPlay, attacker: Fighter, target: Fighter) -> bool:
        if self._best_attack(play, attacker.id, target.id, is_full=True):
            return True
        for power in self._repertoires[attacker.sheet].attacks:
            has_uses_left = costs.readiness(attacker, play.options, power).left != 0
            if (has_uses_left or power.lasts) and self._worth(play, attacker, target, power).share_of(1) > 0:
                return True
        return any(
            power.aura and self._worth(play, attacker, target, power).share_of(1) > 0 for power in attacker.sheet.powers
        )

    def take_turn(self, playout: Playout, id: int) -> None:
        play = playout.play
        confusion = self._heed_reminders(playout) if play.reminders else "normal"
        fighter = play.creatures.get(id)
        if fighter is None or playout.tactics(fighter) == "passive":
            return
        profile = _profile(play.status(id).stance)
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
        if fighter is not None and fighter.full_attack and _profile(playout.play.status(id).stance).can_act:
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
            to_beat = _points_taken(play, target, attack.worth) if attack else 0
            choice = self._best_power(playout, fighter, target, known.attacks)
            if choice is not None and choice.worth >= to_beat:
                use = Use(power=choice.power, by=fighter.id, targets=choice.targets, at_once=True)
                playout.do(use, Blame(fighter.kind, choice.power.label))
                return
        if attack is not None:
            self._attack(playout, fighter, target.id, attack.request)
            self._move_on(playout, fighter.id)

    def _best_attack(self, play: QuietPlay, by: int, target: int, *, is_full: bool) -> worth.AttackChoice | None:
        attacker = play.creatures[by]
        victim = play.creatures[target]
        key = (attacker.sheet, victim.sheet, is_full)
        attack = self._attacks.get(key)
        if attack is None:
            attack = self._appraiser.best_attack(self._usual_stance(attacker), self._usual_stance(victim), is_full)
            self._attacks[key] = attack
        if attack is None and (attacker.effects or victim.effects):
            return self._appraiser.best_attack(play.status(by).stance, play.status(target).stance, is_full)
        return attack

    def _usual_stance(self, fighter: Fighter) -> Stance:
        key = (fighter.sheet, fighter.side == "foe")
        stance = self._usual.get(key)
        if stance is None:
            fresh = self._system.recruit(
                fighter.sheet, self._options, {"name": fighter.kind, "side": "foe" if key[1] else "ally"}
            )
            stance = stance_of(self._system.health, fresh, self._options)
            self._usual[key] = stance
        return stance

    def _attack(self, playout: Playout, fighter: Fighter, target: int, request: AttackRequest) -> None:
        if fighter.sheet.sneak_attack:
            request = _with_sneak_attack(
                playout.play.status(fighter.id).stance, playout.play.status(target).stance, request
            )
        try:  # noqa: SIM105 (suppress is slow, and this runs for every attack)
            playout.play.recall(_attack, (fighter.id, target), request)
        except Refusal:  # a limit was reached, such as the number of effects on one creature
            pass
        playout.settle()

    def _move_on(self, playout: Playout, id: int) -> None:
        """The swings that are left go to the next target."""
        play = playout.play
        while id in play.creatures and play.creatures[id].full_attack and _profile(play.status(id).stance).can_act:
            fighter = play[id]
            target = self._target(playout, fighter)
            if target is None:
                return
            self._attack(playout, fighter, target.id, fighter.full_attack.request)
            if id in play.creatures and play[id].full_attack == fighter.full_attack:
                return

    def _target(self, playout: Playout, fighter: Fighter) -> Any:
        """A creature in a grapple can reach only its opponent."""
        if fighter.effects:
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
            total = sum(_points_taken(play, each, self._worth(play, user, each, power)) for each in weighed)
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
        use = Use(power=power)
        if power.counts_points:
            return self._appraiser.try_use(play.status(user.id).stance, user, target, use)
        found = self._appraiser.use(self._usual_stance(user), self._usual_stance(target), use)
        if target.effects and any(effect.name in found.begins for effect in target.effects):
            return worth.Worth(found.damage)
        return found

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


class _Profile(NamedTuple):
    can_act: bool
    has_one_action: bool
    is_prone: bool


@lru_cache(maxsize=4096)
def _profile(stance: Stance) -> _Profile:
    """The disabled hold still."""
    fighter = stance.fighter
    can_act = fighter.is_up and not why_unable(fighter, stance.options)
    has_one_action = first_with("one_action", fighter, stance.options) is not None
    return _Profile(can_act, has_one_action, "prone" in conditions(fighter, stance.options))


@lru_cache(maxsize=4096)
def _with_sneak_attack(attacker: Stance, target: Stance, request: AttackRequest) -> AttackRequest:
    return swings.following(attacker.fighter, target.fighter, attacker.options, request)


def _attack(play: D20Play, by: int, target: int, request: AttackRequest) -> None:
    MakeAttack(by, (target,), request)(play)


def _points_taken(play: QuietPlay, target: Fighter, promised: worth.Worth) -> float:
    points = play.status(target.id).points
    return points * promised.share_of(points)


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
