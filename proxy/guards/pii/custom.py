"""The operator's own Presidio recognizers and spaCy pipeline. With no known tail, they see a sentence at a time."""

import pkgutil
import re
import threading
from collections.abc import Iterator

import regex
import spacy
from presidio_analyzer import EntityRecognizer, Pattern, PatternRecognizer
from spacy.language import Language

from proxy.errors import UserError
from proxy.guards.pii.pieces import PieceStream, cut
from proxy.settings.pii import OwnRecognizer, PiiSettings
from recognizers_tr import Finding, canonical
from recognizers_tr._scan.stream import Piece

SENTENCE_CAP = 600
# A full stop ends a sentence only after a word: "Dr. Ak" and "No. 12" go on.
_BREAK = re.compile(r"\n|(?:[!?]|[^\W\d_]{4}\.)\s")
_PLACEHOLDER = re.compile(r"\[[A-Z0-9_]+_[a-z2-7]{8,32}\]")
_SUFFIX = re.compile(r"['’]\w*\Z")
_BUILT_IN_NAMES = {
    "PHONE_NUMBER": "PHONE",
    "EMAIL_ADDRESS": "EMAIL",
    "IBAN_CODE": "IBAN",
    "CREDIT_CARD": "CARD",
    "TR_NATIONAL_ID": "TCKN",
    "TR_LICENSE_PLATE": "PLATE",
}


class OwnRecognizers:
    def __init__(self, settings: PiiSettings) -> None:
        self._recognizers = [_recognizer(each) for each in settings.recognizers]
        self._min_score = settings.min_score
        self._labels = settings.spacy_labels if settings.spacy_model else {}
        self._nlp = _pipeline(settings.spacy_model) if settings.spacy_model else None
        self._nlp_lock = threading.Lock()
        names = [_entity(name) for recognizer in self._recognizers for name in recognizer.supported_entities]
        self.entities = (*names, *self._labels.values())
        self._off = {entity for entity, choice in settings.entities.items() if choice == "off"}
        self._allowed = {(entity, canonical(entity, value)) for entity in self.entities for value in settings.allow}

    def after(self, built_in: PieceStream) -> PieceStream:
        return _SentenceStream(self, built_in)

    def spans(self, sentence: str) -> list[tuple[int, int, str]]:
        return [
            (start, end, entity)
            for start, end, entity in (*self._from_presidio(sentence), *self._from_spacy(sentence))
            if entity not in self._off and (entity, canonical(entity, sentence[start:end])) not in self._allowed
        ]

    def _from_presidio(self, sentence: str) -> Iterator[tuple[int, int, str]]:
        for recognizer in self._recognizers:
            for result in recognizer.analyze(sentence, recognizer.supported_entities, None) or ():  # type: ignore[arg-type]
                if result.score >= self._min_score and _entity(result.entity_type) in self.entities:
                    yield result.start, result.end, _entity(result.entity_type)

    def _from_spacy(self, sentence: str) -> list[tuple[int, int, str]]:
        if self._nlp is None:
            return []
        # Outside a memory zone spaCy keeps every token that it sees. A zone serves one thread at a time.
        with self._nlp_lock, self._nlp.memory_zone():
            return [
                (ent.start_char, ent.start_char + len(_SUFFIX.sub("", ent.text)), self._labels[ent.label_])
                for ent in self._nlp(sentence).ents
                if ent.label_ in self._labels
            ]


class _SentenceStream:
    """Adds findings to those of the built-in stream, which stand where the two overlap."""

    def __init__(self, own: OwnRecognizers, built_in: PieceStream) -> None:
        self._own = own
        self._built_in = built_in
        self._text = ""
        self._start = 0
        self._findings: list[Finding] = []

    def feed(self, text: str) -> list[Piece]:
        return self._take(self._built_in.feed(text))

    def close(self) -> list[Piece]:
        return self._take(self._built_in.close()) + self._release(len(self._text))

    def _take(self, pieces: list[Piece]) -> list[Piece]:
        self._text += "".join([text for text, _ in pieces])
        self._findings += [finding for _, finding in pieces if finding]
        released = []
        while end := self._sentence_end():
            released += self._release(end)
        return released

    def _sentence_end(self) -> int:
        if found := _BREAK.search(self._text, 0, SENTENCE_CAP):
            end = found.end()
        elif len(self._text) >= SENTENCE_CAP:
            end = self._text.rfind(" ", 0, SENTENCE_CAP) + 1 or SENTENCE_CAP
        else:
            return 0
        return max([end, *(f.end - self._start for f in self._findings if f.start - self._start < end)])

    def _release(self, end: int) -> list[Piece]:
        sentence, start = self._text[:end], self._start
        found = [finding for finding in self._findings if finding.start < start + end]
        self._text, self._start, self._findings = self._text[end:], start + end, self._findings[len(found) :]
        if sentence.strip():
            found = sorted([*found, *self._own_findings(sentence, start, found)], key=lambda finding: finding.start)
        return list(cut(sentence, found, start))

    def _own_findings(self, sentence: str, start: int, found: list[Finding]) -> Iterator[Finding]:
        free = _PLACEHOLDER.sub(lambda match: "\0" * len(match[0]), sentence)
        for finding in found:
            free = _taken(free, finding.start - start, finding.end - start)
        for begin, end, entity in sorted(self._own.spans(sentence), key=lambda span: (span[0], -span[1])):
            for part in re.finditer(r"[^\0\s](?:[^\0]*[^\0\s])?", free[begin:end]):
                if any(map(str.isalnum, part[0])):
                    yield Finding(start + begin + part.start(), start + begin + part.end(), entity)
            free = _taken(free, begin, end)


def _taken(text: str, start: int, end: int) -> str:
    return text[:start] + "\0" * (end - start) + text[end:]


def _entity(name: str) -> str:
    return _BUILT_IN_NAMES.get(name) or re.sub(r"[^A-Z0-9]", "_", name.upper())[:32]


def _recognizer(given: OwnRecognizer) -> EntityRecognizer:
    if given.load:
        return _loaded(given.load)
    try:
        regex.compile(given.pattern or "")
    except regex.error as error:
        raise UserError(f"the pattern of {given.entity} in pii.recognizers does not compile: {error}") from None
    patterns = [Pattern(given.entity or "", given.pattern, 1.0)] if given.pattern else []
    return PatternRecognizer(given.entity or "", patterns=patterns, deny_list=given.deny_list, supported_language="tr")


def _loaded(name: str) -> EntityRecognizer:
    try:
        loaded = pkgutil.resolve_name(name)
        recognizer = loaded() if callable(loaded) else loaded
    except (ImportError, AttributeError, ValueError, TypeError) as error:
        raise UserError(f"cannot load the recognizer {name}: {error}. Is its folder on PYTHONPATH?") from None
    if not isinstance(recognizer, EntityRecognizer):
        raise UserError(f"{name} is not a Presidio EntityRecognizer, or a class or function that makes one.")
    return recognizer


def _pipeline(name: str) -> Language:
    try:
        return spacy.load(name)
    except (OSError, ValueError):
        raise UserError(f"cannot load pii.spacy_model {name}. Install the package, or give its folder.") from None
