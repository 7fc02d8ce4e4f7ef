"""Two fights that differ only in their secrets, played side by side."""

import json
import re
from contextlib import suppress
from random import Random

from rules.refusal import Refusal
from tests.support.seats import seat_outputs
from tests.support.table import Table
from tui.reports.as_json import public_json
from tui.reports.as_markdown import markdown
from tui.reports.as_text import board_text
from tui.reports.recap import recap_json, recap_markdown
from tui.stream.board import board_of
from tui.stream.frame import clean_frame
from tui.stream.known import known_game, players_view
from tui.stream.recap import Evening, recap_of
from tui.stream.web.markup import Presentation, document

MODES = ("words", "bar", "numbers", "none")
SYSTEMS = ("vitality", "hit-points", "rhapsody")

# An @ in a prep file or a command becomes "SECRET " in one fight, and nothing in the other.
_D20_SHEETS = {
    "friend": 'class="wizard 5", hp=30, con=12, str=12, dex=12, int=16, attacks=["staff +3 melee (1d6+1)"]',
    "foe": "level=2, hp=12, con=11, str=10, cr=2",
    "plain": 'ac=12, fort=1, sr=11, attacks=["club +1 melee (1d6)"], powers=["@breath", "@gaze", "@thrall", "@ward"]',
    "secret": 'ac=31, fort=9, ref=4, will=7, sr=27, attacks=["SECRET mace +19 melee (4d6+9)"], '
    'powers=["@breath", "@gaze", "@thrall", "@ward"]',
    "giant": "level=9, con=30, str=20, {pool}={size}00",
    "biter": 'level=2, hp=40, con=11, str=10, attacks=["bite +9 melee (1d3)"], powers=["@venom"]',
}
_RHAPSODY_SHEETS = {
    "friend": "attack=4, defence=3",
    "foe": 'role="minion", monster=true, physical=4',
    "plain": "attack=1, defence=1",
    "secret": 'attack=9, defence=8, weapon={name="SECRET sting", damage=5}',
    "giant": 'role="boss", physical={size}0, mental={size}0',
    "biter": "physical=9",
}
_TRAPS = 'trap = [{{name="@snare", cr=2, search={dc}, save="ref", dc={dc}, does=["hit 1d6", "effect @snare 1 prone"]}}]'
_POWERS = """power = [
    {{name="@breath", save="ref", dc={dc}, does=["hit 2d6 fire"], saved="half", recharge="{recharge}"}},
    {{name="@gaze", save="will", dc={dc}, does=["effect @gaze 1 day shaken attack-1"], uses="{uses}/day"}},
    {{name="@thrall", save="will", dc={dc}, does=["effect @thrall 1 day dominated"]}},
    {{name="@ward", does=["effect @ward 1 day saves+{uses}"]}},
    {{name="@venom", on="bite", save="fort", dc={dc}, does=["drain 1 dex", "effect @venom 1 day sickened"]}},
]
"""

_OPENLY = (
    *["next"] * 10,
    *(
        "delay",
        "ready",
        "act {holder}",
        "act {holder}",
        "remove {one}",
        "flee {one}",
        "effect Marked {one}",
        "end Marked {marked}",
    ),
    *("add goblin initiative={score}", "add 2 wolf initiative={score}", "wait {small} rounds", "rest 1h"),
    "add 2 goblin initiative={score} arrives={soon}",
    *("add wolf for 1 day", "add wolf for {small}", "effect Brief {small} {one}", "effect Brief 1 on all"),
)
_OPENLY_IN_D20 = (
    *("hit {n} {one}", "hit {n} {one}", "hit 2d6 fire ref 14 {one}", "hit {n} nonlethal {one}", "crit {n} {one}"),
    *("grace {n} {one}", "heal {n} {one}", "stabilise 20 {fallen}", "temp {n} {one}", "effect prone {one}"),
    *("use fireball 2 dc 15 on foes by A", "use magic missile 3 {one} by A", "use mage armor 9 {one} by A"),
    *("use @breath AB by C", "use @gaze AB by D", "use @ward C by C", "attack B by F", "attack A by F"),
    *("attack =50 {visible_foe} by A", "attack nat 20 {visible_foe} by A", "attack =2 {visible_foe} by A"),
    *("prepare web by A", "use web on foes by A", "use fireball =9 on foes by A", "use fireball defensively E by A"),
    *("use dominate monster 17 dc 15 {one} by A", "use @thrall A by C", "use protection from evil 9 {one} by A"),
    *("use dispel magic 9 A by A", "counterspell haste C by A", "use raise dead 9 {one} by A"),
    *("use fireball trap {one}", "use polymorph 9 wolf {one} by A", "end polymorph {one}"),
    *("disarm @snare", "use polymorph ogre 9 C by C", "use @snare AB", "use @snare {one}"),
    *("effect dazzled will 14 on foes", "drain 1 str {one}", "drain 1 levels {one}"),
)
_OPENLY_IN_RHAPSODY = ("hit {small} {one}", "hit 1 {one}", "miss {one}", "lose {small} {one}", "heal {small} {one}")

