"""Masks personal data on its way to the model, and gives each reader of the answer what is theirs to see."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from proxy.errors import Rejection
from proxy.guards._guard import (
    Guard,
    GuardedRequest,
    GuardSetup,
    Kind,
    Reader,
    RequestContext,
    Schema,
    Stop,
    TextFilter,
    ToolCall,
    WrittenText,
)
from proxy.guards.pii.answer import AnswerMasker, failure
from proxy.guards.pii.client_schema import ClientSchema
from proxy.guards.pii.conversation import Conversation
from proxy.guards.pii.entry import Entry, Source
from proxy.guards.pii.fitting import Fitter
from proxy.guards.pii.memory import SessionMemory, as_row, from_row
from proxy.guards.pii.policy import NO_TOOL, ORIGINS, PiiCounts, PiiPolicy
from proxy.guards.pii.reading import Found
from proxy.guards.pii.request import QUESTION_CHARS, RequestMasker
from proxy.guards.pii.schemas import widened
from proxy.guards.pii.vault import Vault
from proxy.guards.report import Metric
from proxy.guards.text.json_escapes import unescaped
from proxy.settings import Settings
from recognizers_tr import Finding

FOUND = Metric("pii_found", "Personal data found in new text", ("direction", "origin", "entity"))
PARTIAL = Metric("partial_forms", "Values that a customer saw only in part", ("entity", "tool"))
PLACEHOLDERS = Metric("placeholders_delivered", "Placeholders that could not be restored, shown as hidden", ("entity",))
RECALL_CHECKS = Metric(
    "pii_recall_checks", "Checks of the recognizers on live text", ("method", "entity", "result"), live_only=True
)
_MOST_LOGGED = 32
_PARTIAL_FORM = (
    "The model called a tool with a partial form that could be traced to no single value. Send X-Session-Id, or keep "
    "the tool results in the history."
)


class PiiGuard(Guard):
    name = "pii"

    def __init__(self, policy: PiiPolicy, context: RequestContext) -> None:
        super().__init__(context)
        self.policy = policy
        self.sample: str | None = None
        """The newest user text, masked: real surroundings for seeded recall."""
        self._conversation: Conversation | None = None
        self._counts = PiiCounts()
        self._schemas: dict[str | None, Schema] = {}
        self._maskers: list[AnswerMasker] = []
        self._made_known: list[Entry] = []
        self._texts: Sequence[WrittenText] = ()
        self._uses_memory = False

    @classmethod
    def for_app(cls, settings: Settings) -> GuardSetup:
        policy = PiiPolicy(settings)
        entities = policy.detector.entities
        series = {
            FOUND: (("request", "response"), ORIGINS, entities),
            PARTIAL: (entities, (NO_TOOL, *settings.tools)),
            PLACEHOLDERS: (entities,),
            RECALL_CHECKS: (("declared", "extracted", "seeded"), entities, ("caught", "missed")),
        }
        return GuardSetup(partial(cls, policy), series, slow=policy.detector.slow)

    @property
    def conversation(self) -> Conversation:
        self._conversation = self._conversation or Conversation(self.policy, self.context, (), SessionMemory({}))
        return self._conversation

    @property
    def vault(self) -> Vault:
        return self.conversation.vault

    def values_in(self, text: str) -> list[Entry]:
        """The values that a text of the model's holds: as placeholders, written out or encoded. It counts nothing."""
        pieces = self.conversation.reading().feed(unescaped(text), final=True)
        entries = ((found, self.conversation.entry_of(piece, found)) for piece, found in pieces if found)
        return list(dict.fromkeys(entry for found, entry in entries if entry and not _is_general(found, entry)))

    def entry_for(self, entity: str, value: str) -> Entry:
        """By where the value stood in the request, whether or not the recognizers found it there."""
        return self.conversation.owners.entry_for(entity, value)

    def make_known(self, entity: str, value: str) -> None:
        """Have the session's later passages masked for a value that the recognizers missed. No earlier one changes."""
        if self.policy.settings.entities.get(entity, "mask") == "mask":
            self._made_known.append(self.entry_for(entity, value))

    def on_request(self, request: GuardedRequest) -> None:
        context = self.context
        self._schemas = dict([*request.tool_schemas.items(), (None, request.answer_schema or {})])
        for tool, schema in self._schemas.items():
            if schema and self.policy.widening.is_needed(schema):
                request.replace_schema(tool, widened)
        self._uses_memory = request.api != "embeddings"
        stored = context.session_memory.get(self.name, {}) if self._uses_memory else {}
        memory = SessionMemory(stored, is_named=bool(context.caller.session))
        self._conversation = Conversation(self.policy, context, request.passages, memory)
        kept = context.conversation_memory.get(self.name, {})
        for row in kept.get("values", ()):
            self.vault.adopt(from_row(row))
        if request.api != "embeddings" or context.settings.pii.embeddings == "mask":
            self._mask(request, kept.get("question", ""))
        else:
            context.report.log["unscanned"] = True

    def on_text(self, kind: Kind, tool: str | None) -> TextFilter:
        schema = self._schemas.get(tool) if kind is Kind.TEXT or (kind is Kind.TOOL and tool) else None
        tally = PiiCounts() if kind is Kind.ECHO else self._counts
        self._maskers.append(
            AnswerMasker(self.conversation, tally, kind, Fitter(ClientSchema(schema)) if schema else None)
        )
        return self._maskers[-1]

    def on_tool_call(self, call: ToolCall) -> Stop | None:
        if stop := next((masker.failure for masker in reversed(self._maskers) if masker.kind is Kind.TOOL), None):
            return stop
        is_partial = "**" in call.written and self.conversation.returns.has_partial_form(unescaped(call.written))
        return failure("partial_form", _PARTIAL_FORM) if is_partial else None

    def on_end(self, texts: Sequence[WrittenText]) -> None:
        report, counts = self.context.report, self._counts
        for labels, times in counts.found.items():
            report.count(FOUND, *labels, times=times)
        for entity, times in counts.placeholders.items():
            report.count(PLACEHOLDERS, entity, times=times)
        for (entity, result), times in counts.declared.items():
            report.count(RECALL_CHECKS, "declared", entity, result, times=times)
        report.log["pii"] = {".".join(labels): times for labels, times in counts.found.items()}
        report.log["partial"] = self._count_partial_forms()
        report.log["pii_unmasked"] = {".".join(labels): times for labels, times in counts.unmasked.items()}
        self._texts = texts

    def remember(self) -> object:
        if not self.context.kept_upstream:
            return None
        entries = (*self.vault.entries(), *self.conversation.recalled.values(), *self._made_known)
        said = next((text.raw for text in self._texts if text.kind is Kind.TEXT), "")
        question = "" if any(masker.wrote_secret for masker in self._maskers) else said[-QUESTION_CHARS:]
        return {"values": [as_row(entry) for entry in entries if not entry.is_secret], "question": question}

    def remember_session(self) -> object:
        if not self._uses_memory:
            return None
        memory, is_named = self.conversation.memory, bool(self.context.caller.session)
        for text in self._texts:
            masker = next(each for each in text.filters if isinstance(each, AnswerMasker))
            if masker.wrote_secret or not text.kind.by_model or text.kind.reader is Reader.PROVIDER:
                continue
            if is_named and masker.spans and text.kind is Kind.TEXT:
                memory.delivered("".join(masker.delivered), masker.spans)
            if is_named and masker.spans and text.kind is Kind.TOOL:
                memory.called(self.vault.recognisable(text.written), (span.tag for span in masker.spans))
            if self.context.signed_answer and not self.context.stops and (masker.saw_value or text.raw != text.written):
                is_call = text.kind is Kind.TOOL
                memory.signed(
                    self.vault.recognisable(text.written) if is_call else text.written, text.raw, masker.shifts
                )
        # What is declared comes with each request, and what is public needs no placeholder.
        entries = (each for each in self.vault.entries() if each.origin != "declared" and self.vault.is_searched(each))
        return memory.stored([*entries, *self._made_known] if is_named else [])

    def evidence(self) -> Mapping[str, Any]:
        return {"placeholders_delivered": self._counts.placeholders.total() + self._counts.partial.total()}

    def _mask(self, request: GuardedRequest, question: str) -> None:
        masker = RequestMasker(self.conversation, self._counts, request)
        masker.declare(self.context.directives.customer)
        masker.mask(self.context.caller.scope, question)
        self.sample = masker.sample
        self.context.swaps += masker.swaps
        if masker.refused:
            message = (
                f"The request holds a special category of personal data ({masker.refused}), and pii.special refuses it."
            )
            request.stop("special", Rejection(400, "special_category", message))

    def _count_partial_forms(self) -> list[dict[str, object]]:
        """Returns where their values stood, for the log."""
        places: Counter[tuple[Source, str]] = Counter()
        for entry, times in self._counts.partial.items():
            results = [source for source in entry.sources if source.tool]
            tool = self.policy.tool_label(results[0].tool) if results else NO_TOOL
            self.context.report.count(PARTIAL, entry.entity, tool, times=times)
            for source in results or [Source(entry.origin)]:
                places[source, entry.entity] += times
        return [
            {"origin": source.origin}
            | ({"tool": self.policy.tool_name(source.tool), "field": source.field} if source.tool else {})
            | {"entity": entity, "count": times}
            for (source, entity), times in places.most_common(_MOST_LOGGED)
        ]


def _is_general(found: Found, entry: Entry) -> bool:
    """A name with no personal cue that the model knew by itself, such as an author's."""
    return isinstance(found, Finding) and found.bare and entry.origin == "model"
