"""What a store must be able to do."""

from collections.abc import Mapping
from typing import Protocol

from proxy.errors import Rejection

Sealed = Mapping[str, bytes]
"""An entry's fields, each encrypted."""


class StoreDown(Rejection):
    def __init__(self) -> None:
        super().__init__(503, "store_down", "The conversation store is unreachable. Try again, and check store.url.")


class Backend(Protocol):
    remote: bool
    """It may hang."""

    async def get(self, key: bytes) -> Sealed: ...

    async def put(self, key: bytes, fields: Sealed, ttl: int) -> None:
        """Set these fields and leave the entry's others."""

    async def delete(self, key: bytes) -> None: ...

    async def close(self) -> None: ...
