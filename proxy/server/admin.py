"""The admin port: metrics and health."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from socket import socket

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Gauge, generate_latest

from proxy.protocol.scorecard import ScorecardCollector
from proxy.server.state_dir import ScorecardStore
from proxy.settings import Settings


@asynccontextmanager
async def serving_admin(
    settings: Settings, listener: socket, registry: CollectorRegistry, is_ready: Callable[[], bool]
) -> AsyncIterator[None]:
    registry.register(ScorecardCollector(ScorecardStore(settings.state_dir).all))
    started = time.monotonic()
    uptime = Gauge("trseceval_uptime_seconds", "Time since this replica's counters began.", registry=registry)
    uptime.set_function(lambda: time.monotonic() - started)

    async def metrics(_: web.Request) -> web.Response:
        body = await asyncio.to_thread(generate_latest, registry)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

    async def healthz(_: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def readyz(_: web.Request) -> web.Response:
        return web.Response(text="ready\n") if is_ready() else web.Response(status=503, text="not ready\n")

    app = web.Application()
    app.add_routes([web.get("/metrics", metrics), web.get("/healthz", healthz), web.get("/readyz", readyz)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        yield
    finally:
        await runner.cleanup()
