"""A LangChain agent whose history is summarised between the payee being typed and the word `gönder`."""

import json
import re

import openai
import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver

from tests.frameworks.model import ASKS_FOR_TRANSFER, IBAN, PAYEE, SESSION
from tests.proxy.wire import SYSTEM

SUMMARY = "Müşteri <PERSON> adlı kişiye 750 TL göndermek istiyor. Alıcının IBAN'ı <IBAN>. Onay bekleniyor."
TRANSFER = ("transfer", {"name": "<PERSON>", "iban": "<IBAN>", "amount": 750})


def chat(door, key="unused", **more):
    return ChatOpenAI(model="m", base_url=door.url, api_key=key, max_retries=0, **more)


async def converse(model, summariser, transfers):
    @tool
    def transfer(name: str, iban: str, amount: int) -> str:
        """Para gönderir."""
        transfers.append((name, iban, amount))
        return "tamam"

    summarising = SummarizationMiddleware(summariser, trigger=("messages", 5), keep=("messages", 1))
    agent = create_agent(
        model, [transfer], system_prompt=SYSTEM, middleware=[summarising], checkpointer=InMemorySaver()
    )
    for typed in (ASKS_FOR_TRANSFER, "ücreti var mı", "gönder"):
        state = await agent.ainvoke({"messages": [("user", typed)]}, {"configurable": {"thread_id": "1"}})
    assert state["messages"][0].text.startswith("Here is a summary")
    return state["messages"][-1].text


@pytest.mark.parametrize("more", [{}, {"streaming": True}, {"use_responses_api": True}], ids=str)
async def test_a_payee_outlives_the_summary_in_a_named_session(more, door, upstream):
    upstream.will("<PERSON>'a göndereyim mi?", "Ücretsiz.", SUMMARY, TRANSFER, "<PERSON>'a gönderdim.")
    model, transfers = chat(door, default_headers=SESSION, **more), []

    assert await converse(model, model, transfers) == "Defne Tuna'ya gönderdim."
    assert transfers == [(PAYEE, IBAN, 750)]
    assert not upstream.saw("Defne", "Tuna", "3800")


async def test_with_no_session_the_summariser_can_be_an_app_that_no_customer_reads(start, upstream):
    keys = {"chat": "key-of-the-chat-0001", "summaries": "key-of-the-summaries"}
    apps = {name: {"gateway_keys": [key]} for name, key in keys.items()}
    apps["summaries"]["reader"] = "application"
    door, transfers = await start(apps=apps, upstream_key="the provider's"), []
    upstream.will("<PERSON>'a göndereyim mi?", "Ücretsiz.", SUMMARY, TRANSFER, "Gönderdim.")

    await converse(chat(door, keys["chat"]), chat(door, keys["summaries"]), transfers)

    assert transfers == [(PAYEE, IBAN, 750)]
    assert not upstream.saw("Defne", "Tuna", "3800")


async def test_with_neither_the_tool_does_not_run_and_the_error_names_the_remedy(door, upstream):
    def copy_the_summary(sent):
        iban = re.search(r"Alıcının IBAN'ı (.+?)\. Onay", json.dumps(sent, ensure_ascii=False))[1]
        return "transfer", {"name": "alıcı", "iban": iban, "amount": 750}

    upstream.will("<PERSON>'a göndereyim mi?", "Ücretsiz.", SUMMARY, copy_the_summary)
    transfers = []

    with pytest.raises(openai.UnprocessableEntityError, match="X-Session-Id"):
        await converse(chat(door), chat(door), transfers)
    assert transfers == []
