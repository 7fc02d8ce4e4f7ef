import re

import pytest

from docs import examples, reference, story
from docs.examples import PAGES, ROOT
from rules.systems import SYSTEMS
from tests.support.desk import Desk
from tests.support.table import example
from tui.commands.registry import commands_of
from tui.keymap import keymap
from tui.wording.words import Words

CARDS = {"en": ROOT / "docs/keys.md", "fr": ROOT / "docs/fr/touches.md"}

# What must have happened for a command's examples to make sense.
SETTING = {
    "roll": ["set rolls=ask", "{harm} A"],
    "act": ["init 40 B", "next", "roll all", "delay"],
    **{verb: ["init 40 A", "next", "roll all"] for verb in ("delay", "ready", "attack", "opportunity")},
    **{verb: ["{disable} A"] for verb in ("exert", "stabilise")},
    **{verb: ["lose 6 A", "sequela broken wrist, poignet A"] for verb in ("sequela", "recover")},
    **{verb: ["hit 1"] for verb in ("undo", "why")},
    "restore": ["drain 3 str", "drain 2 con permanent", "drain 1 levels"],
    "redo": ["hit 1", "undo"],
    "untend": ["tend"],
    "end": ["effect stunned", "effect Frenzy", "effect Frénésie"],
    "move": ["move down"],
}
_A_ACTS = ["init 40 A", "next", "roll all"]
_A_IS_A_WIZARD = "set class=wizard 9 int=18 prepared=fireball, web"
D20_SETTING = {
    "hit": ["set attacks=longbow +8 (1d8) or arc long +8 (1d8) on B", "init 40 B", "next", "roll all"],
    "confirm": [*_A_ACTS, "attack nat 20 H"],
    "damage": [*_A_ACTS, "attack =30 E"],
    **{verb: [_A_IS_A_WIZARD] for verb in ("prepare", "counterspell", "levelup")},
    "disarm": ["add fireball trap", "ajouter piège de boule de feu"],
}
HARM = {
    "vitality": {"harm": "crit 3", "disable": "set state=disabled"},
    "hit-points": {"harm": "check will 15", "disable": "set hp=-1 state=disabled"},
    "rhapsody": {"harm": "lose 1"},
}


def text_of(page):
    return page.read_text(encoding="utf-8")


def pages_with_examples():
    for page in PAGES:
        text = text_of(page)
        if examples.BLOCK.search(text):
            marks = [pytest.mark.slow] if "$ estocade forecast" in text else []
            yield pytest.param(page, id=page.name, marks=marks)


@pytest.mark.parametrize("page", list(pages_with_examples()))
def test_each_example_prints_what_its_page_shows(page):
    assert examples.as_it_runs(text_of(page)) == text_of(page), "run `make docs`"


def test_an_example_that_shows_the_wrong_thing_is_found():
    page = "```console\n$ estocade run a.toml --fresh 'add orc' 'dice 2' | tail -1\n{}\n```"
    assert examples.as_it_runs(page.format("2 = 3")) == page.format("2 = 2")


@pytest.mark.slow
@pytest.mark.parametrize("page", story.PAGES, ids=lambda page: page.name)
def test_the_narrated_fight_goes_as_it_is_told(page):
    steps = story.steps_of(page)
    assert len(steps) == len(re.findall(r"^\| `", text_of(page), re.M)), "a row was not read as a step"
    with story.opened(page) as terminal:
        for step in steps:
            for keys in step.keys:
                story.press(terminal, keys)
            story.wait_for_words(terminal, step.says)


@pytest.mark.parametrize("card", CARDS.values(), ids=CARDS)
def test_the_card_has_every_key(card):
    bound = {key for system in SYSTEMS for key in keymap(system)} - {" ", "tab"}
    assert sorted(key for key in bound if f"`{key}`" not in text_of(card)) == []


@pytest.mark.sample(1)
@pytest.mark.parametrize(("language", "page"), list(zip(CARDS, story.PAGES, strict=True)), ids=CARDS)
def test_every_example_on_the_card_acts(language, page):
    desk = Desk(examples.BLOCK.search(text_of(page))["file"], language=language)
    for command in ("init 40 A", "next", "roll all"):
        desk.session.run(command)
    start = len(desk.session.game.log)
    cells = re.findall(r"\| (`[^|]*`) \|$", text_of(CARDS[language]), re.M)
    assert len(cells) > 15
    for cell in cells:
        keys = "".join(re.findall(r"`([^`]*)`", cell))
        if keys.startswith("⏎"):
            desk.session.run("check will 15 B")
        before = len(desk.session.game.log)
        desk.send(keys.replace("⏎", "\r"))
        assert len(desk.session.game.log) == before + 1, keys
        while len(desk.session.game.log) > start:
            desk.session.run("undo")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_readme_leads_to_every_page():
    for page in PAGES:
        is_french = page.parent.name == "fr" or page.name == "README.md"
        readme = ROOT / ("README.fr.md" if is_french else "README.md")
        assert f"({page.relative_to(ROOT)})" in text_of(readme), page.name


def test_the_reference_is_that_of_the_registry():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), "run `make docs`"


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", pytest.param("fr", marks=pytest.mark.slow)])
@pytest.mark.parametrize("system", list(SYSTEMS))
def test_every_example_in_the_help_works(system, language):
    prep = example(system if language == "en" else f"{system}.fr")
    setting = SETTING if system == "rhapsody" else SETTING | D20_SETTING
    for verb, command in commands_of(system).items():
        for number, line in enumerate(Words(language, system)(f"example.{verb}").split(" · ")):
            session = Desk(prep, name=f"{verb}-{number}.toml").session
            for step in setting.get(verb, ()):
                session.run(step.format(**HARM[system]))
            if verb == "hit":  # its target is not the one who acts
                session.selection = tuple(each.id for each in session.game.fight.creatures if each.handle == "A")
            reply = session.run(line)
            assert reply.entry.events if command.action else reply.lines, line
            session.close()
