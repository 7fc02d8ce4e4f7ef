"""Seats at a real table: the GM in a pty, and phones that are Chromium or plain HTTP clients."""

import signal
import stat
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path

import pytest

from saves.disk import folders
from tests.support.processes import Terminal, estocade, state_of
from tests.support.seats import RemotePhone, party
from tests.support.serving import Served

pytestmark = pytest.mark.slow

FORD = Path("ford.toml")
PHONE = (360, 740)
NAMES = ("Ayla", "Bo", "Cy", "Di", "Eve")
TOO_SMALL = """[...document.querySelectorAll("button, input, select")].filter((each) => {
    const box = each.getBoundingClientRect();
    return box.width && (box.width < 44 || box.height < 44 || box.right > innerWidth);
}).map((each) => each.outerHTML)"""


def five_at_the_table(rolls):
    """Each PC owes that many saves, and takes 1 damage for each."""
    pcs = ", ".join(f'{{name="{name}", side="pc", level=9, hp=90, con=12, ref=0}}' for name in NAMES)
    FORD.write_text(f'system="hit-points"\ncreature=[{pcs}, {{name="Hag", hp=900, con=10}}]')
    assert estocade("run", FORD, *["hit 2 fire ref 10 ABCDE by F"] * rolls).returncode == 0


def hit_points():
    return {each["name"]: each["hp"]["current"] for each in state_of(FORD)["creatures"]}


def tap(browser, selector):
    browser.wait_until(lambda: browser.texts(selector) and not browser.texts("[aria-busy]"))
    time.sleep(0.45)  # a card that has just appeared takes no tap
    browser.tap(selector)


def test_a_player_rolls_proposes_and_ends_the_turn_with_a_thumb(browser):
    FORD.write_text(party())
    with Served(FORD, "--seats") as served, Terminal(FORD) as gm:
        ayla = RemotePhone(served, "Ayla")
        gm.wait_for("Hag")
        browser.open(ayla.url, PHONE)
        browser.value_of("navigator.vibrate = () => window.buzzes = (window.buzzes ?? 0) + 1")
        tap(browser, "[value='attack longsword']")
        gm.type("n:use cinders AB by E\r")
        tap(browser, "[name=rolled]")
        browser.call("Input.insertText", text="17")
        assert RemotePhone(served, "Bo").post("roll", {"id": 2, "total": 3})[0] == 200
        browser.wait_until(lambda: "Bo for 10" in browser.texts(".events")[0])  # what was typed outlasts an update
        assert browser.value_of(TOO_SMALL) == []
        nodes = browser.call("Accessibility.getFullAXTree")["nodes"]
        controls = [each for each in nodes if each["role"]["value"] in ("button", "spinbutton", "radio", "checkbox")]
        assert len(controls) > 10 and all(each["name"]["value"] for each in controls)
        tap(browser, "[data-rolled=total]")
        browser.wait_until(lambda: browser.texts("#standing b") == ["45"])
        assert browser.value_of("buzzes") >= 2

        tap(browser, "[value=Crone]")
        tap(browser, ".extras:enabled [name=numbers]")
        browser.call("Input.insertText", text="15")
        tap(browser, ".send")
        gm.wait_for("Ayla proposes: attack longsword nat 15")
        while "proposes" in gm.text:  # the key is refused until the GM has had time to read
            gm.type("t")
            time.sleep(0.5)
            while gm.read(0.1):
                pass
        tap(browser, ".for-me")
        browser.wait_until(lambda: "Ayla hits Crone" in browser.texts(".events")[0])
        tap(browser, ".end")
        gm.wait_for("Bo's turn")
        assert ayla.path[6:].encode() not in gm.received
    asked = [each["params"]["request"] for each in browser.events if each["method"] == "Network.requestWillBeSent"]
    assert all(each["url"].startswith((served.url, "data:")) for each in asked)
    assert not any(ayla.path in each["headers"].get("Referer", "") for each in asked)
    assert "Runtime.exceptionThrown" not in str(browser.events)


