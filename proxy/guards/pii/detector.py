"""The built-in recognizers and the operator's own, as one stream of pieces."""

from proxy.errors import UserError
from proxy.guards.pii.pieces import SLICE, PieceStream, feed_in_slices
from proxy.settings.pii import PiiSettings
from recognizers_tr import ENTITIES, Finding, Known, Scanner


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
