"""`.parse()` with a strict schema, which a provider enforces on the model and the SDK on the answer."""

import json
from typing import Annotated

import jsonschema
import openai
import pytest
from pydantic import BaseModel, Field

from tests.proxy.wire import A


class Caller(BaseModel):
    name: str
    tckn: Annotated[str, Field(pattern=r"^\d{11}$")]
    phone: Annotated[str, Field(pattern=r"^\+90\d{10}$")] | None


TYPED = [{"role": "user", "content": "adım Ayşe Yılmaz, tc kimlik no 100 000 001 46, cebim 0532 407 18 63"}]
WRITTEN = {"name": "<PERSON>", "tckn": "<TCKN>", "phone": "<PHONE>"}


async def in_chat(client):
    completion = await client.chat.completions.parse(model="m", messages=TYPED, response_format=Caller)
    return completion.choices[0].message.parsed


async def in_chat_stream(client):
    async with client.chat.completions.stream(model="m", messages=TYPED, response_format=Caller) as stream:
        return (await stream.get_final_completion()).choices[0].message.parsed


async def in_chat_tool(client):
    completion = await client.chat.completions.parse(
        model="m", messages=TYPED, tools=[openai.pydantic_function_tool(Caller)]
    )
    return completion.choices[0].message.tool_calls[0].function.parsed_arguments


async def in_responses(client):
    return (await client.responses.parse(model="m", input=TYPED, text_format=Caller)).output_parsed


async def in_responses_stream(client):
    async with client.responses.stream(model="m", input=TYPED, text_format=Caller) as stream:
        return (await stream.get_final_response()).output_parsed


def schema_of(sent):
    if "tools" in sent:
        return sent["tools"][0]["function"]["parameters"]
    return (sent["text"]["format"] if "text" in sent else sent["response_format"]["json_schema"])["schema"]


@pytest.mark.parametrize("parse", [in_chat, in_chat_stream, in_chat_tool, in_responses, in_responses_stream])
async def test_the_model_may_write_a_placeholder_and_the_program_gets_the_value(parse, door, upstream):
    upstream.will(("Caller", WRITTEN) if parse is in_chat_tool else json.dumps(WRITTEN))

    async with openai.AsyncOpenAI(base_url=door.url, api_key="unused", max_retries=0) as client:
        assert await parse(client) == Caller(name="Ayşe Yılmaz", tckn=A, phone="+905324071863")

    jsonschema.validate(json.loads(upstream.filled(json.dumps(WRITTEN))), schema_of(upstream.last))
    assert not upstream.saw("Ayşe", "001 46", "407 18")
