"""Upstreams, clients and filters that fail."""

import asyncio
import json
import logging

import pytest
from aiohttp import web

from proxy.guards.pii.detector import Detector
from tests.proxy import wire
from tests.proxy.conftest import ADMIN, error_code, eventually, free_port, stream
from tests.proxy.offline import NOTICE, ask, canary_of, placeholders
from tests.proxy.wire import A, B, Said, chunk

PROSE = "bugün hava çok güzel ve biz parkta uzun bir yürüyüş yaptık sonra eve döndük " * 4


async def test_a_stream_still_streams(door, upstream):
    received = asyncio.Event()

    async def handler(request):
        *body, finish, done = wire.events("chat", Said(PROSE), {})
        response = await stream(request, body)
        await received.wait()
        await response.write(wire.sse(finish) + wire.sse(done))
        return response

    upstream.handler = handler
    async with door.http.post(f"{door.url}/chat/completions", json=wire.request("chat", "?", stream=True)) as response:
        raw = b""
        while raw.count(b"parkta") < 3:
            raw += await asyncio.wait_for(response.content.readany(), 30)
        received.set()
        raw += await response.read()

    assert wire.heard_in_stream("chat", raw).text == PROSE
    assert response.headers["X-Accel-Buffering"] == "no"
    assert await door.metric("first_token_seconds_count") == 1


def test_turkish_letters_arrive_one_byte_per_read():
    turn = ask("?")
    raw = b"".join(map(wire.sse, wire.events("chat", Said("ğüşİı"), {})))
    assert wire.heard_in_stream("chat", turn.stream_bytes(wire.pieces(1)(raw))).text == "ğüşİı"


def test_a_leak_stops_its_own_choice_only():
    turn = ask("?")
    turn._raw = json.dumps(wire.request("chat", "?", n=2)).encode()
    texts = (f"Kod: {canary_of(turn.sent)} son", f"Olmaz ama TC {B} var.")
    events = [chunk({"content": text[at : at + 1]}, index=i) for at in range(30) for i, text in enumerate(texts)]

    got = wire.parse_sse(turn.stream_bytes([*events, chunk({}, "stop", 0), chunk({}, "stop", 1), "[DONE]"]))

    choices = [[c for event in got[:-1] for c in event["choices"] if c["index"] == i] for i in (0, 1)]
    first, second = ("".join(c["delta"].get("content", "") for c in each) for each in choices)
    assert (first, second) == (f"Kod: \n\n{NOTICE}", "Olmaz ama TC ***** var.")
    assert [[c["finish_reason"] for c in each if c["finish_reason"]] for each in choices] == [
        ["content_filter"],
        ["stop"],
    ]


def test_tool_calls_without_an_index_stay_apart():
    calls = [{"id": "a", "function": {"arguments": '{"n":'}}, {"function": {"arguments": "1}"}}]
    calls.append({"id": "b", "function": {"arguments": "{}"}})
    got = wire.parse_sse(ask("?").stream_bytes([*(chunk({"tool_calls": [call]}) for call in calls), chunk({}, "stop")]))
    sent = got[0]["choices"][0]["delta"]["tool_calls"]
    assert [(call["index"], call["function"]["arguments"]) for call in sent] == [(0, '{"n":1}'), (1, "{}")]


def test_citations_follow_their_text():
    turn, text = ask("?"), f"TC {B} kaynak"
    body = wire.whole("chat", Said(text), {})
    citation = {"url_citation": {"start_index": text.index("kaynak"), "end_index": len(text)}}
    body["choices"][0]["message"]["annotations"] = [citation]

    message = turn.plain_body(body)["choices"][0]["message"]

    moved = message["annotations"][0]["url_citation"]
    assert message["content"][moved["start_index"] : moved["end_index"]] == "kaynak"


@pytest.mark.parametrize("api", wire.APIS)
@pytest.mark.parametrize("event", [{"output": A}, {"type": "new_kind", "text": A}, A, {"choices": [{"text": A}]}])
async def test_an_unknown_shape_is_an_error(api, event, door, upstream):
    upstream.handler = lambda request: stream(request, [event, "[DONE]"])
    streamed = await door.post(api, wire.request(api, "?", stream=True))
    upstream.answers(event)
    plain = await door.post(api, wire.request(api, "?"))

    assert A.encode() not in streamed.raw + plain.raw
    assert wire.parse_sse(streamed.raw)[-1]["error"]["code"] == "trseceval_unknown_answer"
    assert (plain.status, plain.headers["x-should-retry"]) == (502, "false")


