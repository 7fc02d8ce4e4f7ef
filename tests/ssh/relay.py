"""A slow link: it delays what it carries, cuts it up and joins it again at random, and can be severed."""

import socket
import threading
import time
from contextlib import suppress
from queue import SimpleQueue
from random import Random

DELAY = 0.15  # each way


class Relay:
    """For one connection, from a loopback port of its own to another."""

    def __init__(self, port, seed=1):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._client = self._server = None
        self._is_silent = False
        _start(self._connect, port, seed)

    def go_silent(self):
        """As when a laptop loses its network: the server is told nothing."""
        self._is_silent = True
        _shut(self._client)

    def close(self):
        for end in filter(None, (self._listener, self._client, self._server)):
            _shut(end)
            end.close()

    def _connect(self, port, seed):
        with suppress(OSError):
            self._client, _ = self._listener.accept()
            self._server = socket.create_connection(("127.0.0.1", port))
            for source, sink in ((self._client, self._server), (self._server, self._client)):
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                in_flight = SimpleQueue()
                _start(self._receive, source, in_flight)
                _start(self._deliver, in_flight, sink, Random(seed))

    def _receive(self, source, in_flight):
        with suppress(OSError):
            while data := source.recv(2**16):
                in_flight.put((time.monotonic() + DELAY, data))
        in_flight.put((time.monotonic() + DELAY, b""))

    def _deliver(self, in_flight, sink, random):
        held, data = b"", True
        with suppress(OSError):
            while data:
                due, data = in_flight.get()
                time.sleep(max(0, due - time.monotonic()))
                held += data
                if random.random() < 0.3:  # held up, so that it leaves with what follows
                    time.sleep(random.uniform(0, 0.03))
                    if not in_flight.empty():
                        continue
                while held:
                    size = random.choice((1, 7, 40, 300, 1400))
                    sink.sendall(held[:size])
                    held = held[size:]
                    time.sleep(0.001)
        if not self._is_silent:
            _shut(sink)


def _start(work, *arguments):
    threading.Thread(target=work, args=arguments, daemon=True).start()


def _shut(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
