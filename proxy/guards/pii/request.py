"""Personal data going out: each value in a request's texts becomes its placeholder, unless it is public."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from proxy import pacing
from proxy.errors import Rejection
from proxy.guards._guard import GuardedRequest, Passage, Shifts
from proxy.guards.pii.conditions import is_rule
from proxy.guards.pii.conversation import Conversation
from proxy.guards.pii.entry import Basis, Claim, Entry, Source
from proxy.guards.pii.given_names import GivenNames
from proxy.guards.pii.hints import with_hint
from proxy.guards.pii.honorifics import HONORIFIC
from proxy.guards.pii.overrun import taken_apart
from proxy.guards.pii.owners import Occurrence, is_models
from proxy.guards.pii.policy import PiiCounts
from proxy.guards.pii.returns import Returned
from proxy.guards.pii.scans import Scan, Scans, is_in_conversation
from proxy.guards.pii.short_values import ShortValues
from proxy.guards.pii.signed import wording_of
from proxy.guards.text.json_escapes import Escapes, unescaped
from proxy.guards.text.json_writer import JSON_OPENINGS, Writer
from recognizers_tr import SPECIAL, Finding

QUESTION_CHARS = 200
_IN_URL = re.compile(r"://\S*\Z")


class _Swap(NamedTuple):
    start: int
    end: int
    placeholder: str


class RequestMasker:
    """Takes the texts in the conversation's order, so that a later turn never changes an earlier one."""

    def __init__(self, conversation: Conversation, tally: PiiCounts, request: GuardedRequest) -> None:
        self.swaps: list[tuple[str, str]] = []
        """Each value with the placeholder that went in its place."""
        self.sample: str | None = None
        """The newest user text, masked."""
        self.refused: str | None = None
        """The first special category that the settings keep from the upstream."""
        self._conversation = conversation
        self._policy, self._vault, self._owners = conversation.policy, conversation.vault, conversation.owners
        self._tally = tally
        self._request = request
        # An index of embeddings outlives any conversation, so each value has one form there.
        self._owners.infers = request.api != "embeddings"
        self._has_hints = self._policy.settings.hints and self._owners.infers
        self._declared: set[Entry] = set()
        self._short, self._given = ShortValues(), GivenNames()
        for entry in self._vault.entries():
            self._look_out_for(entry.entity, entry.value)
            self._owners.variants.add(entry)

    def declare(self, customer: Mapping[str, Sequence[str]]) -> None:
        policy = self._policy
        for entity, values in sorted(customer.items()):
            if entity not in policy.detector.entities:
                choices = " ".join(policy.detector.entities)
                raise Rejection(400, "bad_field", f"The keys of trseceval.customer are among: {choices}.")
            for value in filter(str.strip, values):
                entry = self._vault.entry(entity, value, "declared", is_given=True)
                entry.take(Claim(Source("declared"), Basis.DECLARED, restored=policy.shows("declared", entity)))
                self._declared.add(entry)
                self._owners.variants.add(entry)
                self._search_for(entry)
                if entity != "PERSON" and policy.is_allowed(entity, value):
                    self._conversation.detector = policy.detector.without_allow_list

    def mask(self, scope: bytes, question: str) -> None:
        """`question` is the end of the last answer, where the upstream keeps that."""
        conversation, passages = self._conversation, self._owners.passages
        scans = Scans(self._policy.cache, conversation.detector, self._vault, scope, passages)
        memory = conversation.memory
        for index, passage in enumerate(passages):
            if passage.part == "summary":
                conversation.returns.wake(passage.text, with_owner=True)
                continue
            pacing.pause()
            source = passage.text
            digest = hashlib.sha256(source.encode(errors="surrogatepass")).digest()
            if is_in_conversation(passage):
                for entity, value, tag in memory.reach(digest, is_models=is_models(passage)):
                    self._vault.search_for(entity, value, tag)
                    self._look_out_for(entity, value)
                    if memory.is_full:
                        scans.passing.add((entity, value))
            asked = question if passage.origin == "user" else ""
            scan = scans.of(index, digest, asked)
            if scan.has_honorific is None:
                scan.has_honorific = HONORIFIC.search(unescaped(source)) is not None
            is_plain = not (scan.findings or memory.has_returns or self._short or "**" in source)
            is_plain = is_plain and not (passage.origin == "assistant" and scan.has_honorific)
            is_plain = is_plain and not (passage.part == "result" and self._given.may_be_in(source))
            masked, shifts = (source, ()) if is_plain else self._masked(passage, scan, asked)
            if passage.signed_turn and (
                wording := wording_of(memory, self._vault, passages, self._owners.texts, index)
            ):
                masked, shifts = wording, ()
                conversation.returns.wake(wording, with_owner=True)
            self._owners.scans.append((passage, scan))
            if passage.origin == "user":
                self.sample = masked
            elif passage.origin == "assistant" and passage.part == "text":
                question = source[-QUESTION_CHARS:]
            if masked is not source:
                self._request.replace(passage, masked, shifts)

    def _masked(self, passage: Passage, scan: Scan, question: str) -> tuple[str, Shifts]:
        source = passage.text
        text = unescaped(source)
        returned = self._conversation.returns.within(passage, text, has_honorific=bool(scan.has_honorific))
        for entry in self._conversation.returns.take_woken():
            self._look_out_for(entry.entity, entry.value)
        if passage.origin == "assistant" and any(each.entity == "ADDRESS" for each in scan.findings):
            scan = self._with_addresses_apart(scan, text)
        if is_in_conversation(passage):
            scan = _with(scan, self._short.among(text, scan.findings, passage))
        if passage.part == "result":
            scan = _with(scan, self._given.among(text, scan.findings))
        if not (scan.findings or returned):
            return source, ()
        if passage.origin not in ("user", "assistant"):
            self._vault.confirm(text[each.start : each.end] for each in scan.findings if each.entity == "PERSON")
        swaps = [swap for each in returned if (swap := self._of_returned(each, text))]
        taken = {offset for swap in swaps for offset in range(swap.start, swap.end)}
        stand_ins = [each for each in returned if each.is_given_name or not each.is_whole]
        forms = {offset for each in stand_ins for offset in range(each.start, each.end)}
        for index, at in enumerate(_offsets(source, text, scan.findings)):
            finding = scan.findings[index]
            if forms and all(i in forms or not text[i].isalnum() for i in range(finding.start, finding.end)):
                continue  # `… 45 TR** **** 2315` is no number plate.
            placeholder = self._of_finding(Occurrence(passage, text, scan, index, passage.offset + at, question))
            if placeholder and not (taken and taken.issuperset(range(finding.start, finding.end))):
                swaps.append(_Swap(finding.start, finding.end, placeholder))
        if not swaps:
            return source, ()
        if returned:
            swaps.sort(key=lambda swap: (swap.start, -swap.end))
        return _written(source, swaps)

    def _with_addresses_apart(self, scan: Scan, text: str) -> Scan:
        detector = self._conversation.detector
        findings = tuple(
            part
            for each in scan.findings
            for part in (taken_apart(text, each, self._vault, detector) if each.entity == "ADDRESS" else [each])
        )
        return scan if findings == scan.findings else Scan(findings)

    def _of_returned(self, returned: Returned, text: str) -> _Swap | None:
        entry = returned.entry
        if entry is None or (returned.is_whole and entry.is_public):
            return None
        return _Swap(returned.start, returned.end, self._placeholder(entry, text, returned.start, returned.end))

    def _of_finding(self, occurrence: Occurrence) -> str | None:
        finding, passage, detector = occurrence.finding, occurrence.passage, self._policy.detector
        entity = finding.entity
        if (
            entity in SPECIAL
            and passage.origin == "system"
            and is_rule(occurrence.text, occurrence.scan.findings, occurrence.index)
        ):
            return None
        # The model's own advice ("Diyabetiniz varsa …") would end the conversation. It is masked instead.
        if entity in detector.refused and not is_models(passage):
            self.refused = self.refused or entity
        if entity in detector.counted_only and not self._vault.look_up(entity, occurrence.value):
            if passage.new:
                self._tally.found["request", self._owners.origin_at(occurrence), entity] += 1
                self._tally.unmasked["counted", entity] += 1
            return None
        entry, claim, is_public = self._owners.meet(occurrence)
        if passage.new and not (is_public and self._policy.is_allowed(entity, entry.value)):
            self._tally.found["request", claim.source.origin, entity] += 1
            if is_public:
                self._tally.unmasked["public", entity] += 1
            elif entry in self._declared:
                self._tally.declared[entity, "missed" if finding.aided else "caught"] += 1
        return None if is_public else self._placeholder(entry, occurrence.text, finding.start, finding.end)

    def _placeholder(self, entry: Entry, text: str, start: int, end: int) -> str:
        self._search_for(entry)
        placeholder = entry.placeholder
        if self._has_hints and not _IN_URL.search(text, max(0, start - 200), start):
            placeholder = with_hint(entry, others_hidden=self._policy.settings.others == "hidden")
        self.swaps.append((text[start:end], placeholder))
        return placeholder

    def _search_for(self, entry: Entry) -> None:
        self._vault.search_for(entry.entity, entry.value, entry.tag)
        self._look_out_for(entry.entity, entry.value)

    def _look_out_for(self, entity: str, value: str) -> None:
        self._short.add(entity, value)
        self._given.add(entity, value)


