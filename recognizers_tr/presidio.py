"""The recognizers as Presidio recognizers, for a user's own `AnalyzerEngine`."""

from collections.abc import Iterable

from presidio_analyzer import AnalyzerEngine, EntityRecognizer, RecognizerResult
from presidio_analyzer.nlp_engine import NlpArtifacts

from recognizers_tr.entities import BY_NAME, ENTITIES
from recognizers_tr.scanner import Scanner

# Ranks, not probabilities: a threshold between the two leaves out authors and singers.
SCORE, BARE_SCORE = 0.85, 0.5


class TurkishRecognizer(EntityRecognizer):
    """Recognizes the chosen entities in one pass, since they settle their overlaps among themselves."""

    def __init__(self, entities: Iterable[str] = ENTITIES, *, allow: Iterable[str] = (), language: str = "tr") -> None:
        chosen = tuple(entities)
        self._scanner = Scanner(chosen, allow)
        super().__init__([BY_NAME[entity].presidio_name for entity in chosen], supported_language=language)

    def load(self) -> None:
        """There is no model to load."""

    def analyze(
        self, text: str, entities: list[str], nlp_artifacts: NlpArtifacts | None = None
    ) -> list[RecognizerResult]:
        return [
            RecognizerResult(name, finding.start, finding.end, BARE_SCORE if finding.bare else SCORE)
            for finding in self._scanner.find(text)
            if (name := BY_NAME[finding.entity].presidio_name) in entities
        ]


def add_recognizers(analyzer: AnalyzerEngine, entities: Iterable[str] = ENTITIES, *, allow: Iterable[str] = ()) -> None:
    """Add the recognizers to `analyzer`, for each language that it supports."""
    chosen, allowed = tuple(entities), tuple(allow)
    for language in analyzer.supported_languages:
        analyzer.registry.add_recognizer(TurkishRecognizer(chosen, allow=allowed, language=language))
