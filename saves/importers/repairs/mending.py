"""A page is mended while its spacing still shows its columns, and then its lines are, in plain characters."""

from saves.importers.repairs import aligned, footnotes, lines, page_ends, side_by_side, tables
from saves.importers.repairs.edits import apply_repairs
from saves.importers.text import cleaned

PAGE_REPAIRS = (aligned.insert_tabs, page_ends.remove_page_ends, side_by_side.stack_columns, footnotes.spell_out_marks)
LINE_REPAIRS = (*lines.REPAIRS, *tables.REPAIRS)


def mended(text: str) -> str:
    return apply_repairs(cleaned(apply_repairs(text, PAGE_REPAIRS)), LINE_REPAIRS)