def test_a_tap_made_while_the_server_is_away_is_played_once_when_it_is_back(browser):
    five_at_the_table(rolls=2)
    with Served(FORD, "--seats") as served:
        browser.open(RemotePhone(served, "Ayla").url, PHONE)
        tap(browser, "[name=rolled]")
        browser.call("Input.insertText", text="30")
    tap(browser, "[data-rolled=total]")
    browser.tap("[data-rolled=total]")
    browser.wait_until(lambda: browser.texts("#receipt") == ["Sending…"])
    with Served(FORD, "--seats", port=served.port):
        browser.wait_until(lambda: browser.texts("#standing b") == ["89"] and not browser.texts("[aria-busy]"))
        assert len(browser.texts("[data-do=roll]")) == 1
        estocade("seats", FORD, "--reset", "Ayla")
        browser.wait_until(lambda: browser.texts("#seat") == ["This link opens no seat. Ask the GM for yours."])
    assert hit_points()["Ayla"] == 89


def answer_all(phone, told):
    """As the page does, it sends a tap again until it is answered."""
    for owed in phone.state["pending"]:
        body = {"id": owed["id"], "total": 30, "tap": f"{owed['id']:020}"}
        status = None
        while status in (None, 429, 503):
            time.sleep(0.05)
            with suppress(OSError, HTTPException):
                status = phone.post("roll", body)[0]
        assert status == 200
        told.append(owed["id"])


def test_five_seats_answer_at_once_while_the_gm_types():
    five_at_the_table(rolls=6)
    with Served(FORD, "--seats") as served, Terminal(FORD) as gm, ThreadPoolExecutor(5) as pool:
        gm.wait_for("Hag")
        gm.type("F")
        answering = [pool.submit(answer_all, RemotePhone(served, name), []) for name in NAMES]
        for key in "12\r" * 20:
            gm.type(key)
            gm.read(0.02)
        for each in answering:
            each.result()
        gm.type(":note finished\r")
        gm.wait_for("Hag: finished")
        door = folders.spare_folder() / f"{gm.process.pid}.socket"
        assert stat.S_IMODE(door.stat().st_mode) == 0o600
        gm.type("q")
        assert (gm.wait_for_exit(), door.exists()) == (0, False)
    assert hit_points() == dict.fromkeys(NAMES, 84) | {"Hag": 660}


@pytest.mark.parametrize("victim", ["server", "dashboard"])
def test_nothing_that_a_phone_was_told_is_done_is_lost_or_played_twice_after_a_kill(victim):
    five_at_the_table(rolls=8)
    told = []
    with Served(FORD, "--seats") as served, Terminal(FORD) as gm, ThreadPoolExecutor(5) as pool:
        gm.wait_for("Hag")
        answering = [pool.submit(answer_all, RemotePhone(served, name), told) for name in NAMES]
        while len(told) < 10 and not all(each.done() for each in answering):
            gm.read(0.002)
        (served if victim == "server" else gm).process.send_signal(signal.SIGKILL)
        done = set(told)
        assert done.isdisjoint(each["id"] for each in state_of(FORD)["pending"])
        served.__exit__()
        with Served(FORD, "--seats", port=served.port):
            while not all(each.done() for each in answering):
                gm.read(0.05)
        for each in answering:
            each.result()
    assert hit_points() == dict.fromkeys(NAMES, 82) | {"Hag": 900}


def test_a_run_that_waits_for_commands_takes_the_taps_meanwhile():
    five_at_the_table(rolls=1)
    with Served(FORD, "--seats") as served, Terminal("run", FORD) as gm:
        gm.type("hit 3 F\r")
        gm.wait_for("897")
        answer_all(RemotePhone(served, "Ayla"), [])
        gm.type("hit 3 A\r\x04")
        assert gm.wait_for_exit() == 0
    assert hit_points()["Ayla"] == 86
