"""A forecast that runs beside the dashboard. A thread minds the workers, so that no key waits for them."""

from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from copy import copy
from threading import Event, Thread
from time import monotonic, sleep
from typing import TYPE_CHECKING

from rules.fight.state import Fight
from rules.refusal import Refusal
from saves.format.game import Game
from tui.startup import finish_imports

if TYPE_CHECKING:
    from tui.forecasting.results import Forecast
    from tui.forecasting.workers import Workers

_SEED = 1  # so the same fight always shows the same figures
_MOST_WORKERS = 4
_AFTER_AN_ACTION = 0.05  # seconds; the action is drawn first
_BETWEEN_FRAMES = 0.5

WhatIf = tuple[str, int] | None
"""A kind of foe, and how many more of it to try than the fight has."""


class Background:
    """`on_news` is called from the thread, whenever `answer` or `has_failed` has changed."""

    def __init__(self, game: Game, on_news: Callable[[], object]) -> None:
        self.answer: tuple[Fight, WhatIf, Forecast] | None = None  # the last that had any fights, and what it is about
        self.has_failed = False
        self._asked: tuple[Game, WhatIf] = (game, None)
        self._on_news = on_news
        self._is_stopped = False
        self._woken = Event()
        finish_imports()
        Thread(target=self._run, name="forecast", daemon=True).start()

    def ask(self, game: Game, what_if: WhatIf = None) -> None:
        """The forecast starts afresh if the question has changed."""
        if game.fight is not self._asked[0].fight or what_if != self._asked[1]:
            self._asked = (game, what_if)
            self._woken.set()

    def stop(self) -> None:
        self._is_stopped = True
        self._woken.set()

    def _run(self) -> None:
        workers = self._hire()
        try:
            while not self._is_stopped:
                self._forecast(workers, *self._asked)
                self._woken.wait()
                sleep(_AFTER_AN_ACTION)
                self._woken.clear()  # before the loop's test, or a stop between the two would be missed
        except (BrokenExecutor, Refusal):
            pass
        finally:
            workers.stop()
            if not self._is_stopped:
                self.has_failed = True
                self._on_news()

    def _hire(self) -> "Workers":
        from tui.forecasting.workers import Workers, cores  # it is imported here, while the pane is being drawn

        spare_cores = max(1, cores() - 1)  # one is left for the keys
        return Workers(min(spare_cores, _MOST_WORKERS), is_discreet=True)

    def _forecast(self, workers: "Workers", game: Game, what_if: WhatIf) -> None:
        from rules.analysis.forecast.question import question_about, with_more_copies
        from tui.forecasting.results import Forecast

        question = question_about([game.fight], game.log)
        if what_if is not None:
            question = question._replace(fights=(with_more_copies(game.fight, *what_if),))
        forecast = Forecast(question, _SEED)
        last_shown = None
        for _ in workers.fill(forecast, also_here=False):
            if self._woken.is_set():
                return
            if last_shown is None or monotonic() - last_shown >= _BETWEEN_FRAMES:
                self._show(game.fight, what_if, forecast)
                last_shown = monotonic()
        self._show(game.fight, what_if, forecast)

    def _show(self, fight: Fight, what_if: WhatIf, forecast: "Forecast") -> None:
        self.answer = (fight, what_if, copy(forecast))
        self._on_news()
