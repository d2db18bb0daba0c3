"""A text as plain pieces and findings."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from proxy import pacing
from recognizers_tr import Finding
from recognizers_tr._scan.stream import Piece

SLICE = 16_384
"""A long text is read in slices, so that no single call holds the interpreter for long."""


class PieceStream(Protocol):
    def feed(self, text: str) -> list[Piece]: ...

    def close(self) -> list[Piece]: ...


def feed_in_slices(stream: PieceStream, text: str) -> list[Piece]:
    pieces = stream.feed(text[:SLICE])
    for at in range(SLICE, len(text), SLICE):
        pacing.pause()
        pieces += stream.feed(text[at : at + SLICE])
    return pieces


def cut(text: str, findings: Iterable[Finding], start: int = 0) -> Iterator[Piece]:
    """`text`, which begins at offset `start`, in plain pieces and findings."""
    done = 0
    for finding in findings:
        if finding.start - start > done:
            yield text[done : finding.start - start], None
        done = finding.end - start
        yield text[finding.start - start : done], finding
    if done < len(text):
        yield text[done:], None
