"""The file of the GM's own library, which holds both monsters and powers."""

from functools import lru_cache
from pathlib import Path

from rules import limits
from saves.disk import folders
from saves.disk.atomic import Stamp, stamp_of
from saves.text.decoding import read_text
from saves.text.document import Document

POWER_HEADERS = ("power", "pouvoir")
_NO_LIBRARY = Document(Path(), "")


def library_document(system_name: str) -> Document:
    """Gives the same document until the file changes, so that what is read from it can be cached."""
    path = folders.library_file(system_name)
    stamp = stamp_of(path)
    if stamp is None:
        return _NO_LIBRARY
    return _document(path, stamp)


@lru_cache(maxsize=4)
def _document(path: Path, _stamp: Stamp) -> Document:
    """A library may hold more values than a prep file, and a large one is mended only if it has to be."""
    text = read_text(path)
    return Document(path, text, by_hand=len(text) <= limits.VALUES)
