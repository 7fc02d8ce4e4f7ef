"""Runs the manual's examples, and writes what they print into its pages: `make docs`.

A `toml` block that starts with `# NAME.toml` is written to that file and checked. Each `$ estocade` line of a `console`
block is run, and may end with `| head -N` or `| tail -N`. The lines under it, if it has any, are what it prints.
"""

import os
import re
import shlex
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from saves.disk import folders
from tests.support.processes import estocade

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("README*.md")), ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(?:toml\n(?P<file># (?P<name>\S+\.toml)\n.*?)|console\n(?P<console>.*?))^```", re.M | re.S)
_COMMAND = re.compile(r"^(?P<line>\$ estocade .*\n)(?P<shown>(?:(?!\$ ).*\n)*)", re.M)


def as_it_runs(text: str) -> str:
    """Gives a page with what its examples print today. They run in the working folder."""
    return BLOCK.sub(_run_block, text)


def _run_block(block: re.Match[str]) -> str:
    if not block["name"]:
        return f"```console\n{_COMMAND.sub(_run_command, block['console'])}```"
    path = folders.config_file() if block["name"] == "config.toml" else Path(block["name"])
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(block["file"], encoding="utf-8")
    _printed(["check", str(path)])
    return block[0]


def _run_command(command: re.Match[str]) -> str:
    arguments = shlex.split(command["line"], comments=True)[2:]
    kept = slice(None)
    match arguments:
        case [*arguments, "|", "head", count]:
            kept = slice(-int(count))
        case [*arguments, "|", "tail", count]:
            kept = slice(int(count), None)
    lines = _printed(arguments)[kept]
    if not command["shown"]:
        return command["line"]
    return command["line"] + "".join(f"{line.rstrip()}\n" for line in lines)


def _printed(arguments: list[str]) -> list[str]:
    finished = estocade(*arguments)
    assert finished.returncode == 0, f"{arguments}: {finished.stderr}"
    return (finished.stdout + finished.stderr).splitlines()


def rewrite(page: Path) -> None:
    with (
        TemporaryDirectory() as home,
        chdir(home),
        patch.dict(os.environ, {"HOME": home, "LANG": "C.UTF-8"}, clear=True),
    ):
        page.write_text(as_it_runs(page.read_text(encoding="utf-8")), encoding="utf-8")


if __name__ == "__main__":
    for page in [Path(name).resolve() for name in sys.argv[1:]] or PAGES:
        rewrite(page)
