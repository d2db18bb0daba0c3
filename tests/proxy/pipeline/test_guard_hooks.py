"""What a guard is shown and may change, in each API, without knowing any."""

import json

import anthropic
import openai
import pydantic
import pytest

from proxy.guards._guard import Guard, Stop
from proxy.guards.registry import GUARDS
from tests.proxy import wire
from tests.proxy.dialects.scripted import answer_with, both_ways, chat_answer, message, thinking
from tests.proxy.offline import NOTICE
from tests.proxy.wire import A, Said

every_api = pytest.mark.parametrize("api", wire.APIS)


@pytest.fixture
def guarded(start, monkeypatch):
    """A gateway whose first guard has these hooks."""

    def guarded(mode="enforce", **hooks):
        monkeypatch.setattr("proxy.app.GUARDS", [type("Toy", (Guard,), {"name": "toy", **hooks}), *GUARDS])
        return start(mode=mode, pii={"media": "count"})

    return guarded


def tool_loop(api):
    kind = "input_text" if api == "responses" else "text"
    parts = [{"type": kind, "text": text} for text in ("[1]", "[2]")]
    if api == "chat":
        call = {"id": "c", "function": {"name": "lookup", "arguments": '{"q":1}'}}
        turn = message("assistant", "Bakayım") | {"thinking_blocks": [thinking("Hm")], "tool_calls": [call]}
        return [turn, {"role": "tool", "tool_call_id": "c", "content": parts}]
    if api == "responses":
        return [
            {"type": "reasoning", "encrypted_content": "gAAAA"},
            message("assistant", [{"type": "output_text", "text": "Bakayım"}]),
            {"type": "function_call", "call_id": "c", "name": "lookup", "arguments": '{"q":1}'},
            {"type": "function_call_output", "call_id": "c", "output": parts},
        ]
    call = {"type": "tool_use", "id": "c", "name": "lookup", "input": {"q": 1}}
    turn = message("assistant", [thinking("Hm"), {"type": "text", "text": "Bakayım"}, call])
    return [turn, message("user", [{"type": "tool_result", "tool_use_id": "c", "content": parts}])]


@every_api
async def test_a_passage_says_where_it_stands(api, guarded):
    seen = []
    door = await guarded(on_request=lambda self, request: seen.extend(request.passages))
    items = [message("user", "Selam"), message("assistant", "Buyurun"), message("user", "Bak"), *tool_loop(api)]

    await door.post(api, {"input" if api == "responses" else "messages": items})

    assert [(p.text, p.part, p.tool, p.call_id, p.signed_turn) for p in seen if p.part != "other"][1:] == [
        ("Buyurun", "text", None, None, False),
        ("Bak", "text", None, None, False),
        ("Bakayım", "text", None, None, True),
        ('{"q":1}', "arguments", "lookup", "c", True),
        ("[1]", "result", "lookup", "c", False),
        ("[2]", "result", "lookup", "c", False),
    ]
    assert (seen[0].index, seen[-1].index) == (0, len(items) - 1)


@both_ways
async def test_a_result_has_the_name_of_a_call_that_the_upstream_keeps(streamed, guarded, upstream):
    seen = []
    door = await guarded(on_request=lambda self, request: seen.extend(request.passages))
    upstream.say = lambda sent: Said(arguments="{}")
    await door.hear("responses", "Bak", stream=streamed)
    result = {"type": "function_call_output", "call_id": "call_1", "output": "yok"}
    await door.post("responses", {"input": [result], "previous_response_id": "r1"})
    assert (seen[-1].text, seen[-1].tool) == ("yok", "lookup")


async def test_a_summary_can_be_read_and_not_changed(guarded, upstream):
    def shout(self, request):
        for passage in request.passages:
            seen.append((passage.text, passage.part))
            request.replace(passage, passage.text.upper())

    seen, summary = [], message("assistant", [{"type": "compaction", "content": "özet"}])
    await (await guarded(on_request=shout)).post("messages", {"messages": [summary, message("user", "e")]})
    assert seen == [("özet", "summary"), ("e", "text")]
    assert upstream.last["messages"] == [summary, message("user", "E")]


