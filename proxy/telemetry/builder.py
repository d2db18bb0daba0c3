"""The running notes on one request, which end as its record."""

import os
import time

from proxy.settings import OTHER_APP
from proxy.telemetry.record import Mode, Outcome, RequestRecord, Summary, Traffic
from proxy.telemetry.trace_context import trace_parent


class RecordBuilder:
    def __init__(self, traceparent: str | None) -> None:
        self.request_id = os.urandom(12).hex()
        self.traffic: Traffic = "live"
        self.api = "other"
        self.app = OTHER_APP
        self.key_id: str | None = None
        self.upstream_host: str | None = None
        self.policy: str | None = None
        self.status: int | None = None
        self.error: str | None = None
        self.store_failed = False
        self.overhead = 0.0
        self.first_token: float | None = None
        self._started = time.perf_counter()
        self._parent = trace_parent(traceparent)
        self._sent: float | None = None
        self._upstream: float | None = None

    def sending(self) -> None:
        self._sent = self._clock()

    def spoke(self) -> None:
        self.first_token = time.perf_counter() - self._started

    def answered(self) -> None:
        if self._sent is not None:
            self._upstream = self._clock() - self._sent

    def build(self, outcome: Outcome, mode: Mode, summary: Summary | None) -> RequestRecord:
        return RequestRecord(
            request_id=self.request_id,
            traffic=self.traffic,
            mode=mode,
            api=self.api,
            app=self.app,
            outcome=outcome,
            status=self.status,
            error=self.error,
            store_failed=self.store_failed,
            overhead=self.overhead,
            upstream=self._upstream,
            first_token=self.first_token,
            duration=time.perf_counter() - self._started,
            key_id=self.key_id,
            upstream_host=self.upstream_host,
            policy=self.policy,
            parent=self._parent,
            summary=summary,
        )

    def _clock(self) -> float:
        """It stands still while the gateway works."""
        return time.perf_counter() - self.overhead
