"""A creature in a few words: "owlbear skeleton", "orc barbarian 5", "vampire wizard 11"."""

import re
from typing import Any, NamedTuple

from rules.d20.model.classes import CLASS_WORDS
from rules.notation.words import fold, singular
from saves.library.bestiary.templates import chosen_template, split_templates

_USUAL_BASE = "Human"
_LONGEST_CLASS = 3  # in words
_LEVEL = re.compile(r"[0-9]{1,3}")


class Recipe(NamedTuple):
    base: str  # the start of a monster's name
    keys: dict[str, Any]
    in_french: bool
    is_whole: bool  # a class alone, with no level, may only be a name


def read_recipe(typed: str) -> Recipe | None:
    """Its templates and its classes must be named whole. With no other word, it is a human."""
    words = fold(re.sub(r"[,/]", " ", typed)).split()
    templates, words = split_templates(words)
    classes, words, in_french = _split_classes(words)
    if not classes and not (templates and words):
        return None
    inner, words = split_templates(words)
    keys: dict[str, Any] = {}
    if classes:
        keys["class"] = ", ".join(classes)
    if inner or templates:
        keys["template"] = inner + templates
    in_french = in_french or any(_is_french(name) for name in inner + templates)
    is_whole = bool(words or templates) or any(letter.isdigit() for letter in typed)
    return Recipe(" ".join(words) or _USUAL_BASE, keys, in_french, is_whole)


def _split_classes(words: list[str]) -> tuple[list[str], list[str], bool]:
    """Gives each class with its level, the words that are left, and whether a class was named in French."""
    classes = []
    left: list[str] = []
    in_french = False
    while words:
        for length in range(min(_LONGEST_CLASS, len(words)), 0, -1):
            spelling = " ".join(words[:length])
            name = CLASS_WORDS.exact(spelling) or CLASS_WORDS.exact(singular(spelling))
            if name:
                words = words[length:]
                level = words.pop(0) if words and _LEVEL.fullmatch(words[0]) else "1"
                classes.append(f"{name} {level}")
                in_french = in_french or singular(spelling) != name
                break
        else:
            left.append(words[0])
            words = words[1:]
    return classes, left, in_french


def _is_french(name: str) -> bool:
    chosen = chosen_template(name)
    english = fold(chosen.label(in_french=False)).split()
    return not set(english).issubset(name.split())
