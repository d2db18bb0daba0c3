"""What was found in texts already scanned, so that prompts, tools and resent history are not scanned again."""

import hashlib
import secrets
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from proxy.guards._guard import Passage
from proxy.guards.pii.detector import Detector
from proxy.guards.pii.places import Place
from proxy.guards.pii.vault import Vault
from proxy.guards.text.json_escapes import unescaped
from recognizers_tr import Finding, Known
from recognizers_tr.sketch import Probe, Sketch, may_speak, probe, speaks_numbers, spoken_digits

GENERATION = 40_000
"""Texts plus findings. Two generations are kept: some 20 MB at most."""
_MOST_PROBING = 20_000_000
"""Values times characters. Past it, a value is taken to be in every text."""


@dataclass(slots=True)
class Scan:
    """All but the findings is worked out when it is first needed."""

    findings: tuple[Finding, ...]
    places: tuple[Place, ...] | None = None
    typed: list[range] | None = None
    announced: dict[int, tuple[bool, bool]] | None = None
    """For a typed finding: whether it is announced as the writer's own, and as a relative's."""
    speaks_numbers: bool | None = None
    has_honorific: bool | None = None


class ScanCache:
    """Holds offsets, entity names and field names under a hash whose key dies with the process: no text, no value."""

    def __init__(self) -> None:
        self._hash = hashlib.sha256(secrets.token_bytes(64))
        self._new: dict[bytes, Scan] = {}
        self._old: dict[bytes, Scan] = {}
        self._weight = 0
        self._lock = threading.Lock()

    def key(self, description: bytes) -> bytes:
        digest = self._hash.copy()
        digest.update(description)
        return digest.digest()[:16]

    def get(self, key: bytes) -> Scan | None:
        scan = self._new.get(key)
        if scan is None and (scan := self._old.get(key)):
            self.keep(key, scan)
        return scan

    def keep(self, key: bytes, scan: Scan) -> None:
        if len(scan.findings) >= GENERATION:
            return
        with self._lock:
            self._weight += 1 + len(scan.findings)
            if self._weight > GENERATION:
                self._old, self._new, self._weight = self._new, {}, 1 + len(scan.findings)
            self._new[key] = scan


class Scans:
    """One request's. What a scan finds depends on the values known by then, so they are part of its key.

    The conversation's own values only ever grow, and count for every later turn. Those of the system prompt may change
    with each request, and the customer changes under one prompt: such a value counts only for texts that may hold it.
    """

    def __init__(self, cache: ScanCache, detector: Detector, vault: Vault, scope: bytes, passages: Sequence[Passage]):
        self.passing: set[tuple[str, str]] = set()
        """Values of a session memory so full that the next turn may lack them. They count like the system prompt's."""
        self._cache, self._detector, self._vault = cache, detector, vault
        self._passages = passages
        self._size = sum(len(passage.text) for passage in passages)
        self._everywhere = self._in_turns = hashlib.sha256(scope + b"%d" % detector.allows).digest()
        self._counted = 0
        self._probed = 0
        self._is_after_turn = False
        self._has_begun = False
        self._sketches: dict[bool, Sketch] = {}
        self._holds: dict[int, bytes] = {}
        self._numbers: list[tuple[Probe, bytes]] = []

    def of(self, index: int, digest: bytes, question: str) -> Scan:
        passage = self._passages[index]
        is_turn = is_in_conversation(passage)
        if self._counted < len(self._vault.searched):
            self._count_new_values(index, is_turn)
        self._has_begun = True
        self._is_after_turn |= is_turn
        known = self._in_turns if self._is_after_turn else self._everywhere
        place = f"{passage.origin}\0{passage.tool}\0{question}".encode(errors="replace")
        description = b"%b%b%b%b" % (digest, known, self._holds.get(index, bytes(32)), place)
        scan = self._scan(description, passage, question)
        if self._numbers:
            if scan.speaks_numbers is None:
                scan.speaks_numbers = speaks_numbers(unescaped(passage.text))
            if scan.speaks_numbers:  # No sketch shows which number is said in words.
                digits = spoken_digits(unescaped(passage.text))
                if names := [name for wanted, name in self._numbers if may_speak(digits, wanted)]:
                    return self._scan(reduce(_chained, names, b"") + description, passage, question)
        return scan

    def _scan(self, description: bytes, passage: Passage, question: str) -> Scan:
        key = self._cache.key(description)
        scan = self._cache.get(key)
        if scan is None:
            scan = Scan(tuple(self._detector.find(unescaped(passage.text), self._vault.known, question)))
            self._cache.keep(key, scan)
        return scan

    def _count_new_values(self, index: int, is_turn: bool) -> None:
        is_from_turn = self._has_begun and is_in_conversation(self._passages[index - 1])
        for entity, value in self._vault.searched[self._counted :]:
            name = f"{entity}:{value}".encode(errors="replace")
            stays = (entity, value) not in self.passing and (is_from_turn or (is_turn and not self._has_begun))
            if not (stays or _can_be_found(entity, value)):
                continue
            self._probed += not stays
            if stays:
                self._in_turns = _chained(self._in_turns, name)
            elif self._probed * self._size > _MOST_PROBING:
                self._in_turns, self._everywhere = _chained(self._in_turns, name), _chained(self._everywhere, name)
            elif self._has_begun:
                self._probe(entity, value, name, index, of_turns=(False, True))
            else:  # Declared, or of turns that the upstream keeps.
                self._in_turns = _chained(self._in_turns, name)
                self._probe(entity, value, name, index, of_turns=(False,))
        self._counted = len(self._vault.searched)

    def _probe(self, entity: str, value: str, name: bytes, first: int, of_turns: tuple[bool, ...]) -> None:
        wanted = probe(entity, value)
        if wanted.is_number:
            self._numbers.append((wanted, name))
        for is_turn in of_turns:
            if is_turn not in self._sketches:
                later = enumerate(self._passages[first:], first)
                texts = {index: each.text for index, each in later if is_in_conversation(each) == is_turn}
                self._sketches[is_turn] = Sketch({i: unescaped(text) for i, text in texts.items()})
            for index in self._sketches[is_turn].holders(wanted):
                self._holds[index] = _chained(self._holds.get(index, b""), name)


def is_in_conversation(passage: Passage) -> bool:
    return passage.origin not in ("system", "other")


def _can_be_found(entity: str, value: str) -> bool:
    """A CVV or a one-word name is never searched for, so it changes no scan."""
    known = Known()
    known.add(entity, value)
    return len(known) > 0


def _chained(earlier: bytes, name: bytes) -> bytes:
    return hashlib.sha256(earlier + name).digest()
