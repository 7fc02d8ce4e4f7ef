"""The dashboard as a whole: keys in, and a frame out, only once what it shows is on the disk."""

from collections.abc import Sequence

from rules.fight.clock import SECONDS_IN_A_ROUND
from rules.fight.public import public_view
from rules.refusal import Message, Refusal
from tui.commands import parser
from tui.dashboard.machine import KeyMachine
from tui.dashboard.modes import Help, Pasted, Prompt
from tui.dashboard.panes import creature, footer, help, initiative, log, pasted
from tui.keymap import keys_for
from tui.session import Session
from tui.stream.board import board_of
from tui.stream.frame import clean_frame
from tui.terminal.keys import Key
from tui.text.lines import Line, Span, boxed, fit, joined, line, spread, wrap

_FOOTER = 3


class Dashboard:
    poll_seconds = 1.0

    def __init__(self, session: Session, *, is_clean: bool = False) -> None:
        self.session, self.machine = session, KeyMachine(session, is_clean=is_clean)
        self.is_done = False
        self.machine.said += [Message("screen.config-mistake", cause=each) for each in session.config.mistakes]
        self._take_notices()

    def feed(self, keys: Sequence[Key]) -> None:
        """A burst of keys is saved once, before any of it is drawn."""
        try:
            for key in keys:
                if not self.machine.is_done:
                    self.machine.press(key)
        finally:
            self.session.save()
        self.is_done = self.machine.is_done
        self._take_notices()

    def poll(self) -> bool:
        session = self.session
        before = (session.game, session.is_saved, session.trouble)
        session.follow_the_file()
        session.save()
        self._take_notices()
        return session.game is not before[0] or (session.is_saved, session.trouble) != before[1:]

    def frame(self, width: int, height: int) -> list[Line]:
        machine = self.machine
        if height < _FOOTER + 2 or width < 12:
            return (
                [*self._bare_list(width, height - 1), footer.prompt(machine, width)]
                if not machine.is_clean
                else [()] * height
            )
        if machine.is_clean:
            status, prompt = self._clean_status(), footer.clean_prompt(machine)
        else:
            status, prompt = footer.status(machine), footer.prompt(machine, width - 1)
        lines = self._body(width, height - _FOOTER)
        # A long preview or error grows upward, over the log.
        wrapped = wrap(status, width - 1)[: min(3, len(lines))]
        lines[len(lines) + 1 - len(wrapped) :] = []
        return [*lines, *((Span(" "), *each) for each in (*wrapped, prompt, footer.hints(machine, width - 1)))]

    def _body(self, width: int, height: int) -> list[Line]:
        session, machine, mode = self.session, self.machine, self.machine.mode
        if isinstance(mode, Help):
            macros = {} if machine.is_clean else session.config.macros
            lines, mode.scroll = help.pane(
                session.words, machine.keys, macros, mode.editor.text, mode.scroll, width, height
            )
            return lines
        if machine.is_clean:
            view = public_view(session.game.system, session.game.fight, session.game.log)
            return clean_frame(board_of(session.words, view), width, height)
        if isinstance(mode, Pasted):
            return pasted.pane(session.words, session.game.fight, mode, width, height)
        if height < 6:
            return self._bare_list(width, height)
        said = [piece for text in self._said() for piece in wrap(line(f" {text}", "accent"), width - 2, 5)]
        choices = self._choices()
        wanted = max(7, height * 3 // 8, min(len(choices or said) + 2, height - 6))
        below = (
            0
            if height < 11
            else min(height - 7, max(wanted, height - 1 - max(16, len(session.game.fight.creatures) + 2)))
        )
        return [self._header(width), *self._top(width, height - 1 - below), *self._bottom(choices, said, width, below)]

    def _header(self, width: int) -> Line:
        session, words, fight = self.session, self.session.words, self.session.game.fight
        minutes, seconds = divmod(fight.clock * SECONDS_IN_A_ROUND, 60)
        days, hours = divmod(minutes // 60, 24)
        time = f"{hours}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"
        stage = "surprise-round" if fight.is_surprise_round else "round" if fight.round else "not-started"
        facts = [
            line(words(f"screen.{stage}", round=fight.round), "strong"),
            line(words("screen.clock", days=days or None, time=time), "muted") if width >= 60 else (),
            line(words("screen.not-saved"), "alarm") if session.trouble else line(words("screen.saved"), "muted"),
        ]
        return spread(line(f" {fight.title}", "strong"), (*joined(facts), Span(" ")), width)

    def _top(self, width: int, height: int) -> list[Line]:
        session, fight = self.session, self.session.game.fight
        right = 0 if width < 72 else max(30, min(64, width * 3 // 8))
        add_key = "".join(keys_for(self.machine.keys, "add")[:1])
        left = initiative.pane(session.words, fight, session.selection, width - right, height, add_key)
        if not right:
            return left
        panel = creature.pane(session.words, fight, next(iter(session.context.selected), None), right, height)
        return [one + other for one, other in zip(left, panel, strict=True)]

    def _bottom(self, choices: list[Line], said: list[Line], width: int, height: int) -> list[Line]:
        if not height:
            return []
        if choices:
            return boxed(line(self.session.words("screen.choices"), "strong"), choices, width, height)
        machine = self.machine
        lines, machine.log_scroll = log.pane(
            self.session.words, self.session.game, said, machine.log_scroll, width, height
        )
        return lines

    def _bare_list(self, width: int, height: int) -> list[Line]:
        session, fight = self.session, self.session.game.fight
        at = next((index for index, each in enumerate(fight.creatures) if each.id in session.selection), 0)
        shown = fight.creatures[max(0, at - height + 1) :][: max(0, height)]
        rows = initiative.rows(session.words, fight, shown, session.selection, width)
        return [fit(row, width) for row in rows] + [()] * (height - len(rows))

    def _said(self) -> list[str]:
        texts = (each if isinstance(each, str) else self.session.words.say(each) for each in self.machine.said[-200:])
        return [piece for text in texts for piece in text.split("\n")]

    def _choices(self) -> list[Line]:
        if not isinstance(mode := self.machine.mode, Prompt) or " " not in mode.editor.text:
            return []
        try:
            request = parser.parse(self.session.context, mode.editor.text)
            choices = request.command.choices(request) if request.command.choices else ()
        except Refusal:
            return []
        return [
            line(f" {self.session.words.say(each)}", "plain" if index else "strong")
            for index, each in enumerate(choices)
        ]

    def _clean_status(self) -> Line:
        """An error may name a secret, so it is not worded. A wrong capital is silent, or it would tell who exists."""
        mode, complaint, words = self.machine.mode, self.machine.complaint, self.session.words
        has_failed = mode.error if isinstance(mode, Prompt) else complaint and complaint.key != "command.no-handle"
        key = "clean-error" if has_failed else "clean-paste" if isinstance(mode, Pasted) else ""
        unsaved = line(words("screen.not-saved"), "alarm") if self.session.trouble else ()
        return joined([unsaved, line(words(f"screen.{key}"), "muted") if key else self._clean_roll()])

    def _clean_roll(self) -> Line:
        fight = self.session.game.fight
        owing = (fight.creature(roll.creature) for roll in fight.owed)
        names = dict.fromkeys(each.public_name for each in owing if each and each.side != "foe" and not each.hidden)
        return line(self.session.words("screen.clean-roll", who=list(names)), "warning") if names else ()

    def _take_notices(self) -> None:
        self.machine.said += self.session.notices
        self.session.notices = []
