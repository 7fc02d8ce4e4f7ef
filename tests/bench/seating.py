"""What seats and viewers cost. Two dashboards take turns, one with a server and one with none."""

import json
import select
import socket
from collections import defaultdict
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

from tests.bench.fights import PARTY, save_of
from tests.bench.probe import Probe
from tests.support.processes import ESTOCADE
from tests.support.seats import RemotePhone
from tests.support.serving import Served

TURNS, VIEWERS = 30, 50


def medians():
    """It works in the current folder."""
    save = save_of(12, 500)
    samples = defaultdict(list)
    with ExitStack() as stack:
        probes = {}
        for name in ("unwatched", "watched"):
            Path(f"{name}.fight.toml").write_bytes(save)
            probes[name] = stack.enter_context(Probe([ESTOCADE, f"{name}.fight.toml", "--seed", "1"], b" help"))
            probes[name].press(":set rolls=players\r")
        served = stack.enter_context(Served("watched.fight.toml", "--seats"))
        viewers = [stack.enter_context(_viewer(served, "/events")) for _ in range(VIEWERS)]
        phones = [RemotePhone(served, name) for name in PARTY]
        viewers += [stack.enter_context(_viewer(served, f"{phone.path}/events")) for phone in phones]
        for turn in range(TURNS):
            for name, probe in probes.items():
                _type_a_hit(probe, name, turn, samples)
                _drain(viewers)
            samples["tap"].append(_tap(probes["watched"], served, phones[turn % len(PARTY)]))
            _drain(viewers)
    return {name: median(values) for name, values in samples.items()}


def _viewer(served, path):
    viewer = socket.create_connection(("127.0.0.1", served.port))
    viewer.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    return viewer


def _drain(viewers):
    while ready := select.select(viewers, [], [], 0.1)[0]:
        for viewer in ready:
            assert viewer.recv(2**16), "the server sent a viewer away"


def _type_a_hit(probe, name, turn, samples):
    """It times the hit's keys, and those that come while the viewers are being told of it."""
    probe.press(f"/{PARTY[turn % len(PARTY)]}\r:set wounds=14 vitality={30 + turn}\r")
    first, second, hit = (probe.press(key).milliseconds for key in "12\r")
    following = sum(probe.press(key).milliseconds for key in "jk")
    samples[f"{name} hit"].append(hit)
    samples[f"{name} keys"].append(first + second + hit + following)


def _tap(probe, served, phone):
    """The selected PC answers a save against damage, so the tap too ends in a hit."""
    probe.press(":hit 12 fire ref 15\r")
    body = json.dumps({"id": phone.state["pending"][0]["id"], "total": 3})
    with closing(HTTPConnection("127.0.0.1", served.port)) as connection:
        connection.connect()
        answer = probe.time(lambda: connection.request("POST", f"{phone.path}/roll", body))
        assert connection.getresponse().status == 200
    probe.listen(1.2)  # until the GM's keys are no longer checked against it
    return answer.milliseconds
