"""A text of the model's, cut into plain pieces, placeholders and values. No cut of the stream changes them."""

from collections import deque
from collections.abc import Iterator

from proxy.guards.pii.detector import Detector
from proxy.guards.pii.encoded import Encoded, EncodedStream
from proxy.guards.pii.pieces import PieceStream, cut, feed_in_slices
from proxy.guards.pii.placeholders import Lookup, Mention, PlaceholderSyntax
from recognizers_tr import Finding, Known
from recognizers_tr._scan.stream import Piece

Found = Mention | Finding | Encoded


class Reading:
    def __init__(self, syntax: PlaceholderSyntax, lookup: Lookup, detector: Detector, known: Known) -> None:
        self._syntax, self._lookup, self._detector, self._known = syntax, lookup, detector, known
        self._stream: PieceStream | None = None
        self._encoded = EncodedStream(lookup.stood)
        self._tail = ""
        self._mentions: deque[tuple[int, str, Mention]] = deque()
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
        for piece, mention in pieces:
            parts.append(_standing_in(mention) if mention else piece)
            if mention:
                self._mentions.append((self._fed, piece, mention))
            self._fed += len(parts[-1])
        return "".join(parts)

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
        if self._covered <= start and not (self._mentions and self._mentions[0][0] < end):
            yield text, finding
            return
        while self._covered < end:
            at = max(start, self._covered)
            stop = min(self._mentions[0][0], end) if self._mentions else end
            if rest := text[at - start : stop - start]:
                # Of a value that runs through a placeholder, only a part with digits tells anything.
                yield rest, finding if any(map(str.isdigit, rest)) else None
            if stop == end:
                return
            _, piece, mention = self._mentions.popleft()
            self._covered = stop + len(_standing_in(mention))
            yield piece, mention


def _standing_in(mention: Mention) -> str:
    return f"[{mention.entity}_aaaaaaaa]"
