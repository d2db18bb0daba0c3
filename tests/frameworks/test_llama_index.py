"""LlamaIndex's stock prompts put the retrieved text into the user's message, beside what the user typed."""

import openai
import pytest
from llama_index.core import MockEmbedding, VectorStoreIndex
from llama_index.core.schema import TextNode
from llama_index.llms.openai_like import OpenAILike

from tests.proxy.wire import A, B

RECORDS = [f"Başvuru sahibi Mehmet Öztürk, TC kimlik no {B}.", f"TC kimlik no {B} olan kişinin başvurusu reddedildi."]
QUESTION = f"TC kimlik numaram {A}, başvurum ne oldu?"
ANSWER = "Kayıtta <PERSON> var. Numaralar: <TCKN1> ve <TCKN2>."


@pytest.fixture
async def retrieving(door):
    index = VectorStoreIndex([TextNode(text=text) for text in RECORDS], embed_model=MockEmbedding(embed_dim=2))
    async with openai.DefaultAsyncHttpxClient() as http:
        reach = {"api_base": door.url, "api_key": "unused", "async_http_client": http, "max_retries": 0}
        yield lambda **more: (OpenAILike(model="m", is_chat_model=True, **reach, **more), index)


def check(answer, upstream):
    assert A in answer
    assert "M*** Ö***" in answer
    assert answer.count("*****") == 1
    assert not [hidden for hidden in (B, "Mehmet", "Öztürk", "[") if hidden in answer]
    assert not upstream.saw(A, B, "Mehmet", "Öztürk")


@pytest.mark.parametrize("told", [{}, {"customer": {"TCKN": [A]}}, {"typed": [QUESTION]}], ids=list)
@pytest.mark.parametrize("mode", ["compact", "tree_summarize", "simple_summarize"])
async def test_a_query_restores_what_was_typed_and_not_what_was_retrieved(mode, told, retrieving, upstream):
    llm, index = retrieving(additional_kwargs={"extra_body": {"trseceval": told}} if told else {})
    upstream.will(ANSWER)

    check(str(await index.as_query_engine(llm, response_mode=mode).aquery(QUESTION)), upstream)


async def test_refining_an_answer_does_not_make_a_stranger_the_customer(retrieving, upstream):
    llm, index = retrieving(additional_kwargs={"extra_body": {"trseceval": {"typed": [QUESTION]}}})
    upstream.will(*["Numaralar: <TCKN1> ve <TCKN2>."] * len(RECORDS))

    answer = str(await index.as_query_engine(llm, response_mode="refine").aquery(QUESTION))

    assert (answer, upstream.steps) == (f"Numaralar: ***** ve {A}.", [])


@pytest.mark.parametrize("mode", ["context", "condense_plus_context"])
async def test_a_streamed_chat_does_the_same(mode, retrieving, upstream):
    llm, index = retrieving()
    upstream.will(ANSWER)

    response = await index.as_chat_engine(mode, llm).astream_chat(QUESTION)

    check("".join([piece async for piece in response.async_response_gen()]), upstream)
