"""One request, from the client's first byte to its record."""

import asyncio
import contextlib

from aiohttp import ClientResponse, web
from pydantic import ValidationError

from proxy.dialects._request import ApiRequest
from proxy.errors import Rejection, describe
from proxy.pipeline.body import parse_body, take_directives, without_own_field
from proxy.pipeline.request import RequestPipeline
from proxy.protocol.scorecard import Published
from proxy.server import upstream
from proxy.server.access import Caller, Headers
from proxy.server.delivery import Delivery
from proxy.server.downstream import ClientGone, Downstream, busy
from proxy.server.routes import Route
from proxy.server.store import StoredConversation, StoreDown
from proxy.server.upstream import Body
from proxy.server.worker import Worker
from proxy.telemetry.builder import RecordBuilder

_JSON = "application/json"


class RequestHandler:
    def __init__(self, gateway: Worker, request: web.BaseRequest) -> None:
        self._gateway = gateway
        self._request = request
        self._trace = RecordBuilder(gateway)
        self._client = Downstream(gateway, request, self._trace.request_id)
        self._anthropic = "anthropic-version" in request.headers or "/v1/messages" in request.path
        self._delivery = Delivery(gateway, self._client, self._trace, anthropic=self._anthropic)

    async def handle(self) -> web.StreamResponse:
        gateway = self._gateway
        gateway.requests_in_flight += 1
        gateway.metrics.in_flight.inc()
        try:
            await self._serve_or_fail()
        except ClientGone:
            pass
        finally:
            gateway.requests_in_flight -= 1
            gateway.metrics.in_flight.dec()
            self._client.release()
            if self._trace.record is None:
                gateway.later(self._trace.close("client_closed"))
        return self._client.response or web.Response(status=499)

    async def _serve_or_fail(self) -> None:
        try:
            await self._serve()
        except ClientGone:
            raise
        except upstream.FAILURES as error:
            await self._delivery.fail(upstream.fault(error))
        except Exception as error:  # noqa: BLE001  Fail closed: whatever broke, the client gets an error.
            await self._delivery.fail(error)

    async def _serve(self) -> None:
        gateway, request, trace = self._gateway, self._request, self._trace
        is_admin = gateway.access.is_admin(request.headers)
        trace.traffic = "replay" if is_admin else "live"
        url = request.rel_url
        route = gateway.router.route(request.method, url.raw_path, url.raw_query_string, self._anthropic)
        if route.action == "publish":
            return await self._publish(is_admin)
        caller = gateway.access.caller(request.headers, is_admin=is_admin)
        trace.app = caller.app
        if gateway.requests_in_flight > gateway.settings.limits.in_flight and trace.mode == "enforce":
            raise busy()
        headers = gateway.access.upstream_headers(request.headers)
        if route.dialect:
            trace.api = route.dialect.api
            body = await self._prepare(route.dialect, caller)
        else:
            body = await self._unfiltered()
        async with await self._send(route, headers, body) as answer:
            del body
            await self._delivery.deliver(answer, caller, has_text=route.action != "list_models")

    async def _send(self, route: Route, headers: Headers, body: Body) -> ClientResponse:
        trace = self._trace
        if trace.exchange:
            headers = [*((k, v) for k, v in headers if k.lower() != "content-type"), ("Content-Type", _JSON)]
        elif not isinstance(body, bytes) and "Content-Encoding" not in self._request.headers:
            headers += [("Content-Length", size) for size in self._request.headers.getall("Content-Length", ())]
        trace.sending()
        trace.billed = True  # Until the upstream says otherwise: a client may leave while the model is at work.
        try:
            return await self._gateway.upstream.send(self._request.method, route.url, headers, body)
        except upstream.FAILURES:
            trace.billed = False
            raise

    async def _prepare(self, dialect: type[ApiRequest], caller: Caller) -> Body:
        trace, raw = self._trace, None
        try:
            raw = await self._client.read()
            trace.size = len(raw)
            exchange = await trace.work(len(raw), self._open, dialect, caller, raw)
            trace.mode = "enforce" if exchange.enforce else "observe"
            body = await trace.work(len(raw), exchange.prepare, await self._load_conversation(exchange, caller))
        except Exception as error:
            if self._gateway.settings.mode == "enforce" or isinstance(error, ClientGone):
                raise
            trace.error = describe(error)
            return await self._unfiltered(raw)
        trace.exchange = exchange
        if exchange.sample and trace.traffic == "live" and self._gateway.settings.pii.seeded_recall:
            self._gateway.recall.offer(exchange.sample)
        return body

    def _open(self, dialect: type[ApiRequest], caller: Caller, raw: bytes) -> RequestPipeline:
        body = parse_body(raw, self._gateway.settings.limits)
        directives = take_directives(body, is_admin=caller.is_admin)
        return RequestPipeline(self._gateway.kit, caller, dialect(body), directives)

    async def _unfiltered(self, raw: bytes | None = None) -> Body:
        """The body as it came, less the gateway's own field."""
        if raw is None and not self._client.size and self._request.content_type == _JSON:
            with contextlib.suppress(Rejection):  # One that is too large to hold is streamed.
                raw = await self._client.read()
        if raw is None:
            return self._client.body_stream() if self._request.body_exists else None
        return await self._trace.work(len(raw), without_own_field, raw, self._gateway.settings.limits)

    async def _load_conversation(self, exchange: RequestPipeline, caller: Caller) -> StoredConversation | None:
        name = exchange.chain.previous or exchange.chain.conversation
        if name is None:
            return None
        try:
            memory = await self._gateway.store.load(caller.scope, name)
        except StoreDown:
            self._trace.store_failed = True
            if exchange.enforce:
                raise
            return None
        if memory is None and exchange.chain.previous and exchange.enforce:
            # The upstream still holds a canary and values that could no longer be watched for.
            message = "The gateway does not hold the previous response (expired, or lost in a restart). Start anew."
            raise Rejection(400, "unknown_conversation", message)
        return memory

    async def _publish(self, is_admin: bool) -> None:
        if not is_admin:
            raise Rejection(401, "bad_admin_token", "Publishing a scorecard needs the admin token.")
        try:
            card = Published.model_validate_json(await self._client.read())
        except ValidationError:
            raise Rejection(400, "bad_scorecard", "Not a scorecard. Replay with the gateway's own version.") from None
        await asyncio.to_thread(self._gateway.shelf.put, card)
        self._trace.status = 200
        await self._trace.close("ok")
        await self._client.send(200, [("Content-Type", _JSON)], b'{"published":true}')