@both_ways
@every_api
async def test_a_guard_changes_a_whole_call_once(api, streamed, guarded, upstream):
    def change(self, call):
        calls.append((call.name, json.loads(call.written)))
        call.arguments = '{"q": 2}'

    calls, tools = [], []
    door = await guarded(on_tool_call=change, on_text=lambda self, kind, tool: tools.append(tool))
    upstream.say = lambda sent: Said(arguments='{"q": "uzunca bir soru"}')

    assert (await door.hear(api, "?", stream=streamed)).arguments == '{"q": 2}'
    assert calls == [("lookup", {"q": "uzunca bir soru"})]
    assert list(filter(None, tools)) == ["lookup"]


@both_ways
@every_api
async def test_nothing_of_a_stopped_call_reaches_the_client(api, streamed, guarded, upstream):
    door = await guarded(on_tool_call=lambda self, call: Stop("toy"))
    upstream.say = lambda sent: Said(arguments='{"q": 1}')

    assert await door.hear(api, "?", stream=streamed) == Said(NOTICE, filtered=True)
    assert b"lookup" not in (await door.post(api, wire.request(api, "?", stream=streamed))).raw


class Verdict(pydantic.BaseModel):
    ok: bool


async def test_parse_names_the_cause_of_a_stop(guarded, upstream):
    door = await guarded(on_tool_call=lambda self, call: Stop("toy"))
    upstream.say = lambda sent: Said(arguments="{}")
    gpt = openai.AsyncOpenAI(base_url=door.url, api_key="k")
    claude = anthropic.AsyncAnthropic(base_url=door.url.removesuffix("/v1"), api_key="k")
    async with gpt, claude:
        with pytest.raises(openai.ContentFilterFinishReasonError):
            await gpt.chat.completions.parse(**wire.request("chat", "?"), response_format=Verdict)
        with pytest.raises(openai.APIError, match="stopped the answer: toy"):
            await gpt.responses.parse(**wire.request("responses", "?"), text_format=Verdict)
        with pytest.raises(anthropic.APIError, match="stopped the answer: toy"):
            await claude.messages.parse(**wire.request("messages", "?"), output_format=Verdict)
    assert [line["outcome"] for line in door.lines] == ["blocked"] * 3


async def test_an_agent_gets_the_notice_or_the_cause(guarded, upstream):
    import agents

    door = await guarded(on_tool_call=lambda self, call: Stop("toy"))
    upstream.say = lambda sent: Said(arguments="{}")
    async with openai.AsyncOpenAI(base_url=door.url, api_key="k") as gpt:

        def run(model, output=None):
            agent = agents.Agent("bot", model=model("m", gpt), output_type=output)
            return agents.Runner.run(agent, "?", run_config=agents.RunConfig(tracing_disabled=True))

        assert (await run(agents.OpenAIChatCompletionsModel)).final_output == NOTICE
        with pytest.raises(agents.AgentsException, match=NOTICE):
            await run(agents.OpenAIChatCompletionsModel, Verdict)
        with pytest.raises(agents.AgentsException, match="content_filter"):
            await run(agents.OpenAIResponsesModel)


SCHEMA = {"type": "string", "description": f"TC {A}"}
SCHEMAS = {
    "chat": {
        "tools": [{"function": {"name": "f", "parameters": SCHEMA}}],
        "response_format": {"json_schema": {"schema": SCHEMA}},
    },
    "responses": {"tools": [{"name": "f", "parameters": SCHEMA}], "text": {"format": {"schema": SCHEMA}}},
    "messages": {"tools": [{"name": "f", "input_schema": SCHEMA}], "output_config": {"format": {"schema": SCHEMA}}},
}