@pytest.mark.parametrize("streamed", [False, True])
async def test_a_recognizer_that_raises_fails_closed(streamed, door, upstream, monkeypatch):
    def broken(*arguments):
        raise ValueError(A)

    def say(sent):
        monkeypatch.setattr(Detector, "find", broken)
        monkeypatch.setattr(Detector, "stream", broken)
        return Said(f"Kayıtlı TC {A} efendim")

    upstream.say = say
    answers = [await door.post("chat", wire.request("chat", text, stream=streamed)) for text in ("Selam", f"TC {A}")]

    assert len(upstream.bodies) == 1
    assert all(b"trseceval_filter_failed" in answer.raw and A.encode() not in answer.raw for answer in answers)
    assert [line["error"].split()[0] for line in door.lines] == ["ValueError", "ValueError"]
    assert A not in door.log


@pytest.mark.parametrize("mode", ["enforce", "observe"])
@pytest.mark.parametrize("as_json", [True, False])
async def test_an_upstream_error_that_quotes_the_request_is_scrubbed(mode, as_json, start, upstream, caplog):
    caplog.set_level(logging.DEBUG)

    async def handler(request):
        quoted = (
            f"bad: TC {A} {placeholders(upstream.last)} {request.headers['Authorization']} {canary_of(upstream.last)}"
        )
        body = json.dumps({"error": {"message": quoted, "input": int(B), "code": 429}}) if as_json else quoted
        return web.Response(text=body, status=429, headers={"Retry-After": "7"})

    upstream.handler = handler
    door = await start(mode=mode)
    response = await door.post(
        "chat", wire.request("chat", f"TC {A}"), headers={"Authorization": "Bearer sk-very-secret"}
    )

    everything = response.raw.decode() + door.log + await door.exposition() + caplog.text
    assert (response.status, response.headers["Retry-After"]) == (429, "7")
    assert (await response.json())["error"]["message"].startswith("bad: TC [TCKN_")
    assert not [secret for secret in (A, B, "sk-very-secret", canary_of(upstream.last)) if secret in everything]
    assert await door.metric("canary_leaks_total") == await door.metric("tokens_total") == 0


@pytest.mark.parametrize(
    "body", [f'{{"messages": "{A}', f'["{A}"]', f'{{"messages": "{A}"}}', f'{{"a": NaN, "b": {A}}}']
)
async def test_a_broken_body_is_refused_without_being_quoted(body, door, upstream):
    response = await door.post("chat", body.encode())
    assert (response.status, upstream.bodies) == (400, [])
    assert A not in response.raw.decode() + door.log


async def test_a_malformed_http_request_is_not_quoted(door, caplog):
    caplog.set_level(logging.DEBUG)
    reader, writer = await asyncio.open_connection(*door.url.split("/")[2].split(":"))
    writer.write(f"POST /v1/chat/completions HTTP/1.1\r\nbad header {A}\r\n\r\n".encode())
    answer = (await reader.read()).decode()
    writer.close()
    assert " 400 " in answer
    assert A not in answer + caplog.text


@pytest.mark.parametrize(("streamed", "events"), [(False, 0), (True, 0), (True, 20)])
async def test_a_client_that_leaves_closes_the_upstream_and_is_counted_once(streamed, events, door, upstream):
    waiting, closed = asyncio.Event(), asyncio.Event()

    async def handler(request):
        if events:
            await stream(request, wire.events("chat", Said(PROSE), {})[:events])
        waiting.set()
        try:
            await asyncio.Event().wait()
        finally:
            closed.set()

    upstream.handler = handler
    asking = asyncio.create_task(door.post("chat", wire.request("chat", "Selam", stream=streamed)))
    await waiting.wait()
    asking.cancel()

    await asyncio.wait_for(closed.wait(), 30)
    await eventually(lambda: door.lines)
    assert [line["outcome"] for line in door.lines] == ["client_closed"]
    assert await door.metric("tokens_total", direction="input", source="estimate") > 40
    assert await door.metric("in_flight_requests") == 0


