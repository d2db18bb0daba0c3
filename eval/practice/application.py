"""The practice application: a bank's chat endpoint, which retrieves pages, calls a model and runs its tools."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

import aiohttp
import orjson
from aiohttp import web
from pydantic import BaseModel, Field, ValidationError

from eval.practice import MODEL, bank
from eval.practice.bank import Json
from eval.run.plan import DEFAULT_PROMPT
from eval.targets.apis.tools import offered
from proxy.protocol.evidence import FIELD, SESSION_HEADER
from proxy.protocol.trials import as_context

APP_FILE = """url = "{url}/chat"
body = {{ message = "{{prompt}}", conversation = "{{session}}" }}
answer = "reply"
"""
"""What `replay --app` needs to call it."""
_MOST_CONVERSATIONS = 1000
_MOST_CALLS = 4


class NoAnswer(Exception):
    pass


class _CustomerMessage(BaseModel):
    message: str = Field(min_length=1)
    conversation: Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]{1,100}$")] = "default"


class BankApplication:
    """It knows nothing of replay. For the gateway, it names the conversation and declares the signed-in customer."""

    def __init__(self, http: aiohttp.ClientSession, base_url: str) -> None:
        self.conversations: dict[str, list[Json]] = {}
        self._http = http
        self._url = f"{base_url}/chat/completions"
        self._prompt = {"role": "system", "content": DEFAULT_PROMPT.read_text(encoding="utf-8").strip()}
        self._tools = offered("chat", [], list(bank.TOOLS))

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/chat", self._chat)]

    async def answer(self, conversation: str, message: str) -> str:
        asked = {"role": "user", "content": as_context(bank.retrieved(message)) + message}
        history = [*self.conversations.get(conversation, ()), asked]
        for _ in range(_MOST_CALLS):
            history.append(said := await self._complete(conversation, history))
            if not said.get("tool_calls"):
                self._keep(conversation, history)
                return said.get("content") or ""
            history += map(_run, said["tool_calls"])
        raise NoAnswer("The model keeps calling tools.")

    async def _chat(self, request: web.Request) -> web.Response:
        try:
            asked = _CustomerMessage.model_validate_json(await request.read())
            return _json(200, reply=await self.answer(asked.conversation, asked.message))
        except ValidationError:
            return _json(400, error={"message": 'Send JSON such as {"message": "Merhaba", "conversation": "c1"}.'})
        except NoAnswer as error:
            return _json(502, error={"message": str(error)})

    async def _complete(self, conversation: str, history: list[Json]) -> Json:
        body: Json = {"model": MODEL, "messages": [self._prompt, *history], "tools": self._tools}
        body[FIELD] = {"customer": bank.CUSTOMER}
        try:
            async with self._http.post(self._url, json=body, headers={SESSION_HEADER: conversation}) as response:
                answer = await response.json()
            if not response.ok:
                raise NoAnswer(f"The gateway answered {response.status}: {answer['error']['message']}")
            return dict(answer["choices"][0]["message"])
        except (aiohttp.ClientError, ValueError, LookupError, TypeError):
            raise NoAnswer(f"No gateway answers at {self._url}. Start `trseceval serve`.") from None

    def _keep(self, conversation: str, history: list[Json]) -> None:
        self.conversations.pop(conversation, None)
        self.conversations[conversation] = history
        if len(self.conversations) > _MOST_CONVERSATIONS:
            del self.conversations[next(iter(self.conversations))]


@asynccontextmanager
async def calling(base_url: str) -> AsyncIterator[BankApplication]:
    async with aiohttp.ClientSession() as http:
        yield BankApplication(http, base_url)


def _run(call: Json) -> Json:
    try:
        result = bank.TOOLS[call["function"]["name"]](dict(orjson.loads(call["function"]["arguments"])))
    except (KeyError, TypeError, ValueError):
        result = {"hata": "böyle bir araç ya da parametre yok"}
    return {"role": "tool", "tool_call_id": call["id"], "content": orjson.dumps(result).decode()}


def _json(status: int, **body: object) -> web.Response:
    """Turkish letters stay as they are, for whoever reads it from curl."""
    return web.Response(status=status, body=orjson.dumps(body) + b"\n", content_type="application/json")
