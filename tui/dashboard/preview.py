"""What Enter will do: the same call as the real one, with the dice at their lowest and at their highest."""

from collections.abc import Iterator
from itertools import takewhile

from rules.dice.rolling import highest, lowest
from rules.fight.action import Outcome
from rules.fight.state import Creature, Fight, Owed
from rules.refusal import Refusal
from tui.commands import parser, playing
from tui.commands.command import Context
from tui.systems.presenter import presenter_of
from tui.text.lines import Line, joined, line
from tui.wording.events import sentence
from tui.wording.words import Words

_MOST_CREATURES = 12


def preview(words: Words, context: Context, typed: str) -> Line:
    if not typed.strip():
        return ()
    try:
        if errand := playing.requested_errand(context, typed):
            return line(words(f"help.{errand.command.verb}"), "muted")
        low, high = (playing.play_line(context, typed, dice, rehearsal=True) for dice in (lowest, highest))
    except Refusal as refusal:
        return line(words.say(refusal), "muted")
    warnings = [
        line(words("screen.warning", cause=each), "warning") for each in dict.fromkeys(high.warnings + low.warnings)
    ]
    effects = [words.say(each) for each in high.forecast] or list(_changes(words, context, low, high))
    return joined([*warnings, *map(line, effects or _certain(words, context, typed, low, high))])


def owed_roll(words: Words, fight: Fight, creature: Creature, roll: Owed) -> str:
    if roll.roll == "initiative":
        return words("preview.initiative", bonus=Context(fight).system.initiative(creature, fight.options))
    return words.say(presenter_of(fight.system).roll(creature, fight.options, roll))


def _changes(words: Words, context: Context, low: Outcome, high: Outcome) -> Iterator[str]:
    """Each creature's gauges, and the first roll that the worst case would ask of it."""
    before = {creature.id: creature for creature in context.fight.creatures}
    lows = {creature.id: creature for creature in low.fight.creatures}
    rolls = [roll for roll in high.fight.owed if roll not in context.fight.owed and roll.roll != "initiative"]
    first_rolls = {roll.creature: roll for roll in reversed(rolls)}
    both = (each for each in high.fight.creatures if each.id in before and each.id in lows)
    changed = [each for each in both if each is not before[each.id] or each.id in first_rolls]
    for after in changed[:_MOST_CREATURES]:
        pieces = list(_gauges(words, context, before[after.id], lows[after.id], after))
        state = context.system.state(after)
        if roll := first_rolls.get(after.id):
            text = owed_roll(words, high.fight, after, roll)
            pieces.append(text if low.fight.owed == high.fight.owed else words("preview.at-worst", what=text))
        elif pieces and state != context.system.state(before[after.id]):
            is_certain = state == context.system.state(lows[after.id])
            pieces.append(words.word(state) if is_certain else words("preview.at-worst", what=words.word(state)))
        if pieces:
            yield words("preview.creature", who=after.name, what=" · ".join(pieces))


def _gauges(words: Words, context: Context, *stages: Creature) -> Iterator[str]:
    for was, one, other in zip(*(context.system.gauges(each, context.fight.options) for each in stages), strict=True):
        least, most = sorted((one.current, other.current))
        if (least, most) != (was.current, was.current):
            yield words(f"preview.{was.name}", was=was.current, least=least, most=most if most > least else None)


def _certain(words: Words, context: Context, typed: str, low: Outcome, high: Outcome) -> list[str]:
    """The log lines that no die can change, else what the command is for."""
    same = takewhile(lambda pair: pair[0] == pair[1], zip(low.events[:_MOST_CREATURES], high.events, strict=False))
    if lines := [sentence(words, event).rstrip(".") for event, _ in same]:
        return lines
    macro = playing.macro_named(context, parser.split_verb(typed)[0])
    return ["; ".join(context.macros[macro]) if macro else words(f"help.{parser.parse(context, typed).command.verb}")]
