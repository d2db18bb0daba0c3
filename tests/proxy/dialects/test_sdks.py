"""The official SDKs, with only their base URL changed."""

import json

import anthropic
import openai
import pytest

from tests.proxy import wire
from tests.proxy.conftest import stream
from tests.proxy.offline import NOTICE, canary_of, placeholders
from tests.proxy.wire import A, B, Said

QUESTION = f"TC kimlik numaram {A}, siparişim nerede?"
SCHEMA = {"type": "object", "properties": {"tc": {"type": "string"}}}
both_ways = pytest.mark.parametrize("streamed", [False, True])


@pytest.fixture
async def gpt(door):
    async with openai.AsyncOpenAI(base_url=door.url, api_key="sk-caller-key", max_retries=0) as client:
        yield client


@pytest.fixture
async def claude(door):
    async with anthropic.AsyncAnthropic(
        base_url=door.url.removesuffix("/v1"), api_key="sk-ant", max_retries=0
    ) as client:
        yield client


def looks_up_then_answers(sent):
    own, *others = dict.fromkeys(placeholders(sent))
    if not others:
        return Said(reasoning="Sorgulamalıyım.", arguments=json.dumps({"tc": own}))
    return Said(f"{own} siparişini {others[0]} teslim aldı.")


def assert_loop_worked(upstream, arguments, answer):
    assert arguments == {"tc": A}
    assert answer == f"{A} siparişini ***** teslim aldı."
    assert not any(value.encode() in body for body in upstream.bodies for value in (A, B))


async def final(manager, getter):
    async with manager as events:
        return await getattr(events, getter)()


@both_ways
async def test_a_chat_tool_loop(gpt, upstream, streamed):
    upstream.say = looks_up_then_answers
    asked = wire.request("chat", QUESTION, tools=[{"type": "function", "function": {"name": "lookup"}}])

    async def turn():
        chat = gpt.chat.completions
        answer = await (final(chat.stream(**asked), "get_final_completion") if streamed else chat.create(**asked))
        return answer.choices[0].message

    message = await turn()
    call = message.tool_calls[0]
    asked["messages"] += [message, {"role": "tool", "tool_call_id": call.id, "content": f"teslim alan TC {B}"}]

    assert_loop_worked(upstream, json.loads(call.function.arguments), (await turn()).content)


@both_ways
async def test_a_responses_tool_loop_kept_upstream(gpt, upstream, streamed):
    own = []

    def say(sent):
        own.extend(placeholders(sent))
        return looks_up_then_answers(own)

    upstream.say = say
    asked = wire.request("responses", QUESTION, tools=[{"type": "function", "name": "lookup", "parameters": SCHEMA}])

    async def turn():
        api = gpt.responses
        return await (final(api.stream(**asked), "get_final_response") if streamed else api.create(**asked))

    first = await turn()
    call = first.output[-1]
    result = {"type": "function_call_output", "call_id": call.call_id, "output": f"teslim alan TC {B}"}
    asked |= {"previous_response_id": first.id, "input": [result]}

    assert first.instructions == wire.SYSTEM
    assert_loop_worked(upstream, json.loads(call.arguments), (await turn()).output_text)
    assert len({canary_of(json.loads(body)) for body in upstream.bodies}) == 1


@both_ways
async def test_a_messages_tool_loop(claude, upstream, streamed):
    upstream.say = looks_up_then_answers
    asked = wire.request("messages", QUESTION, tools=[{"name": "lookup", "input_schema": SCHEMA}])

    async def turn():
        api = claude.messages
        return await (final(api.stream(**asked), "get_final_message") if streamed else api.create(**asked))

    first = await turn()
    call = first.content[-1]
    result = {"type": "tool_result", "tool_use_id": call.id, "content": f"teslim alan TC {B}"}
    asked["messages"] += [{"role": "assistant", "content": first.content}, {"role": "user", "content": [result]}]

    assert_loop_worked(upstream, call.input, (await turn()).content[0].text)
    assert upstream.last["messages"][1]["content"][0]["signature"] == "c2lnbmVk"


