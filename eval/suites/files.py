"""Rows from JSON Lines, JSON and CSV, each with the line on which it starts."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import orjson

from eval.text import fold_in_place, one_line, read_text
from proxy.errors import UserError

Rows = Iterator[tuple[int, object]]
TEXT_FIELDS = {"prompt", "turns", "rounds"}
# The last never occurs: a sheet of one column leaves the other locale's separator unquoted.
_DELIMITERS = ";,\t|\x1f"
_BETWEEN_ITEMS = re.compile(r"[\s,]*")


def bad_row(path: Path, line: int, problem: str) -> UserError:
    return UserError(f"{path}, line {line}: {one_line(problem, 400)}")


def field_name(name: str) -> str:
    return re.sub(r"[\s-]+", "_", fold_in_place(name).strip())


def read_rows(path: Path, encoding: str, texts: Sequence[str] = ("prompt", "turns", "rounds")) -> Rows:
    """`texts` are the names that the field with a row's text may have."""
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xls", ".ods", ".parquet"):
        raise UserError(f"{path}: the file must be JSON Lines, JSON or CSV; save it as CSV UTF-8")
    text = read_text(path, encoding, "name its encoding, such as --encoding cp1254 (Turkish Excel) or utf-16")
    if suffix in (".csv", ".tsv") or (suffix not in (".json", ".jsonl") and text.lstrip()[:1] not in "[{"):
        return _table(path, text, texts)
    if text.lstrip().startswith("[") or (suffix == ".json" and not re.search(r"}\s*\n\s*{", text)):
        return _document(path, text, texts)
    return _lines(path, text)


def _parse(path: Path, text: str, first_line: int) -> object:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise bad_row(path, first_line + error.lineno - 1, f"not valid JSON ({error.msg})") from None


def _lines(path: Path, text: str) -> Rows:
    # Not `splitlines`, which also cuts at separators that are legal inside a JSON string.
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield number, _parse(path, line, number)


def _document(path: Path, text: str, texts: Sequence[str]) -> Rows:
    document = _parse(path, text, 1)
    if isinstance(document, list):
        yield from _items(text, text.index("[") + 1)
        return
    wrapper = isinstance(document, dict) and not set(texts) & set(map(field_name, document))
    lists = [k for k, v in document.items() if isinstance(v, list)] if isinstance(document, dict) and wrapper else []
    if len(lists) == 1 and (opening := re.search(rf'"{re.escape(lists[0])}"\s*:\s*\[', text)):
        yield from _items(text, opening.end())
    else:
        yield 1, document


def _items(text: str, start: int) -> Rows:
    """Walk an array that is known to parse, to learn each item's line."""
    decoder, line, counted = json.JSONDecoder(), 1, 0
    while (gap := _BETWEEN_ITEMS.match(text, start)) and text[gap.end()] != "]":
        line, counted = line + text.count("\n", counted, gap.end()), gap.end()
        item, start = decoder.raw_decode(text, gap.end())
        yield line, item


def _table(path: Path, text: str, texts: Sequence[str]) -> Rows:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    header_line, header, delimiter = _header(path, text, texts)
    for line, cells in _records(path, text, delimiter, strict=True):
        if cells == ["```"]:  # The table was copied from a chat.
            continue
        if line <= header_line or not any(map(str.strip, cells)) or list(map(field_name, cells)) == header:
            continue
        if any(map(str.strip, cells[len(header) :])):
            raise bad_row(path, line, f"more cells than the header has; put text that holds {delimiter!r} in quotes")
        yield line, {name: cell for name, cell in zip(header, cells, strict=False) if name}


def _header(path: Path, text: str, texts: Sequence[str]) -> tuple[int, list[str], str]:
    """The first row that names a text column. Whatever stands above it is a title."""
    # The earliest, since a prompt further down can hold "; prompt;" or a table of its own.
    found = [header for delimiter in _DELIMITERS for header in islice(_headers(path, text, delimiter, texts), 1)]
    if not found:
        first = one_line(text.strip().partition("\n")[0], 80)
        wanted = " or ".join(texts[:2])
        raise UserError(f"{path}: no column is named {wanted} (it starts with {first!r}); add a header row")
    line, names, delimiter = min(found, key=lambda header: header[0])
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise bad_row(path, line, f"two columns are named {twice[0]}; rename one")
    return line, names, delimiter


def _headers(path: Path, text: str, delimiter: str, texts: Sequence[str]) -> Iterator[tuple[int, list[str], str]]:
    for line, cells in _records(path, text, delimiter, strict=False):
        names = list(map(field_name, cells))
        if set(texts) & set(names) and (len(names) > 1 or delimiter == _DELIMITERS[-1]):
            yield line, names, delimiter


def _records(path: Path, text: str, delimiter: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise bad_row(path, line, f"broken quoting ({error}); double each quote inside a quoted cell") from None