_SECRETLY = (
    *("add goblin hidden=true initiative={score}", "add 2 wolf hidden=true alias=Shape initiative={score}"),
    *("add ogre hidden=true alias=Goblin initiative={score}", "hit {small} {unseen}", "heal {small} {unseen}"),
    *("effect SECRET 2 {unseen}", "remove {unseen}", "init {score} {unseen}", "act {unseen}", "act {unseen}"),
    *("note SECRET {one}", "dice 3d6", "set notes=SECRET {one}", "hit 3 {one}; undo", "next; undo"),
    *("add ogre hidden=true initiative={score} arrives={soon}", "add troll name=SECRET arrives=999"),
    *("reveal {unseen}; undo", "hit 2 {unseen} by {one}", "flee {unseen}", "effect Omen {small} secret {one}"),
)
_SECRETLY_IN_D20 = (
    *("set ac=3{small} will={small} {foe}", "check will {n} {one}", "effect Curse secret will {n} {one}"),
    *("effect dazed 2 secret {one}", "drain 1d4 str {unseen}", "use @ward C by C", "use @breath {unseen} by C"),
    *("use haste 5 {unseen} by {unseen}", "effect Hex 1 day secret saves-2 A", "use mage armor 9 {foe} by {foe}"),
    *("add SECRET trap cr=9 does=hit 1d6", "use polymorph 9 wolf {unseen} by {unseen}"),
    "add wizard 3 hidden=true active=mage armor, mirror image initiative={score}",
)
_SECRETLY_IN_RHAPSODY = ("set defence={small} {foe}",)

# An open command, and how a GM with secrets comes to the same. A number stands for that one of the newcomers.
_ON_ARRIVAL = {
    "add goblin alias=Stranger initiative={score}": (
        'add goblin name="SECRET {score}" initiative={score}',
        "set alias=Stranger {0}",
    ),
    "add 2 wolf initiative={score}": ("add 3 wolf initiative={score}", "effect SECRET {1}", "hide {1}"),
    "add goblin initiative={score}": (
        "add ogre initiative={score}",
        "add goblin initiative={score}",
        "hit 1 {0}",
        "set hidden=true {0}",
    ),
}
_ON_ARRIVAL_IN_D20 = {
    "add wolf skeleton name=Bones initiative={score}": ("add wolf skeleton alias=Bones initiative={score}",),
    "add wizard 3 initiative={score}": ("add wizard 3 active=mage armor initiative={score}",),
}
_BEST_LUCK = 19
_INCLUDES = {"exhausted": {"fatigued"}, "panicked": {"frightened", "shaken"}, "frightened": {"shaken"}}


def public_outputs(table):
    """Gives all that players can be shown of it."""
    game = table.game
    words = table.words
    view = players_view(game)
    board = board_of(words, view)
    whole = board_of(words, table.public)
    summary = recap_of(game)
    evening = Evening([summary], summary, is_whole=True)
    return {
        "show": "\n".join(board_text(board)),
        "json": json.dumps(public_json(view)),
        "log": "\n".join(markdown(words, whole.title, whole.news)),
        "recap": "\n".join(recap_markdown(words.language, evening)),
        "recap --json": json.dumps(recap_json(evening)),
        "frame": clean_frame(board, 80, 24),
        "page": document(board, Presentation()),
    }


def on_the_seat(game):
    """Gives all that Ayla's player is sent. A roll's id only counts the party's rolls, which are asked for aloud."""
    outputs = str(seat_outputs(game, "ayla"))
    return re.sub(r"""(roll-|['"]id['"]: )\d+""", "", outputs)


