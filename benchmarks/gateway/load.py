"""The client: a bounded number of requests, each in a session of its own unless one is named."""

import asyncio
import itertools
import time
from collections.abc import Iterable
from contextlib import AbstractAsyncContextManager

import aiohttp
import orjson

from benchmarks.gateway.servers import Server
from benchmarks.gateway.texts import SYSTEM


def body(*turns: str, model: str = "mock", stream: bool = False, system: str = SYSTEM) -> bytes:
    roles = itertools.cycle(("user", "assistant"))
    messages = [{"role": "system", "content": system}, *({"role": next(roles), "content": turn} for turn in turns)]
    return orjson.dumps({"model": model, "messages": messages, "stream": stream})


class Load:
    def __init__(self, http: aiohttp.ClientSession) -> None:
        self.http = http
        self._sessions = itertools.count()

    async def cpu(self, server: Server, bodies: Iterable[bytes], concurrency: int = 8) -> float:
        """The server's CPU seconds for these requests. Any failure stops the benchmark."""
        waiting, before = iter(bodies), server.cpu_seconds()

        async def client() -> None:
            for each in waiting:
                await self.ask(server, each)

        await asyncio.gather(*(client() for _ in range(concurrency)))
        return server.cpu_seconds() - before

    async def turn(self, server: Server, request: bytes, session: str) -> float:
        """The server's CPU seconds for one request of a session."""
        before = server.cpu_seconds()
        await self.ask(server, request, session)
        return server.cpu_seconds() - before

    def post(
        self, server: Server, request: bytes, session: str = ""
    ) -> AbstractAsyncContextManager[aiohttp.ClientResponse]:
        headers = {"Authorization": "Bearer sk-benchmark", "Content-Type": "application/json"}
        headers["X-Session-Id"] = session or str(next(self._sessions))
        return self.http.post(f"{server.url}/chat/completions", data=aiohttp.BytesPayload(request), headers=headers)

    async def ask(self, server: Server, request: bytes, session: str = "") -> list[tuple[float, bytes]]:
        """Each read of the answer, with its time."""
        async with self.post(server, request, session) as answer:
            reads = [(time.monotonic(), data) async for data in answer.content.iter_any()]
        whole = b"".join(data for _, data in reads)
        if answer.status != 200 or b'"finish_reason":"stop"' not in whole:
            raise SystemExit(f"{server.name} failed a request: {answer.status} {whole[-300:]!r}")
        return reads
