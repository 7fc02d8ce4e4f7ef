"""From a file's bytes to its text."""

import errno
import os
import re
import stat
from pathlib import Path

from rules import limits
from rules.refusal import Message, Refusal

LARGEST_FILE = limits.FILE_MEGABYTES * 2**20
_WIDE_ENCODINGS = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_BYTE_ORDER_MARK = "\ufeff"
_DOS_END_OF_FILE = "\x1a"
_LINE_END = re.compile(r"\r\r?\n|\r")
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
# In Windows-1252, nobody writes ï»¿, Ã© or â€™.
_UTF8_LETTER = re.compile(rb"\A\xef\xbb\xbf|\xc3[\xa0-\xbf]|\xe2\x80[\x93-\xaf]")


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
    """Reads UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ending."""
    if b"\0" in data:
        text = _decode_as(_WIDE_ENCODINGS, data, path)
    else:
        try:
            text = data.decode()
        except UnicodeDecodeError as error:
            if _UTF8_LETTER.search(data):
                raise fault_in(path, Message("file.mixed-encodings"), data.count(b"\n", 0, error.start) + 1) from None
            text = _decode_as(["cp1252"], data, path)
    return _LINE_END.sub("\n", text).rstrip(_DOS_END_OF_FILE).lstrip(_BYTE_ORDER_MARK)


def _decode_as(encodings: list[str], data: bytes, path: Path) -> str:
    from charset_normalizer import from_bytes  # few files need it

    match = from_bytes(data, cp_isolation=encodings, threshold=1, preemptive_behaviour=False).best()
    if match is None or "\0" in str(match):
        raise fault_in(path, Message("file.not-text"))
    return str(match)


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def exists(path: Path) -> bool:
    """A broken link exists. A name that no file could have does not, and raises nothing."""
    return os.path.lexists(path)
