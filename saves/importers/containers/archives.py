"""Hero Lab's portfolios and spreadsheets' workbooks are ZIP archives."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from rules import limits
from rules.refusal import Refusal
from saves.importers.block import refuse_if_too_long
from saves.importers.containers.confined import run_confined
from saves.text.decoding import LARGEST_FILE, decode

_MOST_MEMBERS = 10_000
_MOST_CELLS = 1_000_000
_ERROR_CELL = re.compile(rb' t="e"|value-type="error"')


def read_archive(data: bytes) -> list[tuple[str, str]]:
    """Gives the name and the text of each sheet of a workbook, or the one text of a portfolio."""
    if data.count(b"PK\1\2") > _MOST_MEMBERS:
        raise Refusal("statblock.swells")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        for folder in ("statblocks_xml/", "statblocks_text/"):
            members = _unpack(archive, folder)
            if members:
                return [("", "\n\n".join(decode(content, Path(name)) for name, content in members.items()))]
        sheets = _unpack(archive, r"xl/(?:worksheets/|sharedStrings)|content\.xml")
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError):
        raise Refusal("statblock.bad-archive") from None
    if not sheets:
        raise Refusal("statblock.other-archive")
    if any(_ERROR_CELL.search(content) for content in sheets.values()):
        raise Refusal("statblock.error-cell")  # the library would read it as empty
    return read_workbook(data)


def _unpack(archive: zipfile.ZipFile, wanted: str) -> dict[str, bytes]:
    """A member is read no further than the size that it declares."""
    members = [member for member in archive.infolist() if re.match(wanted, member.filename)]
    if sum(member.file_size for member in members) > LARGEST_FILE:
        raise Refusal("statblock.swells")
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise Refusal("statblock.bad-archive")  # the other methods cannot stop at a size
    return {member.filename: archive.open(member).read(member.file_size + 1) for member in members if member.file_size}


def read_workbook(data: bytes) -> list[tuple[str, str]]:
    return list(run_confined(_sheets, data))


def _sheets(data: bytes) -> Iterator[tuple[str, str]]:
    """Gives each sheet as the text that saving it as CSV would give."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if len(workbook.sheet_names) > limits.LIST:
            raise Refusal("statblock.swells")
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name)
            if sheet.total_height * sheet.total_width > _MOST_CELLS:
                raise Refusal("statblock.swells")
            text = io.StringIO()
            for row in sheet.to_python(skip_empty_area=False):
                csv.writer(text, delimiter="\t").writerow(map(_cell_text, row))
            refuse_if_too_long(text.getvalue())
            if text.getvalue().strip():
                yield name, text.getvalue()
    except CalamineError:
        raise Refusal("statblock.bad-archive") from None


def _cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell)
