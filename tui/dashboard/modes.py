"""What the keyboard is doing, when it is not simply pressing keys."""

from dataclasses import dataclass, field
from os.path import commonprefix
from typing import TYPE_CHECKING

from rules.refusal import Refusal
from tui.commands.completion import Completion
from tui.dashboard.line_editor import LineEditor

if TYPE_CHECKING:
    from tui.pasting import Candidate


@dataclass
class Prompt:
    editor: LineEditor
    error: Refusal | None = None  # of the last Enter
    offered: Completion | None = None  # what Tab goes round
    chosen: int = -1

    def complete(self, completion: Completion, step: int) -> None:
        """Tab takes the only choice, or as much as all choices share, and then each in turn."""
        start, choices = self.offered or completion
        shared = commonprefix(choices)  # noqa: RUF071 (these are words, not paths)
        if len(choices) == 1:
            self.editor.insert(shared + " " * (not shared.endswith("=")), start)
        elif choices and not self.offered and len(shared) > self.editor.cursor - start:
            self.offered = completion
            self.editor.insert(shared, start)
        elif choices:
            self.offered, self.chosen = (
                Completion(start, choices),
                (self.chosen + step + (step < 0 > self.chosen)) % len(choices),
            )
            self.editor.insert(choices[self.chosen], start)


@dataclass
class Find:
    editor: LineEditor = field(default_factory=LineEditor)
    skip: int = 0  # how many matches Tab has passed over


@dataclass
class Help:
    editor: LineEditor = field(default_factory=LineEditor)
    scroll: int = 0


@dataclass
class Pasted:
    """Stat blocks, shown before anything is added."""

    candidates: "list[Candidate]"
    left_out: set[int] = field(default_factory=set)
    cursor: int = 0


Mode = Prompt | Find | Help | Pasted | None
