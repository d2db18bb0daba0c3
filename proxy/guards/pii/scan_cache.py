"""Where the findings were in texts already scanned, so that resent history is not scanned again."""

import hashlib
import secrets
import threading
from collections.abc import Callable

from recognizers_tr import Finding

GENERATION = 40_000
"""Texts plus findings. Two generations are kept: some 12 MB at most."""


class ScanCache:
    """Holds offsets and entity names under a hash whose key dies with the process: no text, no value."""

    def __init__(self) -> None:
        self._hash = hashlib.sha256(secrets.token_bytes(64))
        self._new: dict[bytes, tuple[Finding, ...]] = {}
        self._old: dict[bytes, tuple[Finding, ...]] = {}
        self._weight = 0
        self._lock = threading.Lock()

    def findings(self, scope: bytes, text: str, scan: Callable[[], list[Finding]]) -> tuple[Finding, ...]:
        digest = self._hash.copy()
        digest.update(b"%d:%b" % (len(scope), scope))
        digest.update(text.encode())
        key = digest.digest()[:16]
        findings = self._new.get(key)
        if findings is None:
            findings = self._old.get(key)
            if findings is None:
                findings = tuple(scan())
            self._keep(key, findings)
        return findings

    def _keep(self, key: bytes, findings: tuple[Finding, ...]) -> None:
        if len(findings) >= GENERATION:
            return
        with self._lock:
            self._weight += 1 + len(findings)
            if self._weight > GENERATION:
                self._old, self._new, self._weight = self._new, {}, 1 + len(findings)
            self._new[key] = findings
