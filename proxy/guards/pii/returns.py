"""What the gateway delivered and that comes back in a request: partial forms, given names, answers and placeholders."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from proxy.guards._guard import Passage
from proxy.guards.pii.entry import Basis, Claim, Entry, Source
from proxy.guards.pii.honorifics import HONORIFIC, given_names
from proxy.guards.pii.memory import SessionMemory, ValueSpan
from proxy.guards.pii.owners import Owners, is_models
from proxy.guards.pii.partial import HIDDEN, forms_in
from proxy.guards.pii.pasted import is_summary
from proxy.guards.pii.placeholders import Lookup
from proxy.guards.pii.policy import PiiPolicy
from proxy.guards.pii.vault import Vault

_NAME_REACH = 60
_WORD = re.compile(r"[^\W_]+")


class Returned(NamedTuple):
    start: int
    end: int
    entry: Entry | None
    """None for a partial form that could be anybody's."""
    is_whole: bool = False
    is_given_name: bool = False
    """It stands for the entry's full name, and is no value of its own."""


class Returns:
    def __init__(self, policy: PiiPolicy, vault: Vault, owners: Owners, memory: SessionMemory) -> None:
        self.unresolved: set[str] = set()
        """The partial forms that the model reads as they are."""
        self._policy, self._vault, self._owners, self._memory = policy, vault, owners, memory
        self._forms: dict[str, list[Entry]] = {}
        self._supplied: set[str] = set()
        """The application's own masks so far, which may stand for somebody else than ours do."""
        self._indexed = 0
        self._given: dict[str, list[Entry]] = {}
        self._given_indexed = 0
        self._woken: list[Entry] = []
        self._remembered: list[Entry] | None = None

    def within(self, passage: Passage, text: str, *, has_honorific: bool) -> list[Returned]:
        """In order. A tool's or a document's stars are the application's own."""
        if self._memory.has_values and "_" in text and passage.part != "result":
            self.wake(text, with_owner=passage.origin == "assistant")
        if self._memory.has_values and passage.part == "arguments":
            for tag in self._memory.passed_in(self._vault.recognisable(passage.text)):
                self._entry(tag, with_owner=True)
        if "***" in text and passage.origin != "user" and not is_models(passage):
            self._supplied.update(text[start:end] for start, end in forms_in(text))
        if passage.origin not in ("user", "assistant", "system") or passage.part in ("result", "arguments"):
            return []
        spans = self._memory.spans_in(text, is_answer=passage.origin == "assistant")
        found = {span.start: self._of_span(span, text, passage) for span in spans}
        if has_honorific and (passage.origin == "assistant" or is_summary(text)):
            found = {each.start: each for each in self._of_given_names(passage, text)} | found
        if "**" in text and passage.origin != "system":
            found = {each.start: each for each in self._of_forms(passage, text, set(found))} | found
        if not found:
            return []
        self.unresolved.update(text[each.start : each.end] for each in found.values() if each.entry is None)
        return [found[start] for start in sorted(found)]

    def wake(self, text: str, *, with_owner: bool) -> None:
        """Take in the remembered values whose placeholders stand in the text. An end user can write one too."""
        lookup = Lookup(lambda tag: self._entry(tag, with_owner), lambda _: True)
        self._policy.placeholders.split(text, lookup, final=True)

    def take_woken(self) -> list[Entry]:
        woken, self._woken = self._woken, []
        return woken

    def has_partial_form(self, arguments: str) -> bool:
        """One that stands for a value. The application's own masks, and the model's in a sentence, are text."""
        for start, end in forms_in(arguments):
            form, matches = arguments[start:end], self.shown_as(arguments[start:end])
            if form[1:] == "***" or form.islower():  # A name's, cut short or in another case.
                matches = [
                    each for known in self._forms if known.startswith(form.upper()) for each in self._forms[known]
                ]
            is_field = arguments[start - 1 : start] == arguments[end : end + 1] == '"'
            may_be_ours = any(not entry.is_shown for entry in matches)
            if form in self.unresolved and (may_be_ours or not self._was_supplied(form)):
                return True
            is_anothers = form != HIDDEN and may_be_ours
            if (is_field or is_anothers) and not self._owners.stood(form):
                return True
        return False

    def shown_as(self, form: str) -> list[Entry]:
        """The values of this request that have the partial form."""
        new = self._vault.entries(self._indexed)
        self._indexed += len(new)
        for entry in new:
            self._forms.setdefault(self._policy.partial_form(entry), []).append(entry)
        return self._forms.get(form, [])

    def _was_supplied(self, form: str) -> bool:
        """A bank's tool lists `**** 7817` itself, and the model repeats it. A customer gives five stars."""
        return any(
            form in text
            for passage, text in zip(self._owners.passages, self._owners.texts, strict=True)
            if not is_models(passage) and (passage.origin != "user" or (form == HIDDEN and not is_summary(text)))
        )

    def _entry(self, tag: str, with_owner: bool) -> Entry | None:
        if (entry := self._vault.resolve(tag)) or not (entry := self._memory.entry(tag)):
            return entry
        if not with_owner:
            entry.own, entry.public, entry.restored = Basis.NONE, Basis.NONE, False
        self._woken.append(self._vault.adopt(entry))
        return self._woken[-1]

    def _of_span(self, span: ValueSpan, text: str, passage: Passage) -> Returned:
        entry = self._entry(span.tag, with_owner=False)
        if not span.is_whole:
            return Returned(span.start, span.end, entry)
        entry = entry or self._vault.entry(span.entity, text[span.start : span.end], passage.origin)
        if not entry.is_private or not span.public:
            entry.take(Claim(Source(passage.origin), Basis(span.own), Basis(span.public), span.own >= span.public))
        is_given_name = entry.entity == "PERSON" and entry.value != text[span.start : span.end]
        return Returned(span.start, span.end, entry, is_whole=True, is_given_name=is_given_name)

    def _of_given_names(self, passage: Passage, text: str) -> Iterator[Returned]:
        """Only a name that the customer may see was shortened, so `Mehmet Bey` is never taken for a payee."""
        new = self._vault.entries(self._given_indexed)
        self._given_indexed += len(new)
        for entry in (each for each in new if each.entity == "PERSON"):
            self._given.setdefault(given_names(entry.value), []).append(entry)
        for honorific in HONORIFIC.finditer(text):
            reach = max(0, honorific.start() - _NAME_REACH)
            before = text[reach : honorific.start()].rstrip("*_")
            for name in (before[word.start() :] for word in _WORD.finditer(before)):
                bearers = [each for each in self._given.get(name, ())[:16] if each.is_shown]
                if any(not each.is_public for each in bearers):
                    entry = bearers[0] if len(bearers) == 1 else self._shared(name, passage)
                    end = reach + len(before)
                    yield Returned(end - len(name), end, entry, is_whole=True, is_given_name=True)
                    break

    def _shared(self, given_name: str, passage: Passage) -> Entry:
        """Several people have it, and which was meant is not guessed."""
        entry = self._vault.entry("PERSON", given_name, passage.origin)
        entry.take(Claim(Source(passage.origin), restored=True))
        return entry

    def _of_forms(self, passage: Passage, text: str, placed: set[int]) -> Iterator[Returned]:
        for start, end in forms_in(text):
            if start in placed:
                continue
            form, is_answer = text[start:end], passage.origin == "assistant"
            # The customer may copy one from an answer. In pasted text it may be the application's own mask.
            is_ours = is_answer or is_summary(text) or self._owners.is_typed_at(passage, passage.offset + start)
            if not is_ours or (form == HIDDEN and not is_answer):
                continue
            matches = [entry for entry in self.shown_as(form)[:16] if not entry.is_shown]
            if not matches and (is_answer or is_summary(text)) and form != HIDDEN:
                matches = self._remembered_as(form)
            is_sure = len(matches) == 1 and (form not in self._supplied or form[-1].isdigit())
            entry = self._entry(matches[0].tag, with_owner=False) if is_sure else None
            yield Returned(start, end, entry)

    def _remembered_as(self, form: str) -> list[Entry]:
        if self._remembered is None:
            self._remembered = self._memory.shown_in_part()
        return [entry for entry in self._remembered if self._policy.partial_form(entry) == form]
