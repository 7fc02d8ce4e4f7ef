"""Words, numbers and tables of keys, as people type them."""

from fractions import Fraction

import pytest

from rules.notation import values
from rules.notation.keys import Key, Keys
from rules.notation.words import Vocabulary, fold, natural_order
from rules.refusal import Refusal, Refusals

VERBS = Vocabulary(
    "command", {"heal": "soigner", "hide": "cacher", "hit": "toucher", "set": "régler"}, {"cure": "heal"}
)
KEYS = Keys({"hp": Key(values.whole(1), "pv"), "flat_footed": Key(values.whole(), "dépourvu")})


@pytest.mark.parametrize("typed", ["coeur brise", "CŒUR BRISÉ", "cœur_brise\u0301", " Cœur\u00a0–\u00a0brisé "])
def test_words_ignore_case_accents_and_separators(typed):
    assert fold(typed) == "coeur brise"


def test_copies_sort_by_their_numbers():
    assert sorted(["Orc 10", "orc 2", "Ogre"], key=natural_order) == ["Ogre", "orc 2", "Orc 10"]


@pytest.mark.parametrize(("typed", "word"), [("HIT", "hit"), ("he", "heal"), ("REGLER", "set"), ("cure", "heal")])
def test_a_word_may_be_whole_begun_french_or_a_synonym(typed, word):
    assert VERBS.read(typed) == word


def test_french_never_changes_what_an_english_abbreviation_does():
    assert (VERBS.read("s"), VERBS.read("so")) == ("set", "heal")


def test_a_whole_word_wins_over_a_start_in_either_language():
    stats = Vocabulary("stat", {"fort": "vigueur", "str": "for, force", "strikes": ""})
    assert [stats.read(typed) for typed in ("for", "fo", "str", "stri")] == ["str", "fort", "str", "strikes"]


def test_a_short_form_is_a_spelling_of_its_word():
    conditions = Vocabulary("condition", {"staggered": "", "stunned": ""}, {"st": "stunned"})
    assert [conditions.candidates(typed) for typed in ("st", "s")] == [["stunned"], ["staggered", "stunned"]]


def test_an_ambiguous_start_lists_the_choices():
    with pytest.raises(Refusal) as refusal:
        VERBS.read("hi")
    assert refusal.value.facts["choices"] == ["hide", "hit"]


@pytest.mark.parametrize(
    ("written", "number"),
    [(7, 7), (7.0, 7), ("7", 7), ("+7", 7), (" + 7 ", 7), ("−7", -7), ("–7", -7), ("7,0", 7), ("1\u202f000", 1000)],
)
def test_whole_numbers(written, number):
    assert values.whole()(written) == number


@pytest.mark.parametrize(
    "written", [True, 7.5, "7,5", "1,000", "1.000", "", "seven", "½", "²", float("nan"), float("inf"), 1_000_001, [7]]
)
def test_what_is_not_a_whole_number_in_range_is_refused(written):
    with pytest.raises(Refusal):
        values.whole()(written)


@pytest.mark.parametrize(
    ("written", "number"),
    [(2, "2"), (0.5, "1/2"), ("½", "1/2"), ("1 / 3", "1/3"), (0.333, "1/3"), ("1,5", "3/2"), ("1¼", "5/4")],
)
def test_fractions_are_read_and_read_back(written, number):
    assert values.fraction(written) == values.fraction(values.fraction_text(Fraction(number))) == Fraction(number)


@pytest.mark.parametrize("written", [0, -1, "1/0", "1 5", True, "", "1/2/3", 1e300])
def test_what_is_not_a_positive_fraction_is_refused(written):
    with pytest.raises(Refusal):
        values.fraction(written)


def test_flags_are_english_french_or_digits():
    assert [values.flag(each) for each in (True, "Yes", "VRAI", 1, "non", "0")] == [True] * 4 + [False] * 2


def test_a_name_is_measured_as_it_will_be_saved():
    assert values.name("e\u0301" * 80) == "é" * 80
    with pytest.raises(Refusal, match="too-long"):
        values.name("\ufb2c" * 80)  # each is saved as three characters


def test_a_list_may_be_one_value_or_text_with_commas():
    read = values.several(values.whole())
    assert (read([1, "2"]), read("1, 2,"), read(1)) == ((1, 2), (1, 2), (1,))


def test_keys_come_back_in_english():
    assert KEYS.read({"PV": "7", "Flat-Footed": 12}) == {"hp": 7, "flat_footed": 12}


def test_every_fault_of_a_table_is_reported_and_no_key_is_guessed():
    with pytest.raises(Refusals) as refusal:
        KEYS.read({"hp": 1, "pv": 2, "flat": 3, "dépourvu": "x"})
    faults = {each.spelling: each.facts["cause"].key for each in refusal.value.causes}
    assert faults == {"pv": "value.twice", "flat": "value.unknown", "dépourvu": "value.not-whole"}
