"""Damage reduction and regeneration are each an amount, and what gets past it."""

from collections.abc import Collection

from msgspec import Struct

from rules.fight.state import Count


class Guard(Struct, frozen=True):
    amount: Count
    bypass: tuple[tuple[str, ...], ...] = ()  # any one of these groups, whole

    def __str__(self) -> str:
        groups = [" and ".join(group) for group in self.bypass]
        return f"{self.amount}/{' or '.join(groups) or '-'}"

    def is_bypassed_by(self, tags: Collection[str]) -> bool:
        has = set(tags)
        if "epic" in has:
            has.add("magic")
        return any(has.issuperset(group) for group in self.bypass)


class Resistance(Struct, frozen=True):
    energy: str
    amount: Count
