"""The overlay, measured in a real headless Chromium."""

import re
from pathlib import Path

import pytest

from tests.stream.scenes import battle, save
from tests.support.serving import Served
from tests.support.table import Table
from tui.stream import web

pytestmark = pytest.mark.slow

WIDE = (1920, 1080)
TALL = (1080, 1920)
# For each text that is drawn: itself, its colour, and that of the nearest ground behind it.
COLOURS = """[...document.querySelectorAll("main *")]
    .filter((each) => each.offsetWidth && each.firstChild?.nodeType == Node.TEXT_NODE)
    .map((each) => {
        let ground = each;
        while (getComputedStyle(ground).backgroundColor == "rgba(0, 0, 0, 0)") ground = ground.parentElement;
        return [each.textContent, getComputedStyle(each).color, getComputedStyle(ground).backgroundColor];
    })"""


def bloodied(size, language="en"):
    """No two foes are alike, and every kind of row and of event is there."""
    table = battle(size, language)
    foes = [each.name for each in table.fight.creatures if each.side == "foe"]
    table.run(*(f"effect Mark{chr(97 + index)} on {name}" for index, name in enumerate(foes)))
    table.run("grace 90 F by A", "set rolls=ask", "crit 14 B by E", "roll 2")
    return table


@pytest.mark.parametrize(
    ("scene", "size", "language"),
    [(battle, 6, "en"), (battle, 14, "fr"), (battle, 30, "en"), (bloodied, 14, "en"), (bloodied, 30, "fr")],
)
def test_it_covers_a_fifth_at_most_and_nothing_in_the_middle(browser, scene, size, language):
    with Served(save(scene(size, language)), "--lang", language) as served:
        browser.open(f"{served.url}overlay", WIDE)
        share, columns = browser.painted()
        assert 0.08 < share <= 0.2
        assert [x for x in columns if 0.2 * 1920 <= x < 0.8 * 1920] == []
        assert len(browser.shown(".pc")) == 4
        assert float(browser.style(".acting .name", "fontSize").removesuffix("px")) >= 23


def test_like_foes_are_folded_and_everyone_is_counted(browser):
    with Served(save(battle(30))) as served:
        browser.open(f"{served.url}overlay", WIDE)
        names = browser.shown(".name")
        assert {"Goblin ×17", "Hobgoblin ×5"} <= set(names)
        assert sum(int(name.partition("×")[2] or 1) for name in names) == 30
        save(bloodied(30))
        browser.wait_until(lambda: browser.shown(".more"))
        assert len(browser.shown(".name")) + int(browser.shown(".more")[0]) == 30


@pytest.mark.parametrize(("path", "size"), [("overlay", WIDE), ("overlay", TALL), ("", TALL)])
def test_whoever_acts_is_in_view_on_every_turn(browser, path, size):
    table = bloodied(30)
    table.run("set rolls=auto")
    with Served(save(table)) as served:
        browser.open(served.url + path, size)
        for _ in range(8):
            table.run(*["next"] * 4)
            save(table)
            browser.wait_until(lambda: browser.texts(".now b") == [table.json["turn"]])
            assert browser.shown(".acting .name") == [table.json["turn"]]


