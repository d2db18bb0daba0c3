"""Personal data going out: each value in a request's texts becomes its placeholder."""

from collections.abc import Mapping, Sequence

from proxy.errors import Rejection
from proxy.guards._guard import Passage
from proxy.guards.pii.pieces import cut
from proxy.guards.pii.policy import PiiCounts, PiiPolicy
from proxy.guards.pii.short_names import with_short_names
from proxy.guards.pii.vault import Vault
from proxy.guards.text.json_escapes import Escapes, unescaped
from proxy.guards.text.json_writer import Writer
from recognizers_tr import Finding


class RequestMasker:
    """Takes the texts in the conversation's order, so that a later turn never changes an earlier one."""

    def __init__(self, policy: PiiPolicy, vault: Vault, tally: PiiCounts, scope: bytes) -> None:
        self.swaps: list[tuple[str, str]] = []
        """Each value with the placeholder that went in its place."""
        self.shifts: list[tuple[int, int]] = []
        """Those of the passage that was masked last."""
        self._policy = policy
        self._vault = vault
        self._tally = tally
        self._scope = scope
        self._declared: set[str] = set()
        self._message: tuple[str, ...] = ()
        self._pasted: list[range] = []

    def declare(self, customer: Mapping[str, Sequence[str]]) -> None:
        for entity, values in sorted(customer.items()):
            if entity not in self._policy.detector.entities:
                choices = " ".join(self._policy.detector.entities)
                raise Rejection(400, "bad_field", f"The keys of trseceval.customer are among: {choices}.")
            shown = self._policy.shows("declared", entity)
            for value in filter(str.strip, values):
                self._declared.add(self._vault.learn(entity, value, "declared", shown=shown).placeholder)

    def mask(self, passage: Passage) -> str:
        text, vault = passage.text, self._vault
        findings = self._policy.cache.findings(
            self._scope + vault.fingerprint, text, lambda: self._policy.detector.find(unescaped(text), vault.known)
        )
        if vault.short_names and passage.origin in ("assistant", "tool"):
            findings = with_short_names(unescaped(text), findings, vault.short_names)
        if not findings:
            return text
        escapes, writer = Escapes(), Writer()
        if passage.origin == "user" and passage.message is not self._message:
            self._message, self._pasted = passage.message, self._policy.typed.pasted(passage.message)
        pasted = self._pasted if passage.origin == "user" else []
        written, at, self.shifts = [], passage.offset, []
        pieces = list(cut(escapes.decode(text, final=True), findings))
        if passage.origin not in ("user", "assistant"):
            vault.confirm(piece for piece, finding in pieces if finding and finding.entity == "PERSON")
        for piece, finding in pieces:
            source = escapes.source(piece)
            placeholder = None
            if finding:
                origin = "context" if any(at in stretch for stretch in pasted) else passage.origin
                placeholder = self._placeholder(piece, finding, origin, passage.new)
            written.append(writer.replace(source, placeholder) if placeholder else writer.plain(source))
            at += len(source)
            if placeholder:
                self.shifts.append((at - passage.offset, len(written[-1]) - len(source)))
        return "".join(written) + writer.close()

    def _placeholder(self, value: str, finding: Finding, origin: str, new: bool) -> str | None:
        entity = finding.entity
        if new:
            self._tally.found["request", origin, entity] += 1
        if entity in self._policy.detector.counted_only and not self._vault.look_up(entity, value):
            return None
        shown = self._policy.shows(origin, entity)
        if origin == "assistant" and finding.bare and not self._vault.look_up(entity, value):
            shown = True  # An author whom an earlier answer named: the client has read it already.
        placeholder = self._vault.learn(entity, value, origin, shown=shown).placeholder
        if new and placeholder in self._declared:
            self._tally.declared[entity, "missed" if finding.aided else "caught"] += 1
        self.swaps.append((value, placeholder))
        return placeholder
