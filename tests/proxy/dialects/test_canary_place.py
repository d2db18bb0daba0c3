"""The canary stays the same, and in one place, for a whole conversation."""

import pytest

from tests.proxy import wire
from tests.proxy.dialects.scripted import (
    message,
)
from tests.proxy.offline import NOTICE, canary_of
from tests.proxy.wire import A, B, Said

TOOLS_ITEM = {"type": "additional_tools", "role": "developer", "tools": []}
LATER = [message("assistant", "Buyurun"), message("user", "Peki"), message("developer")]


@pytest.mark.parametrize("create", [False, True])
@pytest.mark.parametrize("system", [wire.SYSTEM, None])
@pytest.mark.parametrize("api", wire.APIS)
async def test_a_later_system_message_does_not_move_the_canary(api, system, create, start, upstream):
    door, key = await start(canary={"create_system_prompt": create}), "input" if api == "responses" else "messages"
    asked = wire.request(api, "Selam", system)
    later = [*LATER[:2], message("system" if api == "messages" else "developer")]

    await door.post(api, asked)
    first = upstream.last
    await door.post(api, asked | {key: asked[key] + later})

    assert upstream.last == first | {key: first[key] + later}


@pytest.mark.parametrize("in_items", [False, True])
async def test_the_canary_is_not_written_into_a_list_of_tools(in_items, door, upstream):
    asked = wire.request("responses", "Selam", None if in_items else wire.SYSTEM)
    asked["input"][:0] = [TOOLS_ITEM, message("developer", wire.SYSTEM), TOOLS_ITEM] if in_items else [TOOLS_ITEM]

    await door.post("responses", asked)

    assert [item for item in upstream.last["input"] if "tools" in item] == [TOOLS_ITEM] * (1 + in_items)
    assert canary_of(upstream.last)


@pytest.mark.parametrize("instructions", [wire.SYSTEM, None])
@pytest.mark.parametrize("link", [{"previous_response_id": "r1"}, {"conversation": "conv_1"}], ids=["chain", "kept"])
async def test_a_developer_message_in_a_stored_conversation_gets_no_second_canary(link, instructions, door, upstream):
    if "conversation" in link:
        upstream.answers({"id": "conv_1", "object": "conversation"})
        await door.post("/conversations", {})
        upstream.handler = None
    asked = wire.request("responses", "Selam", instructions)
    asked["input"].insert(0, message("developer"))

    await door.post("responses", asked | (link if "conversation" in link else {}))
    assert canary_of(upstream.last)
    await door.post("responses", asked | link)

    assert upstream.last["input"] == asked["input"]


@pytest.mark.parametrize(
    "naming",
    [
        lambda who: {"session_id": who},
        lambda who: {"safety_identifier": who},
        lambda who: {"user": who},
        lambda who: {"metadata": {"user_id": who}},
        lambda who: {"trseceval": {"customer": {"TCKN": [who]}}},
    ],
)
async def test_a_sliding_window_keeps_its_canary_where_the_request_names_somebody(naming, door, upstream):
    for text, who in ("Bir", A), ("İki", A), ("İki", B):
        await door.post("chat", wire.request("chat", text, **naming(who)))

    first, second, another = (canary_of(body.decode()) for body in upstream.bodies)
    assert first == second != another


async def test_a_later_developer_message_does_not_displace_the_prompt_that_is_watched(door, upstream):
    await door.post("responses", {"input": [message("system", wire.SYSTEM), message("user", "Selam")]})
    upstream.say = lambda sent: Said(wire.SYSTEM)

    response = await door.post("responses", {"input": [message("developer")], "previous_response_id": "r1"})

    assert wire.heard("responses", await response.json()).text == NOTICE
