from threading import Event

from tests.support.processes import PATIENCE
from tests.support.table import Table
from tui.forecasting import background


def test_a_stop_that_comes_as_the_thread_wakes_still_ends_the_workers(monkeypatch):
    is_made = Event()
    is_dismissed = Event()

    class IdleCrew:
        def __init__(self, *_, **__):
            assert is_made.wait(PATIENCE)

        def stop(self):
            is_dismissed.set()

    class StoppedAsItIsCleared(Event):
        def clear(self):
            forecast.stop()
            super().clear()

    monkeypatch.setattr(background.Background, "_hire", IdleCrew)
    monkeypatch.setattr(background, "Event", StoppedAsItIsCleared)
    monkeypatch.setattr(background.Background, "_forecast", lambda *_: None)
    forecast = background.Background(Table().game, on_news=lambda: None)
    forecast.ask(Table('title = "Another"').game)
    is_made.set()
    assert is_dismissed.wait(PATIENCE)
