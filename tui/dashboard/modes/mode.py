"""What the key machine asks of a mode. Cancelling is the machine's own business."""

from typing import TYPE_CHECKING, ClassVar, Protocol

if TYPE_CHECKING:
    from tui.dashboard.machine import KeyMachine

STEPS = {"down": 1, "up": -1, "tab": 1, "shift+tab": -1, "pagedown": 10, "pageup": -10}


class Mode(Protocol):
    hints: ClassVar[str]  # the catalogue's key for its last line

    def press(self, machine: "KeyMachine", key: str) -> "Mode | None":
        """Gives the mode that follows."""
