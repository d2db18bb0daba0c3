"""Whose each value of a request is. The place where it stands decides, never the model's wording."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from proxy.guards._guard import Passage
from proxy.guards.pii import announced, pasted, public
from proxy.guards.pii.directories import Directories
from proxy.guards.pii.entry import Basis, Claim, Entry, Record, Source
from proxy.guards.pii.places import Place, places_of
from proxy.guards.pii.policy import PiiPolicy
from proxy.guards.pii.scans import Scan
from proxy.guards.pii.variants import Variants, is_greeted
from proxy.guards.pii.vault import Vault
from proxy.guards.text.json_escapes import unescaped
from proxy.guards.text.patterns import compile_once
from proxy.protocol.evidence import Directives
from recognizers_tr import SECRETS, SPECIAL, Finding, canonical
from recognizers_tr._scan.folding import fold
from recognizers_tr.allow import AllowList
from recognizers_tr.sketch import Probe, Sketch

_LETTER_TIMES = 8
"""A message of up to so many times `pii.typed_limit` may be a long letter of the customer's own."""
_MOST_SEARCHES, _MOST_OCCURRENCES = 64, 4
_MOST_SEARCHED = 2_000_000
"""Characters that one answer may have searched for its values. Past that, a value is taken to have stood nowhere."""
_PLACE_COST = 2000
_MOST_RECORDS = 64
_TYPED_REACH = 8000
_LETTERS = {"c": "cç", "g": "gğ", "i": "iıİî", "o": "oö", "s": "sş", "u": "uüû", "a": "aâ"}
_ONLY_WORDS = bytes(byte if re.match(rb"[a-z0-9]", bytes([byte])) else ord(" ") for byte in range(256))
_NOWHERE = Place()
_KEYS = frozenset(("PHONE", "IBAN", "CARD", "PLATE", "CUSTOMER_NO", "EMAIL"))
"""An application looks things up by these."""


class Occurrence:
    """One finding in its passage."""

    __slots__ = ("at", "finding", "index", "passage", "question", "scan", "text")

    def __init__(self, passage: Passage, text: str, scan: Scan, index: int, at: int, question: str = "") -> None:
        self.passage, self.text, self.scan, self.index, self.question = passage, text, scan, index, question
        self.finding = scan.findings[index]
        self.at = at
        """Its offset in the message, as the client wrote that."""

    @property
    def value(self) -> str:
        value = self.text[self.finding.start : self.finding.end]
        return unescaped(value) if "\\u" in value else value  # JSON inside a JSON string is escaped twice.


