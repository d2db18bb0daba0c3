"""Follows CSV, TSV, Markdown and space-aligned tables, so that a header holds for every row under it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

_LONGEST_HEADER, _LONGEST_ROW = 4096, 2048
_BORDERS = "\t|;,"
_MARKS = {border: re.compile(f'["{border}]') for border in _BORDERS}
_SPACES = "  "
"""The border of a table that is aligned with spaces."""
_PADDING = re.compile(r"(?<=[^ ])  +(?=[^ ])")
_ROW_NUMBER = re.compile(r"[0-9]{1,6}  +(?=[^ ])")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
_WORDS = re.compile(r"[a-z]+")
_QUOTED = re.compile(r'"[^"]*"')
# Short cells with no long number and no sentence in them.
_NAMES = r"(?:[^\t|;,0-9!?@{}]|[0-9](?![0-9]{4})){0,48}+"
_may_be_header = re.compile(rf"{_NAMES}(?:[\t|;,]{_NAMES})*+").fullmatch
_is_rule = re.compile(r"[ |:+=-]*--[ |:+=-]*").fullmatch
_has_letter = re.compile("[A-Za-z]").search
_has_digit = re.compile("[0-9]").search


@dataclass(frozen=True, slots=True)
class Header:
    border: str
    """A line break, if there is one column."""
    names: tuple[str, ...]
    """The words of each column's name, in lower case."""
    telling: int
    """How many of them say what their cells hold."""
    spaced: bool
    """A space follows a border, as it does in prose."""
    entities: dict[int, Collection[str]] = field(default_factory=dict, compare=False)
    """What each column's name announces, kept when it is first asked for."""


@dataclass(slots=True, eq=False)
class TableRow:
    header: Header
    starts: list[int] = field(default_factory=list)
    """Where each cell begins."""
    end: int | None = None
    fits: bool = True
    """It has the header's columns and is no header itself. Final once the row has an end."""


