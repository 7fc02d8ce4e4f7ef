"""A forecast that runs beside the dashboard. A thread minds the workers, so that no key waits for them."""

from collections.abc import Callable
from copy import copy
from threading import Event, Thread
from time import monotonic, sleep
from typing import TYPE_CHECKING

from rules.fight.state import Fight
from saves.format.game import Game
from tui.forecasting.crew import Crew, cores

if TYPE_CHECKING:
    from tui.forecasting.results import Forecast

_SEED = 1  # so the same fight always shows the same figures
_MOST_WORKERS = 4
_LOOK = 0.05  # seconds between two looks at what is asked
_BETWEEN_FRAMES = 0.5


class Background:
    """`on_news` is called from the thread, whenever `answer` or `has_failed` has changed."""

    def __init__(self, game: Game, on_news: Callable[[], object]) -> None:
        self.answer: tuple[Fight, Forecast] | None = None  # the last that had any fights, and what it is about
        self.has_failed = False
        self._game = game
        self._on_news = on_news
        self._is_stopped = False
        self._woken = Event()
        Thread(target=self._run, name="forecast", daemon=True).start()

    def ask(self, game: Game) -> None:
        """The forecast starts afresh if the fight has changed."""
        if game.fight is not self._game.fight:
            self._game = game
            self._woken.set()

    def stop(self) -> None:
        self._is_stopped = True
        self._woken.set()

    def _run(self) -> None:
        spare_cores = max(1, cores() - 1)  # one is left for the keys
        crew = Crew(min(spare_cores, _MOST_WORKERS), is_discreet=True)
        try:
            serial = 0
            while not self._is_stopped:
                serial += 1
                self._forecast(crew, self._game, serial)
                self._woken.wait()
                sleep(_LOOK)  # the action that woke it is drawn first
                self._woken.clear()  # before the loop's test, or a stop between the two would be missed
        finally:
            crew.stop()
            if not self._is_stopped:
                self._fail()

    def _forecast(self, crew: Crew, game: Game, serial: int) -> None:
        # These are imported while the workers start.
        from rules.analysis.forecast.question import question_about
        from tui.forecasting.jobs import Job
        from tui.forecasting.packing import pack
        from tui.forecasting.results import Forecast

        question = question_about([game.fight], game.log)
        forecast = Forecast(question, _SEED)
        crew.assign(Job(serial, pack(question), _SEED, range(forecast.whole.fights, forecast.wanted)))
        last_shown = None
        while not self._woken.is_set():
            if forecast.whole.fights and _is_due(last_shown, forecast):
                self.answer = (game.fight, copy(forecast))
                self._on_news()
                last_shown = monotonic()
            if forecast.is_done:
                return
            if not crew:  # every worker has died
                self._fail()
                return
            forecast.add(crew.collect(_LOOK))

    def _fail(self) -> None:
        self.has_failed = True
        self._on_news()


def _is_due(last_shown: float | None, forecast: "Forecast") -> bool:
    return last_shown is None or forecast.is_done or monotonic() - last_shown >= _BETWEEN_FRAMES
