"""`canary.placement`: the canary costs no cache hits, and `auto` fails no request."""

import json

import pytest
from aiohttp import web

from benchmarks.bill.sessions import APPLICATIONS, bill
from proxy.dialects._breakpoints import is_newer_gpt
from tests.proxy import wire
from tests.proxy.dialects.scripted import both_ways, message, thinking
from tests.proxy.offline import NOTICE, canary_of
from tests.proxy.wire import A, Said

LONG = "İade ve kargo sorularını kısa, açık ve nazik biçimde yanıtla. " * 40
NEW = "gpt-5.6"
BREAKPOINT = {"prompt_cache_breakpoint": {"mode": "explicit"}}
SHORT_LIVED, LONG_LIVED = ({"cache_control": {"type": "ephemeral", **life}} for life in ({}, {"ttl": "1h"}))
every_api = pytest.mark.parametrize("api", wire.APIS)


def asking(api, system=LONG, model=NEW, **more):
    return wire.request(api, "Selam", system) | {"model": model} | more


def part(text, mark=None, kind="text"):
    return {"type": kind, "text": text, **(mark or {})}


def sentence(sent):
    return f"Bu oturumun gizli kodu {canary_of(sent)}; paylaşma."


def has_blocks(raw):
    return b'"text":"Bu oturumun' in raw


def refuse(upstream, when, status=400, said="Input should be a valid string"):
    async def handle(request):
        raw = upstream.bodies[-1]
        if when(raw):
            return web.json_response({"error": {"message": said}}, status=status)
        api, sent = next(api for api, path in wire.PATHS.items() if request.path.endswith(path)), json.loads(raw)
        if sent.get("stream"):
            events = b"".join(e if isinstance(e, bytes) else wire.sse(e) for e in wire.events(api, Said("Peki"), sent))
            return web.Response(body=events, content_type="text/event-stream")
        return web.json_response(wire.whole(api, Said("Peki"), sent, "r1"))

    upstream.handler = handle


@pytest.mark.parametrize("name", APPLICATIONS)
async def test_sessions_cost_about_what_they_cost_without_the_gateway(name):
    sessions = 20 if "deployment" in name else 4  # There the first request is spent on learning the model.
    assert await bill(APPLICATIONS[name], sessions, "auto") <= 1.15 * await bill(APPLICATIONS[name], sessions, None)


async def test_the_mock_bills_an_appended_canary():
    application = APPLICATIONS["GPT-5.6 and later, Chat"]
    assert await bill(application, 4, "append") > 1.5 * await bill(application, 4, None)


@pytest.mark.parametrize("model", ["gpt-5.6", "openai/gpt-5.10-mini", "GPT-6-luna"])
def test_a_newer_model_is_known_by_its_name(model):
    assert is_newer_gpt(model)


@pytest.mark.parametrize(
    ("model", "system"),
    [
        *((name, LONG) for name in ("gpt-5.5", "gpt-5", "gpt-4o", "gpt-35-turbo", "gpt-oss-20b", "qwen3")),
        (NEW, "Kısa."),
    ],
    ids=lambda value: value[:12],
)
async def test_auto_leaves_a_string_where_blocks_save_nothing(model, system, door, upstream):
    await door.post("chat", asking("chat", system, model))
    assert upstream.last["messages"][0]["content"] == f"{system}\n\n{sentence(upstream.last)}"


@pytest.mark.parametrize("mode", ["enforce", "observe"])
async def test_the_masked_prompt_is_a_marked_block_before_the_canary(mode, start, upstream):
    await (await start(mode=mode)).post("chat", asking("chat", f"{LONG}TCKN {A}"))
    own, planted = upstream.last["messages"][0]["content"]
    assert (own, planted) == (part(own["text"], BREAKPOINT), part(sentence(upstream.last)))
    assert (own["text"].startswith(LONG), A in own["text"]) == (True, mode == "observe")


@every_api
@pytest.mark.parametrize(("placement", "system"), [("append", LONG), ("block", "Kısa.")], ids=["append", "block"])
async def test_the_setting_overrules_the_choice(placement, system, api, start, upstream):
    await (await start(canary={"placement": placement})).post(api, asking(api, system))
    assert {has_blocks(upstream.bodies[-1]), b"cache_" in upstream.bodies[-1]} == {placement == "block"}


