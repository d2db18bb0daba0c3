"""The client's side of one request: reading its body and writing to it, within the limits."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Sequence

from aiohttp import web

from proxy.dialects._json import dumps, loads
from proxy.dialects._sse import frame
from proxy.errors import Rejection
from proxy.protocol.evidence import FIELD, FLAGS_HEADER, REQUEST_ID_HEADER, Evidence
from proxy.server.access import Headers
from proxy.server.worker import Worker
from proxy.settings import Settings

JSON = ("Content-Type", "application/json")
_FITS_A_BUFFER = 16_384
_RETRIED = ("busy", "store_down", "slow_client", "upstream_unreachable", "upstream_timeout", "upstream_broke_off")


class ClientGone(Exception):
    """Apart from ConnectionError, which the upstream's side raises too."""


class Downstream:
    def __init__(self, worker: Worker, settings: Settings, request: web.BaseRequest, request_id: str) -> None:
        self.response: web.StreamResponse | None = None
        self.size = 0
        self.flags: Sequence[str] = ()
        self._worker = worker
        self._settings = settings
        self._body: bytes | None = None
        self._request = request
        self._request_id = request_id
        self._chunks: list[bytes] = []
        self._invited = False

    async def read(self) -> bytes:
        if self._body is not None:
            return self._body
        worker, content, limits = self._worker, self._request.content, self._settings.limits
        self._admit(self._request.content_length or 0)
        await self._invite()
        while not content.at_eof():
            chunk = content.read_nowait() or await self._next_chunk()
            self._chunks.append(chunk)
            self.size += len(chunk)
            worker.bytes_in_flight += len(chunk)
            self._admit(self.size)
            if worker.bytes_in_flight > limits.in_flight_bytes:
                raise busy()
        self._body = b"".join(self._chunks)
        self._chunks.clear()
        return self._body

    def is_worth_reading(self) -> bool:
        """Whether a body that goes up unfiltered is at hand already, or may hold the gateway's own field."""
        return self._body is not None or (not self.size and self._request.content_type == JSON[1])

    def forget_body(self) -> None:
        """A long answer need not keep it in memory."""
        self._body = None

    async def body_stream(self) -> AsyncIterator[bytes]:
        """The body as it arrives, after whatever `read` took before it gave up."""
        await self._invite()
        while self._chunks:
            yield self._chunks.pop(0)
        while chunk := await self._next_chunk():
            yield chunk

    def release(self) -> None:
        self._worker.bytes_in_flight -= self.size

    async def send(self, status: int, headers: Headers, body: bytes) -> None:
        self.response = web.Response(status=status, headers=self._own(headers), body=body)
        await self._within_patience(self.response.prepare(self._request), 0)
        await self._within_patience(self.response.write_eof(), len(body))

    async def send_error(self, error: Rejection, body: bytes) -> None:
        # An SDK retries a 5xx twice, and each try is billed.
        advice = ("Retry-After", "1") if error.code in _RETRIED else ("x-should-retry", "false")
        await self.send(error.status, [JSON, advice], body)

    async def start(self, status: int, headers: Headers) -> None:
        # The header tells nginx not to buffer.
        self.response = web.StreamResponse(status=status, headers=self._own([*headers, ("X-Accel-Buffering", "no")]))
        await self._within_patience(self.response.prepare(self._request), 0)

    async def write(self, data: bytes) -> None:
        assert self.response is not None
        await self._within_patience(self.response.write(data), len(data))

    async def end(self, data: bytes) -> None:
        assert self.response is not None
        await self._within_patience(self.response.write_eof(data), len(data))

    def abort(self) -> None:
        if self._request.transport:
            self._request.transport.abort()

    def _own(self, headers: Headers) -> Headers:
        flags = [(FLAGS_HEADER, ", ".join(dict.fromkeys(self.flags)))] if self.flags else []
        return [*headers, (REQUEST_ID_HEADER, self._request_id), *flags]

    def _admit(self, size: int) -> None:
        if size > (limit := self._settings.limits.body_bytes):
            raise Rejection(413, "body_too_large", f"The body is over {limit} bytes (limits.body_bytes).")

    async def _invite(self) -> None:
        if not self._invited and self._request.headers.get("Expect", "").lower() == "100-continue":
            self._invited = True
            await self._request.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")
            self._request.writer.output_size = 0

    async def _next_chunk(self) -> bytes:
        try:
            async with asyncio.timeout(self._settings.timeouts.client):
                return await self._request.content.readany()
        except TimeoutError:
            raise Rejection(408, "slow_client", "The body stopped arriving (timeouts.client).") from None
        except ConnectionError:
            raise ClientGone from None
        except web.RequestPayloadError:
            raise Rejection(400, "bad_body", "The body does not match its Content-Encoding or length.") from None

    async def _within_patience(self, writing: Awaitable[object], size: int) -> None:
        """A write waits for a slow reader, which holds the upstream back. One that stops reading is cut off."""
        transport = self._request.transport
        try:
            if size < _FITS_A_BUFFER and not (transport and transport.get_write_buffer_size()):
                await writing
                return
            async with asyncio.timeout(self._settings.timeouts.client):
                await writing
        except (TimeoutError, ConnectionError):
            self.abort()
            raise ClientGone from None


def busy() -> Rejection:
    return Rejection(503, "busy", "The gateway is at its limit of requests in flight. Try again shortly.")


def with_evidence(body: bytes, evidence: Evidence | None) -> bytes:
    if evidence is None or not body.lstrip().startswith(b"{"):
        return body
    return dumps({**loads(body), FIELD: evidence.model_dump()})


def evidence_event(evidence: Evidence | None) -> bytes:
    return frame({FIELD: evidence.model_dump()}, FIELD) if evidence else b""
