"""A file's first bytes say what it is, whatever its name."""

from pathlib import Path
from typing import NamedTuple

from rules.refusal import Refusal
from saves.importers.containers import archives, pdf
from saves.importers.reading import Progress
from saves.text.decoding import decode, fault_in, read_bytes

_ZIP = b"PK\3\4"
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"


class Text(NamedTuple):
    text: str
    sheet: str = ""  # its name in a workbook


def read_texts(path: Path, progress: Progress = lambda *_: None) -> list[Text]:
    """Gives the text of a file, or that of each sheet of a workbook."""
    data = read_bytes(path)
    try:
        if b"%PDF-" in data[:1_024]:
            return [Text(pdf.read_pdf(data, lambda done, total: progress("page", done, total)))]
        if data.startswith((_ZIP, _OLD_WORKBOOK)):
            read = archives.read_archive if data.startswith(_ZIP) else archives.read_workbook
            return [Text(text, sheet) for sheet, text in read(data)] or [Text("")]
        if path.suffix == ".ldb":
            raise Refusal("statblock.leveldb")
    except Refusal as refusal:
        raise fault_in(path, refusal) from None
    return [Text(decode(data, path))]