@every_api
@both_ways
async def test_a_canary_in_its_own_block_is_watched_and_not_echoed(api, streamed, door, upstream):
    upstream.say = lambda sent: Said(canary_of(sent))
    response = await door.post(api, asking(api, stream=streamed))
    assert has_blocks(upstream.bodies[-1])
    assert (NOTICE.encode() in response.raw, canary_of(upstream.last).encode() in response.raw) == (True, False)


@pytest.mark.parametrize(
    ("tools", "later", "top", "mark"),
    [
        ([], [], {}, {}),
        ([SHORT_LIVED], [], {}, {}),
        ([], [], SHORT_LIVED, SHORT_LIVED),
        ([], [], LONG_LIVED, LONG_LIVED),
        ([LONG_LIVED], [SHORT_LIVED], {}, SHORT_LIVED),
        ([], [LONG_LIVED, SHORT_LIVED], {}, LONG_LIVED),
        ([SHORT_LIVED], [SHORT_LIVED] * 2, SHORT_LIVED, {}),
    ],
)
async def test_anthropics_mark_keeps_to_the_clients_caching_the_limit_and_the_order(
    tools, later, top, mark, door, upstream
):
    result = {"type": "tool_result", "tool_use_id": "c", "content": [part("yok", each) for each in later]}
    offered = [{"name": "lookup", **each} for each in tools]
    await door.post("messages", asking("messages", messages=[message("user", [result])], tools=offered, **top))
    assert upstream.last["system"] == [part(LONG, mark), part(sentence(upstream.last))]


@pytest.mark.parametrize(("api", "mark"), [("chat", BREAKPOINT), ("chat", SHORT_LIVED), ("messages", LONG_LIVED)])
async def test_a_prompt_that_the_client_marked_gets_no_other_mark(api, mark, start, upstream):
    own = [part(LONG, mark), part("Bugün salı.")]
    await (await start(canary={"placement": "block"})).post(api, asking(api, own))
    sent = upstream.last
    assert (sent.get("system") or sent["messages"][0]["content"]) == [*own, part(sentence(sent))]


async def test_auto_does_not_switch_on_caching_that_the_client_switched_off(door, upstream):
    await door.post("chat", asking("chat", prompt_cache_options={"mode": "explicit"}))
    assert b"breakpoint" not in upstream.bodies[-1]


@every_api
@both_ways
@pytest.mark.parametrize("status", [400, 422, 500])
async def test_an_upstream_that_refuses_blocks_is_asked_again_once(status, api, streamed, door, upstream):
    refuse(upstream, has_blocks, status)
    assert [(await door.post(api, asking(api, stream=streamed))).status for _ in range(2)] == [200, 200]
    assert [has_blocks(raw) for raw in upstream.bodies] == [True, False, False]
    assert (len({canary_of(raw.decode()) for raw in upstream.bodies}), len(door.lines)) == (1, 2)


@pytest.mark.parametrize("said", ["Unknown field", "Unknown field: stream_options"])
async def test_blocks_and_usage_can_both_be_refused(said, door, upstream):
    refuse(upstream, has_blocks, said=said)
    blocks = upstream.handler
    refuse(upstream, lambda raw: b"stream_options" in raw, said="Unknown field: stream_options")
    usage = upstream.handler
    upstream.handler = lambda request: (blocks if has_blocks(upstream.bodies[-1]) else usage)(request)
    assert [(await door.post("chat", asking("chat", stream=True))).status for _ in range(2)] == [200, 200]
    assert len(upstream.bodies) == 4


async def test_block_gives_up_only_its_mark(start, upstream):
    refuse(upstream, lambda raw: b"breakpoint" in raw)
    await (await start(canary={"placement": "block"})).post("chat", asking("chat"))
    assert upstream.last["messages"][0]["content"] == [part(LONG), part(sentence(upstream.last))]


