"""One request, from the client's first byte to its record."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from typing import Any, TypeVar

from aiohttp import ClientResponse, web

from proxy import pacing
from proxy.dialects._json import dumps
from proxy.dialects.registry import dialect_of
from proxy.errors import Rejection, UpstreamFault, describe
from proxy.pipeline.answer import AnswerPipeline, answer_pipeline, too_large
from proxy.pipeline.body import without_own_field
from proxy.pipeline.request import RequestPipeline
from proxy.pipeline.summary import summary
from proxy.pipeline.trial_answer import TrialAnswerPipeline
from proxy.protocol.evidence import Evidence
from proxy.server import upstream
from proxy.server.access import Headers, downstream_headers
from proxy.server.apps import ServedApp
from proxy.server.conversations import ConversationStore
from proxy.server.downstream import JSON, ClientGone, Downstream, busy, evidence_event, with_evidence
from proxy.server.offload import Offload
from proxy.server.own_routes import OWN_ROUTES
from proxy.server.routes import RequestLine, Route, request_line, unknown_route
from proxy.server.store import StoreDown
from proxy.server.trials import TrialRecorder, TrialStore, tags_in
from proxy.server.upstream import Body
from proxy.server.worker import Worker
from proxy.telemetry.builder import RecordBuilder
from proxy.telemetry.record import Outcome, RequestRecord, Summary

T = TypeVar("T")

_ERROR_BYTES = 1 << 20
_KEEP_ALIVE_SECONDS = 10


class RequestHandler:
    _conversation: ConversationStore
    _trial: TrialRecorder

    def __init__(self, worker: Worker, request: web.BaseRequest) -> None:
        self._worker = worker
        self._apps = worker.apps  # A reload swaps the worker's, and this request keeps its own.
        self._request = request
        self._notes = RecordBuilder(request.headers.get("traceparent"))
        self._client = Downstream(worker, self._apps.settings, request, self._notes.request_id)
        self._offload = Offload(worker.threads, self._apps.settings.limits.scan_seconds)
        self._dialect = dialect_of("", "", request.headers)
        self._pipeline: RequestPipeline | None = None
        self._streaming: AnswerPipeline | None = None
        self._record: RequestRecord | None = None
        self._summary: Summary | None = None
        self._billed = False
        self._size = 0
        """Bytes of request and answer, which decide whether the closing work may run on the event loop."""

    async def handle(self) -> web.StreamResponse:
        self._worker.begin(self._apps)
        try:
            await self._serve_or_fail()
        except ClientGone:
            pass
        finally:
            if self._record:
                self._release()
            else:
                self._worker.later(self._close_abandoned())
        return self._client.response or web.Response(status=499)

    async def _serve_or_fail(self) -> None:
        try:
            await self._serve()
        except ClientGone:
            raise
        except upstream.FAILURES as error:
            await self._fail(upstream.fault(error))
        except Exception as error:  # noqa: BLE001  Fail closed: whatever broke, the client gets an error.
            await self._fail(error)

    async def _serve(self) -> None:
        request, apps, notes = self._request, self._apps, self._notes
        line = request_line(request.method, request.rel_url.raw_path, request.rel_url.raw_query_string, request.headers)
        self._dialect = line.dialect
        is_admin = await apps.access.is_admin(request.headers, self._client.read)
        notes.traffic = "replay" if is_admin else "live"
        if line.method == "POST" and (own := OWN_ROUTES.get(line.endpoint)):
            notes.traffic = "replay"
            body = await own(self._worker, self._client, is_admin)
            notes.status = 200
            await self._close("ok")
            return await self._client.send(200, [JSON], body)

        caller = apps.access.caller(request.headers, is_admin=is_admin)
        served = apps.by_name[caller.app]
        notes.app, self._offload.always = caller.app, served.app.slow
        notes.policy, notes.upstream_host = served.policy, served.upstream.host
        notes.key_id = apps.keyring[0].key_id(caller.identity)
        self._pipeline = pipeline = RequestPipeline(served.app, apps.keyring[0], caller, served.upstream.traits)
        self._conversation = ConversationStore(self._worker.store, apps.keyring, pipeline)
        self._trial = TrialRecorder(TrialStore(self._worker.store, apps), pipeline)
        route = served.router.route(line)
        if route.action == "unknown":
            pipeline.refuse(unknown_route())
        if self._worker.requests_in_flight > apps.settings.limits.in_flight:
            pipeline.refuse(busy())

        sent = await (self._filtered(pipeline, route, line) if route.request else self._unfiltered())
        if_unread: Outcome = "ok" if route.action == "list_models" else "relayed"
        while True:  # At most three times: the gateway adds two things that an upstream may refuse.
            async with await self._send(served, route, sent, filtered=pipeline.rewriter is not None) as answer:
                del sent
                error = await _error_in(answer)
                if not pipeline.takes_back(answer.status, error):
                    return await self._deliver(pipeline, answer, error, if_unread)
            sent = await self._work(self._size, pipeline.body)

    # The request goes up.

    async def _filtered(self, pipeline: RequestPipeline, route: Route, line: RequestLine) -> Body:
        assert route.request
        self._notes.api, raw = route.request.api, None
        try:
            await self._trial.join([pipeline.context.caller.session])
            raw = await self._client.read()
            self._size = len(raw)
            await self._trial.join(tags_in(raw))
            await self._work(len(raw), pipeline.open, route.request, raw, line.model, route.named, line.query)
            stored = await self._conversation.load()
            await self._trial.join([stored.trial])
            return await self._work(len(raw), pipeline.prepare, stored) or None
        except (ClientGone, StoreDown):
            raise
        except Exception as error:  # noqa: BLE001  The pipeline raises it again, unless it is observing.
            pipeline.give_up(error)
        return await self._unfiltered(raw)

    async def _unfiltered(self, raw: bytes | None = None) -> Body:
        """The body as it came, less the gateway's own field."""
        if raw is None and self._client.is_worth_reading():
            with contextlib.suppress(Rejection):  # One that is too large to hold is streamed.
                raw = await self._client.read()
        if raw is None:
            return self._client.body_stream() if self._request.body_exists else None
        return await self._work(len(raw), without_own_field, raw, self._apps.settings.limits)

    async def _send(self, served: ServedApp, route: Route, body: Body, *, filtered: bool) -> ClientResponse:
        given = self._request.headers
        headers = self._apps.access.upstream_headers(given, served.app.name)
        if filtered:
            headers = _as_json(headers)
        elif not isinstance(body, bytes) and "Content-Encoding" not in given:
            headers += [("Content-Length", size) for size in given.getall("Content-Length", ())]
        self._client.forget_body()
        self._notes.sending()
        self._billed = True  # Until the upstream says otherwise: a client may leave while the model is at work.
        try:
            return await served.upstream.send(self._request.method, route.url, headers, body)
        except upstream.FAILURES:
            self._billed = False
            raise

    # The answer comes down.

    async def _deliver(
        self, pipeline: RequestPipeline, answer: ClientResponse, error: bytes, if_unread: Outcome
    ) -> None:
        self._notes.status, self._billed = answer.status, answer.status < 300
        self._client.flags = pipeline.context.report.flags
        headers = downstream_headers(answer.headers)
        if answer.status >= 400:
            return await self._upstream_error(pipeline, answer.status, error, headers)
        if answer.status >= 300:
            pipeline.refuse(upstream.redirected())
        if pipeline.rewriter is None or answer.status >= 300:
            return await self._unread(answer, headers, if_unread)
        filters = answer_pipeline(pipeline, pipeline.rewriter)
        if pipeline.trial:
            filters = TrialAnswerPipeline(pipeline, pipeline.trial, filters)
        if answer.content_type == "text/event-stream":
            with contextlib.closing(upstream.StreamReads(answer, self._apps.settings.timeouts.idle)) as reads:
                return await self._stream(filters, answer, reads, headers)
        raw = await upstream.read(answer, self._apps.settings.limits.answer_bytes)
        if not answer.content.at_eof():
            pipeline.refuse(too_large())
            return await self._unread(answer, headers, "relayed", raw)
        self._size += len(raw)
        body = await self._work(len(raw), filters.whole, raw)
        await self._client.send(answer.status, headers, with_evidence(body, await self._close(filters.outcome)))

    async def _stream(
        self, filters: AnswerPipeline, answer: ClientResponse, reads: upstream.StreamReads, headers: Headers
    ) -> None:
        client, notes, rewriter = self._client, self._notes, filters.rewriter
        self._streaming = filters
        await client.start(answer.status, headers)
        last_write, unsaved = time.perf_counter(), rewriter.guards.kept_upstream
        while True:
            data = await reads.next()
            self._size += len(data) >> 4  # Nearly all of a stream is framing.
            now = time.perf_counter()
            is_due = now - last_write > _KEEP_ALIVE_SECONDS
            if not is_due and filters.absorbs(data):
                notes.overhead += time.perf_counter() - now
                continue
            written = await (self._work(len(data), filters.feed, data) if data else self._work(0, filters.close))
            if unsaved and rewriter.id:  # Before the client learns the id, with which it may turn to another replica.
                unsaved = False
                await self._conversation.save()
            if notes.first_token is None and filters.has_spoken():
                notes.spoke()
            if not data or filters.finished:
                break
            if written or is_due:
                last_write = now
                await client.write(written or filters.keep_alive)
        if not rewriter.ended:
            answer.close()
        await client.end(written + evidence_event(await self._close(filters.outcome)))
        if rewriter.ended and not answer.content.at_eof():
            with contextlib.suppress(*upstream.FAILURES):  # Reading to the end lets the connection be used again.
                await asyncio.wait_for(answer.content.readany(), 0.2)

    async def _unread(self, answer: ClientResponse, headers: Headers, outcome: Outcome, start: bytes = b"") -> None:
        await self._client.start(answer.status, headers)
        while data := start or await answer.content.readany():
            start = b""
            await self._client.write(data)
        await self._close(outcome)
        await self._client.end(b"")

    async def _upstream_error(self, pipeline: RequestPipeline, status: int, raw: bytes, headers: Headers) -> None:
        body = await self._work(len(raw), pipeline.scrubbed_error, raw)
        if isinstance(body, str):
            body = self._dialect.error(Rejection(status, "upstream_said", body[:2000] or "(no body)"))
        evidence = await self._close("upstream_error")
        await self._client.send(status, _as_json(headers), with_evidence(dumps(body), evidence))

    async def _fail(self, error: Exception) -> None:
        self._notes.error = describe(error)
        outcome = _outcome_of(error, self._pipeline)
        if not isinstance(error, Rejection):
            error = Rejection(500, "filter_failed", "The gateway could not filter this. Its log has the request id.")
        if self._client.response is None:
            self._notes.status = error.status
            self._client.flags = self._pipeline.context.report.flags if self._pipeline else []
            body = with_evidence(dumps(self._dialect.error(error)), await self._close(outcome))
            await self._client.send_error(error, body)
        elif self._streaming and self._record is None:
            last = self._streaming.fail(error)
            await self._client.end(last + evidence_event(await self._close(outcome)))
        else:
            await self._close(outcome)
            self._client.abort()  # A clean end would pass for a whole answer.

    # The record is made, once, before the client's last byte.

    async def _close(self, outcome: Outcome) -> Evidence | None:
        """The evidence, if the client may have it. The application in a trial may not."""
        self._record = self._record or await self._make_record(outcome)
        return self._record.evidence() if self._pipeline and self._pipeline.context.caller.is_admin else None

    async def _make_record(self, outcome: Outcome) -> RequestRecord:
        worker, notes, pipeline = self._worker, self._notes, self._pipeline
        notes.answered()
        if pipeline:
            notes.traffic = "replay" if pipeline.is_replay else "live"
            if self._summary is None:
                await self._work(self._size, self._sum_up, pipeline)
            if self._billed and notes.status and pipeline.rewriter:
                pipeline.learn_from_answer()
                await self._conversation.save()
            if notes.traffic == "live" and pipeline.rewriter:
                worker.recall.offer(pipeline.context)
            if pipeline.trial:
                await self._record_in_trial(outcome, pipeline)
            notes.error = notes.error or pipeline.gave_up
            notes.store_failed |= self._conversation.failed
        record = notes.build(outcome, pipeline.mode if pipeline else self._apps.settings.mode, self._summary)
        worker.report(record)
        return record

    async def _record_in_trial(self, outcome: Outcome, pipeline: RequestPipeline) -> None:
        """An answer that replay cannot be told of fails, since it could hide a leak."""
        try:
            await self._trial.record(self._notes.build(outcome, pipeline.mode, self._summary))
        except StoreDown:
            self._notes.store_failed = True
            if not self._notes.error and outcome != "client_closed":
                raise

    def _sum_up(self, pipeline: RequestPipeline) -> None:
        with pacing.paced(None):  # A client that leaves now must not leave the guards' counts half made.
            self._summary = summary(pipeline, self._worker.counter, billed=self._billed)

    async def _work(self, size: int, step: Callable[..., T], *arguments: Any) -> T:
        started = time.perf_counter()
        try:
            return await self._offload.run(size, step, *arguments)
        finally:
            self._notes.overhead += time.perf_counter() - started

    async def _close_abandoned(self) -> None:
        """Its work and its body count against the limits until they have been dropped."""
        try:
            await self._offload.drop()
            await self._close("client_closed")
        finally:
            self._release()

    def _release(self) -> None:
        if self._pipeline:
            self._pipeline.forget()
        self._client.release()
        self._worker.end(self._apps)


async def _error_in(answer: ClientResponse) -> bytes:
    return await upstream.read(answer, _ERROR_BYTES) if answer.status >= 400 else b""


def _outcome_of(error: Exception, pipeline: RequestPipeline | None) -> Outcome:
    if pipeline and any(stop.error is error for stop in pipeline.context.stops):
        return "blocked"
    return (
        "upstream_error"
        if isinstance(error, UpstreamFault)
        else "rejected"
        if isinstance(error, Rejection)
        else "error"
    )


def _as_json(headers: Headers) -> Headers:
    return [*((name, value) for name, value in headers if name.lower() != "content-type"), JSON]
