"""The key machine. It is synchronous and alone, so keys typed ahead are never lost or misrouted."""

from collections.abc import Callable, Mapping

from rules.fight import roster
from rules.fight.state import Creature
from rules.notation.words import fold
from rules.refusal import Message, Refusal
from saves.fight_file import TakenOver
from tui.commands import registry
from tui.commands.completion import complete
from tui.commands.targets import begins_words
from tui.dashboard.line_editor import LineEditor
from tui.dashboard.modes import Find, Help, Mode, Pasted, Prompt
from tui.keymap import keymap, verb_of_another_system
from tui.session import Reply, Session
from tui.terminal.keys import NOT_ESCAPE, Key, Paste

_CANCEL = ("escape", "ctrl+g", "ctrl+c")
_STEPS = {"down": 1, "up": -1, "pagedown": 10, "pageup": -10, "tab": 1, "shift+tab": -1}
_AT_ONCE = ("next", "undo", "redo", "why", "charge")  # any other verb's key opens the prompt
_RECALLED = 30


class KeyMachine:
    def __init__(self, session: Session, *, is_clean: bool = False) -> None:
        self.session, self.is_clean, self.is_done = session, is_clean, False
        self.mode: Mode = None
        self.complaint: Message | None = None  # about the last key
        self.said: list[Message | str] = []  # below the log, until the next command
        self.log_scroll = 0  # in pages
        self._cancelled: Mode = None
        self._history: list[str] | None = None
        self._warned_of_quitting = False

    @property
    def keys(self) -> Mapping[str, str]:
        return keymap(self.session.game.fight.system, self.session.config.keys)

    @property
    def listed(self) -> list[Creature]:
        return [each for each in self.session.game.fight.creatures if not (self.is_clean and each.hidden)]

    def press(self, key: Key) -> None:
        self.complaint, cancelled, self._cancelled = None, self._cancelled, None
        try:
            if isinstance(key, Paste):
                self._paste(key.text)
            elif key == NOT_ESCAPE:
                self.mode = cancelled
            elif key in _CANCEL:
                self.mode, self._cancelled = None, self.mode
                self.complaint = Message("screen.how-to-quit") if key == "ctrl+c" and not self._cancelled else None
            elif isinstance(self.mode, Prompt):
                self._in_prompt(self.mode, key)
            elif isinstance(self.mode, Find):
                self._in_find(self.mode, key)
            elif isinstance(self.mode, Help):
                self._in_help(self.mode, key)
            elif isinstance(self.mode, Pasted):
                self._in_pasted(self.mode, key)
            else:
                self._at_rest(key)
        except TakenOver:
            raise
        except Refusal as refusal:
            self.complaint = refusal

    def found(self, find: Find) -> Creature | None:
        wanted = fold(find.editor.text)
        names = [(each, each.public_name if self.is_clean else each.name) for each in self.listed]
        matches = [each for each, name in names if fold(name) == wanted]
        matches += [each for each, name in names if fold(name) != wanted and begins_words(wanted, name)]
        return matches[find.skip % len(matches)] if matches else None

    def _at_rest(self, key: str) -> None:
        name = self.keys.get(key, key if key in ("up", "down") else "")
        was_warned, self._warned_of_quitting = self._warned_of_quitting, False
        if len(key) == 1 and "0" <= key <= "9":
            self._open_prompt("hit", key)
        elif len(key) == 1 and "A" <= key <= "Z":
            self._select_handle(key)
        elif key == "enter" and self.session.game.fight.owed:
            self._open_prompt("roll")
        elif key in ("pageup", "pagedown"):
            self.log_scroll = max(0, self.log_scroll + (1 if key == "pageup" else -1))
        elif name in ("up", "down"):
            self._move_selection(_STEPS[name])
        elif name in ("find", "help", "command"):
            self.mode = Find() if name == "find" else Help() if name == "help" else Prompt(self._editor(""))
        elif name == "view":
            self.is_clean = not self.is_clean
        elif name == "quit":
            self._quit(was_warned)
        elif name == "delay":
            is_waiting = any(creature.holding for creature in self.session.context.selected)
            self._run(self._spelling("act" if is_waiting else "delay"))
        elif name in _AT_ONCE or name in self.session.config.macros:
            self._run(name if name in self.session.config.macros else self._spelling(name))
        elif name := name or verb_of_another_system(self.session.game.fight.system, key):
            self._open_prompt(name)

    def _in_prompt(self, prompt: Prompt, key: str) -> None:
        editor, prompt.error = prompt.editor, None
        if key == "enter":
            self._submit(prompt)
        elif key in ("tab", "shift+tab"):
            offers = complete(
                self.session.context, editor.text[: editor.cursor], in_french=self.session.words.is_french
            )
            prompt.complete(offers, _STEPS[key])
        else:
            prompt.offered, prompt.chosen = None, -1
            editor.press(key)

    def _submit(self, prompt: Prompt) -> None:
        line = prompt.editor.text.strip()
        try:
            if fold(line) in ("q", "quit", "quitter", "exit"):
                self._quit(self._warned_of_quitting)
            elif line and fold(line) not in ("help", "aide", "?"):
                self._run(line)
                self._recallable().append(line)
            self.mode = Help() if fold(line) in ("help", "aide", "?") else None
        except TakenOver:
            raise
        except Refusal as refusal:
            prompt.error = refusal

    def _in_find(self, find: Find, key: str) -> None:
        if key == "enter":
            if creature := self.found(find):
                self.session.selection, self.mode = (creature.id,), None
        elif key in _STEPS:
            find.skip += _STEPS[key]
        else:
            find.editor.press(key)
            find.skip = 0

    def _in_help(self, help: Help, key: str) -> None:
        if key == "enter" or (not help.editor.text and self.keys.get(key) in ("help", "quit")):
            self.mode = None
        elif key in _STEPS:
            help.scroll = max(0, help.scroll + _STEPS[key])
        else:
            help.editor.press(key)
            help.scroll = 0

    def _in_pasted(self, pasted: Pasted, key: str) -> None:
        if (name := self.keys.get(key, key)) in ("up", "down"):
            pasted.cursor = (pasted.cursor + _STEPS[name]) % len(pasted.candidates)
        elif key == " ":
            pasted.left_out ^= {pasted.cursor}
        elif key == "enter":
            kept = (each for index, each in enumerate(pasted.candidates) if index not in pasted.left_out)
            if not (creatures := [each.creature for each in kept if each.creature]):
                raise Refusal("screen.nothing-to-add")
            label = f"{self._spelling('add')} {creatures[0].name}"
            self._take(lambda: self.session.act(label, lambda play: roster.arrive(play, creatures)))
            self.mode = None

    def _paste(self, text: str) -> None:
        """Pasted text never runs as keys. A short line is typed, and anything else is read as stat blocks."""
        from tui.pasting import candidates  # the reader of stat blocks is kept off the start-up path

        game, text = self.session.game, text.strip()
        editor = None if isinstance(self.mode, Pasted | None) else self.mode.editor
        is_one_line = "\n" not in text
        try:
            if not (editor and is_one_line and len(text) < 120):
                self.mode = Pasted(candidates(game.system, game.fight.options, text))
                return
        except Refusal:
            if not (editor and is_one_line):
                raise
        if editor:
            editor.insert(text)

    def _run(self, line: str) -> None:
        self._take(lambda: self.session.run(line))

    def _take(self, play: Callable[[], Reply]) -> None:
        reply = play()
        warnings = [Message("screen.warning", cause=warning) for warning in reply.warnings]
        self.said, self.log_scroll = [*warnings, *reply.lines], 0

    def _open_prompt(self, verb: str, typed: str = "") -> None:
        self.mode = Prompt(self._editor(f"{self._spelling(verb)} {typed}"))

    def _spelling(self, verb: str) -> str:
        """In the GM's language. The key of another system's command says so."""
        command = registry.command_named(self.session.game.fight.system, verb)
        return command.french.split(", ")[0] if self.session.words.is_french else command.verb

    def _editor(self, text: str) -> LineEditor:
        return LineEditor(text, self._recallable)

    def _recallable(self) -> list[str]:
        if self._history is None:
            self._history = [entry.command for entry in self.session.game.log[-_RECALLED:]]
        return self._history

    def _select_handle(self, letter: str) -> None:
        if (
            creature := next((each for each in self.session.game.fight.creatures if each.handle == letter), None)
        ) is None:
            raise Refusal("command.no-handle", letter=letter)
        self.session.selection = (creature.id,)

    def _move_selection(self, step: int) -> None:
        if ids := [creature.id for creature in self.listed]:
            current = next((ids.index(id) for id in self.session.selection if id in ids), -1 if step > 0 else 0)
            self.session.selection = (ids[(current + step) % len(ids)],)

    def _quit(self, was_warned: bool) -> None:
        self.session.save()
        self._warned_of_quitting = True
        if not self.session.is_saved and not was_warned:
            raise Refusal("screen.quit-unsaved")
        self.is_done = True