def falsehoods(table):
    """Gives each figure, word and condition that players are shown of a creature, and that is not so."""
    game = known_game(table.game)
    system = game.system
    options = game.fight.options
    visible = [each for each in game.fight.creatures if not each.hidden]
    found = []
    for shown, creature in zip(players_view(table.game).creatures, visible, strict=True):
        gauges = system.gauges(creature, options)
        conditions = set(system.conditions(creature, options))
        for worse, milder in _INCLUDES.items():
            conditions |= milder if worse in conditions else set()
        false = [*(set(shown.gauges) - set(gauges)), *(set(shown.conditions) - conditions)]
        is_hurt = any(gauge.current < gauge.max for gauge in gauges) or bool(getattr(creature, "nonlethal", 0))
        if (shown.health or shown.taken) and is_hurt == (shown.health == "unhurt"):
            false.append(shown.health or shown.taken)
        if shown.state != system.state(creature):
            false.append(shown.state)
        found += [(creature.name, each) for each in false]
    return found


class Twins:
    """`plain` has no secret. `secretive` has every kind, and more are played between the open commands."""

    def __init__(self, system, seed, mode="words", language="en"):
        self._random = Random(seed)
        self._scores = self._random.sample(range(-400, 400), 800)  # no ties, since a roll-off is no secret
        self._open = _OPENLY + _OPENLY_IN_D20
        self._secret = _SECRETLY + _SECRETLY_IN_D20
        self._arrivals = _ON_ARRIVAL | _ON_ARRIVAL_IN_D20
        if system == "rhapsody":
            self._arrivals = _ON_ARRIVAL
            self._open = _OPENLY + _OPENLY_IN_RHAPSODY
            self._secret = _SECRETLY + _SECRETLY_IN_RHAPSODY
        scores = [self._scores.pop() for _ in range(6)]
        self.plain = Table(_prep(system, mode, scores, is_secretive=False), language=language)
        self.secretive = Table(_prep(system, mode, scores, is_secretive=True), language=language)
        self.played = set()  # the templates that were not refused
        self.asked = ([], [])  # in each, the game at each roll that the last open command asked of Ayla

    def play(self, steps):
        """Yields what was just played, at each moment when the two must look the same."""
        for _ in range(steps):
            for _ in range(2):
                yield from self._secretly(self._random.choice(self._secret))
            if self._random.random() < 0.1:
                yield self._correct_an_arrival()
            template = self._random.choice(self._open)
            command = self._filled(template, self.plain)
            if command.startswith("rest"):  # or that wave would have the time to come
                while _run(self.secretive, "remove wave SECRET", _BEST_LUCK):
                    pass
            luck = self._random.randrange(20)
            asked = self.asked = ([], [])
            if not _run(self.plain, command.replace("@", ""), luck, asked[0]):
                continue
            before = public_outputs(self.secretive) if command == "next" else None
            assert _run(self.secretive, command.replace("@", "SECRET "), luck, asked[1]), command
            if command == "next" or self._is_a_hidden_turn():  # then the secretive fight has yet to catch up
                self.asked = ([], [])
            self.played.add(template)
            while self._is_a_hidden_turn():
                if command == "next" and self.plain.fight.round > 1:
                    possible = (before, public_outputs(self.plain))  # a wave shows that the round has begun
                    assert public_outputs(self.secretive) in possible, "a hidden creature's turn was seen to begin"
                self._end_hidden_turn(luck)
            yield command

    def unplayed(self):
        return set(self._open + self._secret) - self.played

    def _correct_an_arrival(self):
        if self.plain.fight.round and self.plain.fight.turn is None:
            return "nothing, since an arrival would be given the turn at once"
        command, corrections = self._random.choice(list(self._arrivals.items()))
        score = self._scores.pop()
        last = self.secretive.fight.arrivals
        assert _run(self.plain, command.format(score=score), _BEST_LUCK)
        for step in corrections:
            arrived = sorted((each.id, each.name) for each in self.secretive.fight.creatures if each.id > last)
            targets = [f"on {name}" for _, name in arrived]
            assert _run(self.secretive, step.format(*targets, score=score), _BEST_LUCK), step
        return "; ".join(corrections)

    def _secretly(self, template):
        """A hidden creature may cut into a turn with a readied action. Players see nothing of it."""
        command = self._filled(template, self.secretive).replace("@", "SECRET ")
        if command.startswith("act"):
            command = self._hidden_readied_action() or "dice d4"
        state = self.secretive.game.system.state
        if command.startswith(("hit", "use")) and "disabled" in map(state, self.secretive.fight.creatures):
            command = "dice d4"  # the effort might make it fall, which everyone sees
        first, _, then = command.partition("; ")
        if then:
            with suppress(Refusal):
                self.secretive.run(first, then)
                self.played.add(template)
        elif _run(self.secretive, first, self._random.randrange(20)):
            self.played.add(template)
        yield command
        while self._is_a_hidden_turn():
            _run(self.secretive, "next", _BEST_LUCK)
            yield f"{command}; next"

    def _hidden_readied_action(self):
        fight = self.secretive.fight
        holder = next((each for each in fight.creatures if each.hidden and each.holding), None)
        can_resume = fight.turn and self.secretive.game.system.takes_turns(fight.creature(fight.turn))
        return f"act on {holder.name}" if holder and can_resume else None

    def _is_a_hidden_turn(self):
        acting = self.secretive.fight.creature(self.secretive.fight.turn)
        return acting and acting.hidden

    def _end_hidden_turn(self, luck):
        if self._random.random() < 0.5:
            _run(self.secretive, "ready", luck)
        assert _run(self.secretive, "next", luck)

    def _filled(self, template, table):
        def any_handle(is_wanted):
            return self._random.choice([each.handle for each in table.fight.creatures if is_wanted(each)] or ["?"])

        spared = "A" if template.startswith(("remove", "flee")) else None
        return template.format(
            n=self._random.randint(1, 14),
            small=self._random.randint(1, 3),
            score=self._scores.pop(),
            soon=table.fight.round + 1,
            visible_foe=any_handle(lambda each: each.side == "foe" and not each.hidden),
            one=any_handle(lambda each: not each.hidden and each.handle != spared),
            marked=any_handle(lambda each: any(effect.name == "Marked" for effect in each.effects)),
            holder=any_handle(lambda each: each.holding),
            fallen=self._fallen_handle(table),
            foe=any_handle(lambda each: each.side == "foe"),
            unseen=any_handle(lambda each: each.hidden and each.handle),
        )

    def _fallen_handle(self, table):
        state = table.game.system.state
        return next((each.handle for each in table.fight.creatures if state(each) not in ("normal", "dead")), "?")


