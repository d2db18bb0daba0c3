"""The built-in recognizers and the operator's own, as one stream of pieces."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from proxy.errors import UserError
from proxy.settings import PiiSettings
from recognizers_tr import ENTITIES, Finding, Known, Scanner
from recognizers_tr._scan.stream import Piece

SLICE = 16_384
"""A long text is read in slices, so that no single call holds the interpreter for long."""


class PieceStream(Protocol):
    def feed(self, text: str) -> list[Piece]: ...

    def close(self) -> list[Piece]: ...


class Detector:
    def __init__(self, settings: PiiSettings) -> None:
        self._scanner = Scanner([e for e in ENTITIES if settings.entities.get(e) != "off"], settings.allow)
        self._own = None
        if settings.recognizers or settings.spacy_model:
            from proxy.guards.pii.custom import OwnRecognizers  # Presidio and spaCy take seconds to import.

            self._own = OwnRecognizers(settings)
        self.slow = self._own is not None
        """Somebody else's code runs, for any length of time, so it must stay off the event loop."""
        self.entities = tuple(dict.fromkeys((*ENTITIES, *(self._own.entities if self._own else ()))))
        self.counted_only = {entity for entity, choice in settings.entities.items() if choice == "count"}
        named = [*settings.entities, *(e for _, chosen in settings.restore for e in chosen if e != "*")]
        if unknown := [entity for entity in named if entity not in self.entities]:
            raise UserError(f"unknown entity {unknown[0]} in the pii settings. Choose from {' '.join(self.entities)}.")

    def stream(self, known: Known | None) -> PieceStream:
        stream = self._scanner.stream(known)
        return self._own.after(stream) if self._own else stream

    def find(self, text: str, known: Known | None) -> list[Finding]:
        if not self._own and len(text) <= SLICE:
            return self._scanner.find(text, known)
        stream = self.stream(known)
        return [finding for _, finding in feed_in_slices(stream, text) + stream.close() if finding]


def feed_in_slices(stream: PieceStream, text: str) -> list[Piece]:
    pieces = stream.feed(text[:SLICE])
    for at in range(SLICE, len(text), SLICE):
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