def contrast(one, other):
    """As WCAG defines it."""

    def luminance(colour):
        channels = [int(each) / 255 for each in re.findall(r"\d+", colour)[:3]]
        linear = [each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    darker, lighter = sorted((luminance(one), luminance(other)))
    return lighter / darker


@pytest.mark.parametrize(
    ("query", "sheet", "card"),
    [
        ("", "", "rgb(29, 32, 41)"),
        ("?look=light", "", "rgb(255, 252, 245)"),
        ("", ":root{--ground:#f6efdc;--card:#fffaf0;--ink:#221a10}", "rgb(255, 250, 240)"),
    ],
)
def test_every_text_is_readable_in_each_look_and_under_a_pale_sheet(browser, query, sheet, card):
    Path("mine.css").write_text(sheet)
    with Served(save(bloodied(8)), "--css", "mine.css") as served:
        for path in ("", "overlay"):
            browser.open(served.url + path + query, WIDE)
            assert {browser.style(row, "backgroundColor") for row in (".acting", ".dying", ".dead", ".turn")} == {card}
            colours = browser.value_of(COLOURS)
            assert len(colours) > 40
            assert [text for text, ink, ground in colours if contrast(ink, ground) < 4.5] == []


def test_every_colour_is_a_hook_and_nothing_needs_more_than_chromium_103():
    folder = Path(web.__file__).with_name("static")
    css = re.sub(r"/\*.*?\*/|--[a-z-]+: #\w+;", "", (folder / "page.css").read_text(), flags=re.DOTALL)
    assert re.findall(r"#\w{3,8}\b|rgba?\(|hsla?\(|\bwhite\b(?!-)|\bblack\b", css) == []
    scripts = "".join(path.read_text() for path in folder.glob("*.js"))
    assert re.findall(r":has\(|color-mix|@container|\d[dsl]v[hw]|subgrid|toSorted|groupBy", css + scripts) == []


def test_each_part_is_a_source_of_its_own(browser):
    kinds = (".pc", ".foe", ".now", ".event")
    wanted = {"order": [".pc", ".foe"], "party": [".pc"], "turn": [".now"], "events": [".event"]}
    with Served(save(battle(8))) as served:
        for part, shown in wanted.items():
            for size in ((400, 800), (1600, 800)):
                browser.open(f"{served.url}overlay?show={part}", size)
                assert [kind for kind in kinds if browser.shown(kind)] == shown
                assert browser.shown(".acting") or part != "order"
                assert browser.style("body", "backgroundColor") == "rgba(0, 0, 0, 0)"
        browser.open(f"{served.url}overlay?show=party", (1600, 250))
        assert browser.shown(".name") == ["Aldric", "Bérénice", "Tancrède", "Ysolde la Rousse"]


@pytest.mark.parametrize("width", [1600, 1530])
def test_the_partys_source_cuts_no_label_in_french(browser, width):
    cut = "[...document.querySelectorAll('.pc .label')].map((each) => each.scrollWidth > each.clientWidth)"
    with Served(save(battle(8, "fr")), "--lang", "fr") as served:
        browser.open(f"{served.url}overlay?show=party", (width, 200))
        assert browser.value_of(cut) == [False] * 8


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_a_critical_a_dying_save_and_a_death_each_have_their_moment(browser, motion):
    table = battle(6)
    table.run("set rolls=ask")
    browser.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-reduced-motion", "value": motion}])
    animations = []

    def wait_for(selector):
        save(table)
        browser.wait_until(lambda: browser.shown(selector))
        animations.append(browser.style(selector, "animationName"))
        return browser.shown(selector)

    with Served(save(table)) as served:
        browser.open(f"{served.url}overlay", WIDE)
        browser.wait_until("stream.readyState == 2")
        table.run("crit 14 B by E", "roll 2")
        assert wait_for(".fresh.critical") == ["Critical! Dire wolf hits Aldric for 14 (wounds 14 → 0)."]
        table.run("next")
        save(table)
        browser.wait_until(lambda: browser.shown(".now.saving") == ["dying save Aldric"])
        table.run("roll 3")
        assert wait_for(".fresh.save") == ["Aldric fails the dying save."]
        assert wait_for(".fresh.death") == ["Aldric dies."]
    assert animations == (["none"] * 3 if motion == "reduce" else ["strike", "heartbeat", "toll"])


def test_a_power_on_a_crowd_is_one_event_that_fits(browser):
    table = battle(14, "fr")
    table.run("temp 99 on all", "use fireball 10 dc 14 on all by A")
    with Served(save(table), "--lang", "fr") as served:
        browser.open(f"{served.url}overlay", WIDE)
        [told] = [text for text in browser.texts(".event") if "utilise" in text]
        assert all(name in told for name in ("Aldric", "Bérénice", "Gobelin 1–7"))
        assert browser.shown(".event") == [told]


@pytest.fixture
def moving(browser):
    browser.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-reduced-motion", "value": "no-preference"}])
    return browser


def five_pcs(language="en", more=""):
    names = ("Aldric", "Bérénice", "Malo", "Tancrède", "Ysolde la Rousse")
    pcs = ", ".join(f'{{name="{name}", side="pc", level=9, hp=140, con=14, initiative=9}}' for name in names)
    return Table(f'options={{rolls="players"}}\ncreature=[{pcs}]\n{more}', language=language)


def play_on_air(browser, table, *commands):
    """Gives the texts whose animation began."""
    browser.wait_until("stream.readyState == 2")
    browser.value_of("document.querySelector('main').id = 'before'")
    table.run(*commands)
    save(table)
    browser.wait_until("!document.querySelector('#before')")
    return browser.value_of("document.getAnimations().map((each) => each.effect.target.textContent)")


def test_each_moment_plays_once_as_saves_are_answered_one_at_a_time(moving):
    table = five_pcs(more='[[power]]\nname="Breath"\nsave="ref"\ndc=20\ndoes=["hit 20 fire"]\nsaved="half"')
    table.run("add ogre initiative=20", "set vitality=0 wounds=9 A", "next", "use breath ABCD")
    with Served(save(table)) as served:
        moving.open(f"{served.url}overlay", WIDE)
        play_on_air(moving, table, "roll 2 A")
        play_on_air(moving, table, "roll 2 A")
        assert "Aldric is dying." in moving.texts(".fresh:not([hidden])")
        for handle, name in zip("BCD", ("Bérénice", "Malo", "Tancrède"), strict=True):
            moved = play_on_air(moving, table, f"roll 30 {handle}")
            [fresh] = moving.texts(".fresh:not([hidden])")
            assert name in fresh and set(moved) <= {fresh}


def test_every_event_that_fits_is_kept_while_they_arrive(moving):
    table = five_pcs()
    table.run("set rolls=auto", "add skeleton", "add 4 orc", "next")
    table.roll_with(lambda sides: 3)
    with Served(save(table)) as served:
        moving.open(f"{served.url}overlay", WIDE)
        play_on_air(moving, table, "use fireball 5 dc 30 on foes by A")
        moving.wait_until("document.getAnimations().length == 0")
        assert len(moving.shown(".fresh.moment")) == len(moving.texts(".fresh.moment")) > 1


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_whole_party_keeps_its_places_when_one_falls(moving, language):
    places = "[...document.querySelectorAll('.pc')].map((each) => JSON.stringify(each.getBoundingClientRect()))"
    spilling = (
        "[...document.querySelectorAll('.pc')].filter((each) => each.scrollHeight > each.clientHeight + 1).length"
    )
    table = five_pcs(language)
    with Served(save(table), "--lang", language) as served:
        moving.open(f"{served.url}overlay?show=party", (1600, 200))
        before = moving.value_of(places)
        play_on_air(moving, table, "effect Bless on pcs", "effect prone E", "crit 14 E", "roll 2")
        assert len(moving.shown(".pc")) == 5 and moving.shown(".dying")
        assert (moving.value_of(places), moving.value_of(spilling)) == (before, 0)


@pytest.mark.parametrize("sheet", [":root { --card: transparent; }", ":root { --accent: navy; --foe: maroon; }"])
def test_banners_and_badges_keep_their_text_under_any_sheet(moving, sheet):
    Path("mine.css").write_text(sheet)
    with Served(save(bloodied(8)), "--css", "mine.css") as served:
        moving.open(f"{served.url}overlay", WIDE)
        for each in (".critical", ".fall", ".death", ".pc .handle", ".foe .handle"):
            assert "rgba" not in moving.style(each, "color")
            assert contrast(moving.style(each, "color"), moving.style(each, "backgroundColor")) > 4.5


def test_every_hook_of_the_manual_wins_over_our_own_rules(moving):
    manual = (Path(__file__).parents[2] / "docs/streaming.md").read_text().partition("| Hook |")[2].partition("\n\n")[0]
    hooks = set(re.findall(r"`(\.[a-z.-]+)`", manual))
    Path("mine.css").write_text("".join(f"{hook} {{ background: rgb(1, 2, 3); font-size: 9px; }}" for hook in hooks))
    with Served(save(bloodied(8)), "--css", "mine.css") as served:
        for path in ("", "overlay", "overlay?show=party"):
            moving.open(served.url + path, WIDE)
            used = [hook for hook in hooks if moving.texts(hook)]
            assert {".event", ".name", ".handle", ".turn"} <= set(used)
            styles = {(moving.style(hook, "backgroundColor"), moving.style(hook, "fontSize")) for hook in used}
            assert styles == {("rgb(1, 2, 3)", "9px")}


@pytest.mark.parametrize(("path", "size"), [("", (360, 740)), ("overlay", WIDE)])
def test_a_long_acting_name_and_a_pool_of_140_leave_their_neighbours_readable(moving, path, size):
    apart = """[...document.querySelectorAll(".label")].every((label) => label.scrollWidth <= label.clientWidth
        && label.nextElementSibling.getBoundingClientRect().left >= label.getBoundingClientRect().right + 2)"""
    table = five_pcs("fr")
    table.run('set name="Sire Aldric de Montfaucon-la-Tour, troisième du nom" A', "init 30 A", "init 20 D", "next")
    with Served(save(table), "--lang", "fr") as served:
        moving.open(served.url + path, size)
        assert (moving.shown(".then b"), moving.texts(".then .cut")) == (["Tancrède"], [])
        assert moving.value_of(apart)
