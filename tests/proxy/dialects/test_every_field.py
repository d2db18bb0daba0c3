"""A value planted in any text field is never found on the far side, in the log or in the metrics."""

import copy
import json
import random

import pytest
from aiohttp import web

from recognizers_tr import synthetic
from tests.proxy import wire
from tests.proxy.conftest import stream
from tests.proxy.offline import canary_of
from tests.proxy.pipeline.test_properties import random_cut

T = "metin"
"""Marks a field that holds text. Each test plants a value in one of them at a time."""
J = '{"q":"metin"}'
SCHEMA = {"type": "object", "properties": {"id": {"type": "string", "description": T, "enum": [T], "default": T}}}
COMMON = {"model": "m", "metadata": {"id": T, T: "x"}, "user": T, "unknown": {"type": T, "list": [T]}, "other": T}


def text_part(kind="text"):
    return {"type": kind, "text": T}


REQUESTS = {
    "chat": COMMON
    | {
        "messages": [
            {"role": "system", "content": T},
            {"role": "developer", "content": [text_part()]},
            {"role": "user", "name": T, "content": [text_part(), {"type": "image_url", "image_url": {"url": T}}]},
            {"role": "user", "content": [{"type": "file", "file": {"filename": T, "file_data": "QUJD"}}]},
            {"role": "assistant", "content": [{"type": "refusal", "refusal": T}], "refusal": T, "reasoning": T},
            {"role": "assistant", "reasoning_content": T, "function_call": {"name": "f", "arguments": J}, "new": T},
            {"role": "assistant", "tool_calls": [{"function": {"arguments": J}}, {"custom": {"input": T}}]},
            {"role": "tool", "tool_call_id": "c", "content": T},
            {"role": "tool", "content": {"id": T}},
        ],
        "tools": [{"type": "function", "function": {"name": "f", "description": T, "parameters": SCHEMA}}],
        "response_format": {"type": "json_schema", "json_schema": {"schema": SCHEMA}},
        "prediction": {"type": "content", "content": T},
        "web_search_options": {"user_location": {"approximate": {"city": T}}},
        "documents": [{"id": T, "text": T}],
        "chat_template_kwargs": {"role": T},
        "stop": [T],
        "safety_identifier": T,
        "prompt_cache_key": T,
    },
    "responses": COMMON
    | {
        "instructions": T,
        "prompt": {"id": "p", "variables": {"id": T}},
        "input": [
            {"role": "developer", "content": T},
            {"type": "message", "role": "user", "content": [text_part("input_text"), {"filename": T}]},
            {"role": "assistant", "content": [text_part("output_text"), {"type": "refusal", "refusal": T}]},
            {"type": "reasoning", "summary": [text_part("summary_text")], "encrypted_content": "gAAAA"},
            {"type": "function_call", "call_id": "c", "arguments": J},
            {"type": "function_call_output", "output": T},
            {"type": "custom_tool_call_output", "input": T, "output": [text_part("input_text")]},
            {"type": "file_search_call", "queries": [T], "results": [{"text": T, "attributes": {"id": T}}]},
            {"type": "code_interpreter_call", "code": T, "result": T, "reason": T},
            {"type": "apply_patch_call", "action": {"command": [T]}, "operation": {"diff": T, "path": T}},
        ],
        "tools": [{"type": "function", "description": T, "parameters": SCHEMA}],
        "text": {"format": {"schema": SCHEMA}},
    },
    "messages": COMMON
    | {
        "system": [text_part()],
        "messages": [
            {"role": "user", "content": T},
            {
                "role": "assistant",
                "content": [
                    text_part() | {"citations": [{"cited_text": T}]},
                    {"type": "thinking", "thinking": T, "signature": ""},
                    {"type": "tool_use", "id": "t", "input": {"id": T, "type": T, "data": T, T: 1}},
                ],
            },
            {
                "role": "user",
                "content": [
                    {"type": "tool_result", "content": T},
                    {"type": "tool_result", "content": [text_part()]},
                    {"type": "document", "title": T, "context": T, "source": {"type": "text", "data": T}},
                    {"type": "document", "source": {"type": "content", "content": [text_part()]}},
                    {"type": "search_result", "title": T, "source": T, "content": [text_part()]},
                ],
            },
        ],
        "tools": [{"name": "f", "description": T, "input_schema": SCHEMA, "input_examples": [{"id": T}]}],
        "stop_sequences": [T],
    },
    "/embeddings": {"model": "m", "input": [T, T], "user": T},
}
REQUESTS["/responses/input_tokens"] = REQUESTS["responses"]
REQUESTS["/messages/count_tokens"] = REQUESTS["messages"]

