"""Applications that hold five-turn sessions with a 4,000-token prompt, with and without the gateway."""

import io
import random
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import NamedTuple

import aiohttp
from aiohttp import web

from benchmarks.bill.providers import Anthropic, Json, NewerOpenAI, OlderOpenAI, Provider, Refused, Tokens
from proxy.server.listen import running
from proxy.settings import load
from recognizers_tr import synthetic

TURNS = 5
PROMPT = "".join(f"Kural {n}: iade ve kargo sorularını kısa, açık ve nazik biçimde yanıtla. " for n in range(300))[
    :16_000
]
_ANSWER = "Talebinizi aldım. Siparişiniz iki iş günü içinde kargoya verilecek; başka bir sorunuz var mı? " * 2
_MARKS = {
    "messages": {"cache_control": {"type": "ephemeral"}},
    "chat/completions": {"prompt_cache_breakpoint": {"mode": "explicit"}},
}


class Application(NamedTuple):
    provider: type[Provider]
    path: str
    model: str
    marks: str = "none"
    """What the application marks for caching: `none`, `prompt`, or `request` (Anthropic's automatic caching)."""

    def request(self, history: list[Json]) -> Json:
        prompt = [{"type": "text", "text": PROMPT, **_MARKS[self.path]}] if self.marks == "prompt" else PROMPT
        if self.path == "responses":
            return {"model": self.model, "instructions": prompt, "input": history, "store": False}
        if self.path == "messages":
            automatic = _MARKS[self.path] if self.marks == "request" else {}
            return {"model": self.model, "max_tokens": 200, "system": prompt, "messages": history, **automatic}
        return {"model": self.model, "messages": [{"role": "system", "content": prompt}, *history]}


APPLICATIONS = {
    "OpenAI before GPT-5.6, Chat": Application(OlderOpenAI, "chat/completions", "gpt-4.1"),
    "OpenAI before GPT-5.6, Responses": Application(OlderOpenAI, "responses", "gpt-4.1"),
    "GPT-5.6 and later, Chat": Application(NewerOpenAI, "chat/completions", "gpt-6-luna"),
    "GPT-5.6 and later, Chat, prompt marked": Application(NewerOpenAI, "chat/completions", "gpt-6-luna", "prompt"),
    "GPT-5.6 and later, Responses": Application(NewerOpenAI, "responses", "gpt-6-luna"),
    "GPT-5.6 and later, under a deployment's name": Application(NewerOpenAI, "chat/completions", "destek"),
    "Anthropic, no caching": Application(Anthropic, "messages", "claude-sonnet-5-5"),
    "Anthropic, prompt marked": Application(Anthropic, "messages", "claude-sonnet-5-5", "prompt"),
    "Anthropic, automatic caching": Application(Anthropic, "messages", "claude-sonnet-5-5", "request"),
}


async def bill(application: Application, sessions: int, placement: str | None) -> float:
    """In tokens at the usual price. With no `placement`, there is no gateway."""
    billed: list[Tokens] = []
    async with AsyncExitStack() as stack:
        url = await stack.enter_async_context(_serving(application.provider(), billed))
        if placement:
            state = stack.enter_context(tempfile.TemporaryDirectory())
            settings = load(upstream=url, port=0, admin_port=0, state_dir=state, canary={"placement": placement})
            url = (await stack.enter_async_context(running(settings, io.BytesIO()))).url
        http = await stack.enter_async_context(aiohttp.ClientSession(raise_for_status=True))
        for session in range(sessions):
            history: list[Json] = []
            phone = synthetic.record(random.Random(session))["PHONE"]
            for turn in range(TURNS):
                history.append({"role": "user", "content": f"{turn + 1}. sorum: siparişim nerede? Telefonum {phone}."})
                async with http.post(f"{url}/{application.path}", json=application.request(history)) as response:
                    await response.read()
                history.append({"role": "assistant", "content": _ANSWER})
    return sum(tokens.cost for tokens in billed)


@asynccontextmanager
async def _serving(provider: Provider, billed: list[Tokens]) -> AsyncIterator[str]:
    async def handle(request: web.BaseRequest) -> web.Response:
        try:
            billed.append(provider.bill(await request.json()))
        except Refused as refusal:
            return web.json_response({"error": {"message": str(refusal)}}, status=400)
        return web.json_response(_answer(request.path, billed[-1]))

    runner = web.ServerRunner(web.Server(handle))
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        yield f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
    finally:
        await runner.cleanup()


def _answer(path: str, tokens: Tokens) -> Json:
    details = {"cached_tokens": tokens.read, "cache_write_tokens": tokens.written}
    if path.endswith("messages"):
        usage: Json = {"cache_read_input_tokens": tokens.read, "cache_creation_input_tokens": tokens.written}
        usage["input_tokens"] = tokens.total - tokens.read - tokens.written
        return {"content": [{"type": "text", "text": _ANSWER}], "stop_reason": "end_turn", "usage": usage}
    if path.endswith("responses"):
        output = [{"type": "message", "content": [{"type": "output_text", "text": _ANSWER}]}]
        return {"output": output, "usage": {"input_tokens": tokens.total, "input_tokens_details": details}}
    choices = [{"message": {"content": _ANSWER}, "finish_reason": "stop"}]
    return {"choices": choices, "usage": {"prompt_tokens": tokens.total, "prompt_tokens_details": details}}
