"""Reading the help. What is typed searches it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

from tui.dashboard.line_editor import LineEditor
from tui.dashboard.modes.mode import STEPS, Mode

if TYPE_CHECKING:
    from tui.dashboard.machine import KeyMachine


@dataclass
class Help:
    hints: ClassVar[str] = "screen.help-keys"

    editor: LineEditor = field(default_factory=LineEditor)
    scroll: int = 0

    def press(self, machine: "KeyMachine", key: str) -> Mode | None:
        if key == "enter" or (not self.editor.text and machine.keys.get(key) in ("help", "quit")):
            return None
        self.scroll = max(0, self.scroll + STEPS[key]) if key in STEPS else 0
        self.editor.press(key)
        return self
