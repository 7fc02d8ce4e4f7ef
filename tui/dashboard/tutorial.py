"""The demo teaches itself, one hint at a time. The hint follows from the log, so it takes up where it was left."""

from collections.abc import Mapping

from tui.keymap import key_for, shown
from tui.session import Session
from tui.systems.presenter import presenter_of

_LONGEST = 60  # actions


def lesson(session: Session, keys: Mapping[str, str]) -> str:
    game, words = session.game, session.words
    if not game.fight.options.tutorial or len(game.entries) > _LONGEST:
        return ""
    if game.fight.round:
        seen = {event.kind for entry in game.log for event in entry.events}
        name = presenter_of(game.fight.system).lesson(game.fight, seen) or "done"
    else:
        name = "initiative" if game.fight.owed else "start"
    return words(f"lesson.{name}", **{doing: shown(words, key_for(keys, doing)) for doing in keys.values()})
