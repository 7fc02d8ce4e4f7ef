"""Two ways to play a d20 turn, which roll the same dice in the same order and must come to the same fight.

The quick one plays the commonest steps from tables, and hands everything else to the rules.
It counts rounds towards natural healing, and towards the hourly rolls of the stable, only where those may come due.
"""

from msgspec.structs import replace

from rules.analysis.forecast.d20.tables import Harm, Row, Statuses, damage_of, plan_of, row_of, status_of
from rules.analysis.forecast.quiet_play import Blame, QuietPlay
from rules.analysis.forecast.referee import Referee
from rules.d20.actions import attack
from rules.d20.combat.health import AnyHealth
from rules.d20.model.creature import AttackRequest, FullAttack, fighters_of
from rules.d20.model.power import Power
from rules.d20.model.steps import OwedRoll
from rules.d20.powers import costs, riders
from rules.d20.powers.checks import margin
from rules.fight import effects, owed, turns
from rules.fight.clock import HOUR, MINUTE
from rules.fight.initiative import ROLL_OFF
from rules.fight.state import Creature, Fight

_NEARLY_AN_HOUR = HOUR - 10 * MINUTE


class D20Referee(Referee):
    def __init__(self) -> None:
        super().__init__(status_of)

    def attack(self, play: QuietPlay, by: int, target: int, request: AttackRequest) -> None:
        attack.MakeAttack(by, (target,), request)(play)


