"""The store that replicas share: Valkey or Redis."""

from typing import Any

from proxy.errors import UserError
from proxy.server.store._backend import Sealed, StoreDown


class ValkeyBackend:
    remote = True

    def __init__(self, url: str) -> None:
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
        self._client: Any = redis.asyncio.Redis.from_pool(pool)
        self._errors = (redis.RedisError, OSError)

    async def get(self, key: bytes) -> Sealed:
        try:
            fields = await self._client.hgetall(_named(key))
        except self._errors:
            raise StoreDown from None
        return {name.decode(errors="replace"): value for name, value in fields.items()}

    async def put(self, key: bytes, fields: Sealed, ttl: int) -> None:
        try:
            await self._client.pipeline().hset(_named(key), mapping=fields).expire(_named(key), ttl).execute()
        except self._errors:
            raise StoreDown from None

    async def delete(self, key: bytes) -> None:
        try:
            await self._client.delete(_named(key))
        except self._errors:
            raise StoreDown from None

    async def close(self) -> None:
        await self._client.aclose()


def _named(key: bytes) -> str:
    return f"trseceval:2:{key.hex()}"