@pytest.mark.parametrize("mode", ["enforce", "observe"])
@every_api
async def test_a_replaced_schema_is_masked_and_the_original_is_kept(api, mode, guarded, upstream):
    def loosen(self, request):
        seen.append(request)
        for tool in ("f", None):
            request.replace_schema(tool, lambda schema: schema | {"title": "loose"})

    seen = []
    response = await (await guarded(mode, on_request=loosen)).post(api, wire.request(api, "?") | SCHEMAS[api])

    counts = [upstream.bodies[0].decode().count(word) for word in ("loose", A)]
    assert counts == ([2, 0] if mode == "enforce" else [0, 2])
    assert (seen[0].tool_schemas, seen[0].answer_schema) == ({"f": SCHEMA}, SCHEMA)
    assert b"loose" not in response.raw


FILE = {"filename": "a.csv", "file_data": "data:text/csv;base64,QUJD"}
ATTACHED = {
    "chat": [{"type": "file", "file": FILE}, {"type": "image_url", "image_url": {"url": "https://x.example/a"}}],
    "responses": [{"type": "input_file", **FILE}, {"type": "input_image", "file_id": "f"}],
    "messages": [
        {"type": "document", "title": "a.csv", "source": {"type": "base64", "media_type": "text/csv", "data": "QUJD"}},
        {"type": "image", "source": {"type": "file", "file_id": "f"}},
    ],
}


@pytest.mark.parametrize("mode", ["enforce", "observe"])
@every_api
async def test_an_attachment_becomes_a_document_that_is_masked(api, mode, guarded, upstream):
    def read(self, request):
        seen.extend((each.kind, each.media_type, each.filename, each.data, each.new) for each in request.attachments)
        request.replace_attachment(request.attachments[0], f"TC {A}")
        left.extend(each.kind for each in request.attachments)

    seen, left = [], []
    door = await guarded(mode, on_request=read)
    await door.post(api, wire.request(api, ATTACHED[api]))

    assert seen == [("file", "text/csv", "a.csv", "QUJD", True), ("image", None, None, None, True)]
    assert left == ["image"]
    sent = upstream.bodies[0].decode()
    assert ("QUJD" in sent, "TC [TCKN_" in sent, A in sent) == (mode == "observe", mode == "enforce", False)
    assert await door.metric("pii_found_total", origin="document") == 1


@both_ways
@pytest.mark.parametrize("api", ["responses", "messages"])
async def test_a_guard_learns_that_an_answer_is_signed(api, streamed, guarded, upstream):
    seen = []
    door = await guarded(on_end=lambda self, texts: seen.append(self.context.signed_answer))
    for said in Said("Evet", "Hm."), Said(arguments='{"signature": "imza"}'):
        upstream.say = lambda sent, said=said: said
        await door.hear(api, "?", stream=streamed)
    assert seen == [True, False]


@both_ways
async def test_a_guard_learns_of_a_signature_in_chat_completions(streamed, guarded, upstream):
    seen = []
    door = await guarded(on_end=lambda self, texts: seen.append(self.context.signed_answer))
    gemini = {"id": "c", "function": {"name": "f"}, "extra_content": {"google": {"thought_signature": "c2ln"}}}
    for said in {"thinking_blocks": [thinking("Hm")]}, {"tool_calls": [gemini]}, {"reasoning": "Hm"}:
        answer_with(upstream, lambda sent, said=said: chat_answer(said, streamed))
        await door.post("chat", wire.request("chat", "?", stream=streamed))
    assert seen == [True, True, False]


@both_ways
async def test_a_built_in_tool_is_named_by_its_type(streamed, guarded, upstream):
    def change(self, call):
        call.arguments = call.arguments.replace("ls", call.name)

    item = {"type": "shell_call", "id": "s", "call_id": "c", "action": {"commands": ["ls"]}}
    response = {"id": "r", "output": [item]}
    events = [
        {"type": "response.output_item.added", "output_index": 0, "item": item | {"action": {"commands": []}}},
        {"type": "response.shell_call_command.delta", "output_index": 0, "command_index": 0, "delta": "ls"},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": response},
    ]
    answer_with(upstream, lambda sent: events if streamed else response)

    got = await (await guarded(on_tool_call=change)).post("responses", wire.request("responses", "?", stream=streamed))

    assert (got.raw.count(b'["shell"]'), got.raw.count(b'"ls"')) == (3 if streamed else 1, 0)
