"""What the gateway must remember of a conversation that the upstream keeps: encrypted, expiring, per credential."""

import os
from collections.abc import Awaitable, Callable
from typing import Protocol

from cachetools import TTLCache
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from pydantic import BaseModel, ConfigDict, ValidationError

from proxy.errors import Rejection, UserError
from proxy.keys import Keys
from proxy.settings import Settings

_NONCE = 12
_ENTRY_OVERHEAD = 300


class StoredConversation(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    session: str
    has_canary: bool
    system_prompt: str
    values: list[tuple[str, str, str, bool]]
    """Entity, value, origin, and whether the client may see it."""


class StoreDown(Rejection):
    def __init__(self, message: str = "The conversation store is unreachable. Try again, and check store.url.") -> None:
        super().__init__(503, "store_down", message)


class _Backend(Protocol):
    async def get(self, key: str) -> bytes | None: ...

    async def set(self, key: str, value: bytes) -> None: ...

    async def close(self) -> None: ...


class _InProcess:
    def __init__(self, settings: Settings) -> None:
        self._shared = settings.workers > 1
        self._cache: TTLCache[str, bytes] = TTLCache(
            settings.store.memory_bytes, settings.store.ttl, getsizeof=lambda value: len(value) + _ENTRY_OVERHEAD
        )

    async def get(self, key: str) -> bytes | None:
        if self._shared:
            raise StoreDown("With several workers, conversations kept upstream need Valkey or Redis. Set store.url.")
        return self._cache.get(key)

    async def set(self, key: str, value: bytes) -> None:
        if not self._shared and len(value) + _ENTRY_OVERHEAD <= self._cache.maxsize:
            self._cache[key] = value

    async def close(self) -> None:
        self._cache.clear()


class _Redis:
    def __init__(self, url: str, ttl: int) -> None:
        try:
            import redis.asyncio
            from redis.asyncio.retry import Retry
            from redis.backoff import NoBackoff
        except ImportError:
            raise UserError("store.url needs the redis extra: pip install '.[redis]' in the checkout.") from None
        try:
            # One immediate retry covers a connection that a restart of the store has closed.
            pool = redis.asyncio.BlockingConnectionPool.from_url(
                url, timeout=2, socket_timeout=2, socket_connect_timeout=2, retry=Retry(NoBackoff(), 1)
            )
        except ValueError:
            raise UserError("store.url must look like redis://host:6379/0 (rediss:// for TLS).") from None
        self._client = redis.asyncio.Redis.from_pool(pool)
        self._errors = (redis.RedisError, OSError)
        self._ttl = ttl

    async def get(self, key: str) -> bytes | None:
        value = await self._call(lambda: self._client.get(key))
        return value if isinstance(value, bytes) else None

    async def set(self, key: str, value: bytes) -> None:
        await self._call(lambda: self._client.set(key, value, ex=self._ttl))

    async def close(self) -> None:
        await self._client.aclose()

    async def _call(self, command: Callable[[], Awaitable[object]]) -> object:
        try:
            return await command()
        except self._errors:
            raise StoreDown from None


class Store:
    def __init__(self, settings: Settings, keys: Keys) -> None:
        url = settings.store.url
        self._backend: _Backend = _Redis(url.get_secret_value(), settings.store.ttl) if url else _InProcess(settings)
        self._keys = keys

    async def load(self, scope: bytes, name: str) -> StoredConversation | None:
        key, cipher = self._lock(scope, name)
        sealed = await self._backend.get(key)
        try:
            return (
                StoredConversation.model_validate_json(cipher.decrypt(sealed[:_NONCE], sealed[_NONCE:], None))
                if sealed
                else None
            )
        except (InvalidTag, ValidationError, ValueError):
            return None

    async def save(self, scope: bytes, name: str, memory: StoredConversation) -> None:
        key, cipher = self._lock(scope, name)
        nonce = os.urandom(_NONCE)
        await self._backend.set(key, nonce + cipher.encrypt(nonce, memory.model_dump_json().encode(), None))

    async def close(self) -> None:
        await self._backend.close()

    def _lock(self, scope: bytes, name: str) -> tuple[str, AESGCM]:
        """Each entry has a key of its own, so the secret alone, without credential and id, opens none."""
        key = self._keys.digest(b"store name", scope, name.encode()).hex()
        return f"trseceval:1:{key}", AESGCM(self._keys.digest(b"store key", scope, name.encode()))
