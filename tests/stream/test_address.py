"""The addresses that `serve` prints. Nothing here opens a connection."""

import re

import ifaddr
import pytest
import segno

from tui.cli import seats
from tui.stream.web.address import Address
from tui.stream.web.qr_code import qr_lines
from tui.wording.words import Words

INTERFACES = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wg0": "10.8.0.2", "wlan0": "192.168.1.20"}
URL = "http://192.168.1.20:8420/"


def pretend(monkeypatch, interfaces, login=""):
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in interfaces.items()]
    adapters.append(ifaddr.Adapter("eth6", "eth6", [ifaddr.IP(("2001:db8::1", 0, 0), 64, "eth6")]))
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setenv("SSH_CONNECTION", f"x 50000 {login} 22" if login else "")


@pytest.mark.parametrize(
    ("host", "ip", "login", "printed"),
    [
        ("0.0.0.0", "0.0.0.0", "", ["192.168.1.20", "10.8.0.2"]),
        ("0.0.0.0", "0.0.0.0", "2001:db8::7", ["192.168.1.20", "10.8.0.2"]),
        ("0.0.0.0", "0.0.0.0", "127.0.0.1", ["192.168.1.20", "10.8.0.2"]),
        ("0.0.0.0", "0.0.0.0", "::ffff:10.8.0.2", ["10.8.0.2", "192.168.1.20"]),
        ("::", "::", "2001:db8::7", ["192.168.1.20", "10.8.0.2", "[2001:db8::7]"]),
        ("::", "::", "fe80::7%wlan0", ["192.168.1.20", "10.8.0.2"]),
        ("tower", "192.168.1.20", "", ["192.168.1.20"]),
        ("localhost", "127.0.0.1", "192.168.1.20", []),
    ],
)
def test_phones_are_given_a_number_on_which_the_server_listens(monkeypatch, host, ip, login, printed):
    pretend(monkeypatch, INTERFACES, login)
    assert Address(host, ip, 8420).phone_urls() == [f"http://{each}:8420/" for each in printed]


def test_with_no_network_it_says_so(monkeypatch):
    pretend(monkeypatch, {"lo": "127.0.0.1"})
    directions = Words().say(Address("0.0.0.0", "0.0.0.0", 8420).directions())
    assert "http://localhost:8420/overlay" in directions
    assert "no network address" in directions


def test_the_qr_code_is_dark_on_light_in_any_terminal(capsys):
    code = [list(row) for row in segno.make_qr(URL).matrix_iter(border=2)]
    seats.draw_qr_code(URL)
    drawn = []
    for line in capsys.readouterr().out.rstrip("\n").split("\n"):
        drawn += [[int(cell in "▄ ") for cell in line], [int(cell in "▀ ") for cell in line]]
    assert drawn[:-1] == code
    in_ascii = [re.findall(r"\[(\d+)m  ", line) for line in qr_lines(URL, is_ascii_only=True)]
    assert [[int(ground == "40") for ground in row] for row in in_ascii] == code