class Tables:
    """Positions count from the start of the text."""

    __slots__ = (
        "_apart",
        "_header",
        "_indented",
        "_last",
        "_length",
        "_line",
        "_quote",
        "_row",
        "_starts",
        "_tells",
        "rows",
    )

    def __init__(self, tells: Callable[[str], bool]) -> None:
        self.rows: list[TableRow] = []
        """Those under a telling header."""
        self._starts: list[int] = []
        self._tells = tells
        self._header: Header | None = None
        self._row: TableRow | None = None
        self._line = self._last = ""
        self._length = 0
        self._indented = False
        """The header begins with a space, as it does over the row numbers of a data frame."""
        self._apart = False
        """An empty line lies between the table and this line."""
        self._quote = -1
        """Where the open quotation mark is; or, if negative, `~` of the place after the last closing one."""

    def push(self, folded: str, final: bool) -> str:
        """The text with each tab as a bar if it parts a table's cells, and else as a space."""
        if "\n" not in folded and not (final and self._row):
            return self._add(folded, False)
        *lines, rest = folded.split("\n")
        written = [self._add(line, True) for line in lines]
        written.append(self._add(rest, False))
        if final and self._row:
            self._end_line(self._length)
        return "\n".join(written) if "\t" in folded else folded

    def cell(self, position: int) -> tuple[TableRow, int] | None:
        """The row and the column in which a position lies."""
        index = bisect_right(self._starts, position) - 1
        if index < 0 or ((row := self.rows[index]).end is not None and position > row.end):
            return None
        column = bisect_right(row.starts, position) - 1
        return (row, column) if 0 <= column < len(row.header.names) else None

    def rows_from(self, position: int) -> list[TableRow]:
        return self.rows[max(bisect_right(self._starts, position) - 1, 0) :]

    def forget(self, position: int) -> None:
        index = max(bisect_right(self._starts, position) - 1, 0)
        del self.rows[:index], self._starts[:index]

    def _add(self, piece: str, ends: bool) -> str:
        start, row = self._length, self._row
        self._length += len(piece) + ends
        self._line += piece[: _LONGEST_HEADER + 1 - len(self._line)]
        tab = "|" if row and row.header.border == "\t" else " "
        if row and row.header.border in _MARKS:
            self._split(row, piece, start)
        elif row and row.header.border == _SPACES:
            self._split_at_spaces(row)
        if ends and not (row and 0 <= self._quote > self._length - _LONGEST_ROW):
            self._end_line(self._length - 1)
        return piece.replace("\t", tab)

    def _split(self, row: TableRow, piece: str, origin: int) -> None:
        starts = row.starts
        for mark in _MARKS[row.header.border].finditer(piece):
            position = origin + mark.start()
            if mark[0] != '"':
                if self._quote < 0:
                    starts.append(position + 1)
                if len(starts) > len(row.header.names) + 1:
                    del starts[-1]
                    return
            elif self._quote >= 0:
                self._quote = ~(position + 1)
            elif position - starts[-1] < 2 or position == ~self._quote:
                self._quote = position

    def _split_at_spaces(self, row: TableRow) -> None:
        origin, starts = self._starts[-1], row.starts
        if self._indented and starts == [origin] and (number := _ROW_NUMBER.match(self._line)):
            starts[0] += number.end()
        for padding in _PADDING.finditer(self._line, starts[-1] - origin):
            if len(starts) <= len(row.header.names):
                starts.append(origin + padding.end())

    def _end_line(self, end: int) -> None:
        indented = self._line.startswith(" ")
        line, row, old = self._line.strip(" "), self._row, self._header
        self._line, self._row, self._quote = "", None, -1
        if line:
            self._header = self._header_after(line, row)
            self._indented = self._indented if self._header is old else indented
            self._last, self._apart = line, False
        else:
            self._apart = True
        if row:
            row.end = end
            row.fits = self._header is old and len(row.starts) == len(row.header.names)
        if self._header and self._header.telling and end < self._length:
            self._row = TableRow(self._header, [self._length])
            self.rows.append(self._row)
            self._starts.append(self._length)

    def _header_after(self, line: str, row: TableRow | None) -> Header | None:
        header = self._header
        if "--" in line and _is_rule(line):
            return self._read(self._last) or header
        if header is None:
            return self._read(line)
        if header.border == "\n":
            return self._read(line) or (None if self._apart or line.count(" ") > 7 else header)
        columns = len(row.starts) if row else line.count(header.border) + 1
        prose = header.border == "," and not header.spaced and line.count(",") == line.count(", ")
        if columns == len(header.names) and not prose:
            if _has_digit(line) and header.telling:
                return header
            # A title may stand above the header, and a cell may well say `Telefon`.
            titled = sum(map(bool, header.names)) < 2
            new = self._read(line)
            return new if new and (titled or new.telling > (not self._apart)) else header
        # A ragged row, or a remark between two rows, does not end the table.
        new = self._read(line)
        if new and (self._apart or not header.telling or new.telling > 1):
            return new
        return None if self._apart or (columns == 1 and header.border not in self._last) else header

    def _read(self, line: str) -> Header | None:
        """The line as a header, if it can be one."""
        if len(line) > _LONGEST_HEADER or not _has_letter(line):
            return None
        # `Şu listeye bak: ad,soyad`, or a table inside a JSON string.
        line = line[max(line.rfind(": "), line.rfind(':"')) + 1 :]
        if aligned := _SPACES in line and not any(border in line for border in _BORDERS):
            line = _PADDING.sub("\t", line)
        if line.endswith(".") or not _may_be_header(line):
            return None
        border = max(_BORDERS, key=line.count)
        if border not in line:
            if line.count(" ") > 3 or _has_digit(line):
                return None
            border = "\n"
        elif '"' in line and line.count('"') % 2 == 0:
            line = _QUOTED.sub(lambda cell: cell[0].replace(border, " "), line)
        names = tuple([" ".join(_WORDS.findall(cell)) for cell in _HUMP.sub(" ", line).lower().split(border)])
        telling, spaced = sum(map(self._tells, filter(None, names))), ", " in line
        if aligned and border == "\t":
            # Two spaces are often a slip.
            return Header(_SPACES, names, telling, spaced) if telling > (len(names) < 3) else None
        if (border == "\n" and not telling) or (border == "," and spaced and telling < 2):
            return None
        return Header(border, names, telling, spaced)
