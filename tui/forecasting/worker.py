"""A process that plays fights for another. Its standard input is a socket, and it ends as soon as that closes."""

import gc
import os
import signal
from multiprocessing.connection import Connection
from queue import SimpleQueue
from threading import Thread


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the process that it works for
    gc.set_threshold(200_000)
    from rules.analysis.forecast.d20 import conduct  # noqa: F401 (it is imported while the first job is being made)
    from rules.analysis.forecast.scenario import Scenario
    from tui.forecasting.jobs import Job, batches
    from tui.forecasting.packing import unpack

    connection = Connection(0)
    jobs = SimpleQueue[Job]()
    newest = None  # the serial of the last job to come; the lots of any other are dropped

    def listen() -> None:
        nonlocal newest
        try:
            while True:
                job = connection.recv()
                newest = job.serial
                jobs.put(job)
        finally:
            os._exit(0)

    Thread(target=listen, daemon=True).start()
    scenarios: dict[int, Scenario] = {}
    while True:
        job = jobs.get()
        if job.serial != newest:
            continue
        if job.serial not in scenarios:
            scenarios = {job.serial: Scenario(unpack(job.question))}
        for report in batches(scenarios[job.serial], job.seed, job.numbers, job.serial):
            connection.send(report)
            if job.serial != newest:
                break


if __name__ == "__main__":
    main()
