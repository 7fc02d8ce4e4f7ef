"""The `add` prompt lists monsters from their outlines, and keeps what it has read until the library changes."""

import pytest

from rules.fight.shared_keys import recruits
from rules.systems import system_named
from saves.disk import folders
from saves.library.monsters import Match, find, monsters
from tui.systems.presenter import presenter_of

_SHARES = 40


@pytest.mark.sample(1)
@pytest.mark.parametrize("name", ["vitality", "hit-points"])
@pytest.mark.parametrize("share", range(_SHARES))
def test_an_outline_is_summed_up_as_the_whole_monster_is(name, share):
    system = system_named(name)
    options = system.options_type()

    def summed_up(keys):
        creature = recruits(system, options, keys)[0]
        summary = presenter_of(name).summary(creature, options)
        return creature.name, summary.key, summary.facts

    for monster in monsters(system)[share::_SHARES]:
        match = Match(monster, in_french=share % 2 == 1)
        assert summed_up(match.outline(system)) == summed_up(match.keys(system))


def test_a_monster_that_was_already_read_follows_an_edit_of_the_library():
    system = system_named("vitality")
    library = folders.library_file("vitality")
    library.parent.mkdir(parents=True)
    for ac in (9, 25):
        library.write_text(f'[[creature]]\nname = "Ogre"\nhp = 30\ncon = 10\nac = {ac}\n', encoding="utf-8")
        assert find(system, "ogre").keys(system)["ac"] == ac
