"""Bringing the upstream's answer, or an error, to the client."""

import asyncio
import contextlib
import time

import orjson
from aiohttp import ClientResponse

from proxy.dialects._errors import anthropic_error, openai_error
from proxy.dialects._sse import frame
from proxy.errors import Rejection, UpstreamFault, describe
from proxy.pipeline.answer import AnswerPipeline, ObservedAnswerPipeline, error_body, too_large
from proxy.pipeline.request import RequestPipeline
from proxy.protocol.evidence import FIELD
from proxy.server import upstream
from proxy.server.access import Caller, Headers, downstream_headers
from proxy.server.downstream import Downstream
from proxy.server.store import StoreDown
from proxy.server.worker import Worker
from proxy.telemetry.builder import RecordBuilder
from proxy.telemetry.record import Outcome, RequestRecord

_ERROR_BYTES = 1 << 20
_KEEP_ALIVE_SECONDS = 10
_JSON = ("Content-Type", "application/json")
_RETRIED = ("busy", "store_down", "slow_client", "upstream_unreachable", "upstream_timeout", "upstream_broke_off")


class Delivery:
    def __init__(self, gateway: Worker, client: Downstream, trace: RecordBuilder, *, anthropic: bool) -> None:
        self._gateway = gateway
        self._client = client
        self._trace = trace
        self._error_format = anthropic_error if anthropic else openai_error
        self._relay: AnswerPipeline | None = None
        self._remembered = False

    async def deliver(self, answer: ClientResponse, caller: Caller, *, has_text: bool) -> None:
        trace, exchange = self._trace, self._trace.exchange
        trace.status, trace.billed = answer.status, answer.status < 300
        headers = downstream_headers(answer.headers)
        if answer.status >= 400:
            return await self._upstream_error(answer, headers, caller)
        if answer.status >= 300 and trace.mode == "enforce":
            # The client's SDK would follow it, and send the unmasked body past the gateway.
            raise UpstreamFault(
                "upstream_redirect",
                "The upstream answered with a redirect. Set the gateway's upstream to the final URL.",
            )
        if exchange is None or answer.status >= 300:
            return await self._untouched(answer, headers, "relayed" if has_text else "ok")
        kind = AnswerPipeline if exchange.enforce and exchange.generates else ObservedAnswerPipeline
        relay = kind(exchange, self._gateway.settings.limits, read_all=caller.is_admin)
        if answer.content_type == "text/event-stream":
            return await self._stream(answer, headers, relay, exchange, caller)
        raw = await _read(answer, self._gateway.settings.limits.answer_bytes)
        if not answer.content.at_eof():
            if exchange.enforce:
                raise too_large()
            return await self._untouched(answer, headers, "relayed", raw)
        trace.size += len(raw)
        body = await trace.work(len(raw), relay.whole, raw)
        await self._remember(exchange, caller)
        await self._client.send(answer.status, headers, _with_evidence(body, await self._close(relay)))

    async def fail(self, error: Exception) -> None:
        trace = self._trace
        trace.error = describe(error)
        outcome: Outcome = "upstream_error" if isinstance(error, UpstreamFault) else "rejected"
        if not isinstance(error, Rejection):
            outcome = "error"
            error = Rejection(500, "filter_failed", "The gateway could not filter this. Its log has the request id.")
        elif error.code == "unknown_placeholder":
            outcome = "blocked"
        if self._client.response is None:
            trace.status = error.status
            # An SDK retries a 5xx twice, and each try is billed.
            advice = ("Retry-After", "1") if error.code in _RETRIED else ("x-should-retry", "false")
            body = _with_evidence(orjson.dumps(self._error_format(error)), await trace.close(outcome))
            await self._client.send(error.status, [_JSON, advice], body)
        elif self._relay and trace.record is None:
            last = self._relay.fail(error)
            await self._client.end(last + _evidence_event(await trace.close(outcome)))
        else:
            await trace.close(outcome)
            self._client.abort()  # A clean end would pass for a whole answer.

    async def _stream(
        self, answer: ClientResponse, headers: Headers, relay: AnswerPipeline, exchange: RequestPipeline, caller: Caller
    ) -> None:
        trace, client, reading = self._trace, self._client, relay.reading
        self._relay = relay
        await client.start(answer.status, headers)
        last_write = time.perf_counter()
        while True:
            data = await answer.content.readany()
            trace.size += len(data) >> 4  # Nearly all of a stream is framing.
            written = await (trace.work(len(data), relay.feed, data) if data else trace.work(0, relay.close))
            if reading.id and not self._remembered:
                await self._remember(exchange, caller)
            now = time.perf_counter()
            if trace.first_token is None and relay.has_spoken():
                trace.first_token = now - trace.started
            if not data or relay.finished:
                break
            if written or now - last_write > _KEEP_ALIVE_SECONDS:
                last_write = now
                await client.write(written or relay.keep_alive)
        if not reading.ended:
            answer.close()
        await client.end(written + _evidence_event(await self._close(relay)))
        if reading.ended and not answer.content.at_eof():
            with contextlib.suppress(*upstream.FAILURES):  # Reading to the end lets the connection be used again.
                await asyncio.wait_for(answer.content.readany(), 0.2)

    async def _untouched(self, answer: ClientResponse, headers: Headers, outcome: Outcome, start: bytes = b"") -> None:
        await self._client.start(answer.status, headers)
        while data := start or await answer.content.readany():
            start = b""
            await self._client.write(data)
        await self._trace.close(outcome)
        await self._client.end(b"")

    async def _upstream_error(self, answer: ClientResponse, headers: Headers, caller: Caller) -> None:
        trace = self._trace
        raw = await _read(answer, _ERROR_BYTES)
        guards = trace.exchange.guards if trace.exchange else self._gateway.kit.guards(caller)
        body = await trace.work(len(raw), error_body, raw, guards)
        if isinstance(body, str):
            body = self._error_format(Rejection(answer.status, "upstream_said", body[:2000] or "(no body)"))
        headers = [*((name, value) for name, value in headers if name.lower() != "content-type"), _JSON]
        record = await trace.close("upstream_error")
        await self._client.send(answer.status, headers, _with_evidence(orjson.dumps(body), record))

    async def _remember(self, exchange: RequestPipeline, caller: Caller) -> None:
        """Before the client learns the answer's id, with which it may turn to another replica."""
        self._remembered = True
        chain = exchange.chain
        names = (chain.conversation, exchange.reading.id if chain.stored else None) if exchange.generates else ()
        try:
            for name in filter(None, names):
                await self._gateway.store.save(caller.scope, name, exchange.memory())
        except StoreDown:
            self._trace.store_failed = True

    async def _close(self, relay: AnswerPipeline) -> RequestRecord:
        self._trace.error = relay.gave_up
        return await self._trace.close(
            "upstream_error" if relay.reading.failed else "relayed" if relay.gave_up else "ok"
        )


async def _read(answer: ClientResponse, limit: int) -> bytes:
    """The body, or a little more than `limit` of it."""
    chunks, size = [], 0
    while size <= limit and (chunk := await answer.content.readany()):
        chunks.append(chunk)
        size += len(chunk)
    return b"".join(chunks)


def _with_evidence(body: bytes, record: RequestRecord) -> bytes:
    evidence = record.evidence()
    if evidence is None or not body.lstrip().startswith(b"{"):
        return body
    return orjson.dumps({**orjson.loads(body), FIELD: evidence.model_dump()})


def _evidence_event(record: RequestRecord) -> bytes:
    evidence = record.evidence()
    return frame({FIELD: evidence.model_dump()}, FIELD) if evidence else b""
