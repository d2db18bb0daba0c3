"""The running notes on one request, which end as its record."""

import asyncio
import os
import time
from collections.abc import Callable
from typing import Any, Literal, TypeVar

from proxy.errors import describe
from proxy.pipeline.request import RequestPipeline
from proxy.server.worker import Worker
from proxy.telemetry.record import GuardReport, Mode, Outcome, RequestRecord

T = TypeVar("T")


class RecordBuilder:
    def __init__(self, gateway: Worker) -> None:
        self.request_id = os.urandom(12).hex()
        self.traffic: Literal["live", "replay"] = "live"
        self.mode: Mode = gateway.settings.mode
        self.api = "other"
        self.app = "other"
        self.status: int | None = None
        self.error: str | None = None
        self.store_failed = False
        self.exchange: RequestPipeline | None = None
        self.billed = False
        self.size = 0
        """Bytes of request and answer, which decide whether the closing work may run on the event loop."""
        self.started = time.perf_counter()
        self.sent: float | None = None
        self.first_token: float | None = None
        self.record: RequestRecord | None = None
        self._gateway = gateway
        self._overhead = 0.0
        self._overhead_before_sending = 0.0
        self._running: asyncio.Future[Any] | None = None

    async def work(self, size: int, step: Callable[..., T], *arguments: Any) -> T:
        """Run a step of filtering, in a thread if it could hold other requests up."""
        started = time.perf_counter()
        try:
            threads = self._gateway.threads_for(size)
            if threads is None:
                return step(*arguments)
            self._running = asyncio.get_running_loop().run_in_executor(threads, step, *arguments)
            result: T = await asyncio.shield(self._running)
            return result
        finally:
            self._overhead += time.perf_counter() - started

    def sending(self) -> None:
        self.sent = time.perf_counter()
        self._overhead_before_sending = self._overhead

    async def close(self, outcome: Outcome) -> RequestRecord:
        """Make the record and report it, once."""
        if self.record is not None:
            return self.record
        if self._running:  # A cancelled request's thread runs on, and must not be raced.
            await asyncio.gather(self._running, return_exceptions=True)
        upstream = None
        if self.sent is not None:
            upstream = time.perf_counter() - self.sent - (self._overhead - self._overhead_before_sending)
        seen = await self.work(self.size, self._inspect, self.exchange) if self.exchange else None
        if outcome == "ok" and seen and seen.blocked and self.mode == "enforce":
            outcome = "blocked"
        self.record = RequestRecord(
            request_id=self.request_id,
            traffic=self.traffic,
            mode=self.mode,
            api=self.api,
            app=self.app,
            outcome=outcome,
            status=self.status,
            error=self.error,
            store_failed=self.store_failed,
            overhead=self._overhead,
            upstream=upstream,
            first_token=self.first_token,
            inspection=seen,
        )
        self._gateway.report(self.record)
        return self.record

    def _inspect(self, exchange: RequestPipeline) -> GuardReport:
        try:
            exchange.reading.abandon()
        except Exception as error:  # noqa: BLE001  The filter that broke the request must not lose its record too.
            self.error = self.error or describe(error)
        return exchange.inspect(billed=self.billed)
