"""From a typed line to a request."""

import re
from dataclasses import replace
from itertools import pairwise

from rules import limits
from rules.fight.state import Creature
from rules.notation.words import fold, plain
from rules.refusal import Refusal
from tui.commands import registry, targets
from tui.commands.command import Command, Context, Request

ON, BY = ("on", "sur"), ("by", "par")
LONGEST_LINE = 2 * limits.TEXT
_WORD = re.compile(r'(?:"[^"]*"|“[^”]*”|«[^»]*»|\S)+')
_MOST_CLAUSES = 4
_BEFORE_A_NUMBER = ("DC", "DD", "AC", "CA")
_COUP_DE_GRACE = re.compile(r"^coup de (?=gr[aâ]ce\b)", re.I)


def split_verb(line: str) -> tuple[str, str]:
    """A line that starts with a digit is a hit."""
    if len(line) > LONGEST_LINE:
        raise Refusal("value.too-long", value=line[:20], longest=LONGEST_LINE)
    line = line.encode(errors="replace").decode().strip().removeprefix(":")
    line = _COUP_DE_GRACE.sub("", line)
    verb, *rest = ("hit", line) if line[:1].isdigit() else line.split(None, 1) or [""]
    return verb, "".join(rest)


def parse(context: Context, line: str) -> Request:
    typed, rest = split_verb(line)
    command = registry.command_named(context.fight.system, typed)
    return read_request(context, command, rest, in_french=not command.verb.startswith(fold(typed)))


def read_request(context: Context, command: Command, rest: str, *, in_french: bool = False) -> Request:
    request, words = Request(context, command, in_french=in_french), _WORD.findall(rest)
    if command.aims != "nobody":
        request, words = _with_actor(request, words)
        request, words = _with_targets(request, words)
    if words and command.arguments == "none":
        if command.aims == "nobody" or request.named:
            raise Refusal("command.no-arguments", verb=command.verb, typed=" ".join(words)[:40])
        request, words = _aimed(request, _names(request, words)), []
    return replace(request, text=" ".join(words), words=tuple(map(plain, words)))


def _with_actor(request: Request, words: list[str]) -> tuple[Request, list[str]]:
    """The actor may also stand before the targets."""
    failure = None
    for index in _positions(words, BY) if request.command.arguments != "text" else ():
        ends = [len(words), *(later for later in _positions(words, ON) if later > index)]
        for end in [*ends, len(words) - 1] if targets.by_handles(request.context, words[-1]) else ends:
            try:
                by = targets.one(request.context, " ".join(words[index + 1 : end]))
                return replace(request, by=by), words[:index] + words[end:]
            except Refusal as refusal:
                failure = refusal if end > index + 1 else failure or Refusal("command.no-name")
    if failure and not any(fold(each.name) in fold(" ".join(words)) for each in _named_with(request, BY)):
        raise failure
    return request, words


def _with_targets(request: Request, words: list[str]) -> tuple[Request, list[str]]:
    failure = None
    for index in _positions(words, ON):
        try:
            return _aimed(request, _names(request, words[index + 1 :])), words[:index]
        except Refusal as refusal:
            failure = failure or refusal
    is_text = request.command.arguments == "text"
    if failure and not is_text:
        raise failure
    if words and targets.by_handles(request.context, words[-1]):
        run, words = words[-1], words[:-1]
        while (
            words
            and not is_text
            and _is_short_run(request, words[-1])
            and targets.by_handles(request.context, words[-1] + run)
        ):
            run = words.pop() + run
        request = _aimed(request, targets.by_handles(request.context, run) or ([], []))
    elif words and not is_text and _is_mistyped_run(request, words[-1]):
        raise targets.no_such_handle(request.context, words[-1])
    for word, following in pairwise([*words, ""]) if not is_text and "=" not in "".join(words) else ():
        # But for `DC 15` and `AC +2`, or it would be read as the start of some other word.
        if _is_short_run(request, word) and not (word in _BEFORE_A_NUMBER and following.lstrip("+-").isdecimal()):
            raise Refusal("command.handles-last", typed=word)
    return request, words


def _is_short_run(request: Request, word: str) -> bool:
    """A longer word in capitals may be only that."""
    return len(word) <= 3 and targets.by_handles(request.context, word) is not None


def _is_mistyped_run(request: Request, word: str) -> bool:
    has_a_handle = any(targets.by_handles(request.context, letter) for letter in word)
    return bool(targets.HANDLES.fullmatch(word)) and (
        len(word) == 1 or "/" in word or (len(word) == 2 and has_a_handle)
    )


def _names(request: Request, words: list[str]) -> targets.Aim:
    return targets.by_names(request.context, " ".join(words), with_the_dead=request.command.aims == "anybody")


def _aimed(request: Request, aim: targets.Aim) -> Request:
    whole, half = aim
    if half and not request.command.halves:
        raise Refusal("command.no-halves")
    return replace(request, named=tuple(dict.fromkeys(whole + half)), halved=tuple(half))


def _positions(words: list[str], keywords: tuple[str, ...]) -> list[int]:
    return [index for index, word in enumerate(words) if word.lower() in keywords][-_MOST_CLAUSES:]


def _named_with(request: Request, keywords: tuple[str, ...]) -> list[Creature]:
    """Those whose own name holds one of these words."""
    return [creature for creature in request.fight.creatures if _positions(creature.name.split(), keywords)]
