"""Click, made to speak from the catalogue: its help, its errors, and the options that every subcommand shares."""

import os
import sys
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rules.notation.words import nearest
from rules.refusal import Message, Refusal
from rules.systems import DEFAULT_SYSTEM
from tui.terminal import charset

if TYPE_CHECKING:
    from tui.config import Config
    from tui.wording.words import Words

FILE = click.Path(path_type=Path, readable=False)


class Invocation:
    """What `--lang` and `--seed` said, wherever they stood."""

    def __init__(self) -> None:
        self.language: str | None = None
        self.seed: int | None = None
        self.system = DEFAULT_SYSTEM  # whose words an error is put in

    @cached_property
    def config(self) -> "Config":
        from tui.config import read_config

        return read_config(self.language)

    @property
    def words(self) -> "Words":
        from tui.wording.words import Words

        return Words(self.config.language, self.system)

    def tell(self, messages: Iterable[Message]) -> None:
        """On standard error, so that what a program reads stays clean."""
        write((self.words.say(message) for message in messages), is_error=True)


def write(lines: Iterable[str], *, is_error: bool = False) -> None:
    from tui.text.safety import harmless, in_ascii

    text = "".join(f"{harmless(line)}\n" for line in lines)
    stream = sys.stderr if is_error else sys.stdout
    stream.buffer.write((in_ascii(text) if charset.is_ascii_only() else text).encode())
    stream.flush()


def needs_a_terminal(*, for_keys: bool = True) -> None:
    if not os.isatty(1) or (for_keys and not os.isatty(0)):
        raise Refusal("cli.no-terminal")


def write_json(value: object) -> None:
    import json

    write([json.dumps(value)])


def _keep(context: click.Context, option: click.Parameter, value: object) -> None:
    if value is not None and option.name:
        setattr(context.ensure_object(Invocation), option.name, value)


class Subcommand(click.Command):
    """Its help is `cli.NAME` in the catalogue, and each option's is `cli.option-NAME`."""

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        languages = click.Choice(["en", "fr"], case_sensitive=False)
        shared: dict[str, Any] = {"expose_value": False, "is_eager": True, "callback": _keep}
        self.params += [
            click.Option(["--lang", "language"], type=languages, metavar="en|fr", **shared),
            click.Option(["--seed"], type=int, metavar="N", **shared),
        ]

    def format_help(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        words = context.ensure_object(Invocation).words
        formatter.write(words("cli.usage", usage=words(f"{_key(context)}-usage")) + "\n\n")
        with formatter.indentation():
            formatter.write_text(words(_key(context)))
        if isinstance(self, click.Group):
            with formatter.section(words("cli.commands")):
                formatter.write_dl(
                    [(name, words(_key(context, name))) for name, each in self.commands.items() if not each.hidden]
                )
        own = self.commands["play"] if isinstance(self, click.Group) and "play" in self.commands else self
        options = [each for each in own.get_params(context) if isinstance(each, click.Option)]
        with formatter.section(words("cli.options")):
            formatter.write_dl([(_synopsis(words, each), words(f"cli.option{each.opts[-1][1:]}")) for each in options])


class Group(Subcommand, click.Group):
    command_class = Subcommand
    group_class = type


def _synopsis(words: "Words", option: click.Option) -> str:
    key = f"cli.metavar-{option.metavar}"
    return f"{option.opts[-1]} {words(key) if words.knows(key) else option.metavar or ''}".strip()


def _key(context: click.Context | None, *below: str) -> str:
    path = [*context.command_path.split()[1:], *below] if context else []
    return f"cli.{'-'.join(name for name in path if name != 'play') or 'estocade'}"


def usage_refusal(error: click.UsageError) -> Refusal:
    parameter = getattr(error, "param", None)
    name = parameter and (parameter.opts[-1] if isinstance(parameter, click.Option) else parameter.human_readable_name)
    cause = Message("cli.wrong-arguments", detail=error.format_message())
    if isinstance(error, click.NoSuchOption):
        known = [opt for each in (error.ctx.command.params if error.ctx else ()) for opt in each.opts if opt[0] == "-"]
        cause = Message(
            "value.unknown", kind="option", typed=error.option_name, meant=nearest(error.option_name, known)
        )
    elif isinstance(error, click.MissingParameter):
        cause = Message("cli.missing", name=name)
    elif isinstance(error, click.BadParameter) and parameter:
        cause = Message(
            "cli.bad-value", name=name, choices=list(getattr(parameter.type, "choices", ())), detail=error.message
        )
    elif isinstance(error, click.BadOptionUsage):
        cause = Message("cli.bad-value", name=error.option_name, detail=error.message)
    return Refusal("cli.misused", cause=cause, usage=Message(f"{_key(error.ctx)}-usage"))
