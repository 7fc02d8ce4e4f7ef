"""The subcommands that show the clean view: `watch` and `serve`."""

from pathlib import Path

import click

from tui.cli.framework import FILE, Invocation, Subcommand, needs_a_terminal, write

DEFAULT_PORT = 8420


@click.command(cls=Subcommand)
@click.argument("file", type=FILE, required=False)
@click.pass_obj
def watch(invocation: Invocation, file: Path | None) -> None:
    from tui.stream.follower import Follower
    from tui.stream.watch import Watch
    from tui.terminal.app import show

    needs_a_terminal(for_keys=False)
    show(Watch(Follower(file, invocation.config)), invocation.config.theme)


@click.command(cls=Subcommand)
@click.argument("file", type=FILE, required=False)
@click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, metavar="N")
@click.option("--host", metavar="HOST")
@click.option("--css", type=FILE, metavar="FILE")
@click.pass_obj
def serve(invocation: Invocation, file: Path | None, port: int, host: str | None, css: Path | None) -> None:
    import asyncio

    from tui.stream.follower import Follower
    from tui.stream.web.address import LOOPBACK, listen
    from tui.stream.web.server import CustomStyle, Server

    style, follower = CustomStyle(css), Follower(file, invocation.config)
    listener, address = listen(host or LOOPBACK, port)
    directions = invocation.words.say(address.directions())
    with listener:
        asyncio.run(Server(follower, address, style).run(listener, on_ready=lambda: write([directions])))


COMMANDS = (watch, serve)
