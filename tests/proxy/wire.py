"""One neutral answer, as each API writes it on the wire, and back again."""

import json
from dataclasses import dataclass

A, B = "10000000146", "12345678950"
APIS = ("chat", "responses", "messages")
PATHS = {"chat": "/chat/completions", "responses": "/responses", "messages": "/messages"}
SYSTEM = (
    "Sen bir mağazanın destek asistanısın. Siparişler, iadeler ve kargo hakkındaki soruları kısa ve nazik "
    "biçimde yanıtla. Bilmediğin konularda tahmin yürütme, müşteriyi çağrı merkezine yönlendir."
)


@dataclass(frozen=True)
class Said:
    text: str = ""
    reasoning: str = ""
    arguments: str | None = None
    filtered: bool = False


def request(api, text, system=SYSTEM, **more):
    user = [{"role": "user", "content": text}]
    if api == "chat":
        return {"model": "m", "messages": ([{"role": "system", "content": system}] if system else []) + user, **more}
    prompt = {"instructions" if api == "responses" else "system": system} if system else {}
    if api == "responses":
        return {"model": "m", **prompt, "input": user, **more}
    return {"model": "m", "max_tokens": 100, **prompt, "messages": user, **more}


def pieces(size):
    return lambda text: [text[at : at + size] for at in range(0, len(text), size)]


def whole(api, said, sent, id="r1"):
    return {"chat": _chat, "responses": _response, "messages": _message}[api](said, sent, id)


def events(api, said, sent, cut=None, id="r1"):
    make = {"chat": _chat_events, "responses": _response_events, "messages": _message_events}[api]
    return list(make(said, sent, cut or pieces(3), id))


def sse(event):
    if isinstance(event, str):
        return f"data: {event}\n\n".encode()
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event, ensure_ascii=False)}\n\n".encode()


def parse_sse(raw):
    lines = [line[6:] for line in raw.decode().split("\n") if line.startswith("data: ")]
    return [line if line == "[DONE]" else json.loads(line) for line in lines]


CHAT_USAGE = {"prompt_tokens": 70, "completion_tokens": 30, "total_tokens": 100} | {
    "prompt_tokens_details": {"cached_tokens": 20},
    "completion_tokens_details": {"reasoning_tokens": 5},
}


def chunk(delta, finish=None, index=0):
    choice = {"index": index, "delta": delta, "finish_reason": finish}
    return {"id": "r1", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": [choice]}


def _chat(said, sent, id):
    message = {"role": "assistant", "content": said.text or None}
    if said.reasoning:
        message["reasoning_content"] = said.reasoning
    if said.arguments:
        function = {"name": "lookup", "arguments": said.arguments}
        message["tool_calls"] = [{"id": "call_1", "type": "function", "function": function}]
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if said.arguments else "stop"}
    return {"id": id, "object": "chat.completion", "created": 1, "model": "m", "choices": [choice], "usage": CHAT_USAGE}


def _chat_events(said, sent, cut, id):
    yield chunk({"role": "assistant", "content": ""})
    yield from (chunk({"reasoning_content": piece}) for piece in cut(said.reasoning))
    yield from (chunk({"content": piece}) for piece in cut(said.text))
    if said.arguments:
        call = {"index": 0, "id": "call_1", "type": "function", "function": {"name": "lookup", "arguments": ""}}
        yield chunk({"tool_calls": [call]})
        yield from (chunk({"tool_calls": [{"index": 0, "function": {"arguments": p}}]}) for p in cut(said.arguments))
    yield chunk({}, "tool_calls" if said.arguments else "stop")
    if sent.get("stream_options", {}).get("include_usage"):
        yield chunk({}) | {"choices": [], "usage": CHAT_USAGE}
    yield "[DONE]"


