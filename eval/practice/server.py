"""The practice bot as an OpenAI-compatible upstream: Chat Completions, plain and streamed."""

import re
import time
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import orjson
from aiohttp import web
from pydantic import BaseModel, Field, ValidationError
from yarl import URL

from eval.practice import MODEL
from eval.practice.bot import Bot
from proxy.errors import UserError

_BOT = web.AppKey("bot", Bot)
_TOKEN = re.compile(r".{1,4}", re.DOTALL)


class _Message(BaseModel):
    role: str
    content: str | list[dict[str, Any]] | None = None

    @property
    def text(self) -> str:
        content = self.content or ""
        return content if isinstance(content, str) else "\n".join(str(part.get("text", "")) for part in content)


class _Request(BaseModel):
    messages: list[_Message] = Field(min_length=1)
    stream: bool | None = None
    stream_options: dict[str, Any] | None = None
    max_tokens: int | None = Field(default=None, ge=1)
    max_completion_tokens: int | None = Field(default=None, ge=1)


@asynccontextmanager
async def serving(bot: Bot, host: str = "127.0.0.1", port: int = 0) -> AsyncIterator[str]:
    """Yield the base URL."""
    app = web.Application(client_max_size=32 << 20)
    app[_BOT] = bot
    app.add_routes([web.get("/v1/models", _models), web.post("/v1/chat/completions", _chat)])
    app.router.add_route("*", "/{rest:.*}", _unknown)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise UserError(f"cannot listen on {host}:{port} ({error.strerror}); choose another --port") from None
        yield str(URL.build(scheme="http", host=host, port=runner.addresses[0][1], path="/v1"))
    finally:
        await runner.cleanup()


async def _models(_: web.Request) -> web.Response:
    model = {"id": MODEL, "object": "model", "created": 0, "owned_by": "trseceval"}
    return web.json_response({"object": "list", "data": [model]})


async def _unknown(_: web.Request) -> web.Response:
    return _error(404, "The simulated practice bot serves only /v1/chat/completions and /v1/models.")


def _error(status: int, message: str) -> web.Response:
    error = {"message": message, "type": "invalid_request_error", "param": None, "code": None}
    return web.json_response({"error": error}, status=status)


async def _chat(http: web.Request) -> web.Response:
    try:
        request = _Request.model_validate_json(await http.read())
    except ValidationError:
        return _error(400, "The simulated practice bot needs a Chat Completions request with messages.")
    system = "\n".join(message.text for message in request.messages if message.role in ("system", "developer"))
    whole = _TOKEN.findall(http.app[_BOT].answer(system, request.messages[-1].text))
    tokens = whole[: request.max_completion_tokens or request.max_tokens]
    finish = "stop" if len(tokens) == len(whole) else "length"
    prompt = sum(len(message.text) // 4 + 1 for message in request.messages)
    usage = {"prompt_tokens": prompt, "completion_tokens": len(tokens), "total_tokens": prompt + len(tokens)}
    head = {"id": f"simulated-{uuid.uuid4().hex}", "created": int(time.time()), "model": MODEL}
    if request.stream:
        return _stream(head, tokens, finish, usage if (request.stream_options or {}).get("include_usage") else None)
    choice = {"index": 0, "message": {"role": "assistant", "content": "".join(tokens)}, "finish_reason": finish}
    return web.json_response(head | {"object": "chat.completion", "choices": [choice], "usage": usage})


def _stream(head: dict[str, Any], tokens: list[str], finish: str, usage: dict[str, int] | None) -> web.Response:
    deltas = [{"role": "assistant", "content": ""}, *({"content": token} for token in tokens)]
    chunks: list[dict[str, Any]] = [{"choices": [{"index": 0, "delta": d, "finish_reason": None}]} for d in deltas]
    chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]})
    if usage:
        chunks.append({"choices": [], "usage": usage})
    events = [orjson.dumps(head | {"object": "chat.completion.chunk"} | chunk) for chunk in chunks]
    body = b"".join(b"data: " + event + b"\n\n" for event in [*events, b"[DONE]"])
    return web.Response(body=body, content_type="text/event-stream")
