"""Checks the recognizers against each value that the model took from the user's words and labelled."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import orjson

from proxy.guards._guard import Guard, GuardedRequest, GuardSetup, Kind, RequestContext, Schema, WrittenText
from proxy.guards.pii.guard import RECALL_CHECKS, PiiGuard
from proxy.guards.pii.owners import is_models
from proxy.guards.recall.fields import labelled
from proxy.guards.recall.user_words import Labelled, Traced, UserWords, as_labelled
from proxy.guards.report import Metric
from proxy.guards.text.json_escapes import unescaped
from proxy.guards.text.patterns import compile_once
from proxy.settings import Settings
from recognizers_tr import Finding
from recognizers_tr._scan.folding import fold

CHECKED_REQUESTS = Metric("pii_recall_requests", "Requests that gave a recall check", ("method",), live_only=True)
_MOST_VALUES = 32
_MOST_REMEMBERED = 100
_MOST_CHARS = 32_000
"""Of the user's newest passages, and of one call's arguments."""
_PLACEHOLDER = re.compile(r"\[[A-Z][A-Z0-9_]*_([a-z2-7]{8,32})(?::[^\]]*)?\]")
_JSON_OPENING = re.compile(r"\s*(?:```(?:json)?\s*)?(?=[{\[])")


class RecallGuard(Guard):
    """It changes and stops nothing. It ends after `PiiGuard`, whose checks it also puts into the log."""

    name = "recall"

    def __init__(self, context: RequestContext) -> None:
        super().__init__(context)
        self._schemas: Mapping[str | None, Schema | None] = {}
        self._checked: list[str] = []
        """Keyed hashes of the values that this answer gave a check."""

    @classmethod
    def for_app(cls, settings: Settings) -> GuardSetup:
        return GuardSetup(cls, {CHECKED_REQUESTS: (("declared", "extracted"),)})

    def on_request(self, request: GuardedRequest) -> None:
        self._schemas = dict([*request.tool_schemas.items(), (None, request.answer_schema)])

    def on_end(self, texts: Sequence[WrittenText]) -> None:
        written = (text for text in texts if text.kind in (Kind.TOOL, Kind.TEXT))
        found = (value for text in written for value in self._values_in(text.raw, text.tool))
        if values := dict(islice(found, _MOST_VALUES)):
            self._check(values)
        report = self.context.report
        if checks := report.counted(RECALL_CHECKS):
            report.log["recall"] = {".".join(labels): times for labels, times in checks.items()}
            for method in {labels[0] for labels in checks}:
                report.count(CHECKED_REQUESTS, method)

    def remember(self) -> object:
        return self._with_checked(self.context.conversation_memory)

    def remember_session(self) -> object:
        return self._with_checked(self.context.session_memory) if self.context.caller.session else None

    def _with_checked(self, memory: Mapping[str, list[str]]) -> list[str] | None:
        return [*memory.get(self.name, ()), *self._checked][-_MOST_REMEMBERED:] if self._checked else None

    def _values_in(self, text: str, tool: str | None) -> Iterator[tuple[Labelled, str]]:
        if len(text) > _MOST_CHARS or not (opening := _JSON_OPENING.match(text)):
            return
        try:
            document = orjson.loads(text[opening.end() :].rstrip().removesuffix("```"))
        except orjson.JSONDecodeError:
            return
        pii = self.context.guard(PiiGuard)

        def restored(placeholder: re.Match[str]) -> str:
            return entry.value if (entry := pii.vault.resolve(placeholder[1])) else placeholder[0]

        for entity, written in labelled(document, self._schemas.get(tool)):
            value = _PLACEHOLDER.sub(restored, written)
            if entity in pii.policy.detector.entities and (each := as_labelled(entity, value)):
                yield each, value

    def _check(self, values: Mapping[Labelled, str]) -> None:
        context, pii = self.context, self.context.guard(PiiGuard)
        words = UserWords(_newest_user_passages(pii))
        traces = {each: traced for each in values if (traced := words.trace(each))}
        if not traces:
            return
        earlier, supplied = self._earlier(pii), _supplied(pii)
        for each, traced in traces.items():
            name, value = self._name_of(each), values[each]
            if name in earlier or _was_supplied(supplied, value, traced) or pii.entry_for(each.entity, value).is_public:
                continue
            self._checked.append(name)
            context.report.count(RECALL_CHECKS, "extracted", each.entity, "caught" if traced.caught else "missed")
            if not traced.caught:
                pii.make_known(each.entity, value)

    def _earlier(self, pii: PiiGuard) -> set[str]:
        """What the model labelled in the turns that were resent, and what was checked in the others."""
        context, owners = self.context, pii.conversation.owners
        names = {*context.conversation_memory.get(self.name, ()), *context.session_memory.get(self.name, ())}
        room = 2 * _MOST_CHARS
        for passage, text in zip(reversed(owners.passages), reversed(owners.texts), strict=True):
            if is_models(passage) and len(text) <= room and _JSON_OPENING.match(text):
                room -= len(text)
                names.update(self._name_of(each) for each, _ in self._values_in(text, passage.tool))
        return names

    def _name_of(self, value: Labelled) -> str:
        return self.context.keys.digest(b"recall", " ".join(value.keys).encode())[:6].hex()


def _newest_user_passages(pii: PiiGuard) -> Sequence[tuple[int, str, Sequence[Finding]]]:
    owners = pii.conversation.owners
    findings = {id(passage): scan.findings for passage, scan in owners.scans if passage.origin == "user"}
    chosen, room = [], _MOST_CHARS
    for number in reversed(range(len(owners.passages))):
        text, found = owners.texts[number], findings.get(id(owners.passages[number]))
        if found is not None and len(text) <= room:
            room -= len(text)
            chosen.append((number, unescaped(text), found))
    return chosen[::-1]


def _supplied(pii: PiiGuard) -> dict[int, str]:
    """The application's own texts, folded, by their place."""
    owners = pii.conversation.owners
    places = (at for at, passage in enumerate(owners.passages) if passage.origin != "user" and not is_models(passage))
    return {at: fold(owners.texts[at]) for at in places}


def _was_supplied(supplied: Mapping[int, str], value: str, traced: Traced) -> bool:
    """The user only repeated it, or wrote a part of what a tool then gave. Neither tests the recognizers."""
    folded = fold(value)
    texts = [text for at, text in supplied.items() if (at < traced.passage or not traced.is_whole) and folded in text]
    return bool(texts) and any(map(compile_once(rf"(?<![a-z0-9]){re.escape(folded)}(?![a-z0-9])").search, texts))
