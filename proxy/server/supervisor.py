"""`trseceval serve`: one worker in this process, or several under a supervisor that has the admin port."""

import asyncio
import multiprocessing
import os
import socket
import sys
import tempfile
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.context import SpawnProcess

from prometheus_client import CollectorRegistry, multiprocess

from proxy.errors import UserError
from proxy.server import process
from proxy.server.admin import serving_admin
from proxy.server.listen import Addresses, listening, running, serving
from proxy.server.state_dir import with_secrets
from proxy.server.worker import Worker
from proxy.settings import Settings

_METRICS_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
_RESTART_PAUSE = 0.5


def serve(settings: Settings, announce: Callable[[Addresses], None]) -> None:
    """Runs until SIGTERM or Ctrl-C, then drains."""
    process.run(_alone(settings, announce) if settings.workers == 1 else _supervise(with_secrets(settings), announce))


async def _alone(settings: Settings, announce: Callable[[Addresses], None]) -> None:
    stop = process.stop_signal()
    async with running(settings, sys.stdout.buffer) as addresses:
        process.settle_in()
        announce(addresses)
        await stop.wait()


class _WorkerSlot:
    """One worker's place, which is filled again when the worker dies."""

    def __init__(self, settings: Settings, listener: socket.socket) -> None:
        self.ready = False
        self._settings = settings
        self._listener = listener
        self._worker: SpawnProcess | None = None

    async def fill(self) -> None:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe(duplex=False)
        self._worker = context.Process(target=_work, args=(self._settings, self._listener, theirs))
        self._worker.start()
        theirs.close()
        with ours:
            await _readable(ours.fileno())
            try:
                problem = ours.recv()
            except EOFError:
                problem = "a worker died while it was starting. Run with --workers 1 to see why."
        if problem:
            raise UserError(problem)
        self.ready = True

    async def keep_filled(self) -> None:
        while True:
            await self._wait()
            await asyncio.sleep(_RESTART_PAUSE)
            try:
                await self.fill()
                print("trseceval: a worker died and was replaced", file=sys.stderr)
            except UserError as error:
                print(f"trseceval: a worker died, and its replacement failed: {error}", file=sys.stderr)

    async def drain(self) -> None:
        if self._worker:
            self._worker.terminate()
        await self._wait()

    async def _wait(self) -> None:
        if self._worker:
            await _readable(self._worker.sentinel)
            self._worker.join()
            self.ready = False
            # Its counters stay in the sums. Its live gauges go.
            multiprocess.mark_process_dead(self._worker.pid)  # type: ignore[no-untyped-call]


async def _supervise(settings: Settings, announce: Callable[[Addresses], None]) -> None:
    stop = process.stop_signal()
    with tempfile.TemporaryDirectory(prefix="trseceval-") as folder, listening(settings) as (main, admin, addresses):
        os.environ[_METRICS_VARIABLE] = folder  # Workers read it when they import prometheus_client.
        registry = CollectorRegistry()
        multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        posts = [_WorkerSlot(settings, main) for _ in range(settings.workers)]
        keepers: list[asyncio.Task[None]] = []
        async with serving_admin(settings, admin, registry, lambda: not stop.is_set() and any(p.ready for p in posts)):
            try:
                for failure in filter(None, await asyncio.gather(*(p.fill() for p in posts), return_exceptions=True)):
                    raise failure
                keepers = [asyncio.create_task(post.keep_filled()) for post in posts]
                announce(addresses)
                await stop.wait()
            finally:
                for keeper in keepers:
                    keeper.cancel()
                await asyncio.gather(*keepers, return_exceptions=True)
                main.close()
                await asyncio.gather(*(post.drain() for post in posts))


def _work(settings: Settings, listener: socket.socket, report: Connection) -> None:
    async def work() -> None:
        stop = process.stop_signal()
        if parent := multiprocessing.parent_process():  # A killed supervisor leaves no worker holding the port.
            orphaned = asyncio.create_task(_readable(parent.sentinel))
            orphaned.add_done_callback(lambda _: stop.set())
        async with serving(Worker(settings, sys.stdout.buffer), listener):
            process.settle_in()
            report.send(None)
            await stop.wait()

    try:
        process.run(work())
    except UserError as error:
        report.send(str(error))


async def _readable(descriptor: int) -> None:
    loop, ready = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(descriptor, ready.set)
    try:
        await ready.wait()
    finally:
        loop.remove_reader(descriptor)