def _run(table, command, luck, asked=None):
    """Every die and every answer follows from `luck` alone, so a secret roll shifts no other.

    `asked` gains the game each time that Ayla is asked for a roll.
    """
    table.roll_with(lambda sides: 1 + luck % sides)
    try:
        table.run(command)
    except Refusal:
        return False
    while table.fight.owed:
        if asked is not None and table.fight.creature(table.fight.owed[0].creature).name == "Ayla":
            asked.append(table.game)
        table.selection = ()
        table.run(f"roll {_answer(table.fight, luck)}")
    return True


def _answer(fight, luck):
    roll = fight.owed[0]
    if fight.system == "rhapsody":
        return min(luck % 4, roll.dice)
    if roll.roll in ("save", "caster-level", "confirm"):  # it fails, or passes, against either fight's DC or SR
        return 2 if (luck + len(fight.creature(roll.creature).public_name)) % 3 else 50
    return luck + 5


def _prep(system, mode, scores, *, is_secretive):
    sheets = _RHAPSODY_SHEETS if system == "rhapsody" else _D20_SHEETS
    numbers = sheets["plain"]
    names = ("Man", "Man", "Giant")
    size = 6
    powers = (_POWERS + _TRAPS).format(dc=12, recharge="1d4", uses=1)
    if is_secretive:
        numbers = sheets["secret"] + ', notes="SECRET"'
        names = ("SECRET king", "SECRET queen", "SECRET titan")
        size = 9 if mode in ("words", "none") else 6
        powers = (_POWERS + _TRAPS).format(dc=29, recharge="2d6", uses=3)
    giant = sheets["giant"].format(size=size, pool="vitality" if system == "vitality" else "hp")
    creatures = [
        f'name="Ayla", side="pc", {sheets["friend"]}',
        f'name="Mule", side="ally", {sheets["friend"]}',
        f'name="{names[0]}", alias="Shape", {sheets["foe"]}, {numbers}',
        f'name="{names[1]}", alias="Shape", {sheets["foe"]}, {numbers}',
        f'name="{names[2]}", alias="Giant", {giant}, {numbers}',
        f'name="@biter", alias="Snake", {sheets["biter"]}',
    ]
    creatures = [f"{each}, initiative={score}" for each, score in zip(creatures, scores, strict=True)]
    if is_secretive:  # they are the first and the last in the order, and the first two to arrive
        creatures[:0] = [
            f'name="{name}", hidden=true, {sheets["foe"]}, initiative={score}'
            for name, score in (("SECRET scout", 900), ("Goblin", -900))
        ]
    listed = ",\n".join(f"{{{each}}}" for each in creatures)
    prep = f'title="Twins"\nsystem="{system}"\noptions={{rolls="ask", enemy_health="{mode}"}}\ncreature=[\n{listed}]\n'
    if system != "rhapsody":
        prep += powers
    return prep.replace("@", "SECRET " if is_secretive else "")