LOGPROBS = [{"token": T, "top_logprobs": [{"token": T}]}]
CHAT_MESSAGE = {
    "reasoning": T,
    "reasoning_content": T,
    "reasoning_details": [{"type": "reasoning.text", "index": 0, "text": T}],
    "content": T,
    "refusal": T,
    "tool_calls": [
        {"index": 0, "id": "a", "function": {"arguments": J}},
        {"index": 1, "id": "b", "custom": {"input": T}},
    ],
    "function_call": {"name": "f", "arguments": J},
    "audio": {"transcript": T},
    "annotations": [{"type": "url_citation", "url_citation": {"title": T, "url": T}}],
    "unknown": T,
}
CHAT_CHOICE = {"index": 0, "finish_reason": "stop", "stop_reason": T, "logprobs": {"content": LOGPROBS}}
CHAT_TOP = {"prompt_text": T, "__verbose": {"prompt": T}, "_debug_info": {"rendered_template": T}, "unknown": [T]}
ITEMS = [
    {"type": "reasoning", "summary": [text_part("summary_text")], "content": [text_part("reasoning_text")]},
    {"type": "message", "content": [text_part("output_text") | {"annotations": [{"title": T}], "logprobs": LOGPROBS}]},
    {"type": "message", "content": [{"type": "refusal", "refusal": T}]},
    {"type": "function_call", "name": "f", "arguments": J},
    {"type": "custom_tool_call", "input": T},
    {"type": "mcp_call", "arguments": J, "output": T},
    {"type": "code_interpreter_call", "code": T, "outputs": [{"logs": T}]},
    {"type": "web_search_call", "action": {"query": T}},
    {"type": "image_generation_call", "revised_prompt": T, "result": "QUJD"},
]
ITEM_DELTAS = {
    "function_call": ("function_call_arguments", "arguments"),
    "custom_tool_call": ("custom_tool_call_input", "input"),
    "mcp_call": ("mcp_call_arguments", "arguments"),
    "code_interpreter_call": ("code_interpreter_call_code", "code"),
}
PART_DELTAS = {"summary_text": "reasoning_summary_text"}
BLOCKS = [
    {"type": "thinking", "thinking": T, "signature": "c2ln"},
    text_part() | {"citations": [{"cited_text": T}]},
    *({"type": kind, "input": {"id": T}} for kind in ("tool_use", "server_tool_use", "mcp_tool_use")),
    {"type": "web_search_tool_result", "content": [{"title": T, "encrypted_content": "QUJD"}]},
    {"type": "compaction", "content": T},
]
STOP = {"stop_reason": "end_turn", "stop_sequence": T, "stop_details": {"explanation": T}}
ANSWERS = {
    "chat": CHAT_TOP | {"choices": [CHAT_CHOICE | {"message": CHAT_MESSAGE}]},
    "responses": {"id": "r", "output": ITEMS, "instructions": T, "output_text": T, "error": {"message": T}, "new": T},
    "messages": {"content": BLOCKS, **STOP, "unknown": T},
}


def leaves(node, path=()):
    if isinstance(node, dict | list):
        for key, value in node.items() if isinstance(node, dict) else enumerate(node):
            yield from leaves(value, (*path, key))
    else:
        yield path, node


def nested(path, value):
    """A delta that holds `value` at `path`."""
    for key in reversed(path):
        value = [{"index": key, **value}] if isinstance(key, int) else {key: value}
    return value


def chat_events(answer, cut):
    choice = answer.pop("choices")[0]
    for path, value in leaves(choice.pop("message")):
        streamed = path[0] != "annotations" and path[-1] not in ("index", "id", "type")
        yield from (wire.chunk(nested(path, piece)) for piece in (cut(value) if streamed else [value]))
    yield answer | {"choices": [choice | {"delta": {}}]}
    yield "[DONE]"


def responses_events(answer, cut):
    yield {"type": "response.created", "response": answer | {"output": [], "output_text": ""}}
    for index, item in enumerate(answer["output"]):
        place = {"output_index": index}
        yield {"type": "response.output_item.added", **place, "item": {"type": item["type"]}}
        parts = [*item.get("summary", ()), *item.get("content", ())]
        texts = [(PART_DELTAS.get(p["type"], p["type"]), "text" if "text" in p else "refusal", p) for p in parts]
        for name, field, holder in texts or (
            [(*ITEM_DELTAS[item["type"]], item)] if item["type"] in ITEM_DELTAS else []
        ):
            extras = {"logprobs": holder.get("logprobs", [])}
            yield from ({"type": f"response.{name}.delta", **place, "delta": p, **extras} for p in cut(holder[field]))
            for annotation in holder.get("annotations", ()):
                yield {"type": "response.output_text.annotation.added", **place, "annotation": annotation}
            yield {"type": f"response.{name}.done", **place, field: holder[field], **extras}
        yield from ({"type": "response.content_part.done", **place, "part": part} for part in parts)
        yield {"type": "response.output_item.done", **place, "item": item}
    yield {"type": "response.completed", "response": answer}


