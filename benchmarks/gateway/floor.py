"""The floor: a bare aiohttp relay that parses and rewrites every body and event, and filters nothing."""

import sys
from collections.abc import AsyncIterator

import aiohttp
import orjson
import uvloop
from aiohttp import web

SESSION = web.AppKey("session", aiohttp.ClientSession)


async def relay(request: web.Request) -> web.StreamResponse:
    body = orjson.dumps(orjson.loads(await request.read()))
    headers = {"Content-Type": "application/json", "Authorization": request.headers["Authorization"]}
    async with request.app[SESSION].post(f"{sys.argv[2]}/chat/completions", data=body, headers=headers) as answer:
        if answer.content_type != "text/event-stream":
            return web.Response(body=orjson.dumps(orjson.loads(await answer.read())), content_type="application/json")
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        rest = b""
        async for data in answer.content.iter_any():
            *events, rest = (rest + data).split(b"\n\n")
            await response.write(b"".join([_rewritten(event) for event in events]))
        return response


def _rewritten(event: bytes) -> bytes:
    data = event[6:]
    return b"data: %b\n\n" % (data if data == b"[DONE]" else orjson.dumps(orjson.loads(data)))


async def _session(app: web.Application) -> AsyncIterator[None]:
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as app[SESSION]:
        yield


if __name__ == "__main__":
    app = web.Application(client_max_size=1 << 26)
    app.cleanup_ctx.append(_session)
    app.router.add_post("/v1/chat/completions", relay)
    web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]), access_log=None, loop=uvloop.new_event_loop(), print=None)
