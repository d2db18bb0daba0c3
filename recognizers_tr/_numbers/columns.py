"""The header above a cell of a CSV or Markdown table."""

import re

from recognizers_tr._scan.text import Text

_FURTHEST = 500
_QUOTED = re.compile(r'"[^"]*"')
_NOT_LETTERS = re.compile("[^a-z]+")
_IN_A_CELL = re.compile(r"""[ "*]{0,3}[,;|\n]""").match


def header(text: Text, start: int) -> str | None:
    """The letters of the top cell of the column whose cell begins at `start`, if the table begins near enough."""
    if not _IN_A_CELL(text.before(start, 4)[::-1]):
        return None
    *above, row = text.before(start, _FURTHEST).split("\n")
    if not above:
        return None
    border = max("|;,", key=above[-1].count)
    # Prose has commas too, but a space after each.
    if border not in above[-1] or (border == "," and above[-1].count(",") == above[-1].count(", ")):
        return None
    top = _cells(above.pop(), border)
    while above and len(cells := _cells(above.pop(), border)) == len(top):
        top = cells
    column = len(_cells(row, border)) - 1
    return _NOT_LETTERS.sub("", top[column]) if column < len(top) else None


def _cells(row: str, border: str) -> list[str]:
    if '"' in row:
        row = _QUOTED.sub(lambda cell: cell[0].replace(border, " "), row)
    return row.split(border)
