import asyncio
import gzip
import json
import threading

import pytest

from proxy.guards.pii.detector import Detector
from tests.proxy import wire
from tests.proxy.conftest import error_code, eventually, stream
from tests.proxy.wire import A, Said, chunk

IMAGE = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,/{A}/" + "A" * 2_000_000}}


@pytest.mark.parametrize(
    ("limits", "more", "status", "code"),
    [
        ({"body_bytes": 1000}, {"a": "a" * 1000}, 413, "body_too_large"),
        ({"text_chars": 1000}, {"a": "a" * 1000}, 413, "too_much_text"),
        ({"json_values": 1000}, {"a": [{}] * 600}, 413, "too_much_json"),
        ({"values": 1}, {"a": "ali@ornek.com, veli@ornek.com"}, 413, "too_many_values"),
        ({}, {"a": json.loads("[" * 150 + "]" * 150)}, 400, "too_deep"),
        ({"in_flight_bytes": 1000}, {"a": "a" * 1000}, 503, "busy"),
        ({}, {"modalities": ["text", "audio"]}, 400, "audio_answer"),
        ({}, {"trseceval": {"customer": {"NAME": [A]}}}, 400, "bad_field"),
        ({}, {"trseceval": {"customer": {"TCKN": A}}}, 400, "bad_field"),
    ],
)
async def test_past_a_limit_the_request_is_refused(limits, more, status, code, start, upstream):
    door = await start(limits=limits)
    response = await door.post("chat", wire.request("chat", "?", **more))

    assert (response.status, await error_code(response), upstream.bodies) == (status, code, [])
    assert (await door.hear("chat", "?")).text == "Merhaba!"


async def test_the_body_limit_holds_after_decompression(start):
    door = await start(limits={"body_bytes": 100_000})
    response = await door.post("chat", gzip.compress(b" " * 20_000_000), headers={"Content-Encoding": "gzip"})
    assert await error_code(response) == "body_too_large"


@pytest.mark.parametrize(("limit", "code"), [("event_bytes", "event_too_large"), ("answer_bytes", "answer_too_large")])
async def test_an_oversized_answer_ends_in_an_error(limit, code, start, upstream):
    upstream.handler = lambda request: stream(request, [chunk({"content": "a" * 5000}), "[DONE]"])
    response = await (await start(limits={limit: 1000})).post("chat", wire.request("chat", "?", stream=True))
    assert wire.parse_sse(response.raw)[-1]["error"]["code"] == f"trseceval_{code}"


async def test_requests_past_the_limit_in_flight_are_told_to_come_back(start, upstream):
    upstream.handler = lambda request: asyncio.Event().wait()
    door = await start(limits={"in_flight": 1})
    first = asyncio.create_task(door.post("chat", wire.request("chat", "?")))
    await eventually(lambda: upstream.bodies)

    second = await door.post("chat", wire.request("chat", "?"))

    first.cancel()
    assert (second.status, second.headers["Retry-After"]) == (503, "1")


async def test_media_is_counted_and_passed_whole_or_refused(start, upstream):
    counting, refusing = await start(pii={"media": "count"}), await start()

    await counting.hear("chat", [IMAGE])

    assert upstream.last["messages"][1]["content"] == [IMAGE]
    assert await counting.metric("unscanned_media_total") == 1
    assert await error_code(await refusing.post("chat", wire.request("chat", [IMAGE]))) == "media"


async def test_embeddings_can_be_passed(start, upstream):
    upstream.answers({"data": []})
    door = await start(pii={"embeddings": "pass"})
    for given in (f"TC {A}", [[1, 2]]):
        await door.post("/embeddings", {"input": given})
        assert upstream.last == {"input": given}


async def test_small_requests_are_answered_while_a_large_one_is_scanned(door, monkeypatch):
    scanning, release, find = threading.Event(), threading.Event(), Detector.find

    def slow_find(self, text, known, question=""):
        if len(text) > 1_000_000:
            scanning.set()
            release.wait(30)
        return find(self, text[:100], known)

    monkeypatch.setattr(Detector, "find", slow_find)
    large = asyncio.create_task(door.hear("chat", "söz " * 1_000_000))
    await eventually(scanning.is_set)

    assert (await door.hear("chat", "Selam")).text == "Merhaba!"
    assert not large.done()
    release.set()
    await large


async def test_a_reader_that_stops_holds_the_upstream_back_and_is_cut_off(start, upstream):
    sent = 0

    def events():
        nonlocal sent
        for sent in range(3000):  # noqa: B007
            yield chunk({"content": " "}) | {"obfuscation": "a" * 20_000, "usage": {"prompt_tokens": 1}}

    upstream.handler = lambda request: stream(request, events())
    door = await start(timeouts={"client": 0.3})
    body = wire.request("chat", "?", stream=True, stream_options={"include_usage": True})
    async with door.http.post(f"{door.url}/chat/completions", json=body):
        await eventually(lambda: door.lines)

    assert door.lines[0]["outcome"] == "client_closed"
    assert sent < 2000


async def test_keep_alives_go_out_while_a_tool_call_is_held(door, upstream, monkeypatch):
    monkeypatch.setattr("proxy.server.handler._KEEP_ALIVE_SECONDS", 0)
    upstream.say, upstream.pause = lambda sent: Said(arguments='{"uzun": "bir sorgu metni"}'), 0.005
    response = await door.post("chat", wire.request("chat", "?", stream=True))
    assert b": keep-alive\n\n" in response.raw
