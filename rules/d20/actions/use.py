"""`use`: a power is played, for one action that one `undo` takes back."""

from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from rules import limits
from rules.d20.combat.health import D20Play, health_of
from rules.d20.model.creature import Fighter
from rules.d20.model.power import Power
from rules.d20.model.steps import Aimed, Begun, D20Effect
from rules.d20.numbers import abilities, contests
from rules.d20.numbers.conditions import conditions, why_unable
from rules.d20.powers import aiming, costs, hit_dice, ongoing, outlook, repeated_cures
from rules.d20.powers.casting import Casting
from rules.d20.powers.outlook import Outlook
from rules.dice.formula import Formula
from rules.dice.rolling import roll
from rules.fight import effects, summoning
from rules.fight.durations import roll_duration
from rules.refusal import Message, Refusal

_MOST_PREVIEWED = 24

_RAGE = "Rage"
_CONCENTRATION = {"pinned": 20, "grappling": 20, "entangled": 15}  # the DC, before the spell's level


class Summoned(Struct, frozen=True):
    count: Formula
    monster: Fighter


class Use(Struct, frozen=True, kw_only=True):
    power: Power
    by: int | None = None
    targets: tuple[int, ...] = ()
    level: int | None = None
    dc: int | None = None
    amount: int = 0
    choice: str = ""
    until_full: bool = False  # it heals again and again, as from a wand
    summoned: Summoned | None = None
    at_once: bool = False  # however long its casting takes

    def __call__(self, play: D20Play) -> None:
        casting = self._casting(play)
        self._warn(play, casting)
        _keep_a_copy(play, casting.user, self.power)
        if self.until_full:
            self._heal_until_full(play, casting)
            return
        aimed = aiming.aim(casting, [play[id] for id in self.targets])  # whatever it lacks is refused before any roll
        user = casting.user
        if user is not None and self._is_a_new_use(casting):
            costs.spend(play, user, self.power, self.amount or 1)
        rounds = self._rounds_to_cast(play, casting)
        if user is not None and rounds:
            self._begin(play, casting, user, rounds)
        else:
            self.take_effect(play, casting, aimed)
        self._strain(play)

    def take_effect(self, play: D20Play, casting: Casting, aimed: list[Aimed]) -> None:
        if casting.user is not None and not self._is_still_running(casting):
            self._end_its_casting(play, play[casting.user.id])
            ongoing.start_running(play, casting, casting.user)
        self._tell(play, casting)
        if self.summoned is not None:
            self._summon(play, casting, self.summoned)
        if self.power.does or self.power.second:
            aiming.play_aimed(play, casting, casting.cause, aimed)
        if self.by is not None:
            ongoing.count_strike(play, self.by, self.power)

    def preview(self, play: D20Play) -> None:
        casting = self._casting(play)
        self._warn(play, casting)
        self._warn_if_the_party_is_left_out(play, casting.user)
        facts = self._facts(play, casting, spent=False)
        out_of_turn = casting.user.name if casting.user and self.by != play.fight.turn else None
        reach = {"largest": self.power.largest, **self.power.area_facts}
        play.previewed.append(Message("preview.power", who=out_of_turn, **facts, **reach))
        rounds_to_cast = self._rounds_to_cast(play, casting)
        if rounds_to_cast:
            play.previewed.append(Message("preview.casting-time", rounds=rounds_to_cast))
        if self.summoned is not None:
            summons = {"count": str(_number_called(casting, self.summoned)), "name": self.summoned.monster.name}
            rounds = self._summoned_for(play, casting)
            play.previewed.append(Message("preview.summons", rounds=rounds, **summons))
        if self.power.does or self.power.second:
            play.previewed += outlook.summed_up(self._outlooks(play, casting))
        if self.power.hd_pool is not None:
            play.previewed.append(Message("preview.hit-dice", dice=str(casting.value(self.power.hd_pool))))
        if self.power.note:
            play.previewed.append(Message("preview.unplayed", note=self.power.note))

    def _casting(self, play: D20Play) -> Casting:
        user = play.find(self.by)
        casting = Casting(self.power, user, play.options, self.level, self.dc, self.amount, self.choice)
        return ongoing.resume_casting(casting)

    def _facts(self, play: D20Play, casting: Casting, *, spent: bool) -> dict[str, int | str | None]:
        power = self.power
        user = play.find(self.by)
        left, wait = costs.readiness(user, play.options, power) if user else (None, 0)
        asks_a_save = power.save is not None and power.aim in ("foe", "area")
        times = ongoing.times_left(casting)
        if times is not None and spent:
            times -= 1
        return {
            "power": power.label,
            "choice": power.label_of(casting.choice or next(iter(power.choices), "")),
            "amount": self.amount or None,
            "level": casting.known_level if power.kind == "spell" else None,
            "save": power.save if asks_a_save else None,
            "dc": casting.known_dc if asks_a_save else None,
            "left": left,
            "times": times or None,
            "recharge": wait if spent and wait else None,
        }

    def _tell(self, play: D20Play, casting: Casting) -> None:
        play.tell("power", casting.user, note=self.power.note, **self._facts(play, casting, spent=True))

    def _warn(self, play: D20Play, casting: Casting) -> None:
        for id in self.targets:
            if play[id].is_dead:
                play.warn("rule.already-dead", who=play[id].name)
        self._warn_of_what_is_unused(play)
        self._warn_of_too_many_targets(play, casting)
        user = casting.user
        if user is None:
            return
        reason = why_unable(user, play.options)
        is_wrestling = reason == "pinned" and self.power.contest == "grapple"
        if reason and not is_wrestling and not (self.power.aura or self.power.is_passive):
            play.warn("rule.cannot-act", who=user.name, condition=reason)
        elif user.is_disabled:
            play.warn("rule.will-strain" if self.power.kind == "spell" else "rule.may-strain", who=user.name)
        if self._is_a_new_use(casting):
            self._warn_of_concentration(play, casting, user)
            costs.warn_if_spent(play, user, self.power, self.amount or 1)
        self._warn_of_a_second_rage(play, user)
        if casting.is_beyond_its_class:
            play.warn("rule.spell-too-high", who=user.name, power=self.power.label)
        if self.power.amount is not None and self.amount > casting.value(self.power.amount):
            play.warn("rule.above-amount", power=self.power.label, most=casting.value(self.power.amount))

    def _warn_of_too_many_targets(self, play: D20Play, casting: Casting) -> None:
        if self.power.most_targets is None or casting.known_level is None or self.until_full:
            return
        most = max(1, casting.value(self.power.most_targets))
        if len(self.targets) > most:
            play.warn("rule.too-many-targets", power=self.power.label, most=most)

    def _warn_of_concentration(self, play: D20Play, casting: Casting, user: Fighter) -> None:
        """No sheet has skills, so the check is left to the table. An item needs none."""
        spell_level = casting.spell_level
        if spell_level is None or self.power.item:
            return
        has = conditions(user, play.options)
        for condition, dc in _CONCENTRATION.items():
            if condition in has:
                facts = {"condition": condition, "dc": dc + spell_level, "held": condition != "entangled"}
                play.warn("rule.concentration", who=user.name, **facts)
                return

    def _warn_of_a_second_rage(self, play: D20Play, user: Fighter) -> None:
        """A barbarian rages only once in an encounter. The fatigue of wounds is no sign of an earlier rage."""
        if self.power.name != _RAGE or self.power.kind == "spell":
            return
        if any(effect.name == _RAGE for effect in user.effects):
            play.warn("rule.already-raging", who=user.name)
        elif any(effect.name == "fatigued" and effect.answers_to(_RAGE) for effect in user.effects):
            play.warn("rule.has-raged", who=user.name)

    def _warn_if_the_party_is_left_out(self, play: D20Play, user: Fighter | None) -> None:
        """A turn opens with its creature selected, so a bless with no target falls on the cleric alone."""
        if self.power.aim != "allies" or user is None or user.side != "pc" or self.targets != (user.id,):
            return
        if any(each.side == "pc" and each.id != user.id for each in play.creatures.values()):
            play.warn("rule.only-the-user", who=user.name)

    def _warn_of_what_is_unused(self, play: D20Play) -> None:
        if self.dc is not None and not self.power.has_a_dc:
            play.warn("rule.unused-dc", power=self.power.label)
        if self.level is not None and not self.power.has_a_level:
            play.warn("rule.unused-level", power=self.power.label, level=self.level)
        if self.targets and self.summoned is not None and not self.power.does:
            play.warn("rule.unused-targets", power=self.power.label)

    def _outlooks(self, play: D20Play, casting: Casting) -> list[tuple[str, Outlook]]:
        found = []
        aimed = aiming.aim(casting, [play[id] for id in self.targets])
        reaches = self._chances_to_reach(play, casting, aimed)
        for each in aimed[:_MOST_PREVIEWED]:
            target = play[each.target]
            expected = outlook.outlook(casting.user, target, play.options, casting.cause, each.steps)
            found.append((target.name, expected._replace(chance=expected.chance * reaches.get(target.id, 1))))
        return found

    def _chances_to_reach(self, play: D20Play, casting: Casting, aimed: list[Aimed]) -> dict[int, Fraction]:
        """A power that affects only so many Hit Dice may run out before a target."""
        if self.power.contest == "turning":
            user = casting.require_user("")
            bonus = contests.turning(user, play.options).total
            charisma = abilities.current_modifier(user, play.options, "cha")
            levels = aiming.undead_levels(play, aimed)
            return hit_dice.chances_to_turn(levels, aiming.turning_level(casting), bonus, charisma)
        if self.power.hd_pool is not None:
            return hit_dice.chances(aiming.pool_levels(play, aimed), casting.value(self.power.hd_pool))
        return {}

    def _is_still_running(self, casting: Casting) -> bool:
        """A flaming sphere is cast once, and then strikes each round."""
        return ongoing.running_effect(casting.user, self.power) is not None

    def _summoned_for(self, play: D20Play, casting: Casting) -> int:
        if self.power.lasts is None:
            return casting.level
        return roll_duration(casting.value(self.power.lasts), play.dice) or 1

    def _summon(self, play: D20Play, casting: Casting, summoned: Summoned) -> None:
        count = min(max(1, roll(_number_called(casting, summoned), play.dice).total), limits.CREATURES)
        timer = D20Effect(summoning.SUMMONED, cause=casting.cause)
        recruit = summoning.on_the_side_of(casting.user, summoned.monster)
        rounds = self._summoned_for(play, casting)
        summoning.summon(play, [recruit] * count, rounds, self.by, timer)

    def _is_a_new_use(self, casting: Casting) -> bool:
        return not self._is_still_running(casting) and not ongoing.is_casting(casting.user, self.power)

    def _rounds_to_cast(self, play: D20Play, casting: Casting) -> int:
        """A spell that is begun out of turn, or before the fight, is taken as already cast."""
        if self.at_once or self.power.kind != "spell" or casting.user is None or self._is_still_running(casting):
            return 0
        effect = ongoing.casting_effect(casting.user)
        if effect is not None and ongoing.is_casting(casting.user, self.power):
            return effects.rounds_left(effect, play.fight) or 0
        if self.power.is_cast_beforehand or self.by != play.fight.turn:
            return 0
        return self.power.casting_time

    def _begin(self, play: D20Play, casting: Casting, user: Fighter, rounds: int) -> None:
        """A caster may change its mind until the spell comes into effect, so a second use only aims it anew."""
        begun = self._as_begun(casting)
        effect = ongoing.casting_effect(play[user.id])
        if effect is not None and ongoing.is_casting(user, self.power):
            effects.amend(play, user.id, effect, replace(effect, begun=begun))
        else:
            ongoing.begin_casting(play, play[user.id], begun, rounds)
        targets = ", ".join(play[id].name for id in self.targets)
        play.tell("casting-begins", user, power=begun.label, rounds=rounds, aim=begun.monster or targets)

    def _as_begun(self, casting: Casting) -> Begun:
        begun = Begun(
            name=self.power.name,
            label=self.power.label,
            spell_level=casting.spell_level or 0,
            targets=self.targets,
            level=self.level,
            dc=self.dc,
            amount=self.amount,
            choice=self.choice,
            power=ongoing.as_text(self.power),
        )
        if self.summoned is None:
            return begun
        monster = self.summoned.monster
        return replace(
            begun,
            level=casting.level if self.power.lasts is None else self.level,
            monsters=self.summoned.count,
            monster=monster.name,
            monster_notes=monster.notes,
            monster_sheet=ongoing.as_text(monster.sheet),
        )

    def _end_its_casting(self, play: D20Play, user: Fighter) -> None:
        """With `now`, a spell that is under way comes into effect early, and must not do so again."""
        if ongoing.is_casting(user, self.power):
            effects.set_effects(play, user.id, tuple(effect for effect in user.effects if effect.begun is None))

    def _strain(self, play: D20Play) -> None:
        """A spell is a standard action, which a disabled caster pays for unless it has healed itself."""
        user = play.find(self.by)
        if user is not None and user.is_disabled and self.power.kind == "spell":
            health_of(play).exert(play, user)

    def _heal_until_full(self, play: D20Play, casting: Casting) -> None:
        """The log has one line for each patient, since there may be dozens of rolls."""
        before = {id: play[id] for id in self.targets}
        charges = repeated_cures.heal(play, casting, self.targets)
        spent = sum(charges.values())
        play.tell("power", casting.user, spent=spent, **self._facts(play, casting, spent=True))
        for id, count in charges.items():
            if count:
                repeated_cures.tell_healed(play, before[id], casting.user, count)


