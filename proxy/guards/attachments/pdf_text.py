"""A program: a PDF on standard input; its text, or the fault, as JSON on standard output.

    python pdf_text.py MOST_PAGES MOST_CHARACTERS MOST_SECONDS

It imports nothing of the gateway, so that it starts quickly.
"""

import contextlib
import io
import json
import logging
import math
import re
import sys
from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pypdf
from pypdf.errors import LimitReachedError

_MEMORY = 512 << 20
_STREAM_BYTES = 8 << 20
"""One stream, unpacked. A dense page has a fortieth of that, and pictures are never unpacked."""
# A scanner's stamp or a page number is text too, so a page that is mostly picture needs more.
_STAMP_LETTERS, _MOSTLY_PICTURE = 120, 0.4
_CURVES_OF_A_FRAME = 100
_NO_LETTER = re.compile("[\x00-\x08\x0e-\x1f\ufffd\ue000-\uf8ff]")
_CELL = re.compile(r"\S+(?:(?: |(?<=\d)  (?=\d))\S+)*")
_WORDS_OF_A_LINE = 5
_SURROGATE = re.compile("[\ud800-\udfff]")


class PdfFault(Exception):
    """Its arguments are the fault's name and, for some, a page."""


class _Drawing:
    """What a page shows besides text."""

    def __init__(self) -> None:
        self.picture_area = 0.0
        self.curves = 0

    def see(self, operator: bytes, operands: Any, matrix: list[float], text_matrix: Any) -> None:
        if operator in (b"Do", b"INLINE IMAGE"):
            # A picture fills the unit square. A form has its own coordinates, and adds next to nothing.
            self.picture_area += abs(matrix[0] * matrix[3] - matrix[1] * matrix[2])
        self.curves += operator == b"c"


class _LostContent(logging.Handler):
    """pypdf goes on past a stream that it cannot unpack, which would drop text without a word."""

    fault: str | None = None

    def emit(self, record: logging.LogRecord) -> None:
        if record.name == "pypdf.filters" or str(record.msg).startswith("Impossible to decode"):
            self.fault = self.fault or ("unpacked" if "Limit reached" in record.getMessage() else "damaged")


def _filled_in(page: pypdf.PageObject) -> Iterator[str]:
    """What was typed into a form, and notes. Neither is part of the page's content."""
    for reference in page.annotations or ():
        note = reference.get_object()
        if not isinstance(note, dict):
            continue
        field = note if "/V" in note or "/Parent" not in note else note["/Parent"]
        if "/V" in field and isinstance(field["/V"], str) and field["/V"] not in ("", "/Off"):
            yield f"{field.get('/TU') or field.get('/T') or ''}: {field['/V']}"
        elif note.get("/Subtype") in ("/FreeText", "/Text") and "/Contents" in note:
            yield str(note["/Contents"])


class _Tables:
    """Puts tabs between a table's cells, so that its header can tell what they hold.

    The layout only shows where the cells are. As the text, it would mix the lines of blocks that stand side by side.
    """

    def __init__(self) -> None:
        self._header: list[re.Match[str]] = []

    def with_tabs(self, text: str, layout: str) -> str:
        rows = dict(self._rows(layout))
        return "\n".join(rows.get("".join(line.split()), line) for line in text.split("\n"))

    def _rows(self, layout: str) -> Iterator[tuple[str, str]]:
        """Each without its spaces, and with its tabs."""
        follows_row = False
        for line in layout.split("\n"):
            cells = list(_CELL.finditer(line))
            is_row = len(cells) > 1 and not _is_justified(cells)
            if is_row:
                if not any(map(str.isdigit, line)) and (not follows_row or len(cells) > len(self._header)):
                    self._header = cells
                if self._header:
                    yield "".join(line.split()), "\t".join(self._in_columns(cells))
            follows_row = is_row

    def _in_columns(self, cells: list[re.Match[str]]) -> list[str]:
        """A cell may be empty, or have wide gaps of its own, as a printed IBAN does."""
        if len(cells) == len(self._header):
            return [cell[0] for cell in cells]
        borders = [(left.end() + 3 * right.start()) / 4 for left, right in pairwise(self._header)]
        columns: list[list[str]] = [[] for _ in self._header]
        for cell in cells:
            columns[bisect(borders, sum(cell.span()) / 2)].append(cell[0])
        return [" ".join(column) for column in columns]


