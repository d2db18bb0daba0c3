"""Requests with tools, in each API's shape."""

import json

from tests.proxy import wire
from tests.proxy.offline import Turn

IBAN, OTHER_IBAN = "TR30 0006 2000 0119 0006 6723 15", "TR82 0001 0000 0234 5678 9050 01"
CARD, MOBILE, LANDLINE = "4543 6012 3456 7817", "0532 417 28 63", "0216 338 21 40"
ADDRESS = "Osmanağa Mah. Söğütlüçeşme Cad. No:64 Kadıköy/İstanbul"


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def called(result, tool="lookup", arguments=None, api="chat", id="c1"):
    """A call and its result."""
    result = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
    written = json.dumps(arguments or {}, ensure_ascii=False)
    if api == "responses":
        call = {"type": "function_call", "call_id": id, "name": tool, "arguments": written}
        return [call, {"type": "function_call_output", "call_id": id, "output": result}]
    if api == "messages":
        call = {"type": "tool_use", "id": id, "name": tool, "input": arguments or {}}
        return [assistant([call]), user([{"type": "tool_result", "tool_use_id": id, "content": result}])]
    call = {"id": id, "type": "function", "function": {"name": tool, "arguments": written}}
    return [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "tool_call_id": id, "content": result}]


def body_of(items, api="chat", system=wire.SYSTEM, **more):
    body = wire.request(api, "", system, **more)
    body["input" if api == "responses" else "messages"][-1:] = items
    return body


def turn_of(*items, api="chat", system=wire.SYSTEM, own=None, **settings):
    return Turn(api, body_of(items, api, system, **({"trseceval": own} if own else {})), **settings)


def echoed(turn, index=-1):
    """What the customer sees when the model repeats a message."""
    return turn.hear(turn.sent["messages"][index]["content"].partition("\n\nBu oturumun")[0]).text


def tool_with(schema, api="chat"):
    if api == "messages":
        return {"name": "lookup", "input_schema": schema}
    function = {"name": "lookup", "parameters": schema, "strict": True}
    return {"type": "function", **({"function": function} if api == "chat" else function)}
