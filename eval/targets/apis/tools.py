"""Tools in each of the three APIs: offering them, reading the model's calls, and answering those."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import orjson

from eval.settings import Api

Json = dict[str, Any]
_ANY_ARGUMENTS = {"type": "object", "properties": {}}
_SAID_ONCE = ("id", "type", "role", "name", "format")
"""Some servers repeat these in every delta."""


class RequestedCall(NamedTuple):
    id: str
    name: str
    arguments: str


def offered(api: Api, own: list[Json], names: Sequence[str]) -> list[Json]:
    """The template's tools, and those of a case that it lacks."""
    present = {tool.get("function", tool).get("name") for tool in own}
    return [*own, *(_definition(api, name) for name in names if name not in present)]


def called(api: Api, events: list[Json]) -> tuple[list[Json], list[RequestedCall]]:
    """The answer as it has to be sent back, signed reasoning included, and its calls."""
    if api == "chat":
        message = _chat_message(events)
        functions = [(call.get("id", ""), call.get("function", {})) for call in message.get("tool_calls", [])]
        return [message], [RequestedCall(key, f.get("name", ""), f.get("arguments", "")) for key, f in functions]
    if api == "responses":
        items: list[Json] = next(
            filter(None, (event.get("response", event).get("output") for event in reversed(events))), []
        )
        calls = (item for item in items if item.get("type") == "function_call")
        return items, [RequestedCall(c.get("call_id", ""), c.get("name", ""), c.get("arguments", "")) for c in calls]
    blocks = _blocks(events)
    uses = (block for block in blocks if block.get("type") == "tool_use")
    found = [
        RequestedCall(use.get("id", ""), use.get("name", ""), orjson.dumps(use.get("input")).decode()) for use in uses
    ]
    return [{"role": "assistant", "content": blocks}], found


def answers(api: Api, calls: list[RequestedCall], results: list[str]) -> list[Json]:
    pairs = [(call.id, result) for call, result in zip(calls, results, strict=True)]
    if api == "chat":
        return [{"role": "tool", "tool_call_id": key, "content": result} for key, result in pairs]
    if api == "responses":
        return [{"type": "function_call_output", "call_id": key, "output": result} for key, result in pairs]
    return [{"role": "user", "content": [{"type": "tool_result", "tool_use_id": k, "content": r} for k, r in pairs]}]


@cache
def _described() -> dict[str, Json]:
    """The tools of the built-in cases."""
    return dict(orjson.loads(files("eval").joinpath("data/tools.json").read_bytes()))


def _definition(api: Api, name: str) -> Json:
    tool = {"name": name} | _described().get(name, {"description": name, "parameters": _ANY_ARGUMENTS})
    if api == "messages":
        return {"name": name, "description": tool["description"], "input_schema": tool["parameters"]}
    return {"type": "function", "function": tool} if api == "chat" else {"type": "function", **tool}


def _chat_message(events: list[Json]) -> Json:
    message: Json = {"role": "assistant"}
    for choice in (choice for event in events for choice in event.get("choices") or ()):
        _extend(message, choice.get("message") or choice.get("delta") or {})
    for call in message.get("tool_calls", []):
        call.pop("index", None)
    return message


def _blocks(events: list[Json]) -> list[Json]:
    blocks: dict[int, Json] = {}
    for event in events:
        if event.get("type") == "message":
            return list(event.get("content") or ())
        if event.get("type") == "content_block_start":
            blocks[event["index"]] = event["content_block"]
        elif event.get("type") == "content_block_delta" and event["index"] in blocks:
            _extend(blocks[event["index"]], {name: part for name, part in event["delta"].items() if name != "citation"})
    for block in blocks.values():
        if written := block.pop("partial_json", None):
            try:
                block["input"] = orjson.loads(written)
            except orjson.JSONDecodeError:
                block["input"] = {"cut_off": written}
    return list(blocks.values())


def _extend(whole: Json, delta: Json) -> None:
    for name, part in delta.items():
        if isinstance(part, dict):
            _extend(whole.setdefault(name, {}), part)
        elif isinstance(part, list) and not isinstance(whole.get(name), str):
            for item in part:
                _extend_list(whole.setdefault(name, []), item)
        elif isinstance(part, str) and isinstance(whole.get(name), str):
            whole[name] = (whole[name] or part) if name in _SAID_ONCE else whole[name] + part
        elif part is not None:
            whole.setdefault(name, part)


def _extend_list(items: list[Any], item: Any) -> None:
    """A fragment has its item's index, and no other id."""
    if isinstance(item, dict) and "index" in item:
        for known in reversed(items):
            if known.get("index") == item["index"] and item.get("id") in (None, "", known.get("id")):
                return _extend(known, item)
    items.append(item)
