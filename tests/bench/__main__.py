"""`make bench`: the table of docs/performance.md. It fails if a row misses what it must reach."""

import os
import platform
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tests.bench import forecasting, measuring, seating


class Row(NamedTuple):
    title: str
    figure: str
    unit: str
    must: float | None = None
    aim: float | None = None
    against: str | None = None  # the figure that the limits are multiples of
    is_a_floor: bool = False  # more is better


ROWS = (
    Row("Launch to the first key answered, usual", "usual launch", "ms", 1.5, 1.1, "bare launch"),
    Row("A hit, saved and drawn, usual", "usual hit", "ms", 4, 2, "bare key"),
    Row("Of which the disk alone", "disk", "ms", against="bare key"),
    Row("Launch, large", "large launch", "ms", 2, 1.2, "usual launch"),
    Row("A hit, large", "large hit", "ms", 2, 1.2, "usual hit"),
    Row("A key in the prompt, with its preview", "usual key", "ms", 3, None, "bare key"),
    Row("Bytes for that key", "usual key bytes", "B", 600, 200),
    Row("Bytes for a hit, with its three keys", "usual hit bytes", "B", 6000, 2000),
    Row("Bytes for a next turn", "usual next bytes", "B", 6000, 2000),
    Row("Bytes while idle", "idle bytes", "B", 0),
    Row("CPU while idle", "idle cpu", "%", 1),
    Row("Peak memory, large", "large memory", "MB", 80),
    Row("`estocade show`, usual", "show", "ms", 0.75, 0.5, "bare launch"),
)
FORECAST_ROWS = (
    Row("Forecast: the default answer, for fighters", "answer for fighters", "ms", 6, 2, "bare start"),
    Row("With casters", "answer for casters", "ms", 15, 4, "bare start"),
    Row("With grapples and poisons", "answer for grapples", "ms", 15, 4, "bare start"),
    Row("`estocade suggest`", "answer for suggest", "ms", 60, 20, "bare start"),
    Row("Forecast: fights a second on one core", "forecast rate", "/s", 5, 20, "baseline rate", is_a_floor=True),
    Row("Forecast: two cores against one", "forecast on 2", "/s", 1.6, 1.9, "forecast on 1", is_a_floor=True),
    Row("Forecast: first estimate on screen", "first estimate", "ms", 2, 1, "bare start"),
    Row("Forecast: a key while it runs", "key while it runs", "ms", 2, 1.2, "key without it"),
    Row("Forecast: each attack, at ten times the creatures", "horde attack", "µs", 2, 1.2, "usual attack"),
    Row("Forecast: peak memory, at five times the fights", "long forecast memory", "MB", 1.2, 1.05, "forecast memory"),
)
SEAT_ROWS = (
    Row("A tap on a seat, saved and drawn on the GM's screen", "tap", "ms", 3, None, "unwatched hit"),
    Row("Five of the GM's keys, with 50 viewers", "watched keys", "ms", 1.2, None, "unwatched keys"),
)


def main():
    """The argument `dashboard`, `forecast` or `seats` measures only that part."""
    parts = sys.argv[1:] or ["dashboard", "forecast", "seats"]
    if not set(parts) <= {"dashboard", "forecast", "seats"}:
        sys.exit("Usage: python -m tests.bench [dashboard | forecast | seats]")
    figures = {}
    rows = ()
    if not Path("/proc/self/status").exists():
        sys.exit("The benchmark reads memory and CPU time in /proc, so it needs Linux.")
    # In the checkout, since the system's temporary folder may be in memory, where fsync costs nothing.
    with TemporaryDirectory(prefix=".bench-", dir=Path.cwd()) as folder, chdir(folder):
        path = os.environ["PATH"]
        os.environ.clear()
        os.environ.update(PATH=path, HOME=folder, LANG="C.UTF-8", TERM="xterm-256color", PYTHONPYCACHEPREFIX=folder)
        if "dashboard" in parts:
            figures |= measuring.medians()
            rows += ROWS
        if "forecast" in parts:
            figures |= forecasting.medians()
            rows += FORECAST_ROWS
        if "seats" in parts:
            figures |= seating.medians()
            rows += SEAT_ROWS
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}.")
    if "dashboard" in parts:
        launch = figures["bare launch"]
        print(f"The bare app launches in {launch:.0f} ms, and answers a key in {figures['bare key']:.1f} ms.")
    print("\n| | Median | Ratio | Must reach | Aim | Verdict |\n|---|---|---|---|---|---|")
    missed = [row.title for row in rows if not report(row, figures)]
    sys.exit(f"\nMissed: {'; '.join(missed)}" if missed else 0)


def falls_short(row, score, limit):
    if limit is None:
        return False
    return score < limit if row.is_a_floor else score > limit


def report(row, figures):
    figure = figures[row.figure]
    score, unit = (figure / figures[row.against], "×") if row.against else (figure, row.unit)
    ratio = f"{score:.2f} × {row.against}" if row.against else ""
    must, aim = ("" if limit is None else f"{limit} {unit}" for limit in (row.must, row.aim))
    is_missed, is_short = (falls_short(row, score, limit) for limit in (row.must, row.aim))
    verdict = "MISSED" if is_missed else "holds, short of the aim" if is_short else "holds" if must else ""
    shown = f"{figure:.{0 if figure >= 20 or row.unit == 'B' else 1}f} {row.unit}"
    print(f"| {row.title} | {shown} | {ratio} | {must} | {aim} | {verdict} |")
    return not is_missed


if __name__ == "__main__":
    main()
