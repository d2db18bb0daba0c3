import asyncio
import io
import json
import socket
from contextlib import AsyncExitStack

import aiohttp
import pytest
from aiohttp import web
from prometheus_client.parser import text_string_to_metric_families

from proxy.server.listen import running
from proxy.settings import load
from tests.proxy import wire

ADMIN = {"X-Trseceval-Admin-Token": "the admin token"}


class Upstream:
    """A mock of all three APIs. `say` scripts the model, and `handler` takes the whole response over."""

    def __init__(self):
        self.requests = []
        self.bodies = []
        self.say = lambda sent: wire.Said("Merhaba!")
        self.handler = None
        self.pause = 0

    async def handle(self, request):
        raw = await request.read()
        self.requests.append(request)
        self.bodies.append(raw)
        if self.handler:
            return await self.handler(request)
        api, sent = next(api for api, path in wire.PATHS.items() if request.path.endswith(path)), json.loads(raw)
        said, id = self.say(sent), f"r{len(self.bodies)}"
        if not sent.get("stream"):
            return web.json_response(wire.whole(api, said, sent, id))
        return await stream(request, wire.events(api, said, sent, id=id), self.pause)

    @property
    def last(self):
        return json.loads(self.bodies[-1])

    def answers(self, body, status=200, **more):
        async def handler(request):
            if isinstance(body, bytes):
                return web.Response(body=body, status=status, **more)
            return web.json_response(body, status=status, **more)

        self.handler = handler

    async def start(self, stack, **site):
        app = web.Application(client_max_size=1 << 30)
        app.router.add_route("*", "/{path:.*}", self.handle)
        runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        await web.TCPSite(runner, "127.0.0.1", 0, **site).start()
        self.port = runner.addresses[0][1]
        self.url = f"http://127.0.0.1:{self.port}/v1"
        return self


async def stream(request, events, pause=0):
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(request)
    for event in events:
        await response.write(event if isinstance(event, bytes) else wire.sse(event))
        await asyncio.sleep(pause)
    return response


class Door:
    """A running gateway, as a client and an operator see it."""

    def __init__(self, http, url, admin_url, log=None):
        self.http, self.url, self.admin_url, self._log = http, url, admin_url, log

    async def post(self, api, body, **more):
        data = {"data": io.BytesIO(body)} if isinstance(body, bytes) else {"json": body}
        response = await self.http.post(self.url + wire.PATHS.get(api, api), **data, **more)
        response.raw = await response.read()
        return response

    async def hear(self, api, text, headers=None, **more):
        response = await self.post(api, wire.request(api, text, **more), headers=headers)
        assert response.status == 200, response.raw
        return wire.heard_in_stream(api, response.raw) if more.get("stream") else wire.heard(api, await response.json())

    async def exposition(self):
        async with self.http.get(f"{self.admin_url}/metrics") as response:
            return await response.text()

    async def samples(self):
        return [
            sample for family in text_string_to_metric_families(await self.exposition()) for sample in family.samples
        ]

    async def metric(self, name, **labels):
        samples = [sample for sample in await self.samples() if sample.name == f"trseceval_{name}"]
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    @property
    def log(self):
        return self._log.getvalue().decode()

    @property
    def lines(self):
        return [json.loads(line) for line in self.log.splitlines()]


async def eventually(check):
    for _ in range(3000):
        result = check()
        if await result if asyncio.iscoroutine(result) else result:
            return
        await asyncio.sleep(0.02)
    pytest.fail("it never came to pass")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


async def error_code(response):
    return (await response.json())["error"]["code"].removeprefix("trseceval_")


@pytest.fixture
async def stack():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
async def upstream(stack):
    return await Upstream().start(stack)


@pytest.fixture
async def http(stack):
    return await stack.enter_async_context(aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)))


@pytest.fixture
def start(stack, upstream, http):
    async def start(within=stack, **settings):
        log = io.BytesIO()
        defaults = {"upstream": upstream.url, "port": 0, "admin_port": 0, "admin_token": "the admin token"}
        addresses = await within.enter_async_context(
            running(load(**defaults | {"timeouts": {"drain": 2}} | settings), log)
        )
        return Door(http, addresses.url, addresses.admin_url, log)

    return start


@pytest.fixture
async def door(start):
    return await start()