def _is_justified(cells: list[re.Match[str]]) -> bool:
    """Prose that is stretched to the margin has wide gaps too, all alike."""
    gaps = [right.start() - left.end() for left, right in pairwise(cells)]
    return len(cells) >= _WORDS_OF_A_LINE and max(gaps) - min(gaps) <= 1


def _page_text(page: pypdf.PageObject, number: int, tables: _Tables) -> str:
    drawing = _Drawing()
    text = page.extract_text(visitor_operand_before=drawing.see)
    letters = sum(map(str.isalnum, text))
    # Such a font writes each letter as another, and a recognizer would miss what a model can still work out.
    if len(_NO_LETTER.findall(text)) > max(letters // 10, 5):
        raise PdfFault("garbled", number)
    area = abs(page.mediabox.width * page.mediabox.height)
    pictured = drawing.picture_area > area * (_MOSTLY_PICTURE if letters else 0.02)
    if letters < _STAMP_LETTERS and (pictured or (not letters and drawing.curves > _CURVES_OF_A_FRAME)):
        raise PdfFault("scanned", number)
    if letters:
        text = tables.with_tabs(text, page.extract_text(extraction_mode="layout", layout_mode_space_vertically=False))
    return _SURROGATE.sub("\ufffd", "\n".join([text.strip(), *_filled_in(page)]))


def read(file: bytes, most_pages: int, most_characters: int) -> str:
    lost = _LostContent()
    logging.getLogger("pypdf").addHandler(lost)
    reader = pypdf.PdfReader(io.BytesIO(file))
    # Many statements are encrypted with an empty password, only to forbid editing.
    if reader.is_encrypted and not reader.decrypt(""):
        raise PdfFault("encrypted")
    if len(reader.pages) > most_pages:
        raise PdfFault("pages")
    pages, tables = [], _Tables()
    for number, page in enumerate(reader.pages, 1):
        pages.append(_page_text(page, number, tables))
        most_characters -= len(pages[-1])
        if lost.fault or most_characters < 0:
            raise PdfFault(lost.fault or "unpacked")
    if not any(map(str.strip, pages)):
        raise PdfFault("empty")
    return "\n\n".join(pages)


def _limit_this_process(seconds: float) -> None:
    """The limit on CPU time ends a reader whose gateway has died."""
    if sys.platform != "win32":
        import resource

        for kind, most in (resource.RLIMIT_CORE, 0), (resource.RLIMIT_CPU, math.ceil(seconds) + 1):
            resource.setrlimit(kind, (most, most))
        with contextlib.suppress(ValueError):  # macOS has no such limit.
            resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))


def main() -> None:
    _limit_this_process(float(sys.argv[3]))
    kinds = ("array_based_stream", "zlib", "lzw", "run_length", "brotli", "ascii85")
    limits: dict[str, Any] = {f"{kind}_maximum_output_length": _STREAM_BYTES for kind in kinds}
    result: dict[str, object]
    try:
        with pypdf.apply_configuration(**limits):
            result = {"text": read(sys.stdin.buffer.read(), int(sys.argv[1]), int(sys.argv[2]))}
    except PdfFault as fault:
        result = dict(zip(("fault", "page"), fault.args, strict=False))
    except (LimitReachedError, MemoryError):
        result = {"fault": "unpacked"}
    except Exception:  # noqa: BLE001  A damaged file makes pypdf raise nearly anything.
        result = {"fault": "damaged"}
    sys.stdout.buffer.write(json.dumps(result, ensure_ascii=False).encode())


if __name__ == "__main__":
    main()
