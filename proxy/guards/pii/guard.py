"""Masks personal data on its way to the model, and restores the customer's own on the way back."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from proxy import pacing
from proxy.guards._guard import Guard, GuardedRequest, GuardSetup, Kind, RequestContext, TextFilter, WrittenText
from proxy.guards.pii.answer import AnswerMasker
from proxy.guards.pii.policy import ORIGINS, PiiCounts, PiiPolicy
from proxy.guards.pii.request import RequestMasker
from proxy.guards.pii.vault import Vault
from proxy.guards.report import Metric
from proxy.settings import Settings

FOUND = Metric("pii_found", "Personal data found in new text", ("direction", "origin", "entity"))
PLACEHOLDERS = Metric("placeholders_delivered", "Placeholders that reached a client", ("entity",))
RECALL_CHECKS = Metric(
    "pii_recall_checks", "Checks of the recognizers on live text", ("method", "entity", "result"), live_only=True
)


class PiiGuard(Guard):
    name = "pii"

    def __init__(self, policy: PiiPolicy, context: RequestContext) -> None:
        super().__init__(context)
        self.policy = policy
        self.vault = Vault(context.keys, context.settings.limits.values)
        self.sample: str | None = None
        """The newest user text, masked: real surroundings for seeded recall."""
        self._counts = PiiCounts()

    @classmethod
    def for_app(cls, settings: Settings) -> GuardSetup:
        policy = PiiPolicy(settings)
        entities = policy.detector.entities
        series = {
            FOUND: (("request", "response"), ORIGINS, entities),
            PLACEHOLDERS: (entities,),
            RECALL_CHECKS: (("declared", "seeded"), entities, ("caught", "missed")),
        }
        return GuardSetup(partial(cls, policy), series, slow=policy.detector.slow)

    def on_request(self, request: GuardedRequest) -> None:
        context, settings = self.context, self.context.settings.pii
        for entity, value, origin, shown, is_given in context.conversation_memory.get(self.name, ()):
            self.vault.learn(entity, value, origin, shown=shown, is_given=is_given)
        if request.api != "embeddings" or settings.embeddings == "mask":
            self._mask(request)

    def on_text(self, kind: Kind, tool: str | None) -> TextFilter:
        return AnswerMasker(self.policy, self.vault, self._counts, kind.reader)

    def on_end(self, texts: Sequence[WrittenText]) -> None:
        report, counts = self.context.report, self._counts
        for labels, times in counts.found.items():
            report.count(FOUND, *labels, times=times)
        for entity, times in counts.placeholders.items():
            report.count(PLACEHOLDERS, entity, times=times)
        for (entity, result), times in counts.declared.items():
            report.count(RECALL_CHECKS, "declared", entity, result, times=times)
        report.log["pii"] = {".".join(labels): times for labels, times in counts.found.items()}

    def remember(self) -> object:
        if not self.context.kept_upstream:
            return None
        return [(e.entity, e.value, e.origin, e.shown, e.is_given) for e in self.vault.entries()] or None

    def evidence(self) -> Mapping[str, Any]:
        return {"placeholders_delivered": self._counts.placeholders.total()}

    def _mask(self, request: GuardedRequest) -> None:
        masker = RequestMasker(self.policy, self.vault, self._counts, self.context.caller.scope)
        masker.declare(self.context.directives.customer)
        for passage in request.passages:
            if passage.part == "summary":
                continue
            pacing.pause()
            masked = masker.mask(passage)
            if passage.origin == "user":
                self.sample = masked
            if masked is not passage.text:
                request.replace(passage, masked, masker.shifts)
        self.context.swaps += masker.swaps
