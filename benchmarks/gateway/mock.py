"""The upstream: a model that answers at once, or streams at a model's pace."""

import asyncio
import itertools
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import orjson
import uvloop
from aiohttp import web

from benchmarks.gateway.texts import Texts

CHUNK_CHARS = 4
_PLACEHOLDER = re.compile(rb"\[[A-Z_]+_[a-z2-7]{8}(?:: [^\]]+)?\]")
_HEAD = {"id": "chatcmpl-1", "created": 1, "model": "mock"}
_USAGE = {"prompt_tokens": 400, "completion_tokens": 300, "total_tokens": 700}


class Model:
    """It repeats the request's first placeholder. The model's name chooses the rest of the answer, and the pace."""

    def __init__(self, prose: Texts, customer: Texts) -> None:
        with_value = itertools.cycle([prose.make() for _ in range(2000)])
        self._answers: dict[str, Iterator[str]] = {
            "mock": with_value,
            "mock-slow": with_value,
            "mock-brief": itertools.repeat("Kaydettim."),
            "mock-prose": itertools.cycle([prose.make(values=0) for _ in range(50)]),
            "mock-customer": itertools.cycle([customer.make(values=0) for _ in range(2000)]),
        }
        self._last_placeholder = ""
        self._sent: list[tuple[float, int]] = []

    async def complete(self, request: web.Request) -> web.StreamResponse:
        raw = await request.read()
        body = orjson.loads(raw)
        own = _PLACEHOLDER.search(raw)
        self._last_placeholder = own[0].decode() if own else self._last_placeholder
        answer = self._last_placeholder if body["model"] == "mock-earlier" else next(self._answers[body["model"]])
        answer = f"{own[0].decode()} için: {answer}" if own else answer
        if body.get("stream"):
            return await self._stream(request, answer, 0.1 if body["model"] == "mock-slow" else 0.01)
        choice = {"index": 0, "message": {"role": "assistant", "content": answer}, "finish_reason": "stop"}
        whole = {**_HEAD, "object": "chat.completion", "choices": [choice], "usage": _USAGE}
        return web.Response(body=orjson.dumps(whole), content_type="application/json")

    async def sent(self, _: web.Request) -> web.Response:
        """When each chunk of the last stream left, and how many characters had left by then."""
        return web.json_response(self._sent)

    async def _stream(self, request: web.Request, answer: str, pace: float) -> web.StreamResponse:
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        sent = self._sent = []
        for at in range(0, len(answer), CHUNK_CHARS):
            await response.write(_chunk({"content": answer[at : at + CHUNK_CHARS]}))
            sent.append((time.monotonic(), min(at + CHUNK_CHARS, len(answer))))
            await asyncio.sleep(pace)
        await response.write_eof(_chunk({}, "stop", usage=_USAGE) + b"data: [DONE]\n\n")
        return response


def _chunk(delta: dict[str, str], finish: str | None = None, **more: object) -> bytes:
    choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
    return b"data: %b\n\n" % orjson.dumps({**_HEAD, "object": "chat.completion.chunk", "choices": choices, **more})


if __name__ == "__main__":
    model = Model(Texts(Path(sys.argv[2]) if sys.argv[2:] else None, seed=2), Texts(None, seed=4))
    app = web.Application(client_max_size=1 << 26)
    app.add_routes([web.post("/v1/chat/completions", model.complete), web.get("/sent", model.sent)])
    web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]), backlog=4096, loop=uvloop.new_event_loop(), print=None)
