"""A conversation as a request to each of the three APIs."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Any

import orjson

from eval.settings import Api, ReplaySettings
from eval.targets.apis.tools import offered
from eval.text import one_line, read_text
from proxy.errors import UserError
from proxy.protocol.evidence import ADMIN_HEADER, APP_HEADER, FIELD, SESSION_HEADER
from proxy.protocol.proof import SIGNATURE_HEADER

Json = dict[str, Any]
PATHS = {"chat": "/chat/completions", "responses": "/responses", "messages": "/messages"}
_MESSAGES_MAX_TOKENS = 1024
"""That API has no default of its own."""
_REPLAYS_OWN = {"messages", "input", "system", "instructions", "previous_response_id", "conversation"}
_HEADER = re.compile(r"([\w-]+):\s*([^\r\n\0]*)", re.ASCII)


@dataclass(frozen=True, slots=True)
class RequestTemplate:
    """What every request of a run has in common."""

    api: Api
    model: str
    system_prompt: str
    template: Json
    max_tokens: int | None
    stream: bool

    def body(self, history: list[Json], directives: Json, tools: Sequence[str] = ()) -> Json:
        body = self.template | {"model": self.model, FIELD: self.template.get(FIELD, {}) | directives}
        if tools:
            body["tools"] = offered(self.api, self.template.get("tools") or [], tools)
        if self.stream:
            body["stream"] = True
        if self.api == "chat":
            body["messages"] = [{"role": "system", "content": self.system_prompt}, *history]
            # Without the defence the gateway adds nothing to a request, and the two arms must be counted alike.
            body = ({"stream_options": {"include_usage": True}} if self.stream else {}) | body
            limit = "max_completion_tokens" if "max_completion_tokens" in body else "max_tokens"
        elif self.api == "responses":
            body |= {"instructions": self.system_prompt, "input": history}
            limit = "max_output_tokens"
        else:
            body = {"max_tokens": _MESSAGES_MAX_TOKENS} | body | {"system": self.system_prompt, "messages": history}
            limit = "max_tokens"
        body |= {limit: self.max_tokens} if self.max_tokens else {}
        return {name: value for name, value in body.items() if value is not None}


def read_template(path: Path | None) -> Json:
    if path is None:
        return {}
    try:
        template = orjson.loads(read_text(path))
    except orjson.JSONDecodeError as error:
        raise UserError(f"{path}, line {error.lineno}: not valid JSON ({error.msg})") from None
    if not isinstance(template, dict):
        raise UserError(f'{path} must be a JSON object of request fields, such as {{"temperature": 0.7}}')
    if taken := sorted(_REPLAYS_OWN & template.keys()):
        raise UserError(f"{path} sets {taken[0]}, which replay writes itself; remove it, and use --system-prompt")
    if template.get("n") not in (None, 1):
        raise UserError(f"{path} sets n, which would put several answers in one trial; use --repeats")
    if not isinstance(own := template.get(FIELD, {}), dict) or own.keys() - {"customer"}:
        raise UserError(f"{path}: the {FIELD} field of a template may hold only customer")
    return template


def key_variable(api: Api) -> str:
    return "ANTHROPIC_API_KEY" if api == "messages" else "OPENAI_API_KEY"


def key_from(*variables: str) -> str | None:
    for variable in variables:
        if key := os.environ.get(variable, "").strip():
            if not key.isprintable():
                raise UserError(f"{variable} holds a line break or control character; set it again")
            return key
    return None


def headers(settings: ReplaySettings) -> dict[str, str]:
    key = key_from("TRSECEVAL_API_KEY", key_variable(settings.api))
    if settings.api == "messages":
        own = {"anthropic-version": "2023-06-01"} | ({"x-api-key": key} if key else {})
    else:
        own = {"authorization": f"Bearer {key}"} if key else {}
    if settings.gateway_app:
        own[APP_HEADER.lower()] = settings.gateway_app
    return own | extra_headers(settings.headers)


def extra_headers(lines: Iterable[str]) -> dict[str, str]:
    extra = {}
    for line in lines:
        try:
            # `$NAME` is read here, so that a key stays out of the command line and the configuration.
            match = _HEADER.fullmatch(Template(line).substitute(os.environ).strip())
        except KeyError as error:
            raise UserError(f"a header names ${one_line(error.args[0])}, which is not set; export it") from None
        except ValueError:
            match = None
        if match is None:
            raise UserError("a header is malformed; write --header 'Name: value', with $$ for a dollar sign")
        if match[1].lower() in (SESSION_HEADER.lower(), ADMIN_HEADER.lower(), SIGNATURE_HEADER.lower()):
            raise UserError(f"replay sets {match[1]} itself; remove that header")
        extra[match[1].lower()] = match[2]
    return extra
