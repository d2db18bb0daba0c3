"""Signed blocks are edited in neither direction."""

import pytest

from tests.proxy import wire
from tests.proxy.dialects.scripted import (
    answer_with,
    both_ways,
    chat_answer,
    chat_message,
    thinking,
)
from tests.proxy.offline import placeholders
from tests.proxy.wire import A, chunk

SIGNED = {
    "litellm": lambda text: {"thinking_blocks": [thinking(text)]},
    "litellm's copy": lambda text: {"provider_specific_fields": {"thinking_blocks": [thinking(text)]}},
    "mistral": lambda text: {"content": [thinking([{"type": "text", "text": text}])]},
    "openrouter": lambda text: {"reasoning_details": [{"type": "reasoning.text", "text": text, "signature": "c2ln"}]},
    "compaction": lambda text: {"provider_specific_fields": {"blocks": [{"type": "compaction", "content": text}]}},
}


@both_ways
@pytest.mark.parametrize("signed", SIGNED.values(), ids=SIGNED)
async def test_a_signed_block_returns_upstream_as_the_model_wrote_it(signed, streamed, door, upstream):
    def written(sent):
        return {"role": "assistant", **signed(f"Numarası {placeholders(sent)[0]}.")}

    answer_with(upstream, lambda sent: chat_answer(written(sent), streamed))
    asked = wire.request("chat", f"TC {A}", stream=streamed)

    asked["messages"] += [chat_message(await door.post("chat", asked), streamed), {"role": "user", "content": "Peki"}]
    await door.post("chat", asked)

    assert upstream.last["messages"][2] == written(upstream.last)


async def test_two_streamed_thinking_blocks_keep_their_own_signatures(door, upstream):
    pieces = [("Bir", ""), ("", "c2lnMQ"), ("İki", ""), ("", "c2lnMg")]
    deltas = [{"thinking_blocks": [thinking(text) | {"signature": signature}]} for text, signature in pieces]
    answer_with(upstream, lambda sent: [*map(chunk, deltas), chunk({}, "stop"), "[DONE]"])

    blocks = chat_message(await door.post("chat", wire.request("chat", "?", stream=True)), True)["thinking_blocks"]

    assert [(block["thinking"], block["signature"]) for block in blocks] == [("Bir", "c2lnMQ"), ("İki", "c2lnMg")]
