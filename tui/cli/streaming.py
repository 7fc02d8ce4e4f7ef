"""The subcommands that show the clean view: `watch` and `serve`."""

from pathlib import Path

import click

from tui.cli.framework import FILE, Invocation, Subcommand, needs_a_terminal


@click.command(cls=Subcommand)
@click.argument("file", type=FILE, required=False)
@click.pass_obj
def watch(invocation: Invocation, file: Path | None) -> None:
    from tui.stream.follower import Follower
    from tui.stream.watch import Watch
    from tui.terminal.app import show

    needs_a_terminal(for_keys=False)
    show(Watch(Follower(file, invocation.config)), invocation.config.theme)


COMMANDS = (watch,)
