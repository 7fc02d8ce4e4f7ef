"""From a file's bytes to its text."""

import codecs
import errno
import os
import re
import stat
from pathlib import Path

from rules import limits
from rules.refusal import Message, Refusal

LARGEST_FILE = limits.FILE_MEGABYTES * 2**20
_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_BYTE_ORDER_MARK = "\ufeff"
_DOS_END_OF_FILE = "\x1a"
_REASONS = {
    errno.ENOENT: "file.missing",
    errno.ENOSPC: "file.disk-full",
    errno.EDQUOT: "file.disk-full",
    errno.EACCES: "file.forbidden",
    errno.EPERM: "file.forbidden",
    errno.EROFS: "file.read-only",
    errno.ENOTDIR: "file.no-folder",
    errno.EEXIST: "file.no-folder",
    errno.EISDIR: "file.not-a-file",
    errno.EFBIG: "file.disk-full",
    errno.ENAMETOOLONG: "file.name-too-long",
}
_UTF8_LETTER = re.compile(rb"\xc3[\xa0-\xbf]|\xe2\x80[\x93-\xaf]")  # in Windows-1252, nobody writes Ã© or â€™


def reason_for(error: OSError) -> Message:
    return Message(_REASONS.get(error.errno or 0, "file.system-error"), detail=error.strerror or str(error))


def fault_in(path: Path, cause: Message, line: int | None = None, creature: str = "") -> Refusal:
    return Refusal("file.at", file=path, line=line, creature=creature, cause=cause)


def line_number(fault: Refusal) -> int:
    """Gives 0 for a fault that has no line."""
    line = fault.facts.get("line")
    return line if isinstance(line, int) else 0


def read_bytes(path: Path) -> bytes:
    try:
        found = path.stat()
        if not stat.S_ISREG(found.st_mode):
            raise fault_in(path, Message("file.not-a-file"))
        if found.st_size > LARGEST_FILE:
            raise fault_in(path, Message("file.too-large", megabytes=limits.FILE_MEGABYTES))
        return path.read_bytes()
    except OSError as error:
        raise fault_in(path, reason_for(error)) from error


def decode(data: bytes, path: Path) -> str:
    """Reads UTF-8, UTF-16 or Windows-1252, with any line ending."""
    declared = _declared_encoding(data)
    encodings = [declared] if declared else ["utf-8", "cp1252"]
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError as error:
            is_mostly_utf8 = encoding.startswith("utf-8") and (declared or _UTF8_LETTER.search(data))
            if is_mostly_utf8 and b"\0" not in data:
                line = error.object.count(b"\n", 0, error.start) + 1
                raise fault_in(path, Message("file.mixed-encodings"), line) from None
            continue
        if "\0" not in text:
            for line_end in ("\r\r\n", "\r\n", "\r"):
                text = text.replace(line_end, "\n")
            return text.rstrip(_DOS_END_OF_FILE).lstrip(_BYTE_ORDER_MARK)
    raise fault_in(path, Message("file.not-text"))


def _declared_encoding(data: bytes) -> str | None:
    """A byte order mark declares an encoding. So do the zeros of UTF-16."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    start = data[:200]
    if start.count(0) > len(start) // 4:
        return "utf-16-le" if start[0] else "utf-16-be"
    return None


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def exists(path: Path) -> bool:
    """A broken link exists. A name that no file could have does not, and raises nothing."""
    return os.path.lexists(path)
