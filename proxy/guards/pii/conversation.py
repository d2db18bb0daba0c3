"""All that one request knows of its personal data, for masking it and for reading the answer."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from proxy.guards._guard import Passage, RequestContext
from proxy.guards.pii.backwards import Backwards
from proxy.guards.pii.encoded import Encoded
from proxy.guards.pii.entry import Entry
from proxy.guards.pii.memory import SessionMemory
from proxy.guards.pii.overrun import taken_apart
from proxy.guards.pii.owners import Owners
from proxy.guards.pii.pieces import cut
from proxy.guards.pii.placeholders import Lookup, Reference
from proxy.guards.pii.policy import PiiPolicy
from proxy.guards.pii.reading import Found, Reading
from proxy.guards.pii.returns import Returns
from proxy.guards.pii.vault import Vault
from recognizers_tr import Finding
from recognizers_tr._scan.stream import Piece


class Conversation:
    def __init__(
        self, policy: PiiPolicy, context: RequestContext, passages: Sequence[Passage], memory: SessionMemory
    ) -> None:
        self.policy = policy
        self.detector = policy.detector
        self.memory = memory
        self.is_named = bool(context.caller.session)
        self.vault = Vault(context.keys, context.settings.limits.values)
        self.owners = Owners(policy, self.vault, passages, context.directives)
        self.returns = Returns(policy, self.vault, self.owners, memory)
        self.recalled: dict[str, Entry] = {}
        """Remembered values whose placeholders only the answer holds: the model read them in compacted turns."""

    def reading(self) -> Reading:
        return Reading(
            self.policy.placeholders,
            Lookup(self._resolve, self.owners.stood),
            self.detector.for_answers,
            self.vault.known,
            self._backwards,
            self._is_shown,
            self._take_apart,
        )

    def entry_of(self, text: str, found: Found) -> Entry | None:
        if isinstance(found, Reference):
            return found.entry
        text = found.value if isinstance(found, Encoded) else text
        if found.entity in self.detector.counted_only:  # Nobody's owner matters, so none is searched for.
            return self.vault.look_up(found.entity, text) or self.vault.stranger(found.entity, text)
        return self.owners.entry_for(found.entity, text)

    @cached_property
    def _backwards(self) -> Backwards:
        return Backwards(self.vault.searched)

    def _take_apart(self, text: str, finding: Finding) -> Iterable[Piece]:
        whole = replace(finding, start=0, end=len(text))
        parts = taken_apart(text, whole, self.vault, self.detector.for_answers)
        # What stood so in the request is one value, which the recognizers missed there.
        return [(text, finding)] if parts == [whole] or self.owners.stood(text) else cut(text, parts)

    def _is_shown(self, found: Encoded) -> bool:
        entry = self.entry_of(found.value, found)
        return found.entity in self.detector.counted_only or bool(entry and entry.is_shown)

    def _resolve(self, tag: str) -> Entry | None:
        entry = self.vault.resolve(tag) or self.recalled.get(tag)
        if entry is None and (entry := self.memory.entry(tag)):
            self.recalled[tag] = entry
        return entry
