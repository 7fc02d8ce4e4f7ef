"""Opening a fight in order to play it, for the dashboard and for `run`."""

from collections.abc import Callable
from pathlib import Path

import click

from rules.dice.rolling import fair_dice
from saves.fights import opening, recent
from saves.fights.opening import Opened
from saves.fights.paths import locate
from saves.fights.store import Store
from tui.cli.framework import Invocation, system_option
from tui.session import Session


def opening_options(command: Callable[..., None]) -> Callable[..., None]:
    for flag in ("--restore", "--take-over", "--fresh"):
        command = click.option(flag, is_flag=True)(command)
    return system_option(command)


def open_fight(invocation: Invocation, file: Path | None, fresh: bool, take_over: bool, restore: bool) -> Opened:
    """With no file, the last fight is resumed, unless `--system` asks for a new one."""

    paths = None
    if file:
        paths = locate(file)
    elif invocation.asked_system is None:
        paths = recent.last()
        if paths:
            invocation.asked_system = recent.asked_system(paths)

    defaults = invocation.config.options
    system = invocation.asked_system
    if paths is None:
        return opening.empty(system, invocation.words("cli.new-fight"), defaults)
    if restore:
        return opening.from_backup(paths, system, take_over=take_over)
    if fresh or (system and not paths.exists):
        return opening.afresh(paths, defaults, system, take_over=take_over)
    return opening.resume(paths, defaults, system if file else None, take_over=take_over)


def session_on(invocation: Invocation, opened: Opened, *, is_interactive: bool = True) -> Session:
    store = Store(opened, is_interactive=is_interactive)
    return Session(store, invocation.config, fair_dice(invocation.seed))
