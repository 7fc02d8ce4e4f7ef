"""The prompt, where a command is typed."""

from dataclasses import dataclass
from os.path import commonprefix
from typing import TYPE_CHECKING, ClassVar

from rules.notation.words import fold
from rules.refusal import Message, Refusal
from saves.fight_file import TakenOver
from tui.commands.completion import Completion, complete
from tui.dashboard.line_editor import LineEditor
from tui.dashboard.modes.help import Help
from tui.dashboard.modes.mode import STEPS, Mode

if TYPE_CHECKING:
    from tui.dashboard.machine import KeyMachine

# No command is named so, since neither means anything without a screen.
QUIT, HELP = ("q", "quit", "quitter", "exit"), ("?", "help", "aide")


@dataclass
class Prompt:
    hints: ClassVar[str] = "screen.prompt-keys"

    editor: LineEditor
    error: Refusal | None = None  # of the last Enter
    caution: Message | None = None  # shown once the command has run
    offered: Completion | None = None  # what Tab goes round
    chosen: int | None = None

    def press(self, machine: "KeyMachine", key: str) -> Mode | None:
        self.error = None
        if key == "enter":
            return self._submit(machine)
        if key in ("tab", "shift+tab"):
            session, typed = machine.session, self.editor.text[: self.editor.cursor]
            self._complete(
                self.offered or complete(session.context, typed, in_french=session.words.is_french), STEPS[key]
            )
        else:
            self.offered = self.chosen = None
            self.editor.press(key)
        return self

    def _submit(self, machine: "KeyMachine") -> Mode | None:
        """A command with an error stays, to be mended."""
        line = self.editor.text.strip()
        if fold(line) in HELP:
            return Help()
        try:
            if fold(line) in QUIT:
                machine.quit()
            elif line:
                machine.history().append(line)
                machine.run(line)
                machine.said += [Message("screen.warning", cause=self.caution)] if self.caution else []
        except TakenOver:
            raise
        except Refusal as refusal:
            self.error = refusal
            return self
        return None

    def _complete(self, completion: Completion, step: int) -> None:
        """The only choice, or as much as all choices share, and then each in turn."""
        start, choices = completion
        shared = commonprefix(choices)  # noqa: RUF071 (these are words, not paths)
        if len(choices) == 1:
            self.editor.insert(shared if shared.endswith("=") else f"{shared} ", start)
        elif choices and not self.offered and len(shared) > self.editor.cursor - start:
            self.offered = completion
            self.editor.insert(shared, start)
        elif choices:
            self.offered = completion
            self.chosen = (min(step, 0) if self.chosen is None else self.chosen + step) % len(choices)
            self.editor.insert(choices[self.chosen], start)
