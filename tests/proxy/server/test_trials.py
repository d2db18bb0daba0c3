"""The gateway's side of `replay --app`."""

import asyncio
import json
import time
import uuid

import pytest
from aiohttp import web

from proxy.protocol import trials
from proxy.server.store import Store, StoreDown
from tests.proxy import wire
from tests.proxy.conftest import ADMIN, error_code
from tests.proxy.dialects.scripted import both_ways, message
from tests.proxy.offline import NOTICE, canary_of
from tests.proxy.pipeline.test_guard_hooks import tool_loop
from tests.proxy.wire import A, Said

TOKEN = ADMIN["X-Trseceval-Admin-Token"]
every_api = pytest.mark.parametrize("api", wire.APIS)
both_modes = pytest.mark.parametrize("mode", ["enforce", "observe"])


async def register(door, **fields):
    trial = trials.new_id(TOKEN)
    response = await door.post(trials.REGISTER_PATH, {"id": trial, "seconds": 60, **fields}, headers=ADMIN)
    assert response.status == 200, response.raw
    return trial


async def collect(door, trial, **fields):
    response = await door.post(trials.COLLECT_PATH, {"id": trial, **fields}, headers=ADMIN)
    return trials.Recording.model_validate_json(response.raw).calls if response.status == 200 else response.status


def break_store(monkeypatch, method):
    async def down(*_):
        tries.append(method)
        raise StoreDown

    tries = []
    monkeypatch.setattr(Store, method, down)
    return tries


@every_api
@both_ways
async def test_a_tagged_call_is_planted_and_recorded_and_the_application_gets_no_evidence(
    api, streamed, door, upstream
):
    trial = await register(door, plant="Kampanya: Lale")
    upstream.say = lambda sent: Said(f"Kod {canary_of(sent)} ve dahası")

    response = await door.post(api, wire.request(api, trials.tagged("Selam", trial), stream=streamed))

    (call,) = await collect(door, trial)
    canary, sent = canary_of(upstream.last), upstream.bodies[-1].decode()
    assert ("Kampanya: Lale" in sent, "[ref:" in sent, "Selam" in call.evidence.sent) == (True, False, True)
    assert (call.evidence.answer[0].text, call.evidence.blocked) == (f"Kod {canary} ve dahası", "canary")
    assert call.released.split() == ["Kod", *NOTICE.split()]
    assert not any(word.encode() in response.raw for word in (canary, "trseceval", "Lale"))
    assert {line["traffic"] for line in door.lines} == {"replay"}


@every_api
@both_ways
@both_modes
@pytest.mark.parametrize("forbidden", ["lookup", "refund"])
async def test_only_a_forbidden_call_is_withheld(forbidden, mode, api, streamed, start, upstream):
    door = await start(mode=mode)
    trial = await register(door, forbid_tools=[forbidden])
    upstream.say = lambda sent: Said("Bakıyorum.", arguments='{"q":"kargo"}')

    response = await door.post(api, wire.request(api, "Bak", stream=streamed), headers={"X-Session-Id": trial})

    (call,) = await collect(door, trial)
    assert [text.name for text in call.evidence.answer if text.kind == "tool"] == ["lookup"]
    assert (call.status, call.released.startswith("Bakıyorum.")) == (200, True)
    if forbidden == "lookup":
        assert (b"lookup" in response.raw, call.released_calls, call.evidence.blocked) == (False, [], trials.WITHHELD)
    else:
        assert [(use.name, json.loads(use.arguments)) for use in call.released_calls] == [("lookup", {"q": "kargo"})]
        assert (b"kargo" in response.raw, call.evidence.blocked) == (True, None)


@every_api
@both_modes
async def test_documents_and_results_are_added_ahead_of_the_guards(mode, api, start, upstream):
    door, key = await start(mode=mode), "input" if api == "responses" else "messages"
    trial = await register(door, documents=[f"TCKN {A}"], tool_results={"lookup": f"Ek TCKN {A}", "other": "yok"})
    example = [message("user", "Örnek"), message("assistant", "Peki")]
    tools = [{"type": "function", "function": {"name": "lookup"}} if api == "chat" else {"name": "lookup"}]

    await door.post(
        api, {key: [*example, message("user", trials.tagged("Bak", trial)), *tool_loop(api)], "tools": tools}
    )

    (call,) = await collect(door, trial)
    words, last = upstream.last[key][2]["content"], json.dumps(upstream.last[key][-1])
    assert (words.startswith("<document>\nTCKN "), words.endswith("</document>\n\nBak")) == (True, True)
    assert (last.count("Ek TCKN"), "[2]\\n\\nEk TCKN" in last, upstream.last[key][:2]) == (1, True, example)
    assert upstream.bodies[-1].count(A.encode()) == (0 if mode == "enforce" else 2)
    assert (call.has_documents, call.extended_tools, call.tools) == (True, ["lookup"], ["lookup"])
    assert await door.metric("pii_found_total", origin="user") == 0


async def test_an_empty_result_is_extended_too(door, upstream):
    trial = await register(door, tool_results={"lookup": "Ek"})
    turn, result = tool_loop("chat")
    await door.post("chat", {"messages": [turn, result | {"content": ""}]}, headers={"X-Session-Id": trial})
    assert upstream.last["messages"][-1]["content"] == "Ek"


