"""Fights to look at, written as saves."""

from contextlib import closing
from pathlib import Path

from saves.fights.opening import FightFile
from tests.support.table import Table, example

_PCS = (("Tancrède", 52), ("Aldric", 44), ("Bérénice", 31), ("Ysolde la Rousse", 38))
_FOES = {"en": ("goblin", "hobgoblin", "dire wolf"), "fr": ("gobelin", "hobgobelin", "loup sanguinaire")}
_WORDS = {"en": ("The ford at Blackwater", "Bless"), "fr": ("Le gué des Eaux-Noires", "Bénédiction")}


def battle(size, language="en"):
    """Four PCs and their foes, some way into the first round."""
    title, bless = _WORDS[language]
    pcs = ", ".join(f'{{name="{name}", side="pc", level=6, hp={hp}, con=14, fort=5}}' for name, hp in _PCS)
    table = Table(f'title="{title}"\noptions={{rolls="auto"}}\ncreature=[{pcs}]', seed=size, language=language)
    many, some, one = _FOES[language]
    foes = size - len(_PCS) - 1
    table.run(f"add {one}", f"add {foes - foes // 4} {many}")
    if foes // 4:
        table.run(f"add {foes // 4} {some}")
    table.run("next", f"effect {bless} 30 on pcs", "hit 9 A by E", "hit 3 F by B", "next", "hit 35 C by E")
    table.run("next", "hit 12 E by A", "crit 4 E by D")
    return table


def rhapsody(language="en"):
    table = Table(example("rhapsody.fr" if language == "fr" else "rhapsody"), language=language)
    table.run("set rolls=ask", "next", "lose 1 A", "roll 1", "lose 1 A", "roll 1", "lose 1 mental A", "roll 1")
    table.run("hit 1 E", "roll 2")
    return table


def save(table, name="battle.fight.toml"):
    path = Path(name).resolve()
    with closing(FightFile(path)) as file:
        file.write(table.game)
    return path
