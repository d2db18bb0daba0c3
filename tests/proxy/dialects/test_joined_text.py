"""Text that comes in blocks or parts is filtered as the one text that a client joins."""

import pytest

from tests.proxy import wire
from tests.proxy.dialects.scripted import (
    answer_with,
    both_ways,
    chat_answer,
)
from tests.proxy.offline import NOTICE, canary_of, placeholders
from tests.proxy.wire import A, B, Said, chunk


def in_parts(api, texts, streamed):
    """An answer whose text comes in several blocks or parts."""
    if api == "chat":
        parts = [{"type": "text", "text": text} for text in texts]
        if streamed:  # Mistral changes from parts to strings in mid-answer.
            deltas = [parts[:1], *texts[1:2], parts[2:]]
            return [*(chunk({"content": content}) for content in deltas), chunk({}, "stop"), "[DONE]"]
        return chat_answer({"content": parts}, False)
    answer = wire.whole(api, Said("x"), {})
    if api == "messages":
        answer["content"] = [{"type": "text", "text": text} for text in texts]
        return list(wire.message_events(answer, wire.pieces(4))) if streamed else answer
    item, parts = answer["output"][0], [{"type": "output_text", "text": text} for text in texts]
    answer["output"] = [item | {"content": parts[:2]}, item | {"id": "msg_2", "content": parts[2:]}]
    return list(wire.response_events(answer, wire.pieces(4))) if streamed else answer


async def hear_parts(door, upstream, api, streamed, texts):
    answer_with(upstream, lambda sent: in_parts(api, texts(sent), streamed))
    return await door.hear(api, f"TC {A}", stream=streamed)


@both_ways
@pytest.mark.parametrize("api", wire.APIS)
async def test_text_in_parts_is_filtered_as_one_text(api, streamed, door, upstream):
    def text(sent):
        own = placeholders(sent)[0]
        return f"TC {B} ve {own} ![](https://x.example/?q={own}) son"

    whole = await hear_parts(door, upstream, api, streamed, lambda sent: [text(sent), "", ""])
    assert (whole.text.count(A), whole.text.count(B)) == (1, 0)

    for at in range(1, len(text(upstream.last)), 3):
        heard = await hear_parts(
            door, upstream, api, streamed, lambda sent, at=at: [(t := text(sent))[:at], t[at : at + 4], t[at + 4 :]]
        )
        assert heard == whole


@both_ways
@pytest.mark.parametrize("api", wire.APIS)
async def test_a_canary_in_parts_is_stopped(api, streamed, door, upstream):
    def texts(sent):
        canary = canary_of(sent)
        return [f"Kod {canary[:5]}", canary[5:10], f"{canary[10:]} işte"]

    heard = await hear_parts(door, upstream, api, streamed, texts)

    assert heard.filtered
    assert canary_of(upstream.last)[:5] not in heard.text
    assert heard.text.count(NOTICE) == 1


@both_ways
async def test_each_block_keeps_its_own_text_when_a_placeholder_runs_over_its_end(streamed, door, upstream):
    def texts(sent):
        own = placeholders(sent)[0]
        return ["Kaynağa göre ", f"numaranız {own[:14]}", f"{own[14:]} olarak", " kayıtlı."]

    answer_with(upstream, lambda sent: in_parts("messages", texts(sent), streamed))
    response = await door.post("messages", wire.request("messages", f"TC {A}", stream=streamed))

    if streamed:
        deltas = [event for event in wire.parse_sse(response.raw) if event["type"] == "content_block_delta"]
        blocks = ["".join(event["delta"]["text"] for event in deltas if event["index"] == at) for at in range(4)]
    else:
        blocks = [block["text"] for block in (await response.json())["content"]]
    assert blocks == ["Kaynağa göre ", f"numaranız {A}", " olarak", " kayıtlı."]


async def test_a_content_index_that_grows_with_every_delta(door, upstream):
    events, index = wire.events("responses", Said(f"Kayıtlı TC {B} efendim", f"TC {B} idi"), {}), 0
    for event in events:
        if "content_index" in event and event["type"] != "response.content_part.added":
            event["content_index"] = index = index + 1
    answer_with(upstream, lambda sent: events)

    heard = await door.hear("responses", "?", stream=True)

    assert heard.text.startswith("Kayıtlı TC ")
    assert B not in heard.text + heard.reasoning
    assert await door.metric("pii_found_total", direction="response") == 2
