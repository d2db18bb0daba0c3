"""Where filtering runs: on the event loop if it is quick, else in threads that take turns."""

import asyncio
import heapq
import itertools
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from proxy import pacing
from proxy.errors import Rejection

T = TypeVar("T")

_QUICK_BYTES = 8192
"""Even hostile text of this size is scanned in a few hundredths of a second."""
_SMALL_BYTES = 65_536
_FREE_SECONDS = 0.005
"""Work that has had this much CPU must wait for its turn."""
_HEADROOM = 0.93
"""Of the allowed CPU time. The rest is for reading the body, and for the slice that is under way."""
_PROSE_TIMES = 4
"""Prose may take so many times the allowed CPU time."""
_SECONDS_A_BYTE = 2e-7
"""What work is expected to cost before it has begun. It only orders the queue."""


class _Turns:
    """One long scan runs at a time: they share one interpreter anyway. The one with the least work goes first."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holder: threading.Event | None = None
        self._waiting: list[tuple[float, int, threading.Event]] = []
        self._arrivals = itertools.count()

    def take(self, work: float, ticket: threading.Event) -> None:
        with self._lock:
            heapq.heappush(self._waiting, (work, next(self._arrivals), ticket))
            if self._holder in (None, ticket):
                self._pass_on()
        ticket.wait()
        ticket.clear()

    def leave(self, ticket: threading.Event) -> None:
        with self._lock:
            self._waiting = [entry for entry in self._waiting if entry[2] is not ticket]
            heapq.heapify(self._waiting)
            if self._holder is ticket:
                self._pass_on()

    def _pass_on(self) -> None:
        self._holder = heapq.heappop(self._waiting)[2] if self._waiting else None
        if self._holder:
            self._holder.set()


class Threads:
    """A worker's. Small bodies have their own, so that no number of large ones can take them all."""

    def __init__(self) -> None:
        self.turns = _Turns()
        self.small = ThreadPoolExecutor(16, "small")
        self.large = ThreadPoolExecutor(64, "large")

    def close(self) -> None:
        for pool in (self.small, self.large):
            pool.shutdown(wait=False, cancel_futures=True)


def _leave_the_loop() -> None:
    raise pacing.NeedsThread


class Offload:
    """One request's filtering, a step at a time."""

    def __init__(self, threads: Threads, seconds_a_megabyte: float) -> None:
        self._seconds_a_megabyte = seconds_a_megabyte
        self.always = False
        """An operator's own code runs in the filters."""
        self._threads = threads
        self._running: asyncio.Future[Any] | None = None
        self._abandoned = False
        self._ticket: threading.Event | None = None

    async def run(self, size: int, step: Callable[..., T], *arguments: Any) -> T:
        if size <= _QUICK_BYTES and not self.always:
            pacing.pace(None, _leave_the_loop)  # Not `paced`: this runs for each chunk of a stream.
            try:
                return step(*arguments)
            except pacing.NeedsThread:
                size = _SMALL_BYTES + 1  # It may wait for seconds, which the small bodies' threads must not.
            finally:
                pacing.pace()
        pool = self._threads.small if size <= _SMALL_BYTES else self._threads.large
        self._ticket = ticket = threading.Event()
        self._running = asyncio.get_running_loop().run_in_executor(pool, self._paced, ticket, size, step, arguments)
        result: T = await asyncio.shield(self._running)
        return result

    async def drop(self) -> None:
        """End a step whose request was cancelled, and wait until it has."""
        if self._ticket and self._running and not self._running.done():
            self._abandoned = True
            self._ticket.set()  # It need not wait for its turn in order to end.
            await asyncio.gather(self._running, return_exceptions=True)
            self._abandoned = False

    def _paced(self, ticket: threading.Event, size: int, step: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        turns, started, prose_before = self._threads.turns, time.thread_time(), pacing.prose_so_far()
        next_turn = _FREE_SECONDS
        seconds_a_byte = math.inf if self.always else self._seconds_a_megabyte * _HEADROOM / 1e6

        def pause() -> None:
            nonlocal next_turn
            used = time.thread_time() - started
            prose = pacing.prose_so_far() - prose_before
            if used > seconds_a_byte * (max(size, 1e6) + (_PROSE_TIMES - 1) * prose):
                message = "The text is too dense with names and numbers to scan within limits.scan_seconds. Send less."
                raise Rejection(413, "too_costly", message)
            if used > next_turn and not self._abandoned:
                next_turn = used + _FREE_SECONDS
                turns.take(used + size * _SECONDS_A_BYTE, ticket)
            if self._abandoned:
                raise pacing.Abandoned

        try:
            with pacing.paced(pause, lambda: turns.leave(ticket)):
                pause()
                return step(*arguments)
        finally:
            turns.leave(ticket)
