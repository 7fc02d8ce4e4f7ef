"""Each limit is met and then refused. The app never writes a save that it would refuse to open."""

from contextlib import closing, suppress

import pytest

from rules.refusal import Refusal
from saves.fights import opening
from saves.format import writer
from tests.support.fights import FORD, PREP, SAVE, bytes_of, complaint, edit, loaded, lost, played, session_of

ORCS = '[[creature]]\nname = "Orc"\nnpc = true\ncon = 12\n'
ODD_TEXTS = (
    *(
        "null",
        "true",
        "5",
        "-",
        '"',
        "'''",
        "\\",
        "\\n[[log]]\\n",
        "a\n[end]\nb",
        "a\r\nb\rc",
        "\x00\x01\x1a\x1b\x7f\x85",
    ),
    *("\ufeffx", "\u2028\u202e", "👩\u200d🔧", "e\u0301" * 40, "\ufb2c" * 80, "ß" * 80, "\udcff", "Ã©", "[" * 30),
    *(".".join("a" * 30), "“x”", "{x}"),
)


@pytest.mark.slow
def test_a_fight_holds_a_thousand_creatures():
    PREP.write_text(f"{ORCS}count = 1000\n")
    assert len(played("hit 1 A").fight.creatures) == len(loaded(SAVE).fight.creatures) == 1000
    assert "the limit is 1000" in complaint(played, "add orc")


@pytest.mark.sample(4)
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ORCS * 1001, "line 4001: Too many creatures"),
        (f"{ORCS}count = 1001", "not between 1 and 1000"),
        (f"{ORCS}count = 600\n" * 2, "line 10: Orc: count: Too many creatures"),
        (f'{ORCS}sneak = "1001d6"', "1000 dice of 1000 sides"),
        (f'{ORCS}sneak = "1d1001"', "1000 dice of 1000 sides"),
        (ORCS.replace("Orc", "n" * 81), "the limit is 80 characters"),
        (f'{ORCS}notes = "{"n" * 4001}"', "the limit is 4000 characters"),
        (f'{ORCS}notes = "{"n" * 9000}"\n' * 20, "4000 characters"),
        (f"{ORCS}hp = {'9' * 5000}", "line 5: Orc: hp: "),
        (f"{ORCS}hp = 0x{'f' * 5000}", "line 5: Orc: hp: "),
        ("a = " + "[" * 500_000, "nested too deeply"),
        ("a = " + "{a=" * 21, "nested too deeply"),
        ("a." * 5000 + "a = 1", "nested too deeply"),
        ("[" * 5000, "nested too deeply"),
        ("[[a]]\n" * 200_000, "too many values"),
        ("a = [" + "1," * 200_000 + "]", "too many values"),
        ("a = " + "“" * 500_000, "too long"),
        ("a" * 500_000, "too long"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_prep_file_past_a_limit_is_refused(text, cause):
    PREP.write_text(text)
    assert cause in complaint(loaded, PREP).replace(",000", "000")


@pytest.mark.parametrize("line", ["a = " + "[" * 5000, "a = " + "{a=" * 5000, "a." * 5000 + "a = 1"], ids=len)
def test_a_save_that_is_nested_too_deeply_is_refused(line):
    played("hit 1 A")
    edit("format = 3\n", f"format = 3\n{line}\n")
    assert "line 2: It is nested too deeply" in complaint(loaded, SAVE)


@pytest.mark.parametrize(("bulk", "cause"), [("[[a]]\n", "“a” is not a known key"), ("aaaaaa", "too long")])
def test_a_large_save_of_nonsense_is_refused_at_its_first_line(bulk, cause):
    SAVE.write_text(f"format = 1\n{bulk * 200_000}\n[end]\n")
    message = complaint(loaded, SAVE)
    assert message.startswith(f"{SAVE}, line 2: ")
    assert cause in message


@pytest.mark.slow
def test_a_file_may_be_32_megabytes_and_no_more():
    PREP.write_text(FORD.ljust(32 * 2**20, "#"))
    assert len(loaded(PREP).fight.creatures) == 2
    with PREP.open("a") as file:
        file.write("#")
    assert "the limit is 32 MB" in complaint(loaded, PREP)


def test_a_rest_may_last_a_year_and_no_more():
    assert played("rest 365 days").fight.clock == 365 * 24 * 600
    assert "365" in complaint(played, "rest 366 days")


def test_the_longest_name_and_note_fit_with_a_copys_number():
    name = "é" * 80
    notes = "\\U0001F600" * 4000
    PREP.write_text(ORCS.replace("Orc", name) + f'count = 12\nside = "pc"\nnotes = "{notes}"')
    played("hit 1 A", "new Next")
    assert {(each.name, len(each.notes)) for each in loaded("next").fight.creatures} >= {(f"{name} 12", 4000)}


@pytest.mark.sample(2)
@pytest.mark.parametrize("text", ODD_TEXTS, ids=lambda text: ascii(text[:12]))
def test_odd_text_is_refused_or_saved_and_read_back(text):
    played("hit 1 A")
    with closing(session_of(PREP)) as session:
        for command in (
            "note {}",
            "note " + "{0}" * 50,
            "set alias={}",
            "set name={}",
            "effect {} 3",
            "hit 1",
            "new {}",
        ):
            with suppress(Refusal):
                session.run(command.replace("{0}", text).replace("{}", text))
            session.store.save()
            assert session.store.is_saved
            again = loaded(session.store.path)
            assert (again.fight, list(again.log)) == (session.game.fight, list(session.game.log))


def test_an_action_whose_result_could_not_be_read_back_is_refused():
    played("hit 1 A")
    edit("format = 3\n", f"format = 3\nclock = {10**12}\n")
    before = SAVE.read_bytes()
    assert "could not be saved" in complaint(played, "wait 1h")
    assert SAVE.read_bytes() == before


def test_as_many_effects_as_a_creature_may_have_are_read_back():
    played(*(f"effect Mark{'x' * number} 9 attack+1 A" for number in range(50)))
    assert "50" in complaint(played, "effect More A")
    assert len(loaded(SAVE).fight.creatures[0].effects) == 50


def test_near_the_size_limit_old_undo_steps_go_first_and_then_actions_are_refused(monkeypatch):
    for module in (writer, opening):
        monkeypatch.setattr(module, "LARGEST_FILE", 3000)
    assert "new TITLE" in complaint(lambda: [played("hit 1 A") for _ in range(100)])
    game = loaded(SAVE)
    assert len(bytes_of(game)) <= 3000
    assert 0 < len(game.undos) < len(game.log)


@pytest.mark.sample(1)
@pytest.mark.parametrize("limit", range(3000, 3300, 60))
def test_at_the_size_limit_undo_and_new_still_work(monkeypatch, limit):
    for module in (writer, opening):
        monkeypatch.setattr(module, "LARGEST_FILE", limit)
    assert "new TITLE" in complaint(lambda: [played("hit 1 A") for _ in range(100)])
    actions = len(loaded(SAVE).log)
    played("undo")
    assert (lost(), len(loaded(SAVE).log)) == (actions - 1, actions - 1)
    assert SAVE.stat().st_size <= limit
    played("new Next")
    assert lost("next") == actions - 1
