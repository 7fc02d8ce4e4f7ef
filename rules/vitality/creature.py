"""A creature with vitality and wounds, and the injury that follows from them."""

from typing import Literal, cast

from rules.d20.model.creature import POINTS_A_NEGATIVE_LEVEL, Fighter, State
from rules.fight.play import Play
from rules.fight.state import Count, Gauge, Options
from rules.vitality import pools
from rules.vitality.options import HouseRules

Injury = Literal["", "wounded", "gravely wounded"]
_FATIGUE = {"": (), "wounded": ("fatigued",), "gravely wounded": ("exhausted",)}


class VitalityFighter(Fighter, frozen=True, kw_only=True):
    vitality: Count
    wounds: Count

    @property
    def state(self) -> State:
        """One wound ends every fate but death."""
        if self.fate == "dead":
            return "dead"
        if self.wounds:
            return "normal"
        return "disabled" if self.fate == "normal" else self.fate

    @property
    def pools(self) -> dict[str, int]:
        return {"vitality": self.vitality, "wounds": self.wounds}

    @property
    def hit_points(self) -> int:
        """Vitality stands for hit points. A creature that never has any counts its wounds."""
        if pools.usual_vitality(self.sheet):
            return self.vitality + self.temporary
        return self.wounds + self.temporary

    @property
    def is_knocked_out(self) -> bool:
        return self.nonlethal > 0 and self.nonlethal >= self.vitality + self.wounds

    @property
    def needs_aid(self) -> bool:
        return self.wounds == 0

    @property
    def max_vitality(self) -> int:
        usual = pools.usual_vitality(self.sheet)
        if not usual:
            return 0
        from_con = self.sheet.level * self.con_modifier_difference
        return max(0, usual + from_con - POINTS_A_NEGATIVE_LEVEL * self.negative_levels)

    def max_wounds(self, options: Options) -> int:
        return pools.max_wounds(self.sheet, self.con_difference, cast(HouseRules, options))

    def gauges(self, options: Options) -> tuple[Gauge, Gauge]:
        vitality = Gauge("vitality", self.vitality, self.max_vitality)
        wounds = Gauge("wounds", self.wounds, self.max_wounds(options))
        return vitality, wounds

    def health_conditions(self, options: Options) -> tuple[str, ...]:
        if "swarm" in self.sheet.traits:  # it fights as well until it breaks up
            return ()
        return _FATIGUE[self.injury(options)]

    def points_to_drop(self, *, critical: bool) -> int:
        if critical:
            return self.wounds
        return self.temporary + self.vitality + self.wounds

    def injury(self, options: Options) -> Injury:
        """Being wounded or gravely wounded follows from the pools, and lasts exactly as long."""
        if not self.sheet.has_con or self.is_dead:
            return ""
        lost_a_wound = self.wounds < self.max_wounds(options)
        if pools.usual_vitality(self.sheet):
            if lost_a_wound and not self.vitality:
                return "gravely wounded"
            return "wounded" if lost_a_wound or not self.vitality else ""
        if not lost_a_wound:
            return ""
        return "wounded" if cast(HouseRules, options).no_vitality_injury == "fatigued" else "gravely wounded"


VitalityPlay = Play[VitalityFighter, HouseRules]
