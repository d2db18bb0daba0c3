"""The application's own JSON: no key is exempt, and numbers stay exact."""

import json
import re

import pytest

from tests.proxy import wire
from tests.proxy.dialects.scripted import (
    both_ways,
    chat_answer,
    chat_message,
    thinking,
    with_tool_result,
)
from tests.proxy.offline import placeholders
from tests.proxy.wire import A, B, Said

BIG = 12345678901234567890123
OWN_JSON = [
    {"id": A},
    {"type": "customer", "id": A},
    {"type": "message", "id": A, "status": A, "model": A},
    {"type": "text", "text": "kayıt", "id": A},
    {"format": "tckn", "data": A},
    {"type": "base64", "data": A},
    {"signature": A, "file_id": A},
    {"type": "compaction", "content": A},
    thinking(A),
]


@pytest.mark.parametrize("api", wire.APIS)
async def test_no_key_is_exempt_in_a_tools_result_or_a_schema(api, door, upstream):
    for own in OWN_JSON:
        schemas = {"type": "object", "examples": [own]}, {"properties": {"q": {"default": own, "x-sample": own}}}
        key = "input_schema" if api == "messages" else "parameters"
        tools = [{"name": "f", key: schema} for schema in schemas]
        for asked in with_tool_result(api, [own]), wire.request(api, "Selam", tools=tools):
            assert (await door.post(api, asked)).status == 200
            assert A.encode() not in upstream.bodies[-1], own


async def test_the_apis_own_ids_and_opaque_data_pass_both_ways(door, upstream):
    opaque = f"Cs+{B}/x="
    call = {"id": B, "type": "function", "function": {"name": "f", "arguments": "{}"}}
    message = {
        "role": "assistant",
        "tool_calls": [call | {"extra_content": {"google": {"thought_signature": opaque}}}],
        "provider_specific_fields": {"thought_signatures": [opaque]},
    }
    upstream.answers(chat_answer(message, False))
    asked = wire.request("chat", "Selam")
    asked["messages"] += [message, {"role": "tool", "tool_call_id": B, "name": "kerem_bot", "content": "tamam"}]

    response = await door.post("chat", asked)

    assert upstream.last["messages"][2:] == asked["messages"][2:]
    assert chat_message(response, False) == message


@pytest.mark.parametrize("name", ["Kerem_Yalcinkaya", "kerem-yalcinkaya", "KeremYalcinkaya", f"musteri_{A}"])
async def test_a_speakers_name_is_masked_whole_and_stays_a_valid_name(name, door, upstream):
    messages = [{"role": "user", "name": each, "content": "Selam"} for each in (name, "example_user")]
    await door.post("chat", {"model": "m", "messages": messages})

    masked, harmless = (message["name"] for message in upstream.last["messages"])
    assert re.fullmatch("(PERSON|TCKN)_[a-z2-7]{8}", masked)
    assert harmless == "example_user"


@both_ways
@pytest.mark.parametrize("api", wire.APIS)
async def test_big_integers_stay_exact(api, streamed, door, upstream):
    upstream.say = lambda sent: Said(arguments=json.dumps({"order": BIG, "tc": placeholders(sent)[0]}))
    asked = with_tool_result(api, [{"order": -BIG, "tc": A}]) | {"seed": BIG, "stream": streamed}

    response = await door.post(api, asked)

    heard = wire.heard_in_stream(api, response.raw) if streamed else wire.heard(api, json.loads(response.raw))
    assert json.loads(heard.arguments) == {"order": BIG, "tc": A}
    assert upstream.last["seed"] == BIG
    assert f'"order":-{BIG}'.encode() in upstream.bodies[-1]