def messages_events(answer, cut):
    yield {"type": "message_start", "message": {"content": [], "unknown": answer["unknown"]}}
    for index, block in enumerate(answer["content"]):
        kind, deltas = block["type"], []
        if "input" in block:
            deltas = [{"type": "input_json_delta", "partial_json": p} for p in cut(json.dumps(block.pop("input")))]
        elif field := {"text": "text", "thinking": "thinking", "compaction": "content"}.get(kind):
            deltas = [{"type": f"{kind}_delta", field: piece} for piece in cut(block.pop(field))]
            deltas += [{"type": "citations_delta", "citation": citation} for citation in block.pop("citations", ())]
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {key: answer[key] for key in STOP}, "usage": {"output_tokens": 1}}
    yield {"type": "message_stop"}


EVENTS = {"chat": chat_events, "responses": responses_events, "messages": messages_events}


def plantings(template):
    """A function for each text field, which gives the template with a value in that field."""
    first, *rest = json.dumps(template).split(T)
    for place in range(len(rest)):
        yield lambda value, place=place: json.loads(
            first + "".join((f"Kayıt {value} " if i == place else T) + part for i, part in enumerate(rest))
        )


def new_value(rng):
    return synthetic.record(rng)[rng.choice(("TCKN", "IBAN", "PHONE", "EMAIL", "CARD"))].replace(" ", "")


def all_text(raw):
    """Each kind of field joined over a stream, so that a value sent in pieces shows."""
    fields = {}
    for event in wire.parse_sse(raw) or [json.loads(raw)]:
        for path, value in leaves(event):
            fields[path] = fields.get(path, "") + str(value)
    return raw.decode() + "\n".join(fields.values())


async def assert_unseen(door, values):
    records = door.log + await door.exposition()
    assert len(door.lines) == len(values)
    assert not [value for value in values if value in records]


@pytest.mark.parametrize("api", REQUESTS)
async def test_no_request_field_goes_upstream_raw(api, start, upstream):
    door = await start(pii={"media": "count"})
    rng, values = random.Random(api), []
    upstream.answers({"choices": [], "output": [], "content": []})
    for plant in plantings(REQUESTS[api]):
        values.append(new_value(rng))
        response = await door.post(api, plant(values[-1]))

        assert response.status == 200
        assert "Kayıt [" in upstream.bodies[-1].decode(), upstream.last
        assert values[-1] not in upstream.bodies[-1].decode()
    await assert_unseen(door, values)


def call_arguments(node):
    """Those of the calls that the application runs."""
    if not isinstance(node, dict):
        return "".join(map(call_arguments, node)) if isinstance(node, list) else ""
    is_call = node.get("type") in ("function_call", "custom_tool_call", "tool_use")
    calls = [node] if is_call else [node.get(key) for key in ("function", "custom", "function_call")]
    own = [str(call.get("arguments") or call.get("input")) for call in calls if isinstance(call, dict)]
    return "".join([*own, *map(call_arguments, node.values())])


@pytest.mark.parametrize("secret", ["personal data", "canary"])
@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("api", wire.APIS)
async def test_no_answer_field_reaches_the_client_raw(api, streamed, secret, door, upstream):
    rng, values = random.Random(api), []
    for plant in plantings(ANSWERS[api]):

        async def handler(request, plant=plant):
            values.append(canary_of(upstream.last) if secret == "canary" else new_value(rng))
            answer = plant(values[-1])
            if streamed:
                return await stream(request, list(EVENTS[api](copy.deepcopy(answer), random_cut(rng))))
            return web.json_response(answer)

        upstream.handler = handler
        response = await door.post(api, wire.request(api, "Selam", stream=streamed))

        assert response.status == 200
        assert b"trseceval_" not in response.raw
        # What the model wrote by itself reaches a tool as written.
        is_for_tool = secret != "canary" and values[-1] in call_arguments(plant(values[-1]))
        assert (values[-1][:8] in all_text(response.raw)) == is_for_tool
    await assert_unseen(door, values)
