"""Every kind of event and every message that the source names is in the catalogue, in both languages.

This reads the source. `conftest.py` also checks each event and warning as any test plays, whatever computed its name.
"""

import ast
import re
import tomllib
from functools import cache
from pathlib import Path

import pytest

from rules.systems import SYSTEMS
from tui.wording import LANGUAGES
from tui.wording.lookup import FOLDER, look_up

ROOT = Path(__file__).parents[1]
ANYTHING = "*"  # stands for what cannot be known without running the code
PREFIXES = {"tell": "log.", "warn": "", "Refusal": "", "Message": ""}
TUI_PREFIXES = PREFIXES | {"words": ""}  # only `tui` has a `Words`: an effect's `words` are its clauses'
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def called(call):
    return getattr(call.func, "attr", None) or getattr(call.func, "id", None)


def texts(node, function):
    """Gives each text that the expression may be."""
    match node:
        case ast.Constant(value=str() as text):
            return [text]
        case ast.IfExp():
            return texts(node.body, function) + texts(node.orelse, function)
        case ast.BoolOp():
            return [text for value in node.values for text in texts(value, function)]
        case ast.FormattedValue():
            return texts(node.value, function)
        case ast.JoinedStr():
            whole = [""]
            for part in node.values:
                whole = [start + text for start in whole for text in texts(part, function)]
            return whole
        case ast.Name() if function:
            found = [text for value in assigned(node.id, function) for text in texts(value, None)]
            return [text for text in found if text] or [ANYTHING]  # an empty one stands for no message
    return [ANYTHING]


def assigned(name, function):
    for node in ast.walk(function):
        if isinstance(node, ast.Assign) and any(getattr(target, "id", None) == name for target in node.targets):
            yield node.value


def keys_named_in(node, prefixes, function=None):
    """Gives each key with its line. A key may hold ANYTHING."""
    if isinstance(node, ast.Call) and node.args and called(node) in prefixes:
        for text in texts(node.args[0], function):
            if text != ANYTHING:
                yield prefixes[called(node)] + text, node.lineno
    for child in ast.iter_child_nodes(node):
        yield from keys_named_in(child, prefixes, node if isinstance(node, FUNCTIONS) else function)


@cache
def all_keys():
    files = FOLDER.rglob("*.toml")
    return {f"{path.stem}.{name}" for path in files for name in tomllib.loads(path.read_text(encoding="utf-8"))}


def is_worded(key, system):
    candidates = [key]
    if ANYTHING in key:
        pattern = re.compile(".*".join(map(re.escape, key.split(ANYTHING))))
        candidates = filter(pattern.fullmatch, all_keys())
    return any(all(look_up(each, language, system) for language in LANGUAGES) for each in candidates)


def is_worded_for(path, key):
    """A system's own code needs that system's wording, and the fight that they share needs every system's."""
    for system in SYSTEMS:
        if system.replace("-", "_") in path.parts:
            return is_worded(key, system)
    if path.parts[:2] == ("rules", "fight"):
        return all(is_worded(key, system) for system in SYSTEMS)
    return any(is_worded(key, system) for system in SYSTEMS)


def unworded(source, path):
    keys = keys_named_in(ast.parse(source), TUI_PREFIXES if path.parts[0] == "tui" else PREFIXES)
    return [f"{path}:{line}: {key}" for key, line in keys if not is_worded_for(path, key)]


@pytest.mark.sample(1)
@pytest.mark.parametrize("package", ["rules", "saves", "tui"])
def test_every_event_and_message_that_the_source_names_is_worded(package):
    paths = sorted((ROOT / package).rglob("*.py"))
    assert paths
    faults = [fault for path in paths for fault in unworded(path.read_text(encoding="utf-8"), path.relative_to(ROOT))]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("line", "key"),
    [
        ('play.tell("diez")', "log.diez"),
        ('play.tell("critical")', "log.critical"),  # Vitality words it, and Rhapsody does not
        ('play.tell("dies" if dead else "livs")', "log.livs"),
        ('kind = "diez"; play.tell(kind)', "log.diez"),
        ("""play.tell(f"charge-{'lands' if lands else 'fales'}")""", "log.charge-fales"),
        ('play.tell(f"charj-{result}")', "log.charj-*"),
        ('play.warn("rules.no-dice")', "rules.no-dice"),
        ('raise Refusal("rule.no_mental")', "rule.no_mental"),
    ],
)
def test_a_misspelt_key_is_found(line, key):
    path = Path("rules/rhapsody/sample.py")
    assert unworded(f"def rule(play):\n    {line}", path) == [f"{path}:2: {key}"]
