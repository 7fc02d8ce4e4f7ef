"""`opportunity`: one melee attack, out of turn."""

from msgspec import Struct
from msgspec.structs import replace

from rules.d20.actions.attack import MakeAttack
from rules.d20.combat import routines
from rules.d20.combat.health import D20Play
from rules.d20.numbers.contests import why_no_opportunity
from rules.refusal import Refusal


class Opportunity(Struct, frozen=True):
    attack: MakeAttack

    def __call__(self, play: D20Play) -> None:
        """It is no action of its own, so it neither strains the disabled nor changes whom `a` attacks again."""
        attack = self._in_melee(play)
        attacker = play[attack.by]
        play.tell("opportunity", attacker)
        attack.swing(play, attack.progress(play))
        play.update(attacker, opportunities=attacker.opportunities + 1)

    def preview(self, play: D20Play) -> None:
        self._in_melee(play).preview(play)

    def _in_melee(self, play: D20Play) -> MakeAttack:
        attacker = play[self.attack.by]
        reason = why_no_opportunity(attacker, play.options)
        if reason:
            play.warn(f"rule.no-opportunity-{reason}", who=attacker.name)
        request = self.attack.request
        if not request.weapon and attacker.melee_weapon is not None:
            request = replace(request, weapon=attacker.melee_weapon.name)
        if routines.plan_swings(attacker, request)[0][0].ranged:
            raise Refusal("rule.one-melee-attack")
        return replace(self.attack, request=replace(request, opportunity=True))
