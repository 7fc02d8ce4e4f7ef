"""A page may end in the middle of a block, and leave its number and the book's running title there."""

import re

from saves.importers.heading import KIND
from saves.importers.labels import by_letters, letters, opens_with_a_label
from saves.importers.repairs.edits import replacing

_NUMBER = r" {0,80}[0-9]{1,3} {0,80}"
_TITLE = r" {0,80}(?P<title>[A-ZÉ][^\n\f\t,;.()+]{2,60})"
_GAP = r"\n{0,4}"
# A full line of text comes first, since a table may give each of its numbers a line.
_PAGE_END = re.compile(
    rf"(?<=[^\n\t]{{12}})\n(?:{_GAP}{_NUMBER}\n{_GAP}\f{_GAP}|{_GAP}\f{_GAP}{_NUMBER}\n{_GAP}|\n{{1,4}}{_NUMBER}\n\n{{1,4}}"
    rf"|{_GAP}\f(?=[^\n]{{3,60}}\n{_NUMBER}\n))(?:{_TITLE}\n(?:{_NUMBER}\n)?{_GAP})?"
)
_GOES_ON = re.compile(r" *[a-zà-ÿ0-9(+–-]")
_OPENS_A_BLOCK = re.compile(r" *(?:Hit Di|Dés de|XP|PX|CR|FP|Source|Init|Type|Size|Taille)")
_CHAPTER = re.compile(r"(?i:chap[it]{1,2}[er]{2}|appendi\w{1,2}|annexe) ")


def _mended(end: re.Match[str]) -> str:
    text = end.string
    last_lines = text[max(0, end.start() - 200) : end.start()]
    if last_lines.endswith(":") or "\t" in last_lines.rpartition("\n")[2]:
        return end[0]  # the number is a cell
    following = text[end.end() : end.end() + 80]
    title = end["title"]
    if title and not _is_a_running_title(title.strip(), following):
        return f"{_line_end(last_lines)}{title}\n"
    return _line_end(last_lines)


def _line_end(last_lines: str) -> str:
    """A paragraph may end with the page."""
    if last_lines.endswith("."):
        return "\n\n"
    return "\n"


def _is_a_running_title(line: str, following: str) -> bool:
    """A creature's name may also open a page. It stands above the start of a block, not above the rest of one."""
    if _CHAPTER.match(line):
        return True
    is_in_capitals = all(word[0].isupper() for word in line.split() if len(word) > 3)
    if not is_in_capitals or opens_with_a_label(line) or letters(line) in by_letters("headings"):
        return False
    if re.search("[0-9:]|Toughness|Robustesse", line) or _OPENS_A_BLOCK.match(following):
        return False
    if KIND.search(following):
        return False
    is_a_heading = letters(following.partition("\n")[0]) in by_letters("headings")
    return bool(_GOES_ON.match(following)) or is_a_heading or opens_with_a_label(following)


remove_page_ends = replacing(_PAGE_END, _mended)
