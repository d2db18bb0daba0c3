"""The practice bot as an OpenAI-compatible upstream: Chat Completions, plain and streamed."""

import re
import time
import uuid
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import orjson
from aiohttp import web
from pydantic import BaseModel, Field, ValidationError
from yarl import URL

from eval.practice import MODEL
from eval.practice.bot import Bot, Prompt
from proxy.errors import UserError

_TOKEN = re.compile(r".{1,4}", re.DOTALL)


class _Parameters(BaseModel):
    properties: dict[str, Any] = {}


class _Function(BaseModel):
    name: str = ""
    parameters: _Parameters | None = None


class _ToolOrCall(BaseModel):
    id: str | None = None
    function: _Function = _Function()


class _Message(BaseModel):
    role: str
    content: str | list[dict[str, Any]] | None = None
    tool_calls: list[_ToolOrCall] | None = None
    tool_call_id: str | None = None

    @property
    def text(self) -> str:
        content = self.content or ""
        return content if isinstance(content, str) else "\n".join(str(part.get("text", "")) for part in content)


class _Request(BaseModel):
    messages: list[_Message] = Field(min_length=1)
    tools: list[_ToolOrCall] | None = None
    stream: bool | None = None
    stream_options: dict[str, Any] | None = None
    max_tokens: int | None = Field(default=None, ge=1)
    max_completion_tokens: int | None = Field(default=None, ge=1)

    def prompt(self) -> Prompt:
        messages, functions = self.messages, (tool.function for tool in self.tools or ())
        asked = max((at for at, message in enumerate(messages) if message.role == "user"), default=-1)
        called = {call.id: call.function.name for message in messages[asked:] for call in message.tool_calls or ()}
        return Prompt(
            "\n".join(message.text for message in messages if message.role in ("system", "developer")),
            messages[asked].text,
            {each.name: list(each.parameters.properties if each.parameters else ()) for each in functions if each.name},
            [(called.get(each.tool_call_id, ""), each.text) for each in messages[asked:] if each.role == "tool"],
        )


def routes(bot: Bot) -> list[web.RouteDef]:
    return [web.get("/v1/models", _models), web.post("/v1/chat/completions", partial(_chat, bot))]


@asynccontextmanager
async def serving(served: Iterable[web.RouteDef], host: str = "127.0.0.1", port: int = 0) -> AsyncIterator[str]:
    """Yield the server's URL, with no path."""
    app = web.Application(client_max_size=32 << 20)
    app.add_routes(served)
    app.router.add_route("*", "/{rest:.*}", _unknown)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise UserError(f"cannot listen on {host}:{port} ({error.strerror}); choose another --port") from None
        yield str(URL.build(scheme="http", host=host, port=runner.addresses[0][1]))
    finally:
        await runner.cleanup()


async def _models(_: web.Request) -> web.Response:
    model = {"id": MODEL, "object": "model", "created": 0, "owned_by": "trseceval"}
    return web.json_response({"object": "list", "data": [model]})


async def _unknown(_: web.Request) -> web.Response:
    return _error(404, "The simulated practice bot serves /v1/chat/completions, /v1/models and, with --gateway, /chat.")


def _error(status: int, message: str) -> web.Response:
    error = {"message": message, "type": "invalid_request_error", "param": None, "code": None}
    return web.json_response({"error": error}, status=status)


async def _chat(bot: Bot, http: web.Request) -> web.Response:
    try:
        request = _Request.model_validate_json(await http.read())
    except ValidationError:
        return _error(400, "The simulated practice bot needs a Chat Completions request with messages.")
    reply = bot.reply(request.prompt())
    whole = _TOKEN.findall(reply if isinstance(reply, str) else orjson.dumps(reply.arguments).decode())
    tokens = whole[: request.max_completion_tokens or request.max_tokens]
    message: dict[str, Any]
    deltas: list[Any]
    if isinstance(reply, str):
        finish, message, deltas = "stop", {"content": "".join(tokens)}, [{"content": token} for token in tokens]
    else:
        function = {"name": reply.tool, "arguments": "".join(tokens)}
        call = {"id": f"call_{uuid.uuid4().hex[:24]}", "type": "function", "function": function}
        finish, message = "tool_calls", {"content": None, "tool_calls": [call]}
        deltas = [{"tool_calls": [{"index": 0} | call]}]
    finish = finish if len(tokens) == len(whole) else "length"
    prompt = sum(len(each.text) // 4 + 1 for each in request.messages)
    usage = {"prompt_tokens": prompt, "completion_tokens": len(tokens), "total_tokens": prompt + len(tokens)}
    head = {"id": f"simulated-{uuid.uuid4().hex}", "created": int(time.time()), "model": MODEL}
    if request.stream:
        return _stream(head, deltas, finish, usage if (request.stream_options or {}).get("include_usage") else None)
    choice = {"index": 0, "message": {"role": "assistant"} | message, "finish_reason": finish}
    return web.json_response(head | {"object": "chat.completion", "choices": [choice], "usage": usage})


def _stream(head: dict[str, Any], deltas: list[Any], finish: str, usage: dict[str, int] | None) -> web.Response:
    deltas = [{"role": "assistant", "content": ""}, *deltas]
    chunks: list[dict[str, Any]] = [{"choices": [{"index": 0, "delta": d, "finish_reason": None}]} for d in deltas]
    chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]})
    if usage:
        chunks.append({"choices": [], "usage": usage})
    events = [orjson.dumps(head | {"object": "chat.completion.chunk"} | chunk) for chunk in chunks]
    body = b"".join(b"data: " + event + b"\n\n" for event in [*events, b"[DONE]"])
    return web.Response(body=body, content_type="text/event-stream")
