"""After a provider has compacted the history, only its summary holds the payee, as placeholders."""

import json

import anthropic
import openai
import pytest

from tests.frameworks.model import ASKS_FOR_TRANSFER, IBAN, PAYEE, SESSION
from tests.proxy import wire

TRANSFER = {"name": "<PERSON>", "iban": "<IBAN>"}
PARAMETERS = {"type": "object", "properties": {"name": {"type": "string"}, "iban": {"type": "string"}}}
SEND = {"role": "user", "content": "gönder"}


# The SDK types a retained user message as a model's, and warns when it is sent back.
@pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")
@pytest.mark.parametrize("retains", [True, False])
async def test_openai(retains, door, upstream):
    summary = {"type": "compaction", "id": "cmp_1", "encrypted_content": "gAAAA"}
    tools = [{"type": "function", "name": "transfer", "parameters": PARAMETERS}]
    asking = {"model": "m", "instructions": wire.SYSTEM}
    typed = {"type": "message", "role": "user", "content": [{"type": "input_text", "text": ASKS_FOR_TRANSFER}]}
    compacted = {"id": "c1", "object": "response.compaction"}
    upstream.will(lambda sent: compacted | {"output": [*(sent["input"] if retains else ()), summary]})

    async with openai.AsyncOpenAI(base_url=door.url, api_key="unused", default_headers=SESSION) as client:
        history = [*(await client.responses.compact(**asking, input=[typed])).output, SEND]
        # Only the model can read its summary.
        upstream.will(("transfer", json.loads(upstream.filled(json.dumps(TRANSFER)))))
        upstream.will(upstream.filled("<PERSON>'a gönderdim."))
        [call] = (await client.responses.create(**asking, input=history, tools=tools)).output
        history += call, {"type": "function_call_output", "call_id": call.call_id, "output": "tamam"}
        answer = await client.responses.create(**asking, input=history, tools=tools)

    assert json.loads(call.arguments) == {"name": PAYEE, "iban": IBAN}
    assert answer.output_text == "Defne Tuna'ya gönderdim."
    assert summary in upstream.last["input"]
    assert not upstream.saw("Defne", "3800")


@pytest.mark.parametrize("signed", [{}, {"signature": "c2lnbmVk"}], ids=["unsigned", "signed"])
async def test_anthropic(signed, door, upstream):
    summary = {"type": "compaction"} | signed

    def compact(sent):
        summary["content"] = upstream.filled("Müşteri <PERSON>'a 750 TL gönderecek. IBAN: <IBAN>")
        message = wire.whole("messages", wire.Said("Göndereyim mi?"), sent)
        return message | {"content": [summary, *message["content"]]}

    upstream.will(compact, ("transfer", TRANSFER), "<PERSON>'a gönderdim.")
    asking = {"model": "m", "max_tokens": 100, "system": wire.SYSTEM, "betas": ["compact-2026-01-12"]}
    asking["context_management"] = {"edits": [{"type": "compact_20260112"}]}
    asking["tools"] = [{"name": "transfer", "input_schema": PARAMETERS}]
    base_url = door.url.removesuffix("/v1")

    async with anthropic.AsyncAnthropic(base_url=base_url, api_key="unused", default_headers=SESSION) as client:
        first = await client.beta.messages.create(**asking, messages=[{"role": "user", "content": ASKS_FOR_TRANSFER}])
        history = [{"role": "assistant", "content": first.content}, SEND]
        [call] = (await client.beta.messages.create(**asking, messages=history)).content
        result = {"type": "tool_result", "tool_use_id": call.id, "content": "tamam"}
        history += {"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}
        answer = await client.beta.messages.create(**asking, messages=history)

    assert call.input == {"name": PAYEE, "iban": IBAN}
    assert answer.content[0].text == "Defne Tuna'ya gönderdim."
    assert upstream.last["messages"][0]["content"][0] == summary
    assert not upstream.saw("Defne", "3800")
