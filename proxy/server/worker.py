"""What one worker keeps between requests."""

import asyncio
from collections.abc import Coroutine
from pathlib import Path
from typing import Any, BinaryIO

from proxy.errors import UserError
from proxy.server.apps import Apps
from proxy.server.offload import Threads
from proxy.server.state_dir import ScorecardStore
from proxy.server.store import Store
from proxy.settings import Settings
from proxy.telemetry.lines import LineWriter
from proxy.telemetry.log import log_line
from proxy.telemetry.metrics import Metrics, ModelNames
from proxy.telemetry.record import RequestRecord
from proxy.telemetry.seeded_recall import SeededRecall
from proxy.telemetry.spans import span_writer
from proxy.telemetry.tokens import TokenCounter

_FIXED_AT_START = ("host", "port", "admin_host", "admin_port", "workers", "state_dir", "store")


class Worker:
    def __init__(self, settings: Settings, log: BinaryIO | None, shared_store: Path | None = None) -> None:
        self.apps = Apps(settings)
        self.store = Store(settings.store, shared_store)
        self.scorecards = ScorecardStore(settings.state_dir)
        self.metrics = Metrics()
        self.recall = SeededRecall(self.metrics.count)
        self.counter = TokenCounter()
        self.threads = Threads()
        self.requests_in_flight = 0
        self.bytes_in_flight = 0
        self._models = ModelNames(settings)
        self._log = LineWriter(log, self.metrics.log_lines_dropped.inc) if log else None
        self._spans = span_writer()
        self._tasks: set[asyncio.Task[object]] = set()
        self._recall_task = asyncio.create_task(self.recall.run())
        self._announce_apps()
        self.counter.load_vocabulary(download=settings.tokens.download_vocabulary)

    async def reload(self, settings: Settings) -> None:
        """All or nothing. Requests in flight keep the apps that they began with."""
        if fixed := [name for name in _FIXED_AT_START if getattr(settings, name) != getattr(self.apps.settings, name)]:
            raise UserError(f"{fixed[0]} cannot change while the gateway runs. Put it back, or restart.")
        apps = await asyncio.to_thread(Apps, settings)
        old, self.apps = self.apps, apps
        self._models.allow(settings)
        self._announce_apps()
        self._retire(old)

    def begin(self, apps: Apps) -> None:
        self.requests_in_flight += 1
        apps.in_flight += 1
        self.metrics.in_flight.inc()

    def end(self, apps: Apps) -> None:
        self.requests_in_flight -= 1
        apps.in_flight -= 1
        self.metrics.in_flight.dec()
        self._retire(apps)

    def report(self, record: RequestRecord) -> None:
        seen = record.summary
        model = self._models.label(seen.model, accepted=record.status == 200) if seen else "other"
        self.metrics.observe(record, model)
        trace_id = self._spans.write(record, model) if self._spans else None
        if self._log:
            self._log.write(log_line(record, model, trace_id))

    def later(self, work: Coroutine[Any, Any, object]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def close(self) -> None:
        self._recall_task.cancel()
        await asyncio.gather(self._recall_task, *self._tasks, return_exceptions=True)
        await self.apps.close()
        await self.store.close()
        self.threads.close()
        if self._spans:
            await asyncio.to_thread(self._spans.close)
        if self._log:
            self._log.close()

    def _announce_apps(self) -> None:
        self.metrics.serve([served.app for served in self.apps.by_name.values()])

    def _retire(self, apps: Apps) -> None:
        if apps is not self.apps and not apps.in_flight:
            self.later(apps.close())
