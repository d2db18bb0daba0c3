"""`trseceval serve`: one worker in this process, or several under a supervisor that has the admin port."""

import asyncio
import multiprocessing
import os
import signal
import socket
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.context import SpawnProcess
from pathlib import Path

from prometheus_client import CollectorRegistry, multiprocess

from proxy.errors import UserError
from proxy.server import process
from proxy.server.admin import serving_admin
from proxy.server.listen import Addresses, listening, running_worker, serving
from proxy.server.reload import failure, reload_signal, reloading
from proxy.server.state_dir import with_secrets
from proxy.server.store import local
from proxy.server.worker import Worker
from proxy.settings import Settings

_METRICS_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
_RESTART_PAUSE = 0.5


def serve(settings: Settings, read: Callable[[], Settings], announce: Callable[[Addresses], None]) -> None:
    """Runs until SIGTERM or Ctrl-C, then drains. SIGHUP has it `read` the settings again."""
    process.run((_alone if settings.workers == 1 else _supervise)(with_secrets(settings), read, announce))


async def _alone(settings: Settings, read: Callable[[], Settings], announce: Callable[[Addresses], None]) -> None:
    stop, hangup = process.stop_signal(), reload_signal()
    async with (
        running_worker(settings, sys.stdout.buffer) as (worker, addresses),
        reloading(hangup, read, worker.reload),
    ):
        process.settle_in()
        announce(addresses)
        await stop.wait()


class _WorkerSlot:
    """One worker's place, which is filled again when the worker dies."""

    def __init__(self, settings: Settings, listener: socket.socket, store: Path) -> None:
        self.ready = False
        self.settings = settings
        self._listener = listener
        self._store = store
        self._worker: SpawnProcess | None = None
        self._pipe: Connection | None = None
        self._talking = asyncio.Lock()

    async def fill(self) -> None:
        async with self._talking:
            context = multiprocessing.get_context("spawn")
            self._pipe, theirs = context.Pipe()
            self._worker = context.Process(target=_work, args=(self.settings, self._listener, self._store, theirs))
            self._worker.start()
            theirs.close()
            try:
                await _agreed(self._pipe)
            except EOFError:
                raise UserError("a worker died while it was starting. Run with --workers 1 to see why.") from None
            self.ready = True

    async def reload(self, settings: Settings) -> bool:
        """False if the worker is dead, and so could not try them."""
        async with self._talking:
            assert self._pipe
            try:
                self._pipe.send(settings)
                await _agreed(self._pipe)
            except (EOFError, OSError):
                return False
            return True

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


async def _agreed(pipe: Connection) -> None:
    """A worker answers its settings with what is wrong with them, or None."""
    await _readable(pipe.fileno())
    if problem := pipe.recv():
        raise UserError(problem)


async def _reload(slots: list[_WorkerSlot], settings: Settings) -> None:
    """One at a time, so that settings which the first refuses reach no other."""
    before, changed = slots[0].settings, []
    try:
        for slot in slots:
            if await slot.reload(settings):
                changed.append(slot)
            if changed:
                slot.settings = settings
    except UserError:
        for slot in slots:
            slot.settings = before
        await asyncio.gather(*(slot.reload(before) for slot in changed), return_exceptions=True)
        raise
    if not changed:
        raise UserError("no worker is running")
    for slot in slots:
        if slot.settings is not settings:  # It was dead, and its replacement may have started meanwhile.
            slot.settings = settings
            await slot.reload(settings)


async def _supervise(settings: Settings, read: Callable[[], Settings], announce: Callable[[Addresses], None]) -> None:
    stop, hangup = process.stop_signal(), reload_signal()
    with tempfile.TemporaryDirectory(prefix="trseceval-") as folder, listening(settings) as (main, admin, addresses):
        os.environ[_METRICS_VARIABLE] = folder  # Workers read it when they import prometheus_client.
        registry = CollectorRegistry()
        multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        local.create(store := Path(folder, "store.sqlite"))
        slots = [_WorkerSlot(settings, main, store) for _ in range(settings.workers)]
        keepers: list[asyncio.Task[None]] = []
        async with serving_admin(settings, admin, registry, lambda: not stop.is_set() and any(s.ready for s in slots)):
            try:
                for error in filter(None, await asyncio.gather(*(s.fill() for s in slots), return_exceptions=True)):
                    raise error
                keepers = [asyncio.create_task(slot.keep_filled()) for slot in slots]
                announce(addresses)
                async with reloading(hangup, read, partial(_reload, slots)):
                    await stop.wait()
            finally:
                for keeper in keepers:
                    keeper.cancel()
                await asyncio.gather(*keepers, return_exceptions=True)
                main.close()
                await asyncio.gather(*(slot.drain() for slot in slots))


def _work(settings: Settings, listener: socket.socket, store: Path, pipe: Connection) -> None:
    async def take_settings(worker: Worker, stop: asyncio.Event) -> None:
        while True:
            await _readable(pipe.fileno())
            try:
                await worker.reload(pipe.recv())
                pipe.send(None)
            except (EOFError, ConnectionError):  # A killed supervisor leaves no worker holding the port.
                return stop.set()
            except Exception as error:  # noqa: BLE001  The supervisor says why.
                pipe.send(failure(error))

    async def work() -> None:
        stop = process.stop_signal()
        worker = Worker(settings, sys.stdout.buffer, store)
        async with serving(worker, listener):
            process.settle_in()
            pipe.send(None)
            taking = asyncio.create_task(take_settings(worker, stop))
            await stop.wait()
            taking.cancel()

    signal.signal(signal.SIGHUP, signal.SIG_IGN)  # One that is sent to the whole group is the supervisor's.
    try:
        process.run(work())
    except UserError as error:
        pipe.send(str(error))


async def _readable(descriptor: int) -> None:
    loop, ready = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(descriptor, ready.set)
    try:
        await ready.wait()
    finally:
        loop.remove_reader(descriptor)
