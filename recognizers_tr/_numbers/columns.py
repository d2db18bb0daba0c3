"""What the header of a table says about a cell."""

import re

from recognizers_tr._scan.text import Text, Unsettled
from recognizers_tr.finding import Match

_LONGEST_ROW = 2048
_names_people = re.compile(
    r"(?:[a-z]+ )?(?:(?:ad|adi|isim|ismi) ?(?:ve )?)?(?:soy ?(?:ad|adi|isim|ismi)"
    r"|(?:sur|last|first|full|family|given) ?name)"
).fullmatch
_NAME = re.compile(r"""[ "'*]{0,4}([^\W\d_]{2,}(?:(?:[ '-]|\. ?)[^\W\d_]+){0,4})[ "'*]*""")
_NO_NAMES = frozenset("yok bos null none nan string unknown bilinmiyor belirtilmemis toplam soyad soyadi".split())


def name(text: Text, start: int) -> str:
    """The words of the header above `start`, or nothing."""
    cell = text.tables.cell(start + text.base) if text.tables.rows else None
    return cell[0].header.names[cell[1]] if cell else ""


def header(text: Text, start: int) -> str | None:
    """The letters of the header above the cell that begins at `start`."""
    cell = text.tables.cell(start + text.base) if text.tables.rows else None
    if cell is None:
        return None
    row, column = cell
    lead = start + text.base - row.starts[column]
    if lead > 40 or text.before(start, lead).strip(" \"'*`(+"):
        return None
    return row.header.names[column].replace(" ", "")


def holds_names(column: str, names: tuple[str, ...] = ()) -> bool:
    """Settings and products have an `ad` too, but no `soyad`."""
    return bool(_names_people(column)) or (column in ("ad", "adi", "isim") and any(map(_names_people, names)))


def is_no_name(word: str) -> bool:
    """Whether the word is what a form has where a name is missing."""
    return word in _NO_NAMES


def name_cells(text: Text, start: int) -> list[tuple[int, int]]:
    """An empty span at each cell, from `start` on, of a column of names."""
    spans, header, wanted = [], None, [0]
    for row in text.tables.rows_from(start + text.base):
        if row.header is not header:
            header = row.header
            wanted = [index for index, column in enumerate(header.names) if holds_names(column, header.names)]
        cells = [row.starts[index] - text.base for index in wanted if index < len(row.starts)]
        spans += [(cell, cell) for cell in cells if cell >= start]
    return spans


def name_in_cell(text: Text, start: int) -> Match | None:
    """Whatever words fill the cell, once its row is known to be one of the table's."""
    cell = text.tables.cell(start + text.base)
    assert cell is not None
    row, column = cell
    length = (len(text.low) if row.end is None else row.end - text.base) - start
    if length <= (64 if row.header.border == "\n" else _LONGEST_ROW):
        if row.end is None:
            raise Unsettled
        if not row.fits:
            return None
    stop = row.starts[column + 1] - 1 - text.base if column + 1 < len(row.starts) else start + length
    found = _NAME.fullmatch(text.low, start, stop) if stop - start < 64 else None
    return Match(*found.span(1), "PERSON") if found and not is_no_name(found[1]) else None
