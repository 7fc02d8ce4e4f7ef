"""The subcommands that hold a fight: the dashboard, `demo` and `run`."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rules.notation.words import nearest
from rules.refusal import Message, Refusal
from rules.systems import DEFAULT_SYSTEM, SYSTEMS
from tui.cli.framework import FILE, Invocation, Subcommand, needs_a_terminal, write, write_json

if TYPE_CHECKING:
    from saves.opening import Opened
    from tui.session import Reply, Session
    from tui.wording.words import Words


def _opening_options(command: Callable[..., None]) -> Callable[..., None]:
    for flag in ("--restore", "--take-over", "--fresh"):
        command = click.option(flag, is_flag=True)(command)
    return click.option("--system", metavar="NAME")(command)


@click.command(cls=Subcommand, hidden=True)
@click.argument("file", type=FILE, required=False)
@_opening_options
@click.option("--clean", is_flag=True)
@click.version_option(package_name="estocade", message="estocade %(version)s")
@click.pass_obj
def play(invocation: Invocation, /, file: Path | None, clean: bool, **how: Any) -> None:
    subcommands = getattr(click.get_current_context().find_root().command, "commands", ())
    if file and not file.suffix and not _is_a_fight(file) and (meant := nearest(str(file), subcommands, 0.7)):
        raise Refusal("value.unknown", kind="command", typed=str(file), meant=meant)
    needs_a_terminal()
    with closing(_session(invocation, _open(invocation, file, **how))) as session:
        _show_dashboard(invocation, session, clean)


@click.command(cls=Subcommand)
@click.argument(
    "system", default=DEFAULT_SYSTEM, shell_complete=lambda _, __, begun: SYSTEMS.candidates(begun) or list(SYSTEMS)
)
@click.option("--clean", is_flag=True)
@click.pass_obj
def demo(invocation: Invocation, system: str, clean: bool) -> None:
    from saves import opening

    system, config = SYSTEMS.read(system), invocation.config
    needs_a_terminal()
    with closing(_session(invocation, opening.example(system, config.language, config.options))) as session:
        _show_dashboard(invocation, session, clean)


@click.command(cls=Subcommand)
@click.argument("file", type=FILE)
@click.argument("commands", nargs=-1)
@_opening_options
@click.option("--json", "as_json", is_flag=True)
@click.pass_obj
def run(invocation: Invocation, /, file: Path, commands: tuple[str, ...], as_json: bool, **how: Any) -> None:
    from tui.reports.as_json import fight_json
    from tui.reports.as_text import owed_text

    invocation.tell(invocation.config.mistakes)
    with closing(_session(invocation, _open(invocation, file, **how))) as session:
        for batch in [list(commands)] if commands else _lines_as_they_come():
            _run_batch(invocation, session, batch, is_quiet=as_json)
        _run_batch(invocation, session, [], is_quiet=as_json)
        if as_json:
            write_json(fight_json(session.game.fight))
        else:
            write(owed_text(session.words, session.game.fight))


def _run_batch(invocation: Invocation, session: "Session", lines: list[str], *, is_quiet: bool) -> None:
    """Saved once, before anything is printed. What came before an error is kept."""
    from tui.wording.events import sentence

    replies: list[tuple[Words, Reply]] = []
    failure = None
    for line in (line for line in lines if line.strip() and not line.lstrip().startswith("#")):
        try:
            reply = session.run(line)
        except Refusal as refusal:
            failure = Refusal("cli.failed", command=line.strip()[:80], cause=refusal)
            invocation.system = session.words.system
            break
        replies.append((session.words, reply))
    session.save()
    invocation.tell(session.notices)
    session.notices.clear()
    if session.trouble:
        raise Refusal("screen.not-saved-because", cause=session.trouble)
    for words, reply in replies:
        write((words("screen.warning", cause=warning) for warning in reply.warnings), is_error=True)
        if not is_quiet:
            write(sentence(words, event) for event in (reply.entry.events if reply.entry else ()))
            write(each if isinstance(each, str) else words.say(each) for each in reply.lines)
    if failure:
        raise failure


def _lines_as_they_come() -> Iterator[list[str]]:
    """A file's worth at once, or a line at a time from someone typing."""
    from saves.text.decoding import LARGEST_FILE, decode

    held = b""
    while sys.stdin and len(held) < LARGEST_FILE and (data := os.read(sys.stdin.fileno(), 2**20)):
        whole, _, held = (held + data).rpartition(b"\n") if b"\0" not in held + data else (b"", b"", held + data)
        yield decode(whole, Path("-")).split("\n")
    yield decode(held, Path("-")).split("\n")


def _is_a_fight(file: Path) -> bool:
    from saves.places import locate

    return locate(file).exists


def _open(
    invocation: Invocation, file: Path | None, system: str | None, fresh: bool, take_over: bool, restore: bool
) -> "Opened":
    from saves import opening, recent
    from saves.places import locate

    defaults, system = invocation.config.options, system and SYSTEMS.read(system)
    place = locate(file) if file else None if system else recent.last()
    if place is None:
        return opening.empty(system, invocation.words("cli.new-fight"), defaults)
    if restore:
        return opening.from_backup(place, take_over=take_over)
    if fresh or (system and not place.exists):
        return opening.afresh(place, defaults, system, take_over=take_over)
    opened = opening.resume(place, defaults, take_over=take_over)
    if system not in (None, opened.game.fight.system):
        opened.file.close()
        raise Refusal("cli.other-system", file=place.prep or place.save, theirs=opened.game.fight.system, ours=system)
    return opened


def _session(invocation: Invocation, opened: "Opened") -> "Session":
    from rules.dice.rolling import fair_dice
    from tui.session import Session

    return Session(opened, invocation.config, fair_dice(invocation.seed))


def _show_dashboard(invocation: Invocation, session: "Session", is_clean: bool) -> None:
    from tui.dashboard.screen import Dashboard
    from tui.terminal.app import show

    try:
        show(Dashboard(session, is_clean=is_clean), invocation.config.theme)
    finally:
        last_words = [Message("cli.left-unsaved"), *session.rescue()] if not session.is_saved else []
        with suppress(OSError):  # the terminal may be gone
            invocation.tell(last_words)


COMMANDS = (play, demo, run)