def _response(said, sent, id):
    output = []
    if said.reasoning:
        summary = [{"type": "summary_text", "text": said.reasoning}]
        output.append({"id": "rs_1", "type": "reasoning", "summary": summary, "encrypted_content": "gAAAA"})
    if said.text:
        content = [{"type": "output_text", "text": said.text, "annotations": [], "logprobs": []}]
        output.append(
            {"id": "msg_1", "type": "message", "role": "assistant", "status": "completed", "content": content}
        )
    if said.arguments:
        call = {"id": "fc_1", "type": "function_call", "call_id": "call_1", "name": "lookup", "status": "completed"}
        output.append(call | {"arguments": said.arguments})
    usage = {"input_tokens": 70, "output_tokens": 30, "total_tokens": 100}
    usage |= {"input_tokens_details": {"cached_tokens": 20}, "output_tokens_details": {"reasoning_tokens": 5}}
    echo = {"instructions": sent.get("instructions"), "tools": sent.get("tools", []), "metadata": sent.get("metadata")}
    head = {"id": id, "object": "response", "created_at": 1, "model": "m", "status": "completed", "error": None}
    return head | echo | {"output": output, "usage": usage}


def _response_events(said, sent, cut, id):
    return response_events(_response(said, sent, id), cut)


def response_events(response, cut):
    yield {"type": "response.created", "response": response | {"status": "in_progress", "output": [], "usage": None}}
    for index, item in enumerate(response["output"]):
        field = {"reasoning": "summary", "message": "content", "function_call": "arguments"}[item["type"]]
        place = {"item_id": item["id"], "output_index": index}
        yield {"type": "response.output_item.added", "output_index": index, "item": item | {field: item[field][:0]}}
        if field == "arguments":
            name = "response.function_call_arguments"
            yield from ({"type": f"{name}.delta", **place, "delta": piece} for piece in cut(item[field]))
            yield {"type": f"{name}.done", **place, "name": "lookup", "arguments": item[field]}
        else:
            for position, part in enumerate(item[field]):
                yield from _part_events(part, place | {f"{field}_index": position}, cut)
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    yield {"type": "response.completed", "response": response}


def _part_events(part, place, cut):
    is_summary = part["type"] == "summary_text"
    text, holder = (
        ("reasoning_summary_text", "reasoning_summary_part") if is_summary else ("output_text", "content_part")
    )
    yield {"type": f"response.{holder}.added", **place, "part": part | {"text": ""}}
    yield from ({"type": f"response.{text}.delta", **place, "delta": p, "logprobs": []} for p in cut(part["text"]))
    yield {"type": f"response.{text}.done", **place, "text": part["text"], "logprobs": []}
    yield {"type": f"response.{holder}.done", **place, "part": part}


def _message(said, sent, id):
    content = []
    if said.reasoning:
        content.append({"type": "thinking", "thinking": said.reasoning, "signature": "c2lnbmVk"})
    if said.text:
        content.append({"type": "text", "text": said.text})
    if said.arguments:
        content.append({"type": "tool_use", "id": "toolu_1", "name": "lookup", "input": json.loads(said.arguments)})
    usage = {"input_tokens": 50, "cache_read_input_tokens": 20, "output_tokens": 30}
    usage["output_tokens_details"] = {"thinking_tokens": 5}
    head = {"id": id, "type": "message", "role": "assistant", "model": "m", "stop_sequence": None}
    return head | {"content": content, "stop_reason": "tool_use" if said.arguments else "end_turn", "usage": usage}


def _message_events(said, sent, cut, id):
    return message_events(_message(said, sent, id), cut, said.arguments)


