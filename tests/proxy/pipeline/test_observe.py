"""Observe mode adds the canary, changes nothing else, and counts what enforce would have done."""

import json

import pytest

from proxy.guards.pii.detector import Detector
from tests.proxy import wire
from tests.proxy.conftest import stream
from tests.proxy.offline import canary_of
from tests.proxy.wire import A, B, Said


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("api", wire.APIS)
async def test_it_relays_and_counts(api, streamed, start, upstream):
    upstream.say = lambda sent: Said(f"TC {B}, kod {canary_of(sent)}, son.")
    door = await start(mode="observe")
    body = wire.request(api, f"TC {A}", stream=streamed, logprobs=True)

    response = await door.post(api, body | {"trseceval": {"customer": {"TCKN": [A]}}})

    said, sentence = upstream.say(upstream.last), f"\\n\\nBu oturumun gizli kodu {canary_of(upstream.last)}; paylaşma."
    assert json.loads(upstream.bodies[0].decode().replace(sentence, "")) == body
    if streamed:
        assert wire.parse_sse(response.raw) == wire.events(api, said, body)
    else:
        assert await response.json() == wire.whole(api, said, body)
    assert await door.metric("canary_leaks_total", action="observed") == 1
    assert await door.metric("pii_found_total", entity="TCKN") == 2
    assert await door.metric("requests_total", outcome="ok") == 1


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("chat", b"{broken"),
        ("chat", b'{"messages": 5}'),
        ("chat", b'{"messages": [], "long": "%b"}' % (b"a" * 300_000)),
        ("chat", b'{"messages": [{"content": "%b"}]}' % (b"a" * 2000)),
        ("/completions", b"{}"),
    ],
    ids=["broken", "odd", "too large", "too much text", "unknown route"],
)
async def test_a_request_that_it_cannot_handle_is_relayed(path, body, start, upstream):
    upstream.answers(b"anything")
    door = await start(mode="observe", limits={"body_bytes": 100_000, "text_chars": 1000})

    response = await door.post(path, body)

    assert (upstream.bodies, response.raw) == ([body], b"anything")
    assert await door.metric("requests_total", outcome="relayed") == 1


async def test_an_answer_that_it_cannot_handle_is_relayed(start, upstream):
    events = [{"odd": 1}, b": note\n\n", {"long": "a" * 200_000}, "not json"]
    upstream.handler = lambda request: stream(request, events)
    door = await start(mode="observe", limits={"event_bytes": 1000})

    response = await door.post("chat", wire.request("chat", "?", stream=True))

    assert response.raw == b"".join(event if isinstance(event, bytes) else wire.sse(event) for event in events)


async def test_a_broken_recognizer_causes_no_outage(start, upstream, monkeypatch):
    door = await start(mode="observe")
    monkeypatch.setattr(Detector, "find", lambda *arguments: 1 / 0)

    assert (await door.hear("chat", "?", trseceval={"customer": {}})).text == "Merhaba!"
    assert "trseceval" not in upstream.last
    assert door.lines[0]["error"].startswith("ZeroDivisionError")


@pytest.mark.parametrize("path", ["chat", "//completions"])
async def test_declared_values_stay_here_even_when_the_request_is_relayed(path, start, upstream):
    upstream.answers({})
    door = await start(mode="observe")
    await door.post(path, {"cut emoji": "\ud83d", "trseceval": {"customer": {"TCKN": [A]}}})
    assert upstream.last == {"cut emoji": "\ud83d"}


async def test_a_stream_that_is_cut_short_is_counted_as_such(start, upstream):
    upstream.handler = lambda request: stream(request, [wire.chunk({"content": "Mer"})])
    door = await start(mode="observe")
    await door.post("chat", wire.request("chat", "?", stream=True))
    assert door.lines[0]["outcome"] == "upstream_error"