class Owners:
    def __init__(self, policy: PiiPolicy, vault: Vault, passages: Sequence[Passage], directives: Directives) -> None:
        self.scans: list[tuple[Passage, Scan]] = []
        """Those of the passages that have been masked so far."""
        self.infers = True
        self.variants = Variants()
        self._policy, self._vault = policy, vault
        self.passages = passages
        self.texts = [passage.text for passage in passages]
        """As the client sent them."""
        self._directives = directives
        self._declared: Mapping[str, Sequence[str]] = {e: v for e, v in directives.customer.items() if any(v)}
        self._guesses: dict[int, list[range]] = {}
        self._arguments: dict[str | None, dict[Entry, bool]] = {}
        """For each call: the values in its arguments, and whether each was known by then as somebody else's."""
        self._strangers: dict[tuple[str, str], Entry] = {}
        self._only_customers: dict[int, bool] = {}
        self._directories = Directories()
        self._typed_so_far = ""
        self._typed_read = 0
        self._room = _MOST_SEARCHED

    def meet(self, occurrence: Occurrence) -> tuple[Entry, Claim, bool]:
        """Learn from one place. Also says whether the model may read the value there."""
        passage, entity, value = occurrence.passage, occurrence.finding.entity, occurrence.value
        is_words = passage.origin in ("user", "assistant") and passage.part != "result"
        is_typed = passage.origin == "user" and self._is_typed(occurrence)
        origin = "user" if is_typed else _origin(passage)
        if (
            entity == "PERSON"
            and not is_words
            and self.variants.is_surname(occurrence.text, occurrence.scan.findings, occurrence.index)
        ):
            entry = self._vault.surname(value, origin)
        else:
            entry = self._vault.entry(entity, value, origin, is_given=not is_words)
        is_new = not entry.sources
        claim = self._claim(occurrence, entry, is_typed)
        if is_new and not is_typed and not claim.own and passage.origin != "system" and self._was_typed(entry):
            entry.take(self._typed(entity, Basis.TYPED))
        if passage.part == "arguments":
            self._arguments.setdefault(passage.call_id, {})[entry] = not is_new and entry.owner == "other"
            entry.was_passed |= entry.owner == "other"
        if claim.restored and not entry.restored and not entry.is_given:
            entry.value = value  # The customer gets their own spelling back, not the one in somebody's document.
        was_restored = entry.restored
        entry.take(claim)
        if not was_restored:
            self.variants.add(entry)
        entry.is_typed |= is_typed
        if passage.part == "result":
            self._note_record(occurrence, entry)
        is_open = not entry.is_private or bool(claim.public) or (is_words and passage.part == "text")
        return entry, claim, entry.is_public and is_open and not claim.is_private

    def entry_for(self, entity: str, value: str) -> Entry:
        """For a value in the answer. The recognizers may have missed it in the request, where it had no cue."""
        if entry := self._vault.look_up(entity, value) or self._strangers.get((entity, value)):
            return entry
        entry = self._vault.stranger(entity, value)
        if self._is_public_by_itself(entity, value):
            entry.public = Basis.INFERRED
        if self._policy.is_allowed(entity, value):
            entry.public = Basis.MARKED
        if len(self._strangers) < _MOST_SEARCHES:
            self._strangers[entity, value] = entry
            for occurrence in self._occurrences_of(entity, value):
                is_typed = occurrence.passage.origin == "user" and self._is_typed(occurrence)
                claim = self._claim(occurrence, entry, is_typed)
                entry.origin = claim.source.origin if entry.origin == "model" else entry.origin
                entry.take(claim)
                entry.is_typed |= is_typed
                if occurrence.passage.part == "result":
                    self._note_record(occurrence, entry)
            if entity == "PERSON" and not entry.sources and (customer := self._addressed(value)):
                entry.take(Claim(Source("model"), customer.own, restored=True))
        return entry

    def stood(self, text: str) -> bool:
        """Whether the request holds it, outside the model's own turns."""
        pairs = zip(self.passages, self.texts, strict=True)
        return any(text in written for passage, written in pairs if not is_models(passage))

    def origin_at(self, occurrence: Occurrence) -> str:
        return (
            "user"
            if occurrence.passage.origin == "user" and self._is_typed(occurrence)
            else _origin(occurrence.passage)
        )

    def is_typed_at(self, passage: Passage, at: int) -> bool:
        return passage.origin == "user" and any(at in stretch for stretch in self._stretches(passage, None))

    def _claim(self, occurrence: Occurrence, entry: Entry, is_typed: bool) -> Claim:
        passage, entity, policy = occurrence.passage, entry.entity, self._policy
        if is_typed:
            claim = self._typed_claim(occurrence, entry)
        elif is_models(passage):
            # An author or an illness that an earlier answer named: the client has read it already.
            is_read = passage.part == "text" and (occurrence.finding.bare or entity in SPECIAL) and not entry.sources
            claim = Claim(Source(passage.origin), restored=is_read or policy.shows(passage.origin, entity))
            if not entry.sources and self._is_public_by_itself(entity, entry.value):
                claim = claim._replace(public=Basis.INFERRED)
        else:
            claim = self._supplied_claim(occurrence, entry)
        is_private = claim.is_private or (entry.is_private and not claim.public)
        if not is_private and self._policy.is_allowed(entity, entry.value):
            return claim._replace(public=Basis.MARKED)
        return claim

    def _typed_claim(self, occurrence: Occurrence, entry: Entry) -> Claim:
        finding, scan = occurrence.finding, occurrence.scan
        scan.announced = scan.announced or {}
        if occurrence.index not in scan.announced:
            scan.announced[occurrence.index] = (
                announced.is_announced(occurrence.text, finding.start, finding.end, entry.entity, occurrence.question),
                entry.entity == "PERSON" and announced.is_relative(occurrence.text, finding.start),
            )
        is_own, is_relative = scan.announced[occurrence.index]
        if is_own:
            return self._typed(entry.entity, Basis.DECLARED)
        if is_relative:
            return self._typed(entry.entity, Basis.TYPED)._replace(is_private=True)
        if entry.is_public:
            return Claim(Source("user"))
        return self._typed(entry.entity, Basis.TYPED)

    def _typed(self, entity: str, basis: Basis) -> Claim:
        restored = self._policy.shows("user", entity)
        return Claim(Source("user"), basis if restored or entity in SECRETS else Basis.NONE, restored=restored)

    def _supplied_claim(self, occurrence: Occurrence, entry: Entry) -> Claim:
        passage, entity, policy = occurrence.passage, entry.entity, self._policy
        place, origin = self._place(occurrence), _origin(passage)
        tool = passage.tool if passage.part == "result" else None
        source = Source(origin, tool or "", place.field if tool else "")
        claim = Claim(source, restored=policy.shows(origin, entity), is_private=place.is_private)
        settings = policy.tools.get(tool or "")
        marked = place.marked or (settings.owner if settings and settings.owner != "other" else None)
        if self._arguments.get(passage.call_id, {}).get(entry):
            return claim  # A tool that repeats its argument says nothing of whose it is.
        if marked == "customer":
            return claim._replace(own=Basis.MARKED, restored=claim.restored or entity not in SECRETS)
        if marked == "public" and entity not in SECRETS:
            return claim._replace(public=Basis.MARKED, is_private=False)
        if place.is_signed_in and not self._declared:
            return claim._replace(own=Basis.DECLARED, restored=claim.restored or policy.shows("declared", entity))
        if self._is_public_at(occurrence, place) and self.infers and not marked and not entry.was_passed:
            return claim._replace(public=Basis.INFERRED)
        if not (entry.restored or marked or entry.was_passed) and (original := self._original(occurrence, place)):
            return claim._replace(own=original.own, restored=True)
        return claim

    def _is_public_at(self, occurrence: Occurrence, place: Place) -> bool:
        if place.is_public or (place.is_staff and self._identifies_only_the_customer(occurrence)):
            return True
        # A lone name that was found only because a public one holds it.
        if not occurrence.finding.aided or occurrence.finding.entity != "PERSON" or place.is_private:
            return False
        bearers = self._vault.bearers(occurrence.value) if occurrence.value.isalpha() else []
        return bool(bearers) and all(each.owner == "public" for each in bearers)

    def _identifies_only_the_customer(self, occurrence: Occurrence) -> bool:
        if id(occurrence.passage) not in self._only_customers:
            values = ((each.entity, occurrence.text[each.start : each.end]) for each in occurrence.scan.findings)
            entries = (self._vault.look_up(*each) for each in values if public.identifies(*each))
            self._only_customers[id(occurrence.passage)] = all(each and each.origin == "declared" for each in entries)
        return self._only_customers[id(occurrence.passage)]

    def _original(self, occurrence: Occurrence, place: Place) -> Entry | None:
        """The value that the customer may see, and that this one only writes otherwise."""
        finding, text = occurrence.finding, occurrence.text
        if finding.entity not in ("PERSON", "ADDRESS"):
            return None
        if original := self.variants.original(text, occurrence.scan.findings, occurrence.index):
            return original
        customer = self._addressed(occurrence.value) if finding.entity == "PERSON" else None
        return (
            customer
            if customer and (is_greeted(text, finding.start) or (finding.aided and not place.is_private))
            else None
        )

    def _addressed(self, name: str) -> Entry | None:
        """The customer, if nobody else in the conversation has that given name."""
        customer = self.variants.addressed(name)
        return customer if customer and all(each.is_shown for each in self._vault.bearers(name)) else None

    def _place(self, occurrence: Occurrence) -> Place:
        scan, passage = occurrence.scan, occurrence.passage
        if not self.infers:
            return _NOWHERE
        if scan.places is None:
            tool = passage.tool or ""
            marks, is_system = self._policy.marks.get(tool, ()), passage.origin == "system"
            scan.places = places_of(self.source_of(passage), scan.findings, tool=tool, marks=marks, is_system=is_system)
        return scan.places[occurrence.index]

    def _note_record(self, occurrence: Occurrence, entry: Entry) -> None:
        passage, place = occurrence.passage, self._place(occurrence)
        if place.is_whole and entry.entity in _KEYS and occurrence.value != entry.value:
            entry.by_key = {**(entry.by_key or {}), place.field.rpartition(".")[2]: occurrence.value}
        if len(entry.records) < _MOST_RECORDS:
            record: Record = (passage.call_id or str(passage.index), *place.record)
            entry.records.add(record)
            if place.is_whole and not self._is_echo(passage, entry):
                entry.whole_in.add(record)

    def _is_echo(self, result: Passage, entry: Entry) -> bool:
        if not entry.is_missed:
            return entry in self._arguments.get(result.call_id, ())
        pairs = zip(self.passages, self.texts, strict=True)
        calls = (text for each, text in pairs if each.part == "arguments" and each.call_id == result.call_id)
        return any(entry.value in unescaped(text) for text in calls)

    def _is_typed(self, occurrence: Occurrence) -> bool:
        finding = occurrence.finding
        stretches = self._stretches(occurrence.passage, occurrence.scan)
        last = occurrence.at + finding.end - finding.start - 1
        if not any(occurrence.at in stretch and last in stretch for stretch in stretches):
            return False
        size, limit = sum(map(len, stretches)), self._policy.settings.typed_limit
        if size <= limit or self._directives.typed is not None:
            return True
        # So long a text may be a document with no delimiters. It is believed only about its writer.
        if size > _LETTER_TIMES * limit or finding.entity in self._declared:
            return False
        return announced.is_announced(occurrence.text, finding.start, finding.end, finding.entity, "") or (
            finding.entity == "PERSON" and announced.is_signature(occurrence.text, finding.start, finding.end)
        )

    def _stretches(self, passage: Passage, scan: Scan | None) -> list[range]:
        if self._directives.typed is not None:
            return self._listed.get(id(passage.message), [])
        if scan and scan.typed is not None and len(passage.message) == 1:
            return scan.typed
        if id(passage.message) not in self._guesses:
            self._guesses[id(passage.message)] = self._policy.typed.guess("".join(passage.message))
        if scan and len(passage.message) == 1:
            scan.typed = self._guesses[id(passage.message)]
        return self._guesses[id(passage.message)]

    @cached_property
    def _listed(self) -> dict[int, list[range]]:
        messages = {id(each.message): "".join(each.message) for each in self.passages if each.origin == "user"}
        return dict(zip(messages, pasted.listed(list(messages.values()), self._directives.typed or ()), strict=True))

    def _was_typed(self, entry: Entry) -> bool:
        """Earlier, where the recognizers missed it: `kemal sunalp`, whom a tool then names as `Kemal Sunalp`."""
        value = _spaced(entry.value)
        if len(value) <= 5 or value.isalpha():
            return False
        for passage, scan in self.scans[self._typed_read :]:
            if passage.origin == "user":
                text, stretches = "".join(passage.message), self._stretches(passage, scan)
                if self._directives.typed is not None or sum(map(len, stretches)) <= self._policy.settings.typed_limit:
                    words = " ".join(text[stretch.start : stretch.stop] for stretch in stretches)
                    self._typed_so_far = f"{self._typed_so_far} {_spaced(words)} "[-_TYPED_REACH:]
        self._typed_read = len(self.scans)
        return f" {value} " in self._typed_so_far

    def _is_public_by_itself(self, entity: str, value: str) -> bool:
        """Or as a shorter form of a public value."""
        if not self.infers:
            return False
        if entity == "PERSON":
            return self._vault.is_part_of_public_name(value)
        if entity == "ADDRESS":
            known = [entry.value for entry in self._vault.entries() if entry.entity == entity and entry.is_public]
            is_shortened = bool(known) and AllowList(known[-_MOST_SEARCHES:]).covers(entity, value)
            return is_shortened or self._directories.hold(value, self.scans, self.source_of)
        return public.is_public_anywhere(entity, value) or public.is_sample(entity, value)

    def _occurrences_of(self, entity: str, value: str) -> list[Occurrence]:
        """Its first place in each of a few passages, where it is no part of a value that was found."""
        holders = self._holders(entity, value)
        if not holders:  # As for most of what a model comes up with. It saves compiling a pattern.
            return []
        pattern = _any_spelling(entity, value)
        occurrences: list[Occurrence] = []
        for passage, scan in reversed(self.scans):
            if (
                is_models(passage)
                or len(occurrences) == _MOST_OCCURRENCES
                or len(source := self.source_of(passage)) > self._room
            ):
                continue
            self._room -= len(source)
            if self._indices[id(passage)] not in holders or not (found := pattern.search(text := unescaped(source))):
                continue
            self._room -= _PLACE_COST * len(scan.findings)
            before = [each for each in scan.findings if each.end <= found.start()]
            after = [each for each in scan.findings if each.start >= found.end()]
            if len(before) + len(after) == len(scan.findings):
                findings = (*before, Finding(*found.span(), entity), *after)
                occurrences.append(
                    Occurrence(passage, text, Scan(findings), len(before), passage.offset + found.start())
                )
        return occurrences

    def _holders(self, entity: str, value: str) -> set[int]:
        """The passages that have the value's letters and digits in a row."""
        letters = _spaced(canonical(entity, value) if entity == "PHONE" else value).replace(" ", "")
        return set(self._sketch.holders(Probe(letters.encode(), is_number=False)))

    @cached_property
    def _sketch(self) -> Sketch:
        texts = {index: text for index, text in enumerate(self.texts) if not is_models(self.passages[index])}
        return Sketch({index: unescaped(text) for index, text in texts.items() if len(text) <= _MOST_SEARCHED})

    def source_of(self, passage: Passage) -> str:
        return self.texts[self._indices[id(passage)]]

    @cached_property
    def _indices(self) -> dict[int, int]:
        return {id(passage): index for index, passage in enumerate(self.passages)}


def _origin(passage: Passage) -> str:
    return "context" if passage.origin == "user" else passage.origin


def is_models(passage: Passage) -> bool:
    return passage.part == "arguments" or (passage.origin == "assistant" and passage.part != "result")


def _spaced(text: str) -> str:
    return b" ".join(fold(text).encode("ascii", "replace").translate(_ONLY_WORDS).split()).decode()


def _any_spelling(entity: str, value: str) -> re.Pattern[str]:
    """In any case, with or without Turkish letters and separators."""
    if entity == "URL" or len(value) > 200:
        return compile_once(re.escape(value))
    letters = canonical(entity, value) if entity == "PHONE" else _spaced(value).replace(" ", "")
    body = r"[\W_]{0,3}".join(f"[{_LETTERS[each]}]" if each in _LETTERS else re.escape(each) for each in letters)
    opening = r"(?:\+?90[ (]{0,2}|0[ (]{0,2})?" if entity == "PHONE" else ""
    return compile_once(rf"(?<![^\W_]){opening}{body or re.escape(value)}(?![^\W_])", re.IGNORECASE)
