"""A saved web page becomes text. Nothing that it links to is fetched."""

import re
import warnings
from collections.abc import Iterator

from rules.refusal import Refusal

MOST_TAGS = 50_000

_PAGE = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|!--|html|head|body|meta|div|table|p|h[1-6]|b|span)\b", re.I
)
_MARKDOWN = re.compile(r"^(?:#{1,6} |(?:- )?\*\*|```|\{s:)", re.M)
_UNSEEN = {"script", "style", "head", "template", "noscript", "nav", "button", "select", "svg", "sup"}
_LINES = {"div", "tr", "li", "dt", "caption", "section", "article", "blockquote", "center", "hr", "pre", "p", "table"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_CELLS = {"td", "th"}
_CELL_BREAK = "\x1f"  # a line break in a cell, until its row is known to be one of a stat block


def is_html(text: str) -> bool:
    has_markdown = _MARKDOWN.search(text) and not re.search(r"<html|<body", text, re.I)
    return bool(_PAGE.match(text) or re.match(r"\s*<!--", text)) and not has_markdown


def text_of_html(page: str) -> str:
    if page.count("<") > MOST_TAGS:
        raise Refusal("statblock.too-many-tags", most=MOST_TAGS)
    # Python's parser takes quadratic time over comments and tags that never end.
    page = re.sub(r"<!--.*?(?:-->|\Z)", "", page, flags=re.S)
    page = re.sub(r"<(?![^<>]*>)", "&lt;", page)
    lines = []
    for line in "".join(_pieces(page)).split("\n"):
        cells = [cell.strip(f" {_CELL_BREAK}") for cell in line.removeprefix("\t").split("\t")]
        # A cell that fills its row, or holds many lines, only frames the page.
        is_frame = len(cells) == 1 or any(cell.count(_CELL_BREAK) > 8 for cell in cells)
        if is_frame:
            lines += re.split(f"[ {_CELL_BREAK}]*{_CELL_BREAK} *", _CELL_BREAK.join(cells))
        else:
            lines.append("\t".join(cells).replace(_CELL_BREAK, " "))
    return "\n".join(line.strip(" ") for line in lines if line.strip())


def headings_of_html(page: str) -> list[str]:
    from html import unescape

    headings = re.findall(r"<h[1-6][^<>]{0,300}>(.{1,600}?)</h[1-6]", page, re.S | re.I)
    return [unescape(re.sub(r"<[^<>]*>", "", heading)) for heading in headings]


def _pieces(page: str) -> Iterator[str]:
    """Walks the page without recursion, since tags that are never closed nest deeply."""
    from bs4 import BeautifulSoup, ParserRejectedMarkup
    from bs4.element import NavigableString, PageElement, Tag

    try:
        with warnings.catch_warnings(action="ignore"):
            soup = BeautifulSoup(page, "html.parser")
    except ParserRejectedMarkup:
        raise Refusal("statblock.bad-html") from None
    waiting: list[tuple[PageElement | str, str]] = [(soup, "")]
    while waiting:
        node, within = waiting.pop()
        if isinstance(node, Tag):
            if node.name in _UNSEEN and not (node.name == "head" and node.body):
                continue
            edge = _edge(node.name, within)
            yield "\t" if node.name in _CELLS else edge
            if node.name in _CELLS | {"pre", "table"}:
                within = node.name
            waiting.append((edge, within))
            waiting += [(child, within) for child in reversed(node.contents)]
        elif type(node) is str or (type(node) is NavigableString and within == "pre"):
            yield str(node)
        elif type(node) is NavigableString:
            yield re.sub(r"\s+", " ", node)


def _edge(tag: str, within: str) -> str:
    """Gives what stands before and after an element."""
    if tag in ("tr", "table"):
        return "\n"
    if tag in _LINES or tag in _HEADINGS or tag == "br":
        return _CELL_BREAK if within in _CELLS else "\n"
    return ""
