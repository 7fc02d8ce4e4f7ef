"""Writes docs/commands.md from the registry and the catalogue: `make docs`."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from rules.notation.words import Vocabulary
from rules.systems import DEFAULT_SYSTEM, SYSTEMS, system_named
from tui.commands.command import Command
from tui.commands.registry import own_commands, shared_commands
from tui.keymap import DASHBOARD_COMMANDS, keymap, labels_for
from tui.wording.words import Words

PAGE = Path(__file__).with_name("commands.md")
_OPENING = """\
# Commands

<!-- Written by `make docs`. To change it, edit the registry or the catalogue. -->

[Running a fight](running.md#commands) explains a command's parts, and the [card](keys.md) gives its key. Words ignore
case and accents, and the French ones work in every locale.
"""


def page() -> str:
    lines = [_OPENING, "## In every system\n", *_commands(DEFAULT_SYSTEM, shared_commands())]
    families: dict[str, list[str]] = {}
    for system in SYSTEMS:
        families.setdefault(system_named(system).family, []).append(system)
    for systems in families.values():
        lines += _family(systems)
    lines += _dashboard_keys()
    return "\n".join(lines) + "\n"


def _family(systems: list[str]) -> Iterator[str]:
    first, *others = systems
    words = Words("en", first)
    names = [words(f"cli.system-{first}"), *(words(f"cli.system-{each}").lower() for each in others)]
    yield f"\n## {', and '.join(names)}\n"
    shared = {command.verb for command in shared_commands()}
    yield from _commands(first, [command for command in own_commands(first) if command.verb not in shared])

    rules = system_named(first)
    kinds = {
        "Conditions": rules.condition_words,
        "Damage": rules.damage_tags,
        "Effects can change": rules.stats,
        "Types of bonus": rules.bonus_types,
    }
    yield from ("", "| Words | In English (and French) |", "|---|---|")
    for kind, vocabulary in kinds.items():
        if list(vocabulary):
            yield f"| {kind} | {_listed(vocabulary)} |"


def _dashboard_keys() -> Iterator[str]:
    words = Words()
    keys = keymap(DEFAULT_SYSTEM)
    yield "\n## The dashboard's own keys\n"
    yield from ("| Key | Name in the [config](config.md) | Does |", "|---|---|---|")
    for name in DASHBOARD_COMMANDS:
        yield f"| `{labels_for(words, keys, name)}` | `{name}` | {words(f'help.{name}')} |"


def _commands(system: str, commands: Iterable[Command]) -> Iterator[str]:
    words = Words("en", system)
    yield from ("| Command | French | Does | Examples |", "|---|---|---|---|")
    for command in commands:
        examples = ", ".join(f"`{example}`" for example in words(f"example.{command.verb}").split(" · "))
        yield f"| `{command.verb}` | {command.french} | {words(f'help.{command.verb}')} | {examples} |"


def _listed(vocabulary: Vocabulary) -> str:
    listed = []
    for word in vocabulary:
        french = vocabulary.french(word)
        listed.append(f"{word} ({french[0]})" if french else word)
    return ", ".join(listed)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
