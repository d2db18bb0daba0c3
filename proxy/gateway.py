"""What one worker keeps between requests."""

import asyncio
import contextlib
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, BinaryIO

from proxy.access import Access
from proxy.errors import UserError
from proxy.filters.policy import Policy
from proxy.keys import Keys
from proxy.kit import Kit
from proxy.log import RequestLog
from proxy.metrics import Metrics, ModelNames
from proxy.recall import SeededRecall
from proxy.record import Record
from proxy.routes import Router
from proxy.settings import MIB, Settings
from proxy.state import ScorecardShelf
from proxy.store import Store
from proxy.tokens import TokenCounter
from proxy.upstream import Upstream

_QUICK_BYTES = 8192
"""Even hostile text of this size is scanned in about a tenth of a second."""


class Gateway:
    def __init__(self, settings: Settings, log: BinaryIO | None) -> None:
        if settings.upstream is None:
            raise UserError("give the LLM API's base URL with --upstream, such as http://127.0.0.1:11434/v1")
        assert settings.secret, "state.with_secrets comes first"
        self.settings = settings
        self.kit = Kit(settings, Keys(settings.secret.get_secret_value()), Policy(settings), TokenCounter())
        detector = self.kit.policy.detector
        self.access = Access(settings)
        self.router = Router(settings.upstream, settings)
        self.store = Store(settings, self.kit.keys)
        self.shelf = ScorecardShelf(settings.state_dir)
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

    def report(self, record: Record) -> None:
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