def finish_casting(play: D20Play, user: Fighter, begun: Begun) -> None:
    """The spell comes into effect on those of its targets that are left. Time goes on even if it cannot."""
    if why_unable(user, play.options):
        play.tell("casting-lost", user, power=begun.label)
        return
    try:
        use = _as_used(play, user, begun)
        casting = Casting(use.power, user, play.options, use.level, use.dc, use.amount, use.choice)
        if begun.targets and not use.targets and use.summoned is None:
            ongoing.start_running(play, casting, user)
            play.tell("casting-unaimed", user, power=begun.label, lasts=use.power.lasts is not None)
            return
        use.take_effect(play, casting, aiming.aim(casting, [play[id] for id in use.targets]))
    except Refusal as refusal:
        play.warn("rule.rider-unplayed", power=begun.label, cause=refusal)


def _as_used(play: D20Play, user: Fighter, begun: Begun) -> Use:
    summoned = None
    if begun.monsters is not None:
        summoned = Summoned(begun.monsters, ongoing.monster_of(play, begun))
    return Use(
        power=ongoing.power_of(play, begun),
        by=user.id,
        targets=tuple(id for id in begun.targets if id in play.creatures and not play[id].is_dead),
        level=begun.level,
        dc=begun.dc,
        amount=begun.amount,
        choice=begun.choice,
        summoned=summoned,
    )


def _number_called(casting: Casting, summoned: Summoned) -> Formula:
    """The power's own `count` comes before that of its list."""
    if casting.power.count is None:
        return summoned.count
    return Formula((), casting.value(casting.power.count))


def _keep_a_copy(play: D20Play, user: Fighter | None, power: Power) -> None:
    """The fight keeps a power that came from a library, so that editing the library does not change the fight."""
    if user is not None and power in user.sheet.powers:
        return
    if all(table.get("name") != power.name for table in play.fight.powers + play.fight.used_powers):
        play.change(used_powers=(*play.fight.used_powers, power.as_table()))