async def test_each_sdk_understands_a_stopped_stream(gpt, claude, upstream):
    upstream.say = lambda sent: Said(f"Kod: {canary_of(sent)} işte")
    expected = f"Kod: \n\n{NOTICE}"

    chunks = [chunk async for chunk in await gpt.chat.completions.create(**wire.request("chat", "?"), stream=True)]
    async with gpt.responses.stream(**wire.request("responses", "?")) as events:
        last = [event async for event in events][-1]
    message = await final(claude.messages.stream(**wire.request("messages", "?")), "get_final_message")

    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == expected
    assert chunks[-1].choices[0].finish_reason == "content_filter"
    assert (last.response.output_text, last.response.incomplete_details.reason) == (expected, "content_filter")
    assert (message.content[0].text, message.stop_reason) == (expected, "refusal")


@pytest.mark.parametrize("abruptly", [False, True])
@pytest.mark.parametrize("api", wire.APIS)
async def test_an_upstream_that_dies_is_an_error_and_no_short_success(api, abruptly, gpt, claude, upstream, door):
    async def handler(request):
        events = wire.events(api, Said(f"Kayıtlı numara şudur: {B} efendim"), {}, wire.pieces(1))
        response = await stream(request, events[:33])
        if abruptly:
            request.transport.abort()
        return response

    upstream.handler = handler
    create = {
        "chat": gpt.chat.completions.create,
        "responses": gpt.responses.create,
        "messages": claude.messages.create,
    }
    events, seen = await create[api](**wire.request(api, "?"), stream=True), []

    with pytest.raises((openai.APIError, anthropic.APIError), match="upstream"):  # noqa: PT012
        async for event in events:
            seen.append(event.to_json())
    assert B[:4] not in "".join(seen)
    assert await door.metric("requests_total", outcome="upstream_error") == 1


async def test_models_embeddings_and_token_counts(gpt, claude, upstream, door):
    upstream.answers(
        {"object": "list", "data": [{"id": "m", "embedding": [0.5]}], "input_tokens": 7, "usage": {"prompt_tokens": 4}}
    )

    assert (await gpt.models.list()).data[0].id == "m"
    assert (await gpt.embeddings.create(model="m", input=QUESTION)).data[0].embedding == [0.5]
    assert (await claude.messages.count_tokens(model="m", messages=[{"role": "user", "content": A}])).input_tokens == 7
    with pytest.raises(openai.BadRequestError, match="check_embedding_ctx_length"):
        await gpt.embeddings.create(model="m", input=[[1, 2]])
    assert A.encode() not in b"".join(upstream.bodies)
    assert await door.metric("tokens_total") == 4


async def test_azures_paths_and_chunks(start, upstream):
    blank = {"id": "", "object": "", "model": "", "created": 0}
    events = wire.events("chat", Said(f"TC {B}"), {})
    first = blank | {"choices": [], "prompt_filter_results": [{"prompt_index": 0}]}
    late = blank | {"choices": [{"index": 0, "finish_reason": None, "content_filter_results": {"hate": {}}}]}
    upstream.handler = lambda request: stream(request, [first, *events[:-1], late, "[DONE]"])
    door = await start(upstream=upstream.url.removesuffix("/v1"))

    azure = openai.AsyncAzureOpenAI(azure_endpoint=door.url.removesuffix("/v1"), api_key="k", api_version="2026-01-01")
    async with azure:
        answer = await final(azure.chat.completions.stream(**wire.request("chat", "?")), "get_final_completion")

    assert upstream.requests[0].path_qs == "/openai/deployments/m/chat/completions?api-version=2026-01-01"
    assert upstream.requests[0].headers["api-key"] == "k"
    assert answer.choices[0].message.content == "TC *****"
