"""A text of the model's, cut into plain pieces, placeholders and values. No cut of the stream changes them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from proxy.guards.pii.backwards import Backwards, BackwardsStream
from proxy.guards.pii.detector import Detector
from proxy.guards.pii.encoded import Encoded, EncodedStream
from proxy.guards.pii.pieces import PieceStream, cut, feed_in_slices
from proxy.guards.pii.placeholders import Lookup, PlaceholderSyntax, Reference
from recognizers_tr import Finding, Known
from recognizers_tr._scan.stream import Piece

Found = Reference | Finding | Encoded


class Reading:
    def __init__(
        self,
        syntax: PlaceholderSyntax,
        lookup: Lookup,
        detector: Detector,
        known: Known,
        backwards: Backwards,
        is_shown: Callable[[Encoded], bool],
        take_apart: Callable[[str, Finding], Iterable[Piece]],
    ) -> None:
        self._syntax, self._lookup, self._detector, self._known = syntax, lookup, detector, known
        self._stream: PieceStream | None = None
        self._encoded = EncodedStream(lookup.stood, partial(detector.find, known=known), is_shown)
        self._backwards = BackwardsStream(backwards) if backwards else None
        self._take_apart = take_apart
        self._tail = ""
        self._references: deque[tuple[int, str, Reference | Encoded]] = deque()
        self._fed = self._passed = self._covered = 0

    def feed(self, text: str, *, final: bool) -> list[tuple[str, Found | None]]:
        pieces: list[tuple[str, Found | None]] = []
        plain = ""
        for scanned, finding in self._scan(self._blanked(text, final), final):
            for piece, found in self._unblanked(scanned, finding):
                if found:
                    pieces += [*self._encoded.feed(plain, final=True), (piece, found)]
                plain = "" if found else plain + piece
        return [*pieces, *self._encoded.feed(plain, final=final)] if plain or final else pieces

    def _blanked(self, text: str, final: bool) -> str:
        """The recognizers pass over a plain placeholder, but would take a hint's district or name for a value."""
        pieces, self._tail = self._syntax.split(self._tail + text, self._lookup, final=final)
        parts = []
        for piece, reference in self._with_backwards(pieces, final):
            parts.append(_standing_in(reference) if reference else piece)
            if reference:
                self._references.append((self._fed, piece, reference))
            self._fed += len(parts[-1])
        return "".join(parts)

    def _with_backwards(
        self, pieces: list[tuple[str, Reference | None]], final: bool
    ) -> Iterator[tuple[str, Reference | Encoded | None]]:
        """Before the recognizers, which would take a part of one for a value and show the rest."""
        for index, (piece, reference) in enumerate(pieces, 1):
            if reference or not self._backwards:
                yield piece, reference
            else:
                yield from self._backwards.feed(piece, final=final or index < len(pieces))

    def _scan(self, text: str, final: bool) -> list[Piece]:
        if self._stream is None:
            if final:
                return list(cut(text, self._detector.find(text, self._known)))
            self._stream = self._detector.stream(self._known)
        pieces = feed_in_slices(self._stream, text)
        return pieces + self._stream.close() if final else pieces

    def _unblanked(self, text: str, finding: Finding | None) -> Iterator[tuple[str, Found | None]]:
        start, end = self._passed, self._passed + len(text)
        self._passed = end
        if self._covered <= start and not (self._references and self._references[0][0] < end):
            yield from self._take_apart(text, finding) if finding else [(text, None)]
            return
        while self._covered < end:
            at = max(start, self._covered)
            stop = min(self._references[0][0], end) if self._references else end
            if rest := text[at - start : stop - start]:
                # Of a value that runs through a placeholder, only a part with digits tells anything.
                yield rest, finding if any(map(str.isdigit, rest)) else None
            if stop == end:
                return
            _, piece, reference = self._references.popleft()
            self._covered = stop + len(_standing_in(reference))
            yield piece, reference


def _standing_in(reference: Reference | Encoded) -> str:
    return f"[{reference.entity}_aaaaaaaa]"
