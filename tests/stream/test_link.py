"""The page in a real headless Chromium, over a link that is crowded, tunnelled, late or lost."""

import signal
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from tests.ssh.server import Server
from tests.stream.scenes import battle, save
from tests.support.needs import program
from tests.support.serving import Served

pytestmark = pytest.mark.slow


def follows(browser, table):
    """Passes the turn, and waits for the page to show it."""
    table.run("next")
    save(table)
    browser.wait_until(lambda: browser.texts(".now b") == [table.json["turn"]])


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def test_a_frozen_server_brings_the_notice_even_on_the_overlay_and_its_return_clears_it(browser):
    table = battle(6)
    with Served(save(table)) as served:
        browser.open(f"{served.url}overlay")
        follows(browser, table)
        assert browser.shown(".offline") == []
        served.process.send_signal(signal.SIGSTOP)
        browser.wait_until(lambda: browser.shown(".offline") == ["Reconnecting…"])
        assert browser.style("main", "filter") == "grayscale(1)"
        served.process.send_signal(signal.SIGCONT)
        follows(browser, table)
        assert (browser.shown(".offline"), browser.style("main", "filter")) == ([], "none")


def test_an_eighth_tab_follows_the_fight(browser):
    table = battle(6)
    with Served(save(table)) as served, ExitStack() as tabs:
        for _ in range(8):
            tabs.enter_context(browser.another_tab()).open(served.url, (400, 300))
        follows(browser, table)


def test_where_no_socket_gets_through_the_stream_does(browser):
    table = battle(6)
    browser.call("Page.enable")
    browser.call("Page.addScriptToEvaluateOnNewDocument", source="window.WebSocket = class { close() {} }")
    with Served(save(table)) as served:
        browser.open(served.url)
        follows(browser, table)


def test_a_page_that_slept_through_a_restart_catches_up_when_it_wakes(browser):
    table = battle(6)
    with Served(save(table)) as served:
        browser.open(served.url, (390, 844))
        follows(browser, table)
        browser.call("Page.setWebLifecycleState", state="frozen")
    table.run("hit 5 A by E", "next")
    with Served(save(table), port=served.port):
        assert browser.texts(".now b") != [table.json["turn"]]
        browser.call("Page.setWebLifecycleState", state="active")
        browser.wait_until(lambda: browser.texts(".now b") == [table.json["turn"]])
        assert browser.texts(".fresh") == browser.shown(".offline") == []
        follows(browser, table)


def test_the_launcher_opened_before_the_server_turns_into_the_overlay(browser):
    table = battle(6)
    launcher = Path("launcher.html").resolve()
    with Served(save(table)) as served:
        launcher.write_text(served.text("/launcher?show=turn&look=light"))
    browser.open(launcher.as_uri())
    browser.wait_until(lambda: browser.value_of("1") and "Network.loadingFailed" in str(browser.events))
    assert browser.painted()[0] == 0
    with Served(save(table), port=served.port):
        browser.wait_until(f"location.href == '{served.url}overlay?show=turn&look=light'")
        follows(browser, table)


def test_the_launcher_works_as_obs_serves_a_local_file_and_later_waits_for_the_server(browser):
    table = battle(6)
    with Served(save(table)) as served:
        launcher = served.text("/launcher?show=turn")
        browser.open_as("http://absolute/estocade.html", launcher)
        browser.wait_until(f"location.href == '{served.url}overlay?show=turn' && document.readyState == 'complete'")
        follows(browser, table)
    browser.open_as("http://absolute/estocade.html", launcher)
    browser.wait_until(
        lambda: browser.value_of("location.pathname") != "/estocade.html" or "loadingFailed" in str(browser.events)
    )
    with Served(save(table), port=served.port):
        browser.wait_until(f"location.href == '{served.url}overlay?show=turn'")
    assert "chrome-error" not in str(browser.events)


def test_the_page_comes_through_a_real_ssh_tunnel_and_outlives_it(browser, tmp_path_factory, home):
    table = battle(6)
    near = free_port()

    @contextmanager
    def tunnel():
        forward = ["-N", "-o", "ExitOnForwardFailure=yes", "-L", f"127.0.0.1:{near}:{far}"]
        says_when_ready = ["-o", "PermitLocalCommand=yes", "-o", "LocalCommand=echo ready"]
        command = [program("ssh"), *forward, *says_when_ready, *sshd.arguments()]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as ssh:
            try:
                assert ssh.stdout.readline() == b"ready\n"
                yield
            finally:
                ssh.terminate()

    with Served(save(table)) as served:
        far = f"127.0.0.1:{served.port}"
        assert f"ssh -L {served.port}:{far} " in served.printed
        with Server(tmp_path_factory.mktemp("sshd"), home, forwarded=far) as sshd:
            with tunnel():
                browser.open(f"http://localhost:{near}/")
                follows(browser, table)
                browser.wait_until("socket.readyState == 1")
            browser.wait_until(lambda: browser.shown(".offline"))
            with tunnel():
                follows(browser, table)
                assert browser.shown(".offline") == []
