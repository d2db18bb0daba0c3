"""Citations follow a text that masking has changed."""

from tests.proxy import wire
from tests.proxy.dialects.scripted import (
    answer_with,
    both_ways,
    message,
)
from tests.proxy.wire import B, Said


@both_ways
async def test_citations_into_a_masked_document_follow_its_text(streamed, door, upstream):
    text, quoted = f"Müşteri TC {B}, posta kerem.yalcinkaya@example.com. İade süresi on gündür. Son.", "İade süresi on"
    documents = [{"type": "document", "source": {"type": "text", "data": data}} for data in ("Başka belge.", text)]

    def cited(sent):
        start = sent["messages"][0]["content"][1]["source"]["data"].index(quoted)
        place = {"document_index": 1, "start_char_index": start, "end_char_index": start + len(quoted)}
        return {"type": "char_location", "cited_text": quoted, **place}

    def answer(sent):
        body = wire.whole("messages", Said("On gün."), sent)
        body["content"][0]["citations"] = [cited(sent)]
        return list(wire.message_events(body, wire.pieces(3))) if streamed else body

    answer_with(upstream, answer)
    asked = wire.request("messages", documents, stream=streamed)
    response = await door.post("messages", asked)

    if streamed:
        (got,) = [e["delta"]["citation"] for e in wire.parse_sse(response.raw) if "citation" in e.get("delta", ())]
    else:
        (got,) = (await response.json())["content"][0]["citations"]
    assert text[got["start_char_index"] : got["end_char_index"]] == quoted

    asked["messages"] += [
        message("assistant", [{"type": "text", "text": "On gün.", "citations": [got]}]),
        message("user", "Peki"),
    ]
    await door.post("messages", asked)
    assert upstream.last["messages"][1]["content"][0]["citations"] == [cited(upstream.last)]
