"""`estocade serve`, as any HTTP client meets it."""

import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.processes import estocade
from tests.support.serving import Served
from tests.support.table import example
from tui.stream.web.address import Address
from tui.wording.words import Words

FORD = Path("ford.toml")


@pytest.fixture
def ford():
    FORD.write_text(example())
    return FORD


def test_the_first_response_holds_the_fight_and_each_public_change_is_one_event(ford):
    with Served(ford) as served, served.boards() as boards:
        first = next(boards)
        assert "Hairy brute" in first
        assert first in served.text("/") and first in served.text("/overlay")
        estocade("run", ford, "note lurks Z", "hit 3 Z")
        estocade("run", ford, "hit 7 A")
        assert "Brakka takes 7 damage." in next(boards)


@pytest.mark.slow
def test_nothing_is_written_no_other_file_is_served_and_a_foreign_host_is_refused(ford):
    with Served(ford) as served:
        for path in ("/ford.toml", "/../ford.toml", "/%2e%2e/ford.toml", "/page.css/../server.py", "/server.py"):
            assert served.status(path) == 404, path
        for path in ("/", "/overlay", "/events", "/page.css", "/page.js", "/custom.css"):
            assert [served.status(path, method) for method in ("POST", "PUT", "DELETE")] == [405] * 3
            assert served.status(path, Host="rebound.example") == 403
            with served.response(path, Host="localhost:9999") as response:
                assert response.status == 200
                assert response.headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert list(Path().iterdir()) == [ford]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
def test_it_says_how_to_reach_it_and_stops_cleanly_with_a_viewer_connected(number):
    with Served("SECRET.toml") as served, served.boards() as boards:
        assert "For phones on your network, add --host" in served.printed
        assert f"ssh -L {served.port}:127.0.0.1:{served.port} " in served.printed
        assert "SECRET" not in served.printed
        assert "Waiting for a fight" in next(boards)
        with socket.create_connection(("127.0.0.1", served.port)) as client:
            client.sendall(b"not http\r\n\r\n")
            assert b" 400 " in client.recv(100)
        assert served.stop(number) == (0, "")
        assert list(boards) == []


@pytest.mark.slow
def test_the_gms_style_sheet_is_read_afresh_and_the_last_one_outlives_its_file():
    sheet = Path("mine.css")
    sheet.write_text("a {}")
    with Served("--css", sheet) as served:
        sheet.write_text("b {}")
        assert served.text("/custom.css") == "b {}"
        sheet.unlink()
        assert served.text("/custom.css") == "b {}"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--css", "gone.css"], "gone.css: There is no such file."),
        (["--css", FORD], "ford.toml is not a style sheet"),
        (["--host", "a..b"], "a..b is not an address of this machine"),
        (["--port", "70000"], "--port"),
        ([], "is already in use"),
    ],
)
def test_what_stops_it_from_starting_is_named(ford, arguments, cause):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        finished = estocade("serve", ford, "--port", taken.getsockname()[1], *arguments)
    assert (finished.returncode > 0, finished.stdout) == (True, "")
    assert cause in finished.stderr


@pytest.mark.parametrize(
    ("header", "on_loopback", "when_shared"),
    [
        *((own, True, True) for own in ("localhost", "LOCALHOST.:1", "127.0.0.1:9000", "[::1]:9000")),
        *((lan, False, True) for lan in ("192.168.1.20:8420", "[fe80::1]", "tower", "Tower.local:8420")),
        *((other, False, False) for other in ("", "a.example", "localhost.a.example", "tower.a.example")),
        *((odd, False, False) for odd in ("127.0.0.1.a.example", "a.example@localhost", "localhost:x", "localhost\n")),
    ],
)
def test_only_the_machines_own_names_are_answered(monkeypatch, header, on_loopback, when_shared):
    monkeypatch.setattr(socket, "gethostname", lambda: "tower")
    assert Address("127.0.0.1", "127.0.0.1", 8420).answers_to(header) is on_loopback
    assert Address("0.0.0.0", "0.0.0.0", 8420).answers_to(header) is when_shared


def test_the_name_given_to_host_is_answered():
    assert Address("table.lan", "192.168.1.20", 8420).answers_to("table.lan:8420")


@pytest.mark.parametrize("language", ["en", "fr"])
def test_over_ssh_the_directions_use_the_address_and_port_of_that_login(monkeypatch, language):
    monkeypatch.setenv("SSH_CONNECTION", "192.168.1.7 50000 192.168.1.20 2222")
    monkeypatch.setenv("LOGNAME", "gm")
    directions = Words(language).say(Address("0.0.0.0", "0.0.0.0", 8420).directions())
    assert "http://192.168.1.20:8420/overlay" in directions
    assert "ssh -L 8420:localhost:8420 -p 2222 gm@192.168.1.20\n" in directions


@pytest.mark.slow
def test_only_the_server_imports_aiohttp():
    script = "import sys, tui.cli.main, tui.stream.watch, tui.reports.as_text; sys.exit('aiohttp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.slow
def test_a_socket_is_given_to_this_site_only_and_a_wrong_query_is_explained(ford):
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    upgrade["Sec-WebSocket-Key"] = "A" * 22 + "=="
    with Served(ford) as served:
        origins = (served.url.rstrip("/"), "http://other.example", "http://127.0.0.1:1", "null")
        assert [served.status("/socket", Origin=origin, **upgrade) for origin in origins] == [101, 403, 403, 403]
        with served.response("/overlay?show=ordre") as response:
            assert (response.status, response.read().decode()) == (
                400,
                "show=ordre is not known. Choose from: order, party, turn, events.",
            )


@pytest.mark.slow
def test_a_misspelt_name_is_pointed_out(ford):
    with Served("frod.toml") as served:
        assert "There is no frod.toml yet, so players see a waiting screen. Did you mean ford.toml?" in served.printed
