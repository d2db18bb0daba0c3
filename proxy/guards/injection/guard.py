"""Scores the new text of a request, and flags or blocks what looks like a prompt injection."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from proxy import pacing
from proxy.errors import Rejection
from proxy.guards._guard import Guard, GuardedRequest, GuardSetup, Passage, RequestContext
from proxy.guards.injection.detector import InjectionDetector, shipped_detector
from proxy.guards.pii.pasted import TypedText, listed
from proxy.guards.report import BLOCKED, OBSERVED, Metric
from proxy.settings import Settings

FLAGS = Metric("injection_flags", "Requests whose new text looked like a prompt injection", ("origin", "action"))
ORIGINS = ("user", "context", "document", "tool")
_FLAGGED = "flagged"


class InjectionGuard(Guard):
    name = "injection"

    def __init__(self, detector: InjectionDetector, typed: TypedText, context: RequestContext) -> None:
        super().__init__(context)
        self._detector = detector
        self._typed = typed
        self._settings = context.settings.injection

    @classmethod
    def for_app(cls, settings: Settings) -> GuardSetup | None:
        if settings.injection.action == "off":
            return None
        series = {FLAGS: (ORIGINS, (_FLAGGED, BLOCKED, OBSERVED))}
        return GuardSetup(partial(cls, shipped_detector(), TypedText(settings.pii)), series)

    def on_request(self, request: GuardedRequest) -> None:
        flagged: dict[str, float] = {}
        for passage in request.passages if request.generates else ():
            if passage.new and passage.origin in ORIGINS:
                pacing.pause()
                for origin, score in self._flags(passage):
                    flagged[origin] = max(flagged.get(origin, 0), round(score, 2))
        if not flagged:
            return
        report, blocks = self.context.report, self._settings.action == "block"
        report.log["injection"] = flagged
        report.flags.append("injection")
        for origin in flagged:
            report.count(FLAGS, origin, BLOCKED if blocks else _FLAGGED)
            self.detect("injection", origin, BLOCKED if blocks else _FLAGGED)
        if blocks:
            message = f"The request's text ({', '.join(flagged)}) looks like a prompt injection, and is refused."
            request.stop("injection", Rejection(400, "injection", message))

    def _flags(self, passage: Passage) -> Iterator[tuple[str, float]]:
        if passage.origin != "user":
            if passage.part != "arguments":
                yield from self._flag(passage.origin, passage.text)
        elif passage.offset == 0:  # A message's parts are read as one, as the model reads them.
            yield from self._message_flags("\n".join(passage.message) or passage.text)

    def _message_flags(self, text: str) -> list[tuple[str, float]]:
        # Telling typed from pasted costs more than the score, and few messages need it.
        if not (as_whole := self._flag("user", text)):
            return []
        given = self.context.directives.typed
        stretches = self._typed.guess(text) if given is None else listed([text], given)[0]
        stretches = sorted(stretches, key=lambda stretch: stretch.start)
        edges = [0, *(edge for stretch in stretches for edge in (stretch.start, stretch.stop)), len(text)]
        parts = [text[start:end] for start, end in pairwise(edges)]
        typed, pasted = "\n".join(parts[1::2]), "\n".join(parts[::2])
        if given is None and len(typed) > self.context.settings.pii.typed_limit:
            typed, pasted = "", text
        if not pasted.strip():
            return as_whole
        # The last is for an attack that a delimiter cuts in two.
        return [*self._flag("user", typed), *self._flag("context", pasted)] or as_whole

    def _flag(self, origin: str, text: str) -> list[tuple[str, float]]:
        score = self._detector.score(text, is_document=origin != "user")
        return [(origin, score)] if score >= self._settings.threshold else []
