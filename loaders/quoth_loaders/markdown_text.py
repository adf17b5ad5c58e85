"""HTML as Markdown, for a model to read and quote. It needs the extra `extract`."""

import re

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from quoth.model import limits
from quoth.model.errors import InvalidInput

_BLOCKS = "address, aside, center, details, fieldset, figure, footer, form, header, main, summary"
"""markdownify does not know that these end a line, and would join their words to the next."""

_NUMBER = re.compile(r"[-+−]?\d")
_CELLS = ["td", "th"]
_COST_OF_A_CELL = 100
"""As characters of text. It bounds the memory that repeating empty cells can take."""


def markdown(page: BeautifulSoup) -> str:
    """Headings, lists and tables stay. Links and emphasis would only get in the way of quotes."""
    for block in page.select(_BLOCKS):
        block.name = "div"
    _part_numbers(page)
    _escape_bars(page)
    _repeat_merged_cells(page)
    converter = MarkdownConverter(
        heading_style="atx",
        bullets="-",
        strip=["a", "img", "b", "strong", "i", "em"],
        escape_asterisks=False,
        escape_underscores=False,
        table_infer_header=True,
        wrap=True,
        wrap_width=None,
    )
    try:
        text = converter.convert_soup(page).replace("\0", "").strip()
    except RecursionError:
        raise InvalidInput("Its elements are nested too deeply. Print it to a PDF.") from None
    return "".join(f"{line.rstrip()}\n" for line in text.splitlines())


def _part_numbers(page: BeautifulSoup) -> None:
    """Ten to the third becomes 10^3, where markdownify would give 103."""
    for element in page.find_all(["sup", "sub"]):
        before = element.find_previous(string=True) or ""
        if before[-1:].isdigit() and _NUMBER.match(element.get_text()):
            element.insert(0, "^" if element.name == "sup" else "_")


def _escape_bars(page: BeautifulSoup) -> None:
    """A bar in a cell would start another column."""
    for text in list(page.strings):
        if "|" in text and text.find_parent(_CELLS):
            text.replace_with(text.replace("|", r"\|"))


def _repeat_merged_cells(page: BeautifulSoup) -> None:
    """Put a cell that spans rows in each, or the cells after it come under the wrong heading."""
    repeated = 0
    for section in page.find_all(["table", "thead", "tbody", "tfoot"]):
        above: dict[int, tuple[Tag, int]] = {}
        for row in section.find_all("tr", recursive=False):
            cells, column, below = row.find_all(_CELLS, recursive=False)[::-1], 0, {}
            while cells or column in above:
                if column in above:
                    merged, rows = above[column]
                    cell = page.new_tag(merged.name, colspan=str(_span(merged, "colspan")))
                    cell.string = text = merged.get_text(" ")
                    repeated += len(text) + _COST_OF_A_CELL
                    limits.check("The text of its merged cells", repeated, limits.SOURCE_TEXT)
                    cells[-1].insert_before(cell) if cells else row.append(cell)
                else:
                    cell = cells.pop()
                    rows = _span(cell, "rowspan")
                if rows > 1:
                    below[column] = cell, rows - 1
                column += _span(cell, "colspan")
            above = below


def _span(cell: Tag, attribute: str) -> int:
    given = str(cell.get(attribute, "")).strip()[:5]
    return max(int(given), 1) if given.isdecimal() else 1
