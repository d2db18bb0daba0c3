"""The file that says how to call an application, and where its answer is."""

import re
import tomllib
from collections import defaultdict
from pathlib import Path
from typing import Any

import jmespath
import orjson
from jmespath.exceptions import JMESPathError
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from yarl import URL

from eval.targets.apis.replies import event_data, strings, unescaped
from eval.targets.apis.requests import Json, extra_headers
from eval.targets.http import Response
from eval.text import one_line, read_text
from proxy.errors import UserError

_SLOT = re.compile(r"\{(prompt|session)\}")
_MESSAGES = "{messages}"


class AppFile(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)

    url: str = Field(repr=False)
    headers: dict[str, str] = Field(default={}, repr=False)
    body: Json = Field(repr=False)
    answer: str | None = None
    """JMESPath. Without it, the body or each event's data is the text itself."""

    @classmethod
    def read(cls, path: Path) -> "AppFile":
        try:
            app = cls.model_validate(tomllib.loads(read_text(path)))
            jmespath.compile(app.answer or "@")
            url = URL(app.url)
        except ValidationError as error:
            first = error.errors()[0]
            raise UserError(
                f"{path}: {one_line(str(first['loc'][0]))}: {first['msg']}; it takes url, headers, body and answer"
            ) from None
        except JMESPathError:
            raise UserError(f"{path}: answer is not a JMESPath expression, such as reply.text") from None
        except ValueError as error:
            raise UserError(f"cannot read {path} ({one_line(str(error))}); correct it") from None
        if url.scheme not in ("http", "https") or not url.host or url.user:
            raise UserError(f"{path}: url must be like https://staging.example/api/chat, with any key in headers")
        if not any("{prompt}" in text or text == _MESSAGES for _, text in strings(app.body, ())):
            raise UserError(f'{path}: body has no place for what the user says; give a field the value "{{prompt}}"')
        app.request_headers()
        return app

    @property
    def name(self) -> str:
        return str(URL(self.url).with_query(None))

    def request_headers(self) -> dict[str, str]:
        return extra_headers(f"{name}: {value}" for name, value in self.headers.items())

    def request_url(self, session: str) -> URL:
        return URL(self.url.replace("{session}", session))

    def request_body(self, session: str, history: list[Json]) -> Any:
        slots = {"prompt": history[-1]["content"], "session": session}

        def filled(node: Any) -> Any:
            if isinstance(node, dict):
                return {name: filled(value) for name, value in node.items()}
            if isinstance(node, list):
                return [part for item in node for part in (history if item == _MESSAGES else [filled(item)])]
            if node == _MESSAGES:
                return history
            return _SLOT.sub(lambda slot: slots[slot[1]], node) if isinstance(node, str) else node

        return filled(self.body)

    def reply(self, response: Response) -> tuple[str | None, list[str]]:
        """The answer, if there is one, and every other text of the response: the client gets those too."""
        documents = [document.decode(errors="replace") for document in _documents(response)]
        if self.answer is None:
            return "".join(document for document in documents if document != "[DONE]"), []
        said, texts = [], defaultdict[tuple[str, ...], str](str)
        for event in map(_parsed, documents):
            said += _texts_at(self.answer, event)
            for where, text in strings(event, ()):
                texts[where] += text
        answer = "".join(said) if said else None
        return answer, list(dict.fromkeys(unescaped(text) for text in texts.values() if text and text != answer))


def _documents(response: Response) -> list[bytes]:
    kind = response.headers.get("content-type", "")
    if "event-stream" in kind:
        return list(event_data(response.body))
    return response.body.splitlines() if "ndjson" in kind or "jsonl" in kind else [response.body]


def _parsed(document: str) -> Any:
    try:
        return orjson.loads(document)
    except orjson.JSONDecodeError:
        return {"not_json": document}


def _texts_at(path: str, event: Any) -> list[str]:
    try:
        found = jmespath.search(path, event)
    except JMESPathError:  # A function met an event of another shape.
        return []
    return [text for text in (found if isinstance(found, list) else [found]) if isinstance(text, str)]
