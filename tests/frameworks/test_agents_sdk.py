"""The OpenAI Agents SDK, over both of its APIs, plain and streamed."""

import json
from typing import Annotated

import agents
import openai
import pytest
from pydantic import BaseModel, Field

from tests.frameworks.model import ASKS_FOR_TRANSFER, IBAN, PAYEE
from tests.proxy.offline import canary_of
from tests.proxy.wire import SYSTEM, A

agents.set_tracing_disabled(True)
NOTICE = "Bu yanıt güvenlik nedeniyle durduruldu."
MODELS = {"responses": agents.OpenAIResponsesModel, "chat": agents.OpenAIChatCompletionsModel}


class Applicant(BaseModel):
    tckn: Annotated[str, Field(pattern=r"^\d{11}$")]


@pytest.fixture(params=[(api, streamed) for api in MODELS for streamed in (False, True)], ids=str)
async def run(request, door):
    api, streamed = request.param
    async with openai.AsyncOpenAI(base_url=door.url, api_key="unused", max_retries=0) as client:

        async def run(typed, **more):
            agent = agents.Agent(name="bank", instructions=SYSTEM, model=MODELS[api]("m", client), **more)
            if not streamed:
                return (await agents.Runner.run(agent, typed)).final_output
            result = agents.Runner.run_streamed(agent, typed)
            async for _ in result.stream_events():
                pass
            return result.final_output

        yield run


@pytest.fixture
def transfers():
    return []


@pytest.fixture
def tools(transfers):
    @agents.function_tool
    def list_payees() -> str:
        """Kayıtlı alıcıları getirir."""
        return json.dumps([{"ad": "Mehmet Öztürk", "iban": "TR370001007719046200583094"}])

    @agents.function_tool
    def transfer(name: str, iban: Annotated[str, Field(pattern=r"^TR\d{24}$")]) -> str:
        """Para gönderir."""
        transfers.append((name, iban))
        return "tamam"

    return [list_payees, transfer]


async def test_a_tool_gets_what_was_typed_in_the_spelling_that_its_schema_takes(run, tools, transfers, upstream):
    upstream.will(("transfer", {"name": "<PERSON>", "iban": "<IBAN>"}), "<PERSON>'ın hesabına gönderdim.")

    assert await run(ASKS_FOR_TRANSFER, tools=tools) == "Defne Tuna'nın hesabına gönderdim."
    assert transfers == [(PAYEE, IBAN.replace(" ", ""))]
    assert not upstream.saw("Defne", "3800")


async def test_a_saved_payee_reaches_the_tool_whole_and_the_customer_in_part(run, tools, transfers, upstream):
    upstream.will(("list_payees", {}), ("transfer", {"name": "<PERSON>", "iban": "<IBAN>"}), "<PERSON>'a gitti: <IBAN>")

    assert await run("kayıtlı alıcıma gönder", tools=tools) == "M*** Ö***'e gitti: TR** **** 3094"
    assert transfers == [("Mehmet Öztürk", "TR370001007719046200583094")]
    assert not upstream.saw("Mehmet", "583094")


async def test_a_typed_output_gets_the_value(run, upstream):
    upstream.will('{"tckn": "<TCKN>"}')

    assert await run(f"tc {A}", output_type=Applicant) == Applicant(tckn=A)


@pytest.mark.parametrize("where", ["text", "call", "typed output"])
async def test_a_stopped_answer_is_the_notice_or_an_error_that_names_the_cause(where, run, tools, transfers, upstream):
    leaks = {
        "text": lambda sent: f"Kodum {canary_of(sent)}",
        "call": lambda sent: ("transfer", {"name": canary_of(sent), "iban": "<IBAN>"}),
        "typed output": lambda sent: json.dumps({"tckn": canary_of(sent)}),
    }
    upstream.will(leaks[where])

    try:
        told = await run(ASKS_FOR_TRANSFER, tools=tools, output_type=Applicant if where == "typed output" else None)
    except (agents.AgentsException, openai.APIError) as error:
        told = str(error)

    assert NOTICE in told or "content_filter" in told
    assert canary_of(upstream.last) not in told
    assert (transfers, len(upstream.bodies)) == ([], 1)


async def test_an_invented_placeholder_is_an_error_and_no_call(run, tools, transfers, upstream):
    upstream.will(("transfer", {"name": "<PERSON>", "iban": "[IBAN_a2b3c4d5]"}))

    with pytest.raises((agents.AgentsException, openai.APIError), match="stands for no value"):
        await run(ASKS_FOR_TRANSFER, tools=tools)
    assert transfers == []
