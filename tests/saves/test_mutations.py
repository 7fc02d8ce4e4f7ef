"""Random and mutated input gives a value or a refusal that can be worded, never a traceback."""

import copy
import datetime
import tomllib
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from rules.dice.formula import read_formula
from rules.fight.public import public_view
from rules.refusal import Refusal
from saves.format.reader import read_save
from saves.prep.prep_file import read_prep
from saves.text.decoding import decode
from saves.text.document import Document
from tests.support.fights import PREP, SAVE, bytes_of, loaded, session_of
from tests.support.needs import sizes
from tests.support.random_play import SYSTEMS, random_command
from tests.support.table import Table, example
from tui.dashboard.panes import creature, initiative, log
from tui.reports.as_json import fight_json
from tui.reports.as_markdown import whole_log
from tui.reports.as_text import board_text, fight_text
from tui.stream.board import board_of
from tui.wording.words import Words

LONG_TRIES = 3000
each_size = pytest.mark.parametrize("tries", sizes(30, 120, LONG_TRIES))
FROZEN = sorted(Path(__file__).with_name("frozen").rglob("*.toml"))
each_frozen_save = pytest.mark.parametrize("save", FROZEN, ids=lambda path: f"{path.parent.name}-{path.stem}")
SCRAPS = (*"[]{}=,.\"'#\\\n\t\0 -+/x“”«»’½−é\u00a0²٣", '"""', "[[", "9" * 30, "1d6", "true", "0", "\ufeff", " on ", "%")
DELETED = object()
WRONG_VALUES = (
    *(DELETED, "", "x", "A", -1, 0, 3, 10**12, 10**30, 1.5, float("nan"), True),
    *([], [0], ["x"], [{}], {}, {"x": 1}, datetime.date(2020, 1, 1)),
)


@contextmanager
def refusal_or_nothing():
    try:
        yield
    except Refusal as refusal:
        assert all(Words(language).knows(refusal.key) and Words(language).say(refusal) for language in ("en", "fr"))


def mutated(text, random):
    for _ in range(random.randint(1, 3)):
        at, other = random.randrange(len(text) + 1), random.randrange(len(text) + 1)
        scrap = random.choice((random.choice(SCRAPS), "", text[other : other + 20]))
        text = text[:at] + scrap + text[at + random.choice((0, 0, 1, 5)) :]
    return text


def fields(table, path=()):
    for key, value in table.items() if isinstance(table, dict) else enumerate(table):
        yield (*path, key)
        if isinstance(value, dict | list):
            yield from fields(value, (*path, key))


def retyped(table, path, value):
    holder = table = copy.deepcopy(table)
    for key in path[:-1]:
        holder = holder[key]
    if value is DELETED:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    return table


def look_at(session):
    game, words = session.game, session.words
    fight_json(game.fight)
    list(fight_text(words, game.fight))
    list(whole_log(words, game.log))
    list(board_text(board_of(words, public_view(game.system, game.fight, game.log, events=None))))
    initiative.pane(words, game.fight, session.selection, 48, "i", range(99))
    creature.pane(words, game.fight, next(iter(session.context.selected), None), 28)
    log.pane(words, game, [], 0, 80, 6)


def play_on(file):
    """Whether it was accepted. If so it can be shown and played, and what that saves can be opened."""
    session = None
    with refusal_or_nothing():
        session = session_of(file)
    if session is None:
        return False
    with closing(session):
        look_at(session)
        for command in ("why", "redo", "why", "roll all", "next", "attack A", "rest night", *["undo"] * 9):
            with refusal_or_nothing():
                session.run(command)
        look_at(session)
        assert opens(bytes_of(session.game)).fight == session.game.fight
        with refusal_or_nothing():
            session.run("new Next")
    return True


def opens(data):
    try:
        return read_save(data, SAVE)
    except Refusal as refusal:
        raise AssertionError(refusal) from None