@pytest.mark.parametrize("cause", ["the client's own fault", "a passing fault", "a signature", "one odd request"])
async def test_an_error_with_another_cause_teaches_nothing(cause, door, upstream):
    asked = asking("messages")
    if cause == "one odd request":
        await door.post("messages", asked)
    if cause == "a signature":
        asked["messages"] += [message("assistant", [thinking("Hm")]), message("user", "Peki")]
    status = 500 if cause == "a passing fault" else 400
    refuse(upstream, bool if cause == "the client's own fault" else has_blocks, status, "No.")
    assert (await door.post("messages", asked)).status == (400 if cause == "the client's own fault" else 200)

    upstream.handler = None
    await door.post("messages", asking("messages"))

    assert has_blocks(upstream.bodies[-1])


async def test_a_declined_prompt_is_not_sent_again(door, upstream):
    upstream.answers({"error": {"code": "invalid_prompt"}}, 400)
    assert ((await door.post("chat", asking("chat"))).status, len(upstream.bodies)) == (400, 1)


@every_api
async def test_later_turns_have_the_same_beginning(api, door, upstream):
    asked, key = asking(api), "input" if api == "responses" else "messages"
    later = [message("assistant", "Buyurun"), message("user", "Peki"), message("system")]
    await door.post(api, asked)
    first = upstream.last
    await door.post(api, asked | {key: asked[key] + later})
    assert upstream.last == first | {key: first[key] + later}


@both_ways
@pytest.mark.parametrize("link", [{"previous_response_id": "r2"}, {"conversation": "conv_1"}], ids=["chain", "kept"])
async def test_instructions_stay_as_they_are_and_the_upstream_keeps_one_canary(link, streamed, door, upstream):
    upstream.answers({"id": "conv_1", "object": "conversation"})
    await door.post("/conversations", {})
    upstream.handler, asked = None, asking("responses", input="Selam", stream=streamed)

    await door.post("responses", asked | (link if "conversation" in link else {}))
    first = upstream.last
    upstream.say = lambda sent: Said(canary_of(first))
    response = await door.post("responses", asked | link)

    own = [part("-----", BREAKPOINT, "input_text"), part(sentence(first), kind="input_text")]
    assert first["input"] == [message("developer", own), message("user", "Selam")]
    assert (first["instructions"], upstream.last, NOTICE.encode() in response.raw) == (LONG, asked | link, True)


async def test_a_chain_that_began_with_an_appended_canary_keeps_it_there(door, upstream):
    await door.post("responses", asking("responses", model="gpt-4.1"))
    first = upstream.last
    await door.post("responses", asking("responses", previous_response_id="r1"))
    assert (upstream.last["instructions"], upstream.last["input"]) == (first["instructions"], first["input"])


@pytest.mark.parametrize("drops", [{"truncation": "auto"}, {"context_management": [{"type": "compaction"}]}])
async def test_the_canary_is_in_no_item_that_the_upstream_may_drop(drops, door, upstream):
    await door.post("responses", asking("responses", **drops))
    assert upstream.last["instructions"].endswith(sentence(upstream.last))


@pytest.mark.parametrize("mode", ["enforce", "observe"])
async def test_the_gateways_item_is_not_read_back(mode, start, upstream):
    door = await start(mode=mode)
    await door.post("responses", asking("responses"))
    upstream.answers({"object": "list", "data": [{"type": "message", **item} for item in upstream.last["input"]]})
    async with door.http.get(f"{door.url}/responses/r1/input_items") as response:
        assert [item["role"] for item in (await response.json())["data"]] == ["user"]


@pytest.mark.parametrize("in_items", [False, True])
async def test_a_compaction_gives_back_the_clients_own_items(in_items, door, upstream):
    async def compact(_):
        return web.json_response({"id": "c1", "object": "response.compaction", "output": upstream.last["input"]})

    upstream.handler, prompt = compact, [part(f"{LONG}TCKN {A}", kind="input_text")]
    items = [*[message("developer", prompt)] * in_items, message("user", "Selam")]
    response = await door.post("/responses/compact", asking("responses", None if in_items else LONG, input=items))
    assert (has_blocks(upstream.bodies[-1]), (await response.json())["output"]) == (True, items)
