"""Scripted answers and requests that the tests of the dialects share."""

import json

import pytest
from aiohttp import web

from tests.proxy import wire
from tests.proxy.conftest import stream
from tests.proxy.wire import chunk

both_ways = pytest.mark.parametrize("streamed", [False, True])


def answer_with(upstream, make):
    """`make` is given what went upstream, and gives a plain answer or a list of events."""

    async def handler(request):
        answer = make(upstream.last)
        if isinstance(answer, list):
            return await stream(request, answer)
        return web.json_response(answer)

    upstream.handler = handler


def chat_answer(message, streamed):
    if streamed:
        return [chunk(message), chunk({}, "stop"), "[DONE]"]
    return {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}


def chat_message(response, streamed):
    if not streamed:
        return json.loads(response.raw)["choices"][0]["message"]
    deltas = [event["choices"][0]["delta"] for event in wire.parse_sse(response.raw)[:-1]]
    return {key: value for delta in deltas for key, value in delta.items()}


def thinking(text):
    return {"type": "thinking", "thinking": text, "signature": "c2ln"}


def with_tool_result(api, content):
    asked = wire.request(api, "Selam")
    if api == "chat":
        asked["messages"].append({"role": "tool", "tool_call_id": "c", "content": content})
    elif api == "responses":
        asked["input"].append({"type": "function_call_output", "call_id": "c", "output": content})
    else:
        asked["messages"][0]["content"] = [{"type": "tool_result", "tool_use_id": "c", "content": content}]
    return asked


def message(role, text="Kısa yaz."):
    return {"role": role, "content": text}
