"""How every layer says no, or warns, without choosing the words."""

from collections.abc import Iterable


class Message:
    """A key of the wording catalogue, and the facts that fill it. A fact may be another message."""

    def __init__(self, key: str, /, **facts: object) -> None:
        self.key = key
        self.facts = facts

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.key, self.facts) == (other.key, other.facts)

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"{self.key} {self.facts}"


class Refusal(Message, Exception):
    """Bad input. Whatever raised it has changed nothing."""

    def __str__(self) -> str:
        return repr(self)


class Refusals(Refusal):
    """Several faults found in one reading."""

    def __init__(self, causes: Iterable[Refusal]) -> None:
        self.causes = [each for cause in causes for each in causes_of(cause)]
        super().__init__("value.several", causes=self.causes)


def causes_of(refusal: Refusal) -> list[Refusal]:
    return refusal.causes if isinstance(refusal, Refusals) else [refusal]
