"""What the terminal can show, as the locale tells it."""

import codecs
import os
import sys


def encoding() -> str:
    """With no locale at all, as over a bare SSH login, the terminal is most likely UTF-8."""
    # In the C locale, Python sets LC_CTYPE to C.UTF-8 by itself.
    is_coerced = sys.flags.utf8_mode and "PYTHONUTF8" not in os.environ
    names = ("LC_ALL", "LANG") if is_coerced else ("LC_ALL", "LC_CTYPE", "LANG")
    locale = next(filter(None, map(os.environ.get, names)), "UTF-8")
    try:
        return codecs.lookup(locale.partition("@")[0].rpartition(".")[2]).name
    except LookupError:
        return "ascii" if locale in ("C", "POSIX") else codecs.lookup(sys.getfilesystemencoding()).name


def is_ascii_only() -> bool:
    return encoding() != "utf-8"
