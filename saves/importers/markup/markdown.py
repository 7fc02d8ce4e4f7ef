"""A Markdown note becomes text. Its tables keep their bars, since hand-made ones seldom have even rows."""

import re
from typing import TYPE_CHECKING

from rules.refusal import Refusal
from saves.importers.markup.html import MOST_TAGS, text_of_html

if TYPE_CHECKING:
    from markdown_it.token import Token

# A note may also open with a rule, which no key follows.
FRONT_MATTER = re.compile(
    r"\A\s{0,20}---[ \t]*\n(?=\s{0,20}(?:#.{0,200}\n){0,3}[\w\"][^\n:]{0,60}:)"
    r"((?s:.){0,50000}?)\n(?:---|\.\.\.)[ \t]*$",
    re.M,
)

_BEFORE_A_BLANK_LINE = {"paragraph_close", "heading_open", "heading_close", "bullet_list_close"}
_SIGNS = re.compile(r"^(?:#{1,6} |> ?|```|\{s:|\||[-*] [*A-ZÉ])|\*\*\w|__\w|\[\[|\]\(|<(?:table|br|b|p)\b", re.M)
_WIKI_LINK = re.compile(r"(!?)\[\[([^\[\]\n]{1,300})\]\]")
_UNCLOSED_BRACKET = re.compile(r"(?<!\\)\[(?![^\[\]]*\])")  # the parser would search far for its end
_CALLOUT = re.compile(r"\[![\w| -]{1,40}\][+-]?")
# The French Pathfinder wiki wraps each line of a block in a template, and its headings in three parentheses.
_WIKI_LINE = re.compile(r"^(?:\{s:BD\w+\|(.*)\}|\(\(\((.*)\)\)\)) *$", re.M)
_WIKI_PICTURE = re.compile(r"\{s:(?!c\})[^{}\n]{1,200}\}\n?")
# A note in reStructuredText differs by its links, its anchors and its escaped spaces.
_RESTRUCTURED_TEXT = re.compile(r":ref:`([^<`\n]{1,200}?) ?<[^>`\n]{1,200}>`|^\.\. .*|\\ ", re.M)
_DICE_ROLLER = re.compile(r"`dice: ?([^`|\n]{1,40})[^`\n]{0,60}`")


def is_markdown(text: str) -> bool:
    return bool(_SIGNS.search(text))


def text_of_markdown(note: str) -> str:
    from markdown_it import MarkdownIt

    note = _without_templates(without_links(FRONT_MATTER.sub("", note)))
    if sum(map(note.count, ("[", "<", "\n#"))) > MOST_TAGS or note.count("*") > 4 * MOST_TAGS:
        raise Refusal("statblock.too-many-tags", most=MOST_TAGS)
    parser = MarkdownIt("commonmark").disable(["code", "lheading", "reference"])
    pieces = []
    for token in parser.parse(_UNCLOSED_BRACKET.sub(r"\\[", note)):
        if token.type == "inline":
            pieces.append(_inline_text(token) + "\n")
        elif token.type == "html_block":
            pieces.append(_html_text(token.content) + "\n\n")
        elif token.type == "fence":
            pieces.append(token.content + "\n")
        elif token.type in _BEFORE_A_BLANK_LINE and not token.hidden and not _ends_a_sublist(token):
            pieces.append("\n")
    return "".join(pieces)


def headings_of_markdown(note: str) -> list[str]:
    return [without_links(heading).strip(" *_#") for heading in re.findall(r"^[> ]{0,8}#{1,6} (.{1,200})", note, re.M)]


def in_front_matter(note: str, *keys: str) -> str:
    """Gives the value of the first of these keys that the note's front matter has."""
    front = FRONT_MATTER.match(note)
    if front is None:
        return ""
    values = re.findall(rf"^(?:{'|'.join(keys)}): *(.{{1,200}})", front[1], re.M | re.I)
    return "".join(values[:1]).strip(" \"'")


def without_links(text: str) -> str:
    """Leaves what Obsidian shows of its own notations: links, callouts, dice and inline fields."""
    text = _WIKI_LINK.sub(_link_text, text)
    text = _DICE_ROLLER.sub(r"\1", text)
    return _CALLOUT.sub("", text).replace("::", ":")


def _ends_a_sublist(token: "Token") -> bool:
    return token.type == "bullet_list_close" and token.level > 0


def _without_templates(note: str) -> str:
    note = _WIKI_LINE.sub(r"\n\1\2", note)
    note = _RESTRUCTURED_TEXT.sub(r"\1", note)
    return _WIKI_PICTURE.sub("", note).replace("{s:c}", "cases").replace("{br}", " ")


def _link_text(link: re.Match[str]) -> str:
    is_picture = bool(link[1])
    if is_picture:
        return ""
    return re.split(r"[|#]", link[2])[-1]


def _html_text(block: str) -> str:
    if not re.search(r"<(?:table|tr|p|br|li)\b", block, re.I):
        block = block.replace("\n", "<br>")  # it is only a frame around lines of Markdown
    return text_of_html(block)


def _inline_text(inline: "Token") -> str:
    line_break = " " if inline.content.startswith("|") else "\n"
    pieces = []
    is_footnote = False
    for token in inline.children or []:
        if token.type in ("softbreak", "hardbreak"):
            pieces.append("\n")
            is_footnote = False
        elif token.type == "html_inline":
            is_footnote = token.content.lower() == "<sup>"
            if token.content.lower().startswith("<br"):
                pieces.append(line_break)
        elif token.type in ("text", "code_inline") and not is_footnote:
            pieces.append(token.content)
    return re.sub(r"\n\n+", "\n", "".join(pieces))