@pytest.mark.slow
@given(st.text("0123456789dD%+-− x٣", max_size=14) | st.text(max_size=8))
def test_dice_are_refused_or_read_back_from_their_own_text(text):
    with refusal_or_nothing():
        formula = read_formula(text)
        assert read_formula(str(formula)) == formula


@given(st.binary(max_size=40) | st.lists(st.sampled_from((*SCRAPS, "a", "a = "))).map(lambda x: "".join(x).encode()))
def test_any_bytes_are_a_document_or_a_refusal(data):
    with refusal_or_nothing():
        assert isinstance(Document(PREP, decode(data, PREP)).table, dict)


_KEYS = st.text(max_size=5)
_VALUES = st.recursive(
    st.text() | st.integers(-(10**15), 10**15) | st.booleans(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner, max_size=3),
    max_leaves=6,
)


@pytest.mark.slow
@given(st.dictionaries(st.sampled_from(("a", "b", "é", "c d", "e.f")), _VALUES, max_size=4), st.booleans())
def test_mending_changes_nothing_in_sound_toml(table, is_multiline):
    text = "".join(tomli_w.dumps({key: [[value]]}, multiline_strings=is_multiline) for key, value in table.items())
    assert Document(PREP, text).table == tomllib.loads(text)


@pytest.mark.sample(1)
@pytest.mark.parametrize("system", SYSTEMS)
@each_size
def test_a_mutated_prep_file_is_a_fight_or_a_refusal(system, tries):
    random = Random(1)
    for _ in range(tries):
        PREP.write_text(mutated(example(system), random), encoding="utf-8")
        with refusal_or_nothing():
            game = loaded(PREP)
            assert opens(bytes_of(game)).fight == game.fight


@pytest.mark.slow
@pytest.mark.parametrize("system", SYSTEMS)
@each_size
def test_a_prep_file_with_any_field_deleted_or_retyped_is_a_fight_or_a_refusal(system, tries):
    table, random = tomllib.loads(example(system)), Random(2)
    for _ in range(tries):
        text = tomli_w.dumps(retyped(table, random.choice(list(fields(table))), random.choice(WRONG_VALUES)))
        with refusal_or_nothing():
            assert fight_json(read_prep(text, PREP, {}, read_party=None).fight)["system"] in SYSTEMS


@pytest.mark.slow
@each_frozen_save
@each_size
def test_a_mutated_save_can_be_played_or_is_refused(save, tries):
    text, random = save.read_text(encoding="utf-8"), Random(3)
    outcomes = set()
    for done in range(tries * 3):
        if done >= tries // 3 and len(outcomes) == 2:  # a few mutations may all be refused
            break
        SAVE.write_text(mutated(text, random), encoding="utf-8")
        outcomes.add(play_on(SAVE))
    assert outcomes == {True, False}


@pytest.mark.slow
@each_frozen_save
@each_size
def test_a_save_with_any_field_deleted_or_retyped_can_be_played_or_is_refused(save, tries):
    table = tomllib.loads(save.read_text(encoding="utf-8"))
    kinds = {tuple(key if isinstance(key, str) else 0 for key in path): path for path in fields(table)}
    cases = [(path, value) for path in kinds.values() for value in WRONG_VALUES]
    outcomes = set()
    for path, value in cases if tries == LONG_TRIES else Random(4).sample(cases, tries // 2):
        SAVE.write_text(tomli_w.dumps(retyped(table, path, value)), encoding="utf-8")
        outcomes.add(play_on(SAVE))
    assert outcomes == {True, False}


@pytest.mark.sample(1)
@pytest.mark.parametrize("system", SYSTEMS)
@each_size
def test_a_mutated_command_is_played_or_refused(system, tries):
    table, random = Table(example(system)), Random(5)
    for _ in range(tries * 3):
        line = random_command(table, random)
        with refusal_or_nothing():
            table.run(line if random.random() < 0.2 else mutated(line, random))
    assert opens(bytes_of(table.game)).fight == table.fight
