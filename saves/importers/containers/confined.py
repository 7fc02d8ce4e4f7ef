"""A small file may swell without end inside a library's native code, which no exception stops.

So that code runs in a process of its own, with limits on its memory and on its time.
"""

import multiprocessing
import os
import resource
import signal
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import TypeVar

from rules.refusal import Refusal

T = TypeVar("T")

MEGABYTES = 256
SECONDS_FOR_A_PART = 3  # of processor time, so that a busy machine refuses nothing


def run_confined(read: Callable[[bytes], Iterator[T]], data: bytes) -> Iterator[T]:
    """Gives each part that `read` gives, such as a page, as soon as it is ready."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    worker = context.Process(target=_work, args=(read, data, theirs), daemon=True)
    worker.start()
    theirs.close()
    try:
        while True:
            kind, value = ours.recv()
            if kind == "end":
                return
            if kind == "refusal":
                raise Refusal(value[0], **value[1])
            yield value
    except (EOFError, OSError):
        raise Refusal("statblock.swells") from None
    finally:
        worker.kill()
        worker.join()
        ours.close()


def _work(read: Callable[[bytes], Iterator[object]], data: bytes, pipe: Connection) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # what a library says as it dies is not for the GM
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # macOS may not grant this limit
        resource.setrlimit(resource.RLIMIT_DATA, (MEGABYTES * 2**20,) * 2)
    try:
        signal.setitimer(signal.ITIMER_PROF, SECONDS_FOR_A_PART)
        for part in read(data):
            pipe.send(("part", part))
            signal.setitimer(signal.ITIMER_PROF, SECONDS_FOR_A_PART)
        pipe.send(("end", None))
    except Refusal as refusal:
        pipe.send(("refusal", (refusal.key, refusal.facts)))
