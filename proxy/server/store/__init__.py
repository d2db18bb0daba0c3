"""What the gateway keeps between requests: encrypted, expiring, and apart for each caller."""

import asyncio
import os
from collections.abc import Callable, Coroutine, Mapping
from pathlib import Path
from typing import Any, TypeVar

import orjson
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from proxy.keys import Keys
from proxy.server.store._backend import Backend, StoreDown
from proxy.server.store.local import LocalBackend
from proxy.server.store.valkey import ValkeyBackend
from proxy.settings import StoreSettings

__all__ = ["Store", "StoreDown"]

T = TypeVar("T")

_NONCE = 12
_KEY_BYTES = 16
_PATIENCE = 0.25
"""Seconds that a request waits for what it can do without."""
_MOST_UNFINISHED = 256


class Store:
    """An entry is named JSON fields under a key of its own: the secret alone, without scope and name, opens none."""

    def __init__(self, settings: StoreSettings, shared_file: Path | None = None) -> None:
        self._backend: Backend = (
            ValkeyBackend(settings.url.get_secret_value())
            if settings.url
            else LocalBackend(settings.memory_bytes, shared_file)
        )
        self._ttl = settings.ttl
        self._responsive = True
        self._unfinished: set[asyncio.Task[Any]] = set()

    async def get(self, keys: Keys, scope: bytes, name: str) -> dict[str, Any]:
        """Empty if there is no such entry."""
        sealed = await self._backend.get(_key(keys, scope, name))
        cipher = _cipher(keys, scope, name) if sealed else None
        try:
            return {field: _opened(cipher, field, value) for field, value in sealed.items()} if cipher else {}
        except (InvalidTag, ValueError):
            return {}

    async def put(self, keys: Keys, scope: bytes, name: str, fields: Mapping[str, Any], ttl: int | None = None) -> None:
        """Set these fields and leave the entry's others, so that requests which overlap undo nothing."""
        cipher = _cipher(keys, scope, name)
        sealed = {field: _sealed(cipher, field, value) for field, value in fields.items()}
        await self._backend.put(_key(keys, scope, name), sealed, ttl or self._ttl)

    async def delete(self, keys: Keys, scope: bytes, name: str) -> None:
        await self._backend.delete(_key(keys, scope, name))

    async def briefly(self, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Wait for `work` only while the store is responsive. Unfinished, it goes on, and shows when it is again."""
        if not self._backend.remote:
            return await work()
        if len(self._unfinished) >= _MOST_UNFINISHED and not self._responsive:
            raise StoreDown
        task = asyncio.create_task(work())
        self._unfinished.add(task)
        task.add_done_callback(self._finished)
        await asyncio.wait([task], timeout=_PATIENCE if self._responsive else _PATIENCE / 25)
        if not task.done():
            self._responsive = False
            raise StoreDown
        return task.result()

    async def close(self) -> None:
        for task in self._unfinished:
            task.cancel()
        await asyncio.gather(*self._unfinished, return_exceptions=True)
        await self._backend.close()

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._unfinished.discard(task)
        self._responsive = not task.cancelled() and task.exception() is None


def _key(keys: Keys, scope: bytes, name: str) -> bytes:
    return keys.digest(b"store name", scope, name.encode())[:_KEY_BYTES]


def _cipher(keys: Keys, scope: bytes, name: str) -> AESGCM:
    return AESGCM(keys.digest(b"store key", scope, name.encode()))


def _sealed(cipher: AESGCM, field: str, value: Any) -> bytes:
    nonce = os.urandom(_NONCE)
    return nonce + cipher.encrypt(nonce, orjson.dumps(value), field.encode())


def _opened(cipher: AESGCM, field: str, sealed: bytes) -> Any:
    return orjson.loads(cipher.decrypt(sealed[:_NONCE], sealed[_NONCE:], field.encode()))
