"""What one worker keeps between requests."""

import asyncio
import contextlib
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, BinaryIO

from proxy.app import App
from proxy.errors import UserError
from proxy.guards.pii.policy import PiiPolicy
from proxy.keys import Keys
from proxy.server.access import Access
from proxy.server.routes import Router
from proxy.server.state_dir import ScorecardStore
from proxy.server.store import Store
from proxy.server.upstream import Upstream
from proxy.settings import MIB, Settings
from proxy.telemetry.log import RequestLog
from proxy.telemetry.metrics import Metrics, ModelNames
from proxy.telemetry.record import RequestRecord
from proxy.telemetry.seeded_recall import SeededRecall
from proxy.telemetry.tokens import TokenCounter

_QUICK_BYTES = 8192
"""Even hostile text of this size is scanned in about a tenth of a second."""


class Worker:
    def __init__(self, settings: Settings, log: BinaryIO | None) -> None:
        if settings.upstream is None:
            raise UserError("give the LLM API's base URL with --upstream, such as http://127.0.0.1:11434/v1")
        assert settings.secret, "state.with_secrets comes first"
        self.settings = settings
        self.kit = App(settings, Keys(settings.secret.get_secret_value()), PiiPolicy(settings), TokenCounter())
        detector = self.kit.policy.detector
        self.access = Access(settings)
        self.router = Router(settings.upstream, settings)
        self.store = Store(settings, self.kit.keys)
        self.shelf = ScorecardStore(settings.state_dir)
        self.metrics = Metrics(settings, detector.entities)
        self.recall = SeededRecall(detector, self.metrics.recall_check)
        self.upstream = Upstream(settings.upstream, settings)
        self.requests_in_flight = 0
        self.bytes_in_flight = 0
        self._models = ModelNames(settings)
        self._log = RequestLog(log) if log else None
        # Huge bodies queue for one thread, so that together they take no more than one's share of the interpreter.
        self._threads = ThreadPoolExecutor(16, "filter")
        self._huge_thread = ThreadPoolExecutor(1, "huge")
        self._tasks: set[asyncio.Task[object]] = set()
        self._recall_task = asyncio.create_task(self.recall.run())
        self.kit.counter.load_vocabulary(download=settings.tokens.download_vocabulary)

    def threads_for(self, size: int) -> ThreadPoolExecutor | None:
        """None: the work is quick enough for the event loop."""
        if size > MIB:
            return self._huge_thread
        return self._threads if size > _QUICK_BYTES or self.kit.policy.detector.slow else None

    def report(self, record: RequestRecord) -> None:
        seen = record.inspection
        model = self._models.label(seen.model, accepted=record.status == 200) if seen else "other"
        self.metrics.observe(record, model)
        if self._log:
            with contextlib.suppress(OSError):  # A full disk or a closed pipe must not stop the traffic.
                self._log.write(record, model)

    def later(self, work: Coroutine[Any, Any, object]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def close(self) -> None:
        self._recall_task.cancel()
        await asyncio.gather(self._recall_task, *self._tasks, return_exceptions=True)
        await self.upstream.close()
        await self.store.close()
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._huge_thread.shutdown(wait=False, cancel_futures=True)
