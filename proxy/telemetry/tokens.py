"""Token counts and their price: the provider's usage, else tiktoken, else an estimate that says so."""

import contextlib
import hashlib
import os
import re
import tempfile
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from proxy.dialects._answer import Usage
from proxy.protocol.evidence import TokenSource
from proxy.settings import Price

if TYPE_CHECKING:
    import tiktoken

ENCODING = "o200k_base"
_VOCABULARY_URL = f"https://openaipublic.blob.core.windows.net/encodings/{ENCODING}.tiktoken"
_SLICE = 16_384
"""tiktoken panics on a megabyte of spaces."""
_ESTIMATED_TOKEN = re.compile(r"[^\W\d_]{1,4}|\d{1,3}|\S")


class TokenCounter:
    def __init__(self) -> None:
        self._encoding: tiktoken.Encoding | None = None

    def load_vocabulary(self, *, download: bool) -> threading.Thread:
        """In the background: tiktoken's download blocks, and has no time-out."""
        thread = threading.Thread(target=self._load, args=(download,), daemon=True)
        thread.start()
        return thread

    @property
    def source(self) -> TokenSource:
        return "tiktoken" if self._encoding else "estimate"

    def count(self, texts: Iterable[str]) -> int:
        split = self._encoding.encode_ordinary if self._encoding else _ESTIMATED_TOKEN.findall
        return sum(len(split(text[at : at + _SLICE])) for text in texts for at in range(0, len(text), _SLICE))

    def _load(self, download: bool) -> None:
        if download or _cached_vocabulary().is_file():
            import tiktoken

            # Without the vocabulary, counts go on as estimates, and their label says so.
            with contextlib.suppress(OSError, ValueError):
                self._encoding = tiktoken.get_encoding(ENCODING)


def _cached_vocabulary() -> Path:
    """Where `tiktoken.load.read_file_cached` looks."""
    folder = os.environ.get("TIKTOKEN_CACHE_DIR") or os.environ.get("DATA_GYM_CACHE_DIR")
    name = hashlib.sha1(_VOCABULARY_URL.encode(), usedforsecurity=False).hexdigest()
    return Path(folder or Path(tempfile.gettempdir(), "data-gym-cache"), name)


def cost(usage: Usage, price: Price) -> float:
    uncached = max(0, usage.input - usage.cached - usage.cache_write)
    return (
        uncached * price.input
        + usage.cached * (price.input if price.cached is None else price.cached)
        + usage.cache_write * (price.input if price.cache_write is None else price.cache_write)
        + usage.output * price.output
    ) / 1_000_000
