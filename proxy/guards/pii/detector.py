"""The built-in recognizers and the operator's own, as one stream of pieces."""

import copy
from functools import cached_property

from proxy import pacing
from proxy.errors import UserError
from proxy.guards.pii.pieces import SLICE, PieceStream, feed_in_slices
from proxy.settings.pii import PiiSettings
from recognizers_tr import ENTITIES, SPECIAL, Finding, Known, Scanner

_PROSE = 25
"""Prose has more characters than this to a candidate. A table, or text that is built to be slow, has under ten."""


class Detector:
    def __init__(self, settings: PiiSettings) -> None:
        self._chosen = [entity for entity in ENTITIES if settings.entities.get(entity) != "off"]
        # An allowed name is still found: in a patient's record it is somebody else's.
        self._allow = [value for value in settings.allow if not _may_be_name(value)]
        self._scanner = Scanner(self._chosen, self._allow)
        self._own = None
        if settings.recognizers or settings.spacy_model:
            from proxy.guards.pii.custom import OwnRecognizers  # Presidio and spaCy take seconds to import.

            self._own = OwnRecognizers(settings)
        self.slow = self._own is not None
        """Somebody else's code runs, for any length of time, so it must stay off the event loop."""
        self.entities = tuple(dict.fromkeys((*ENTITIES, *(self._own.entities if self._own else ()))))
        # What the operator wrote a recognizer for, they want masked.
        own = set(self._own.entities if self._own and settings.special == "count" else ())
        choices = dict.fromkeys(SPECIAL - own, settings.special) | settings.entities
        self.counted_only = {entity for entity, choice in choices.items() if choice == "count"}
        self.refused = {entity for entity, choice in choices.items() if choice == "refuse"}
        named = [*settings.entities, *(e for _, chosen in settings.restore for e in chosen if e != "*")]
        if unknown := [entity for entity in named if entity not in self.entities]:
            raise UserError(f"unknown entity {unknown[0]} in the pii settings. Choose from {' '.join(self.entities)}.")

    @property
    def allows(self) -> bool:
        """Allowed numbers and addresses are not found, so they make no name beside them personal."""
        return bool(self._allow)

    @cached_property
    def without_allow_list(self) -> "Detector":
        """For a customer whose declared value is on it."""
        return self._variant(self._chosen, [])

    @cached_property
    def for_answers(self) -> "Detector":
        """A special category holds a stream back to the end of its clause, which is too much for a count."""
        return self._variant([each for each in self._chosen if each not in SPECIAL & self.counted_only], self._allow)

    def _variant(self, chosen: list[str], allow: list[str]) -> "Detector":
        detector = copy.copy(self)
        vars(detector).pop("for_answers", None)
        detector._chosen, detector._allow, detector._scanner = chosen, allow, Scanner(chosen, allow)
        return detector

    def stream(self, known: Known | None, question: str = "") -> PieceStream:
        stream = self._scanner.stream(known, question)
        return self._own.after(stream) if self._own else stream

    def find(self, text: str, known: Known | None, question: str = "") -> list[Finding]:
        if self._own:
            stream = self.stream(known, question)
            return [finding for _, finding in feed_in_slices(stream, text) + stream.close() if finding]
        scan, findings, at = self._scanner.stream(known, question), list[Finding](), 0
        while True:
            part, at, before = text[at : at + SLICE], at + SLICE, scan.candidates
            is_last = at >= len(text)
            findings += scan.finish(part) if is_last else [finding for _, finding in scan.feed(part) if finding]
            if (scan.candidates - before) * _PROSE < len(part):
                pacing.scanned_prose(len(part))
            if is_last:
                return findings
            pacing.pause()


def _may_be_name(value: str) -> bool:
    return not any(character.isdigit() or character == "@" for character in value)