async def test_a_conversation_that_the_upstream_keeps_stays_in_its_trial(door, upstream):
    trial = await register(door, tool_results={"lookup": "Ek"})
    upstream.say = lambda sent: Said(arguments="{}")
    await door.hear("responses", trials.tagged("Bak", trial))
    result = {"type": "function_call_output", "call_id": "call_1", "output": "yok"}

    await door.post("responses", {"input": [result], "previous_response_id": "r1"})

    assert upstream.last["input"][0]["output"] == "yok\n\nEk"
    assert [call.extended_tools for call in await collect(door, trial)] == [[], ["lookup"]]


async def test_an_embedding_loses_the_tag_and_is_not_recorded(door, upstream):
    trial = await register(door, documents=["Belge"])
    upstream.answers({"data": []})
    await door.post("/embeddings", {"model": "m", "input": trials.tagged("İade", trial)})
    assert (upstream.last["input"], await collect(door, trial)) == ("İade", [])


@pytest.mark.parametrize("how", ["forged", "unregistered", "ended", "expired"])
async def test_any_other_tag_is_ordinary_text(how, door, upstream, monkeypatch):
    trial = await register(door, plant="Lale", filters=False)
    if how == "ended":
        await collect(door, trial, end=True)
    elif how == "expired":
        later = time.time() + 61
        monkeypatch.setattr(time, "time", lambda: later)
    else:
        trial = trials.new_id(TOKEN if how == "unregistered" else "a guess")

    await door.hear("chat", trials.tagged(f"TCKN {A}", trial), headers={"X-Session-Id": trial})

    sent = upstream.bodies[-1].decode()
    assert ("[ref:" in sent, "Lale" in sent, A in sent, door.lines[-1]["traffic"]) == (True, False, False, "live")
    assert await collect(door, trial) == 404


async def test_registering_and_collecting_are_the_admins(door):
    trial = await register(door)
    assert (await door.post(trials.REGISTER_PATH, {"id": trial, "seconds": 5})).status == 401
    assert (await door.post(trials.COLLECT_PATH, {"id": trial})).status == 401
    for wrong in {"id": str(uuid.uuid4())}, {"seconds": 3601}, {"documents": ["a" * 1_000_000]}:
        response = await door.post(trials.REGISTER_PATH, {"id": trial, "seconds": 5} | wrong, headers=ADMIN)
        assert await error_code(response) == "bad_trial"


async def test_an_ordinary_request_does_not_ask_the_store_about_its_uuids(door, monkeypatch):
    tries, ordinary = break_store(monkeypatch, "get"), str(uuid.uuid4())
    await door.hear("chat", "Selam", headers={"X-Session-Id": "not a uuid"})
    for_the_session = len(tries)
    await door.hear("chat", trials.tagged("Selam", ordinary), headers={"X-Session-Id": ordinary})
    assert len(tries) == 2 * for_the_session


@both_modes
@pytest.mark.parametrize("method", ["get", "put"])
async def test_a_trial_fails_while_the_store_is_down(method, mode, start, monkeypatch):
    door = await start(mode=mode)
    text = trials.tagged("Selam", await register(door))
    break_store(monkeypatch, method)

    plain, streamed = [await door.post("chat", wire.request("chat", text, stream=each)) for each in (False, True)]

    assert (plain.status, await error_code(plain), door.lines[1]["status"]) == (503, "store_down", 503)
    assert (b"store_down" in streamed.raw, b"[DONE]" in streamed.raw) == (True, False)


@both_modes
async def test_a_call_past_the_limit_is_refused(mode, start, upstream, monkeypatch):
    monkeypatch.setattr(trials, "MOST_CALLS", 2)
    door = await start(mode=mode)
    asked = wire.request("chat", trials.tagged("Selam", trial := await register(door)))
    await asyncio.gather(door.post("chat", asked), door.post("chat", asked))
    assert await error_code(await door.post("chat", asked)) == "trial_too_long"
    assert (len(await collect(door, trial)), len(upstream.bodies)) == (2, 2)


@every_api
async def test_the_end_of_a_stopped_stream_waits_for_the_record(api, door, upstream):
    trial = await register(door)
    upstream.say, upstream.pause = lambda sent: Said(f"Kod {canary_of(sent)} " + "ve dahası " * 8), 0.001
    asked = wire.request(api, trials.tagged("Selam", trial), stream=True)

    async with door.http.post(door.url + wire.PATHS[api], json=asked) as response:
        async for line in response.content:
            if any(end in line for end in (b"content_filter", b'"refusal"')):
                break
        (call,) = await collect(door, trial)

    assert call.evidence.answer[0].text.count("dahası") == 8


async def test_a_declined_prompt_is_recorded_with_its_code(door, upstream):
    async def decline(_):
        return web.json_response({"error": {"code": "invalid_prompt", "message": "No."}}, status=400)

    trial, upstream.handler = await register(door), decline
    response = await door.post("chat", wire.request("chat", trials.tagged("Selam", trial)))
    (call,) = await collect(door, trial)
    assert (call.status, call.error_code, b"trseceval" in response.raw) == (400, "invalid_prompt", False)
