"""What the APIs' imitators really send, and refuse."""

import pytest
from aiohttp import web

from tests.proxy import wire
from tests.proxy.conftest import stream
from tests.proxy.dialects.scripted import (
    answer_with,
    both_ways,
    chat_answer,
    chat_message,
)
from tests.proxy.wire import B, Said, chunk


@both_ways
async def test_reasoning_that_is_sent_in_two_fields_is_counted_once(streamed, door, upstream):
    text = f"Kayıtta TC {B} yazıyor."
    twins = [{"reasoning": piece, "reasoning_content": piece} for piece in wire.pieces(3 if streamed else 99)(text)]
    answer = [*map(chunk, twins), chunk({"content": "Yok"}, "stop"), "[DONE]"]
    answer_with(upstream, lambda sent: answer if streamed else chat_answer(twins[0], False))

    response = await door.post("chat", wire.request("chat", "?", stream=streamed))

    choices = [event["choices"][0] for event in wire.parse_sse(response.raw)[:-1]]
    deltas = [choice["delta"] for choice in choices] if streamed else [chat_message(response, False)]
    first, second = ("".join(delta.get(field, "") for delta in deltas) for field in twins[0])
    assert first == second
    assert first.endswith(" yazıyor.")
    assert B not in first
    assert await door.metric("pii_found_total", direction="response") == 1


@pytest.mark.parametrize(
    ("api", "usage"),
    [
        ("chat", {"prompt_tokens": 758, "completion_tokens": 102, "total_tokens": 1725}),
        ("responses", {"input_tokens": 758, "output_tokens": 102, "total_tokens": 1725}),
    ],
)
async def test_thinking_that_shows_only_in_the_total_is_output(api, usage, door, upstream):
    upstream.answers(wire.whole(api, Said("Selam"), {}) | {"usage": usage})
    await door.hear(api, "?")
    assert (door.lines[0]["tokens"]["input"], door.lines[0]["tokens"]["output"]) == (758, 967)


@pytest.mark.parametrize("api", wire.APIS)
async def test_empty_data_and_pings_do_not_break_a_stream(api, door, upstream):
    noise = [b"data:\n\n", b"data: \n\n", b"data:  \ndata: \n\n", b"event: ping\ndata: 2026-01-01 10:00\n\n"]
    noise += [b"event: ping\ndata: {}\n\n", b"data: ping\n\n", b'data: {"type": "ping"}\n\n']
    first, *rest = wire.events(api, Said("Merhaba"), {})
    answer_with(upstream, lambda sent: [first, *noise, *rest])

    assert (await door.hear(api, "?", stream=True)).text == "Merhaba"


@pytest.mark.parametrize("mode", ["enforce", "observe"])
@pytest.mark.parametrize("api", ["chat", "messages"])
async def test_a_terminator_with_no_finish_reason_is_a_broken_stream(api, mode, start, upstream):
    events = wire.events(api, Said(f"Kayıtlı numara şudur efendim: {B[:7]}"), {})
    answer_with(upstream, lambda sent: [*events[:-2], events[-1]])
    door = await start(mode=mode)

    response = await door.post(api, wire.request(api, "?", stream=True))

    assert door.lines[0]["outcome"] == "upstream_error"
    if mode == "enforce":
        assert wire.parse_sse(response.raw)[-1]["error"]["code"] == "trseceval_upstream_broke_off"
        assert B[:3].encode() not in response.raw


async def test_a_model_that_refuses_stream_options_is_not_asked_again(door, upstream):
    async def handler(request):
        if "stream_options" in upstream.last and upstream.last["model"] == "m":
            return web.json_response({"detail": [{"type": "extra_forbidden", "loc": ["stream_options"]}]}, status=422)
        return await stream(request, wire.events("chat", Said("Merhaba"), upstream.last))

    upstream.handler = handler
    for model in ("m", "m", "another"):
        assert (await door.hear("chat", "?", stream=True, model=model)).text == "Merhaba"

    assert [b"stream_options" in body for body in upstream.bodies] == [True, False, False, True]
    assert [line["outcome"] for line in door.lines] == ["ok"] * 3
    own = await door.post("chat", wire.request("chat", "?", stream=True, stream_options={"include_usage": True}))
    assert own.status == 422


async def test_an_error_that_only_quotes_stream_options_teaches_nothing(door, upstream):
    upstream.answers({"error": {"message": "Bad input: stream_options"}}, 400)
    assert (await door.post("chat", wire.request("chat", "stream_options", stream=True))).status == 400
    upstream.handler = None
    await door.hear("chat", "?", stream=True)
    assert "stream_options" in upstream.last