def _with(scan: Scan, added: Sequence[Finding]) -> Scan:
    return Scan(tuple(sorted((*scan.findings, *added), key=lambda finding: finding.start))) if added else scan


def _offsets(source: str, text: str, findings: Sequence[Finding]) -> list[int]:
    """Where each finding begins in the text as it was written, with its escapes."""
    if len(source) == len(text):
        return [finding.start for finding in findings]
    escapes, offsets, at, done = Escapes(), [], 0, 0
    escapes.decode(source, final=True)
    for finding in findings:
        at += len(escapes.source(text[done : finding.start]))
        offsets.append(at)
        done = finding.start
    return offsets


def _written(source: str, swaps: Sequence[_Swap]) -> tuple[str, Shifts]:
    if "\\" not in source and not source.lstrip().startswith(tuple(JSON_OPENINGS)):
        return _written_in_prose(source, swaps)
    escapes, writer = Escapes(), Writer()
    text = escapes.decode(source, final=True)
    written: list[str] = []
    shifts, done, at = [], 0, 0
    for start, end, placeholder in swaps:
        if end <= done:
            continue
        plain, value = escapes.source(text[done:start]), escapes.source(text[max(start, done) : end])
        written += writer.plain(plain), writer.replace(value, placeholder)
        at += len(plain) + len(value)
        shifts.append((at, len(written[-1]) - len(value)))
        done = end
    return "".join(written) + writer.plain(escapes.source(text[done:])) + writer.close(), shifts


def _written_in_prose(text: str, swaps: Sequence[_Swap]) -> tuple[str, Shifts]:
    """With no JSON to keep valid. It is most of a history, which is masked again at every turn."""
    written: list[str] = []
    shifts, done = [], 0
    for start, end, placeholder in swaps:
        if end > done:
            written += text[done:start], placeholder
            shifts.append((end, len(placeholder) - (end - max(start, done))))
            done = end
    return "".join(written) + text[done:], shifts