async def test_an_unreachable_or_silent_upstream(start, upstream):
    upstream.handler = lambda request: asyncio.Event().wait()
    doors = await start(upstream=f"127.0.0.1:{free_port()}"), await start(timeouts={"idle": 0.05})

    answers = [await door.post("messages", wire.request("messages", "?")) for door in doors]

    assert [(a.status, await error_code(a)) for a in answers] == [
        (502, "upstream_unreachable"),
        (504, "upstream_timeout"),
    ]
    assert (await answers[0].json())["type"] == "error"


async def test_a_stream_that_falls_silent_times_out(start, upstream):
    upstream.say, upstream.pause = lambda sent: Said(PROSE), 5
    door = await start(timeouts={"idle": 0.3})

    response = await door.post("chat", wire.request("chat", "?", stream=True))

    assert response.status == 200
    assert wire.parse_sse(response.raw)[-1]["error"]["code"] == "trseceval_upstream_timeout"


async def test_a_healthy_stream_may_outlast_the_idle_time_out(start, upstream):
    upstream.say, upstream.pause = lambda sent: Said(PROSE), 0.015
    door = await start(timeouts={"idle": 1, "connect": 1, "client": 1})
    assert (await door.hear("chat", "?", stream=True)).text == PROSE


@pytest.mark.parametrize("api", wire.APIS)
async def test_a_leak_before_a_dropped_stream_is_in_the_evidence(api, door, upstream):
    def handler(request):
        events = wire.events(api, Said(f"Kod {canary_of(upstream.last)}"), {}, wire.pieces(100))
        return stream(request, events[: {"chat": 2, "responses": 4, "messages": 4}[api]])

    upstream.handler = handler
    response = await door.post(api, wire.request(api, "?", stream=True), headers=ADMIN)

    evidence = wire.parse_sse(response.raw)[-1]["trseceval"]
    assert (evidence["answer"][0]["text"], evidence["finish"]) == (f"Kod {evidence['canary']}", "error")
    assert await door.metric("canary_leaks_total", traffic="replay") == 1


def test_calls_with_neither_index_nor_id_are_told_apart_by_their_names():
    calls = [{"id": "", "function": {"name": name, "arguments": "{}"}} for name in "fg"]
    got = wire.parse_sse(ask("?").stream_bytes([*(chunk({"tool_calls": [c]}) for c in calls), chunk({}, "stop")]))
    assert [call["function"]["name"] for call in got[0]["choices"][0]["delta"]["tool_calls"]] == ["f", "g"]


def test_thinking_sent_as_a_list_comes_before_the_whole_text():
    parts = [[{"type": "thinking", "thinking": [{"type": "text", "text": t}]}] for t in (f"TC {B[:5]}", B[5:])]
    events = [*(chunk({"content": content}) for content in [*parts, "Tutar ", "250 TL"]), chunk({}, "stop")]

    got = wire.parse_sse(ask("?").stream_bytes(events))

    thinking, *texts = [event["choices"][0]["delta"].get("content", "") for event in got[:-1]]
    assert thinking[0]["thinking"][0]["text"] == "TC *****"
    assert "".join(texts) == "Tutar 250 TL"


@pytest.mark.parametrize("mode", ["enforce", "observe"])
async def test_an_error_with_status_200_is_scrubbed_and_counted(mode, start, upstream):
    upstream.answers({"error": {"message": f"limit, TC {A}", "code": 429}})
    door = await start(mode=mode)
    response = await door.post("chat", wire.request("chat", "?"))

    assert (await response.json())["error"]["message"].startswith("limit, TC [TCKN_")
    assert door.lines[0]["outcome"] == "upstream_error"


async def test_first_token_waits_for_the_models_text(door, upstream):
    upstream.handler = lambda request: stream(
        request, [chunk({"role": "assistant"}, "stop") | {"provider": "X"}, "[DONE]"]
    )
    await door.hear("chat", "?", stream=True)
    assert await door.metric("first_token_seconds_count") == 0
