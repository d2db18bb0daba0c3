"""A gateway in this process: its sockets, its start and its drain."""

import asyncio
import errno
import logging
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from typing import BinaryIO

from aiohttp import web
from yarl import URL

from proxy.errors import UserError
from proxy.server.admin import serving_admin
from proxy.server.handler import RequestHandler
from proxy.server.state_dir import with_secrets
from proxy.server.worker import Worker
from proxy.settings import Settings

_BACKLOG = 4096
_HEADER_BYTES = 32_768
# aiohttp logs and answers a malformed request with its own bytes, which may hold a key or personal data.
_SILENT = logging.Logger("trseceval.http", level=logging.CRITICAL + 1)


class _Connection(web.RequestHandler):
    def handle_error(
        self, request: web.BaseRequest, status: int = 500, exc: BaseException | None = None, message: str | None = None
    ) -> web.StreamResponse:
        return super().handle_error(request, status, exc, f"Malformed HTTP, or a header over {_HEADER_BYTES} bytes.")


class _Server(web.Server):
    def __call__(self) -> web.RequestHandler:
        loop = asyncio.get_running_loop()
        return _Connection(self, loop=loop, access_log=_SILENT, logger=_SILENT, max_field_size=_HEADER_BYTES)


@dataclass(frozen=True, slots=True)
class Addresses:
    url: str
    """The base URL for clients. It ends in /v1."""
    admin_url: str


@contextmanager
def listening(settings: Settings) -> Iterator[tuple[socket.socket, socket.socket, Addresses]]:
    with (
        _bind(settings.host, settings.port, "--port") as main,
        _bind(settings.admin_host, settings.admin_port, "--admin-port") as admin,
    ):
        yield main, admin, Addresses(f"{_origin(main)}/v1", _origin(admin))


@asynccontextmanager
async def serving(worker: Worker, listener: socket.socket) -> AsyncIterator[None]:
    """On leaving, new connections are refused and the requests in flight get `timeouts.drain` to finish."""
    # With cancellation, a client that leaves closes the upstream at once, not at the next write.
    server = _Server(lambda request: RequestHandler(worker, request).handle(), handler_cancellation=True)
    runner = web.ServerRunner(server, shutdown_timeout=worker.apps.settings.timeouts.drain / 2)  # aiohttp waits twice.
    await runner.setup()
    try:
        await web.SockSite(runner, listener, backlog=_BACKLOG).start()
        yield
    finally:
        await runner.cleanup()
        await worker.close()


@asynccontextmanager
async def running(settings: Settings, log: BinaryIO | None = None) -> AsyncIterator[Addresses]:
    """One worker and its admin port, on the running event loop."""
    async with running_worker(settings, log) as (_, addresses):
        yield addresses


@asynccontextmanager
async def running_worker(settings: Settings, log: BinaryIO | None) -> AsyncIterator[tuple[Worker, Addresses]]:
    settings = with_secrets(settings)
    ready = asyncio.Event()
    async with AsyncExitStack() as stack:
        main, admin, addresses = stack.enter_context(listening(settings))
        worker = Worker(settings, log)
        await stack.enter_async_context(serving_admin(settings, admin, worker.metrics.registry, ready.is_set))
        await stack.enter_async_context(serving(worker, main))
        ready.set()
        stack.callback(ready.clear)
        yield worker, addresses


def _bind(host: str, port: int, flag: str) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UserError(f"port {port} is busy. Stop what listens there, or choose another with {flag}.") from None
        raise UserError(f"cannot listen on {host} port {port}: {error.strerror}. Check the host and {flag}.") from None


def _origin(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return str(URL.build(scheme="http", host=host, port=port))