class QuickReferee(D20Referee):
    def __init__(self, health: AnyHealth, fight: Fight) -> None:
        self.health = health
        self._statuses = Statuses(health)
        self.assess = self._statuses.of
        fighters = fighters_of(fight)
        bearers = [each for each in fighters if any(power.aura for power in each.sheet.powers)]
        self._facing_an_aura = {each.id for each in fighters if any(map(each.is_enemy_of, bearers))}

    def start(self, play: QuietPlay) -> None:
        order = play.order()
        is_begun = play.fight.starting or any(each.initiative is not None for each in order)
        if is_begun or play.fight.options.group_initiative or any(each.is_dead for each in order):
            super().start(play)
            return
        for fighter in order:
            modifier = play.statuses[fighter.id].profile.initiative
            score = play.dice(20) + modifier
            play.update(fighter, initiative=score, tie=(modifier, play.dice(ROLL_OFF)))
        turns.open_fight(play)

    def begin_turn(self, play: QuietPlay, creature: Creature) -> None:
        id = creature.id
        fight = play.fight
        place = creature.place
        if place > fight.place:
            place = fight.place
        play.fight = replace(fight, turn=id, place=place)
        if fight.clock in play.endings:
            effects.expire(play, play.bearers(), fight.clock, place, about_to_act=id)

        fighter = play.creatures[id]
        profile = play.statuses[id].profile
        if fighter.holding or fighter.hurt_for > _NEARLY_AN_HOUR or not profile.has_quiet_turns:
            turns.begin_turn(play, fighter)
            return
        fighter = replace(fighter, last_turn=fight.round, full_attack=None)
        play.creatures[id] = fighter
        if fighter.has_yet_to_act or fighter.surprised:
            fighter = play.update(fighter, has_yet_to_act=False, surprised=False)
        if fighter.nonlethal and fighter.sheet.regeneration:
            regained = fighter.sheet.regeneration.value.amount
            fighter = play.update(fighter, nonlethal=max(0, fighter.nonlethal - regained))
        if profile.is_dying or (fighter.fate_for and fighter.state != "normal"):
            self.health.linger(play, fighter, 1)
        if fighter.spent and any(each.wait for each in fighter.spent):
            play.update(fighter, spent=costs.recover(fighter.spent, 1, has_slept=False))
        if id in self._facing_an_aura:
            play.system.turn_begins(play, play[id])

    def roll_owed(self, play: QuietPlay) -> None:
        """The Fortitude saves that a health model asks for need only the creature's bonus."""
        health = self.health
        while play.owed:
            roll, *others = play.owed
            if not isinstance(roll, OwedRoll) or health.rolls.get(roll.roll) != "d20" or roll.kind != "fort":
                owed.roll_unasked(play)
                return
            play.owed = []
            fighter = play.creatures.get(roll.creature)
            if fighter is not None and not fighter.is_dead and health.matters(fighter, roll):
                face = play.dice(20)
                total = face + play.statuses[fighter.id].profile.fortitude
                health.settle(play, fighter, roll, margin(face, total, roll.dc))
            play.owed += others

    def attack(self, play: QuietPlay, by: int, target: int, request: AttackRequest) -> None:
        attacker = play.creatures[by]
        statuses = play.statuses
        plan = plan_of(statuses[by].profile.stance, request)
        made = 0
        hits: tuple[tuple[int, str], ...] = ()
        if attacker.full_attack is not None:
            progress = attack.MakeAttack(by, (target,), request).progress(play)
            made = progress.made
            hits = progress.hits
            play.update(attacker, full_attack=None)

        standing = play.standing[play.creatures[target].side == "foe"]
        while made < len(plan):
            row = row_of(self.health, statuses[by].profile.stance, statuses[target].profile.stance, plan[made], request)
            if row is None:
                hits = attack.make_a_swing(play, by, target, plan[made], _progress(play, request, made, hits)).hits
            else:
                hits = self._swing(play, by, target, row, hits)
            made += 1
            if play.owed:
                self.roll_owed(play)
            if by in play.fallen and play.creatures[by].is_dead:
                return
            if target not in standing and made < len(plan):
                play.update(attacker, full_attack=_progress(play, request, made, hits))
                break
        if by in play.fallen and play.creatures[by].is_disabled:
            self.health.exert(play, play.creatures[by])

    def _swing(
        self, play: QuietPlay, by: int, id: int, row: Row, hits: tuple[tuple[int, str], ...]
    ) -> tuple[tuple[int, str], ...]:
        """Plays one swing, and gives the hits of this turn that a rider may count."""
        dice = play.dice
        face = dice(20)
        if face < row.to_hit or (row.miss_chance and dice(100) <= row.miss_chance):
            return hits
        damage = row.usual
        if face >= row.to_threaten and dice(20) >= row.to_hit:
            damage = row.critical
        harm = damage.roll(dice)
        self._land(play, by, id, harm, row.attack.name)
        if not row.riders:
            return hits
        hits = (*hits, (id, row.attack.name))
        weapons = [weapon for hit, weapon in hits if hit == id]
        may_be_multiplied = harm.is_critical and self.health.multiplies_criticals
        if len(row.riders) == 1 and not may_be_multiplied and self._ride_plainly(play, by, id, row.riders[0], weapons):
            return hits
        riders.play_hit_riders(play, by, id, row.attack, weapons, critical=harm.is_critical, wounded=harm.wounds)
        return hits

    def _ride_plainly(self, play: QuietPlay, by: int, id: int, rider: Power, weapons: list[str]) -> bool:
        """Plays a rider that only deals damage, such as a rend. Says whether nothing is left to the rules."""
        is_due = rider.hits in (1, sum(map(rider.comes_with, weapons)))
        if not is_due or play.creatures[id].is_dead:
            return True
        damage = damage_of(rider, play.statuses[by].profile.stance, play.statuses[id].profile.stance)
        if damage is None:
            return False
        self._land(play, by, id, damage.roll(play.dice), rider.label)
        return True

    def _land(self, play: QuietPlay, by: int, id: int, harm: Harm, source: str) -> None:
        target = play.creatures[id]
        loss, status = self._statuses.after(target, play.statuses[id], harm)
        if status.is_standing:
            play.creatures[id] = replace(target, **loss.pools)
            play.statuses[id] = status
        else:
            play.update(target, **loss.pools)
            play.blame(id, Blame(play.creatures[by].kind, source, harm.is_critical))
        if loss.dc_damage:
            self.health.after_loss(play, target, loss, "critical" if harm.is_critical else "hit")


def _progress(play: QuietPlay, request: AttackRequest, made: int, hits: tuple[tuple[int, str], ...]) -> FullAttack:
    return FullAttack(request=request, made=made, round=play.fight.round, turn=play.fight.turn, hits=hits)
