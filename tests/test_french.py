"""French as it is shown: number, contraction, gender and the nouns that English leaves out."""

import re
import tomllib

import pytest

from rules.d20.numbers.conditions import CONDITIONS
from rules.notation.french import after
from tests.support.desk import Desk
from tests.support.processes import estocade
from tui.wording.lookup import FOLDER
from tui.wording.words import Words

FRENCH = Words("fr")
NAMES = "who|by|target|actor|last_target|creature|effect|power"
# These facts are limits or sizes of dice, and are never 0 or 1.
ALWAYS_PLURAL = {"most", "longest", "days", "sides", "dice"}
INVARIABLE = {"succès", "dans", "sans", "sous", "pas", "plus", "fois", "puis", "vers", "vous", "mais", "après"}
NO_NOUNS = {"des", "les", "ses", "aux"}


def french_lines():
    for path in sorted(FOLDER.rglob("*.toml")):
        for name, entry in tomllib.loads(path.read_text(encoding="utf-8")).items():
            yield f"{path.relative_to(FOLDER)}: {name}", entry["fr"]


def shown(key, **facts):
    return FRENCH(key, **facts).replace("\u00a0", " ")


@pytest.mark.parametrize(
    ("name", "after_de", "after_a"),
    [
        ("Brakka", "de Brakka", "à Brakka"),
        ("Élise", "d’Élise", "à Élise"),
        ("Le bourreau", "du bourreau", "au bourreau"),
        ("Les Ombres", "des Ombres", "aux Ombres"),
        ("La sorcière", "de la sorcière", "à la sorcière"),
        ("L’ogre", "de l’ogre", "à l’ogre"),
        ("Un inconnu", "d’un inconnu", "à un inconnu"),
        ("Léon", "de Léon", "à Léon"),
        ("Lestat", "de Lestat", "à Lestat"),
        ("Le", "de Le", "à Le"),
        ("héroïsme", "d’héroïsme", "à héroïsme"),
        ("Harpie", "de Harpie", "à Harpie"),
    ],
)
def test_a_preposition_joins_a_name(name, after_de, after_a):
    assert (after("de", name), after("à", name)) == (after_de, after_a)


def test_no_line_puts_a_bare_preposition_before_a_name():
    bare = re.compile(rf"\b(de|à) \{{({NAMES})[:}}]", re.IGNORECASE)
    assert [where for where, text in french_lines() if bare.search(text)] == []


def test_no_line_puts_a_fixed_plural_after_a_count():
    faults = [
        (where, word)
        for where, text in french_lines()
        for fact, word in re.findall(r"\{(\w+)\} (?:non )?([a-zéèêâû]+[sx])\b", text)
        if fact not in ALWAYS_PLURAL and word not in INVARIABLE | NO_NOUNS
    ]
    assert faults == []


def test_no_line_makes_an_adjective_agree_with_a_creature():
    agreeing = re.compile(r"\{(who|by|actor|target)\} (est|n’est pas|n’est plus|devient|reste) \w+(é|ant|u|i|ort)\b")
    assert [where for where, text in french_lines() if agreeing.search(text)] == []


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_condition_never_agrees_with_its_bearer(condition):
    said = shown("log.effect", who="Élise", effect=condition).removeprefix("Élise : ")
    assert said.startswith("état ") or said in ("sans défense.", "invisible.", "à terre.", "en fuite.")


@pytest.mark.parametrize(
    ("key", "facts", "text"),
    [
        ("log.turn", {}, "Au tour du bourreau."),
        ("log.swings-left", {"count": 1}, "Il reste 1 attaque au bourreau."),
        ("log.knocked-out", {"nonlethal": 1, "pools": 0}, "1 dégât non létal pour 0 point restant."),
        ("log.knocked-out", {"nonlethal": 9, "pools": 2}, "9 dégâts non létaux pour 2 points restants."),
        ("log.takes-hit", {"damage": 5, "types": "fire"}, "subit 5 dégâts de feu"),
        ("log.takes-hit", {"damage": 1, "types": "acid"}, "subit 1 dégât d’acide"),
        (
            "log.takes-hit",
            {"damage": 9, "types": "silver", "extras": {"cold": 4}},
            "dégâts (argent), dont 4 de froid",
        ),
        ("log.effect", {"effect": "Brûlure", "damage": "1d6", "types": "fire"}, "1d6 dégâts de feu par round."),
        ("log.effect", {"effect": "Saignée", "damage": "1"}, "Saignée, 1 dégât par round."),
        ("log.effect", {"effect": "Garde", "dr": "5/cold iron and good or silver"}, "5/fer froid et bien ou argent."),
        ("log.drained", {"amount": 1, "ability": "int"}, "perd 1 point d’Intelligence"),
        ("rule.cannot-act", {"condition": "unconscious"}, "ne peut pas agir : état inconscient"),
        ("rule.cannot-act", {"condition": "dead"}, "ne peut pas agir : état mort"),
    ],
)
def test_a_line_as_it_is_shown(key, facts, text):
    assert shown(key, who="Le bourreau", **facts).endswith(text)


def test_an_item_is_named_after_its_spell():
    assert "Potion d’héroïsme" in estocade("powers", "show", "potion d’héroïsme", "--lang", "fr").stdout


def test_an_effect_ends_by_the_french_name_that_is_shown():
    estocade("run", "a.toml", "--fresh", "add orc", 'effect "lost level" A')
    finished = estocade("run", "a.toml", "fin niveau perdu", "--lang", "fr")
    assert finished.stdout.replace("\u00a0", " ") == "Orc : fin de l’effet « niveau perdu ».\n"


def test_players_read_a_condition_that_agrees_with_anyone():
    estocade("run", "a.toml", "--fresh", "add Élise side=pc hp=9 con=9", "effect stunned A")
    assert "état assommé" in estocade("log", "a.toml", "--public", "--lang", "fr").stdout


def test_a_phrase_that_several_creatures_share_has_no_verb():
    desk = Desk("", language="fr")
    desk.type(":add 2 orc\r:set foes_die_at_zero=true\r")
    assert "Orc 1, 2 : la mort" in desk.type("50 AB\r")


@pytest.mark.parametrize("turn", [r"\babat\b", r"passe(nt)?}? à l’état", r"fait un effort", r"une Blessure\b"])
def test_no_line_has_a_turn_that_reads_as_a_translation(turn):
    assert [where for where, text in french_lines() if re.search(turn, text, re.IGNORECASE)] == []