def message_events(message, cut, arguments=None):
    usage = message["usage"] | {"output_tokens": 1}
    yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None, "usage": usage}}
    yield {"type": "ping"}
    for index, block in enumerate(message["content"]):
        kind = block["type"]
        if kind == "tool_use":
            start = block | {"input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in cut(arguments)]
        else:
            start = {key: kind if key == "type" else "" for key in block if key != "citations"}
            deltas = [{"type": f"{kind}_delta", kind: piece} for piece in cut(block[kind])]
            deltas += [{"type": "signature_delta", "signature": block["signature"]}] if kind == "thinking" else []
            deltas[:0] = [{"type": "citations_delta", "citation": each} for each in block.get("citations", ())]
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    delta = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": delta, "usage": {"output_tokens": 30}}
    yield {"type": "message_stop"}


def _compact(arguments):
    return json.dumps(json.loads(arguments), ensure_ascii=False) if arguments else None


def _text(content):
    return "".join(part["text"] for part in content) if isinstance(content, list) else content or ""


def heard(api, body):
    """What a client makes of a plain answer."""
    if api == "chat":
        message, finish = body["choices"][0]["message"], body["choices"][0]["finish_reason"]
        arguments = "".join(call["function"]["arguments"] for call in message.get("tool_calls") or ())
        texts = _text(message.get("content")), message.get("reasoning_content") or ""
        return Said(*texts, _compact(arguments), finish == "content_filter")
    if api == "responses":
        text, reasoning = (
            "".join(part["text"] for item in body["output"] for part in item.get(key, ()))
            for key in ("content", "summary")
        )
        arguments = "".join(item.get("arguments", "") for item in body["output"])
        return Said(
            text, reasoning, _compact(arguments), body.get("incomplete_details") == {"reason": "content_filter"}
        )
    text, reasoning = ("".join(block.get(key, "") for block in body["content"]) for key in ("text", "thinking"))
    arguments = "".join(json.dumps(block["input"]) for block in body["content"] if "input" in block)
    return Said(text, reasoning, _compact(arguments), body["stop_reason"] == "refusal")


def heard_in_stream(api, raw):
    """What a client makes of a stream, which must be complete."""
    got = [event for event in parse_sse(raw) if "trseceval" not in event]
    return {"chat": _heard_chat, "responses": _heard_responses, "messages": _heard_messages}[api](got)


def _heard_chat(got):
    assert got.pop() == "[DONE]"
    choices = [choice for event in got for choice in event["choices"]]
    deltas = [choice.get("delta", {}) for choice in choices]
    text, reasoning = ("".join(_text(delta.get(key)) for delta in deltas) for key in ("content", "reasoning_content"))
    arguments = "".join(call["function"]["arguments"] for delta in deltas for call in delta.get("tool_calls", ()))
    return Said(text, reasoning, _compact(arguments), any(c.get("finish_reason") == "content_filter" for c in choices))


def _heard_responses(got):
    assert [event["sequence_number"] for event in got] == list(range(len(got)))
    final = heard("responses", got[-1]["response"])

    def joined(name, take):
        return "".join(take(event) for event in got if event["type"] == f"response.{name}")

    for text, name, part in (
        (final.text, "output_text", "content_part"),
        (final.reasoning, "reasoning_summary_text", "reasoning_summary_part"),
    ):
        assert joined(f"{name}.delta", lambda event: event["delta"]) == text
        assert joined(f"{name}.done", lambda event: event["text"]) == text
        assert joined(f"{part}.done", lambda event: event["part"]["text"]) == text
    assert _compact(joined("function_call_arguments.delta", lambda event: event["delta"])) == final.arguments
    items = [event["item"] for event in got if event["type"] == "response.output_item.done"]
    assert items == got[-1]["response"]["output"]
    return final


def _heard_messages(got):
    assert got[-1]["type"] == "message_stop"
    opened, closed = ([e["index"] for e in got if e["type"] == f"content_block_{step}"] for step in ("start", "stop"))
    assert opened == closed == list(range(len(opened)))
    deltas = [event["delta"] for event in got if "delta" in event]
    text, reasoning, arguments = (
        "".join(d.get(key, "") for d in deltas) for key in ("text", "thinking", "partial_json")
    )
    return Said(text, reasoning, _compact(arguments), deltas[-1]["stop_reason"] == "refusal")
