"""The last three lines: the preview, the prompt, and the keys that apply now."""

from collections.abc import Iterable

from rich.cells import cell_len

from rules.fight.owed import first_for
from rules.notation.words import fold
from rules.refusal import Refusal
from tui.commands import parser, registry
from tui.dashboard.line_editor import LineEditor
from tui.dashboard.machine import KeyMachine
from tui.dashboard.modes import Find, Help, Pasted, Prompt
from tui.dashboard.preview import owed_roll, preview
from tui.keymap import keys_for
from tui.systems.presenter import presenter_of
from tui.text.lines import Line, Span, joined, line, span, width_of
from tui.wording.words import Words

_LONGEST_TUTORIAL = 60  # actions


def status(machine: KeyMachine) -> Line:
    """What Enter will do, or the error, or the roll that is owed."""
    session, mode = machine.session, machine.mode
    words, fight = session.words, session.game.fight
    if error := machine.complaint or (mode.error if isinstance(mode, Prompt) else None):
        return line(words("screen.error", cause=error), "danger")
    if isinstance(mode, Prompt) and not (fight.owed and _verb(machine, mode.editor.text.strip()) == "roll"):
        return preview(words, session.context, mode.editor.text)
    if isinstance(mode, Find):
        found = machine.found(mode)
        return line(f"{found.handle} {found.name}") if found else line(words("screen.not-found"), "muted")
    if (roll := first_for(fight.owed, next(iter(session.selection), None))) and (who := fight.creature(roll.creature)):
        text = words("preview.creature", who=who.name, what=owed_roll(words, fight, who, roll))
        return joined(
            [
                line(text, "warning"),
                line(words("screen.more-rolls", n=len(fight.owed) - 1), "muted") if fight.owed[1:] else (),
            ]
        )
    return line(words("screen.not-saved-because", cause=session.trouble), "danger") if session.trouble else ()


def prompt(machine: KeyMachine, width: int) -> Line:
    match machine.mode:
        case Prompt(editor):
            return _edited(":", editor, width)
        case Find(editor):
            return _edited("/", editor, width)
        case Help(editor):
            return _edited("?", editor, width)
        case None if lesson := _lesson(machine):
            keys = {name: "".join(keys_for(machine.keys, name)[:1]) for name in machine.keys.values()}
            return line(machine.session.words(f"lesson.{lesson}", **keys), "accent")
    return ()


def clean_prompt(machine: KeyMachine) -> Line:
    """On a shared screen, only what the GM would say aloud: an ordinary verb, and its first number."""
    if not isinstance(machine.mode, Prompt | Find):
        return ()
    typed = machine.mode.editor.text.split()
    verb = _verb(machine, "".join(typed[:1])) if isinstance(machine.mode, Prompt) else None
    is_announced = verb is not None and registry.commands_of(machine.session.words.system)[verb].is_announced
    shown = typed[:2] if verb in ("hit", "crit", "grace", "lose") and "".join(typed[1:2]).isdecimal() else typed[:1]
    shown = shown if is_announced else []
    return (Span(": ", "accent"), span(" ".join(shown + ["…"] * (len(typed) > len(shown)))), Span(" ", "cursor"))


def hints(machine: KeyMachine, width: int) -> Line:
    words, mode = machine.session.words, machine.mode
    if isinstance(mode, Prompt) and mode.offered and not machine.is_clean:
        choices = list(enumerate(mode.offered.choices))[max(0, mode.chosen - 2) :][:20]
        return joined((line(text, "selected" if index == mode.chosen else "plain") for index, text in choices), "  ")
    if mode is not None:
        name = {Prompt: "prompt", Find: "find", Help: "help", Pasted: "pasted"}[type(mode)]
        return _pairs(pair.split(" ", 1) for pair in words(f"screen.{name}-keys").split("  "))
    fight = machine.session.game.fight
    names = ["view"] if machine.is_clean else ["next", *presenter_of(fight.system).hinted, "effect", "rest", "undo"]
    names = names if fight.creatures or machine.is_clean else ["add", "open", "quit"]
    names += ["add", "why", "view", "quit"] * (bool(fight.creatures) and not machine.is_clean)
    pairs = [[words("screen.enter"), words("hint.roll")]] if fight.owed and not machine.is_clean else []
    pairs += filter(None, (_hint(words, machine, name) for name in names))
    while width_of(text := _pairs(filter(None, [*pairs, _hint(words, machine, "help")]))) > width and pairs:
        pairs.pop()
    return text


def _hint(words: Words, machine: KeyMachine, name: str) -> list[str] | None:
    key = "0-9" if name == "hit" else next(iter(keys_for(machine.keys, name)), "")
    return [words("screen.space") if key == " " else key, words(f"hint.{name}")] if key else None


def _pairs(pairs: Iterable[list[str]]) -> Line:
    return joined(((span(key, "accent"), span(f" {label}", "muted")) for key, label in pairs), "  ")


def _edited(lead: str, editor: LineEditor, width: int) -> Line:
    """A long line slides, to keep the cursor in view."""
    before, after = editor.text[: editor.cursor][-width:], editor.text[editor.cursor :] or " "
    while before and cell_len(before) > width - 5:
        before = before[1:]
    return (Span(f"{lead} ", "accent"), span(before), span(after[0], "cursor"), span(after[1:width]))


def _verb(machine: KeyMachine, typed: str) -> str | None:
    """If that is all that was typed."""
    try:
        verb, rest = parser.split_verb(typed)
        return None if rest or not fold(verb) else registry.verbs_of(machine.session.words.system).find(verb)
    except Refusal:
        return None


def _lesson(machine: KeyMachine) -> str | None:
    """Derived from the log, so that the demo takes up where it was left."""
    game = machine.session.game
    if not game.fight.options.tutorial or len(game.entries) > _LONGEST_TUTORIAL:
        return None
    if not game.fight.round:
        return "initiative" if game.fight.owed else "start"
    seen = {event.kind for entry in game.log for event in entry.events}
    return presenter_of(game.fight.system).lesson(game.fight, seen) or "done"
