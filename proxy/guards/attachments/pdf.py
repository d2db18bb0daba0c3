"""Has PDFs read by a process of their own, since only a process can be held to a limit of time and memory."""

import hmac
import json
import os
import secrets
import subprocess
import sys
import threading
import time
from collections import OrderedDict
from pathlib import Path

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from proxy import pacing
from proxy.errors import Rejection
from proxy.guards.attachments.files import Cause, Unreadable
from proxy.settings import Limits

_SCRIPT = Path(__file__).with_name("pdf_text.py")
_ENVIRONMENT = ("PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH", "SYSTEMROOT")
"""All that the reader inherits. It parses a stranger's file, so it gets none of the gateway's keys."""
_READERS = threading.BoundedSemaphore(2)
_CACHE_BYTES, _BYTES_AN_ENTRY = 16 << 20, 256
_FAULTS: dict[str, tuple[Cause, str]] = {
    "damaged": ("damaged", "An attached PDF is damaged."),
    "encrypted": ("encrypted", "An attached PDF is encrypted. Send it without its password."),
    "scanned": ("scanned", "Page {page} of an attached PDF is scanned: it has no text layer."),
    "garbled": ("scanned", "Page {page} of an attached PDF has no usable text layer: its font names no letters."),
    "empty": ("scanned", "An attached PDF has no text layer."),
    "pages": ("too_large", "An attached PDF has more than {limits.pdf_pages} pages (limits.pdf_pages)."),
    "unpacked": ("too_large", "An attached PDF is too large when unpacked."),
    "slow": ("too_large", "The attached PDFs take over {limits.pdf_seconds:g} s to read (limits.pdf_seconds)."),
}


class SealedCache:
    """Keeps what was read from a file under a key made from that file, so only who resends the file can open it."""

    def __init__(self) -> None:
        self._secret = secrets.token_bytes(32)
        self._entries: OrderedDict[bytes, bytes] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def key(self, file: bytes) -> bytes:
        """One half finds the entry and the other opens it."""
        return hmac.digest(self._secret, file, "sha512")

    def get(self, key: bytes) -> bytes | None:
        with self._lock:
            if (sealed := self._entries.get(key[:32])) is None:
                return None
            self._entries.move_to_end(key[:32])
        return AESGCM(key[32:]).decrypt(sealed[:12], sealed[12:], None)

    def put(self, key: bytes, result: bytes) -> None:
        nonce = secrets.token_bytes(12)
        sealed = nonce + AESGCM(key[32:]).encrypt(nonce, result, None)
        with self._lock:
            if self._entries.setdefault(key[:32], sealed) is sealed:
                self._size += len(sealed) + _BYTES_AN_ENTRY
            while self._size > _CACHE_BYTES:
                self._size -= len(self._entries.popitem(last=False)[1]) + _BYTES_AN_ENTRY


class PdfReader:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._cache = SealedCache()

    def text(self, file: bytes, deadline: float) -> str:
        key = self._cache.key(file)
        result = self._cache.get(key)
        if result is None:
            pacing.before_waiting()
            result = self._read(file, deadline)
            self._cache.put(key, result)
        read = json.loads(result)
        if "fault" in read:
            raise self._fault(read["fault"], read.get("page"))
        return str(read["text"])

    def _read(self, file: bytes, deadline: float) -> bytes:
        if time.monotonic() >= deadline:
            raise self._fault("slow")
        if not _READERS.acquire(timeout=deadline - time.monotonic()):
            raise Rejection(503, "busy", "The gateway is busy reading other PDFs. Try again shortly.")
        limits = self._limits
        try:
            done = subprocess.run(
                [sys.executable, "-P", _SCRIPT, *map(str, (limits.pdf_pages, limits.text_chars, limits.pdf_seconds))],
                input=file,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # A traceback may quote the file.
                env={name: os.environ[name] for name in _ENVIRONMENT if name in os.environ},
                timeout=deadline - time.monotonic(),
                check=True,
            )
        except subprocess.TimeoutExpired:
            raise self._fault("slow") from None
        except subprocess.CalledProcessError as error:
            reason = f"The reader of an attached PDF ended with status {error.returncode}. The file may be damaged."
            raise Unreadable("damaged", reason) from None
        finally:
            _READERS.release()
        return done.stdout

    def _fault(self, name: str, page: int | None = None) -> Unreadable:
        cause, reason = _FAULTS[name]
        return Unreadable(cause, reason.format(page=page, limits=self._limits))
