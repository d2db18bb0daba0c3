"""Moderations, compaction, stored responses and conversations, through the OpenAI SDK."""

import json

import openai
import pytest
from aiohttp import web

from tests.proxy import wire
from tests.proxy.conftest import stream
from tests.proxy.dialects.scripted import answer_with, message
from tests.proxy.offline import NOTICE, canary_of, placeholders
from tests.proxy.wire import A, B, Said

RESULT = {"type": "function_call_output", "call_id": "c", "output": f"teslim alan TC {B}"}
HISTORY = [message("developer", wire.SYSTEM), message("user", f"TC {A}"), RESULT]


def client(door):
    return openai.AsyncOpenAI(base_url=door.url, api_key="sk-caller-key", max_retries=0)


def as_stored(items):
    def parts(item):
        return {"type": "message", "content": [{"type": "input_text", "text": item["content"]}]}

    return [item | {"id": f"item_{at}"} | (parts(item) if "role" in item else {}) for at, item in enumerate(items)]


def assert_nothing_raw_went_up(upstream):
    assert not any(value.encode() in body for body in upstream.bodies for value in (A, B))


async def test_a_moderation_is_masked(door, upstream):
    upstream.answers({"id": "modr", "results": [{"flagged": True}]})
    async with client(door) as gpt:
        for given in (f"TC {A}", [f"TC {A}"], [{"type": "text", "text": f"TC {A}"}]):
            assert (await gpt.moderations.create(input=given)).results[0].flagged
    assert_nothing_raw_went_up(upstream)


@pytest.mark.parametrize("mode", ["enforce", "observe"])
async def test_what_a_compaction_retains_comes_back_as_it_was_sent(mode, start, upstream):
    summary = {"type": "compaction", "id": "cmp", "encrypted_content": "gAAAA"}
    answer_with(upstream, lambda sent: {"id": "c", "output": [*as_stored(sent["input"]), summary]})

    async with client(await start(mode=mode)) as gpt:
        compacted = await gpt.responses.compact(model="m", input=HISTORY)

    assert compacted.to_dict(warnings=False)["output"] == [*as_stored(HISTORY), summary]
    assert canary_of(upstream.last)
    assert (A.encode() in upstream.bodies[0]) == (mode == "observe")


async def test_a_stored_response_is_read_as_it_was_delivered(door, upstream):
    upstream.say = lambda sent: Said(f"{placeholders(sent)[0]} ve TC {B}")
    async with client(door) as gpt:
        created = await gpt.responses.create(**wire.request("responses", f"TC {A}"))
        stored = wire.whole("responses", upstream.say(upstream.last), upstream.last)
        upstream.answers(stored)
        plain = [await gpt.responses.retrieve("r1"), await gpt.responses.cancel("r1")]
        upstream.handler = lambda request: stream(request, wire.response_events(stored, wire.pieces(3)))
        events = [event async for event in await gpt.responses.retrieve("r1", stream=True)]
        with pytest.raises(openai.BadRequestError, match="starting_after"):
            await gpt.responses.retrieve("r1", stream=True, starting_after=5)
        with pytest.raises(openai.BadRequestError, match="does not hold"):
            await gpt.responses.retrieve("r0")

    assert A in created.output_text
    for read in (*plain, events[-1].response):
        assert (read.output_text, read.instructions) == (created.output_text, wire.SYSTEM)
    assert await door.metric("tokens_total") == 100


async def test_a_conversation_is_masked_and_read_back_without_its_canary(door, upstream):
    items, conversation = [], {"id": "conv_1", "object": "conversation"}

    async def handler(request):
        sent = json.loads(upstream.bodies[-1] or "{}")
        items.extend(added := as_stored(sent.get("items", [])))
        if request.path.endswith("/items"):
            return web.json_response({"object": "list", "data": added or items, "has_more": False})
        if request.path.endswith("/item_0"):
            return web.json_response(items[0])
        return web.json_response(conversation | {"metadata": sent.get("metadata")})

    upstream.handler = handler
    async with client(door) as gpt:
        created = await gpt.conversations.create(items=HISTORY[:2], metadata={"tc": A})
        added = await gpt.conversations.items.create(created.id, items=[RESULT])
        canary = canary_of(items)
        items += wire.whole("responses", Said(f"TC {placeholders(items)[0]}", arguments=f'["{canary}"]'), {})["output"]
        listed = (await gpt.conversations.items.list(created.id)).to_dict(warnings=False)["data"]
        prompt = await gpt.conversations.items.retrieve("item_0", conversation_id=created.id)
        await gpt.conversations.delete("one that the gateway has lost")

    assert (created.metadata, added.data[0].output) == ({"tc": A}, RESULT["output"])
    texts = [item["content"][0]["text"] for item in listed if "content" in item]
    assert texts[:3] == [prompt.content[0].text, f"TC {A}", f"TC {A}"]
    assert (texts[0], texts[3]) == (wire.SYSTEM, NOTICE)
    assert not any(secret in json.dumps(listed) for secret in (canary, B))
    assert upstream.requests[-1].method == "DELETE"
    assert_nothing_raw_went_up(upstream)
