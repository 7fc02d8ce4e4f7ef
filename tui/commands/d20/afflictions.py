"""`effect`, `check`, `drain` and `restore`."""

from collections.abc import Iterator

from rules.d20.actions.afflict import Afflict
from rules.d20.notation.damage_lines import SAVES, take_save
from rules.d20.notation.effect_lines import FLAGS, WORDS, read_effect, take_effect_save
from rules.d20.notation.step_lines import ABILITY_WORDS, DRAIN_WORDS, read_drain, read_restore
from rules.dice.formula import with_sums_joined
from rules.fight.effect_lines import with_its_name_quoted
from rules.notation.phrases import unquoted
from rules.notation.words import Vocabulary, fold
from rules.refusal import Message
from tui.commands import effects
from tui.commands.command import Command, Context, Request


def _effect(request: Request) -> Afflict:
    words = effects.effect_words(request)
    save = take_effect_save(words)
    if save is None:
        words = with_its_name_quoted(words, WORDS, FLAGS.spellings())
    return Afflict(step=read_effect(words), save=save, targets=request.targets)


def _effect_remarks(request: Request) -> list[Message]:
    return _condition_in_the_name(request) or _power_of_that_name(request)


def _condition_in_the_name(request: Request) -> list[Message]:
    """`effect Web entangled` is only a label, so the prompt says how to give the condition."""
    words = list(request.words)
    if not words or words[0].startswith('"') or any(SAVES.exact(word) for word in words):
        return []
    name, _, last = unquoted(with_its_name_quoted(words, WORDS)[0]).rpartition(" ")
    if not name or WORDS.conditions.exact(last) is None:
        return []
    return [Message("preview.condition-in-name", name=name, typed=last)]


def _power_of_that_name(request: Request) -> list[Message]:
    """`effect haste` is only a label, so the prompt points to the power that would change the numbers."""
    from saves.library.powers.entries import built_in

    name = fold(" ".join(word for word in request.words if word.replace("'", "").isalpha()))
    has_bonuses = any(sign in request.text for sign in "+-=")
    if has_bonuses or len(name) < 4 or request.context.system.condition_words.candidates(name):
        return []
    for entry in built_in():
        if name in entry.folded_names and not entry.is_template:
            return [Message("preview.use-instead", name=entry.french if request.in_french else entry.name)]
    return []


def _effect_offers(context: Context) -> Iterator[Vocabulary | str]:
    yield from effects.effect_offers(context)
    yield SAVES


def _check(request: Request) -> Afflict:
    words = list(request.words)
    save = take_save(words, first=0)
    if save is None or words:
        raise request.usage()
    return Afflict(save=save, targets=request.targets)


def _drain(request: Request) -> Afflict:
    words = with_sums_joined(request.words)
    if not words:
        raise request.usage()
    save = None
    if any(SAVES.exact(word.rstrip("0123456789")) for word in words[2:]):
        save = take_save(words, first=2)
    return Afflict(step=read_drain(words), save=save, targets=request.targets, by=request.actor)


def _restore(request: Request) -> Afflict:
    if not request.words:
        raise request.usage()
    return Afflict(step=read_restore(with_sums_joined(request.words)), targets=request.targets)


COMMANDS = (
    Command(
        "effect",
        "effet",
        _effect,
        offers=_effect_offers,
        remarks=_effect_remarks,
        starts_with_a_name=True,
        is_announced=True,
    ),
    Command("check", "tester", _check, offers=lambda _: [SAVES]),
    Command("drain", "affaiblir", _drain, offers=lambda _: [ABILITY_WORDS, DRAIN_WORDS, SAVES]),
    Command("restore", "restaurer", _restore, offers=lambda _: [ABILITY_WORDS]),
)
