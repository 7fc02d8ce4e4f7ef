"""Small fights on disk, for the tests of files."""

from contextlib import closing
from pathlib import Path

from rules.dice.rolling import fair_dice
from rules.refusal import Refusal
from saves.fights import loading, opening
from saves.fights.paths import locate
from saves.fights.store import Store
from saves.format.writer import pieces_of
from tests.support.processes import Terminal, estocade
from tui.config import read_config
from tui.session import Session
from tui.wording.words import Words

FORD = """title = "The ford"

[[creature]]
name = "Brakka"
side = "pc"
vitality = 9000
con = 14
initiative = 20

[[creature]]
name = "Orc"
vitality = 500
con = 12
initiative = 10
"""
PREP, SAVE, BACKUP = Path("ford.toml"), Path("ford.fight.toml"), Path("ford.fight.toml.bak")


def played(*commands, file=PREP):
    """Plays them in this process, which is quicker. The prep file is written first if need be."""
    if file == PREP and not PREP.exists():
        PREP.write_text(FORD)
    with closing(session_of(file)) as session:
        for command in commands:
            session.run(command)
        session.store.save()
        assert session.store.is_saved
        return session.game


def ran(*commands, file=PREP):
    """Plays them with `estocade run`, and gives its output."""
    if file == PREP and not PREP.exists():
        PREP.write_text(FORD)
    finished = estocade("run", file, *commands)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def refused(*arguments):
    finished = estocade(*arguments)
    assert (finished.returncode, finished.stdout) == (1, "")
    return finished.stderr


def lost(file=SAVE):
    """Gives the vitality that Brakka has lost."""
    return 9000 - next(each.vitality for each in loaded(file).fight.creatures if each.name == "Brakka")


def dashboard(*arguments):
    terminal = Terminal(*arguments, size=(160, 40))
    try:
        terminal.wait_for("Brakka")
    except BaseException:
        terminal.__exit__()
        raise
    return terminal


def edit(old, new, file=SAVE):
    """Replaces the first only, which is in the state and not in the history."""
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new, 1))


def line_of(text, file=SAVE):
    return next(number for number, line in enumerate(file.read_text().split("\n"), 1) if text in line)


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def bytes_of(game):
    return b"".join(pieces_of(game))


def loaded(file):
    return loading.load(locate(Path(file)), {}).game


def session_of(file):
    return Session(Store(opening.resume(locate(Path(file)), {})), read_config("en"), fair_dice(1))


def complaint(attempt, *arguments):
    """Gives the words of the refusal that this call must get."""
    try:
        attempt(*arguments)
    except Refusal as refusal:
        return Words().say(refusal)
    raise AssertionError("it was accepted")


def holds(new, old):
    """Says whether every value of the old table is in the new one, which may have more keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old
