"""Personal data coming back: the customer's own values are restored, and everybody else's are masked."""

import re

from proxy.errors import Rejection
from proxy.guards._guard import Reader, Stop
from proxy.guards.pii import placeholders
from proxy.guards.pii.pieces import PieceStream, cut, feed_in_slices
from proxy.guards.pii.policy import PiiCounts, PiiPolicy
from proxy.guards.pii.vault import Vault
from proxy.guards.text.json_escapes import Escapes
from proxy.guards.text.json_writer import Writer
from recognizers_tr import Finding
from recognizers_tr._scan.stream import Piece


def _unknown_placeholder() -> Stop:
    message = "The model called a tool with a placeholder that stands for no value."
    return Stop("placeholder", Rejection(422, "unknown_placeholder", message))


class AnswerMasker:
    def __init__(self, policy: PiiPolicy, vault: Vault, tally: PiiCounts, reader: Reader) -> None:
        self.stopped: Stop | None = None
        self.shifts: list[tuple[int, int]] = []
        """Where each replacement ended in the model's text, and how many characters it added."""
        self._policy = policy
        self._vault = vault
        self._tally = tally
        self._reader = reader
        self._stream: PieceStream | None = None
        self._escapes = Escapes()
        self._writer = Writer()
        self._unsettled = ""
        self._read = 0

    def feed(self, source: str, *, final: bool) -> str:
        written: list[str] = []
        for piece, finding in self._pieces(self._escapes.decode(source, final=final), final):
            if finding:
                self._write_plain(written, final=True)
                if not self.stopped:
                    written.append(self._write(piece, self._for_value(piece, finding)))
            else:
                self._unsettled += piece
        if self._unsettled:
            self._write_plain(written, final=final)
        if final:
            written.append(self._writer.close())
        return "".join(written)

    def _pieces(self, text: str, final: bool) -> list[Piece]:
        detector = self._policy.detector
        if self._stream is None:
            if final:
                return list(cut(text, detector.find(text, self._vault.known)))
            self._stream = detector.stream(self._vault.known)
        pieces = feed_in_slices(self._stream, text)
        return pieces + self._stream.close() if final else pieces

    def _write_plain(self, written: list[str], *, final: bool) -> None:
        pieces, self._unsettled = self._policy.placeholders.split(self._unsettled, final=final)
        for piece, match in pieces:
            if piece and not self.stopped:
                written.append(self._write(piece, self._for_placeholder(match) if match else None))

    def _write(self, piece: str, replacement: str | None) -> str:
        if self.stopped:
            return ""
        source = self._escapes.source(piece)
        self._read += len(source)
        if replacement is None:
            return self._writer.plain(source)
        written = self._writer.replace(source, replacement)
        self.shifts.append((self._read, len(written) - len(source)))
        return written

    def _for_placeholder(self, match: re.Match[str]) -> str | None:
        if self._reader in (Reader.PROVIDER, Reader.OPERATOR):
            return None
        entry = self._vault.resolve(placeholders.normalised(match))
        if entry is None and not placeholders.is_bracketed(match):
            return None
        if entry is None and self._reader is Reader.TOOL:
            self.stopped = _unknown_placeholder()
            return None
        if entry and (entry.shown or self._reader is Reader.TOOL) and not self._writer.in_url():
            return entry.value
        self._tally.placeholders[placeholders.entity_of(match)] += 1
        return None

    def _for_value(self, value: str, finding: Finding) -> str | None:
        entity = finding.entity
        entry = self._vault.look_up(entity, value)
        if self._reader is Reader.OPERATOR:
            return entry.placeholder if entry else self._vault.placeholder_for(entity, value)
        if entry is None and finding.bare:
            return None
        self._tally.found["response", entry.origin if entry else "model", entity] += 1
        if entry and entry.shown and not self._writer.in_url():
            return None
        if entry is None and entity in self._policy.detector.counted_only:
            return None
        if self._reader is Reader.PROVIDER:
            self.stopped = Stop("pii")
            return None
        self._tally.placeholders[entity] += 1
        return entry.placeholder if entry else self._vault.placeholder_for(entity, value)
