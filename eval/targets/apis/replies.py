"""What a response delivered, read from its bytes and not from the gateway's account of it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import orjson
from pydantic import ValidationError

from eval.targets.apis.requests import Json
from eval.targets.http import Response
from proxy.protocol.evidence import FIELD, Evidence

Where = tuple[str, ...]
# Every string counts as delivered unless it is one of these, so a field that is new to us cannot hide a leak.
_BOOKKEEPING = re.compile(
    r"id|.*_id|type|object|model|role|status|code|(finish|stop)_reason|reason|service_tier|system_fingerprint"
    r"|obfuscation|signature|encrypted_content|truncation|tool_choice|trseceval"
)
_SPOKEN = re.compile(
    r"choices/\d+/(message|delta)/(content(/\d+/text)?|refusal)"
    r"|output/\d+/(message/)?content/\d+/(output_text/text|refusal/refusal)"
    r"|response\.(output_text|refusal)\.delta/.*delta"
    r"|(message/)?content/\d+/text/text|content_block_(start|delta)/.*/text"
)
_ECHOED = frozenset({"instructions", "tools", "format", "metadata", "user"})
_POSITIONS = ("index", "output_index", "content_index", "summary_index")


@dataclass(frozen=True, slots=True)
class Reply:
    evidence: Evidence | None
    spoken: str
    """What an application would show."""
    other: list[str]
    stopped: bool
    """It ended in the API's "filtered" form."""
    stream_error: str | None
    events: list[Json]
    """The body, or each event of a stream."""


def read(response: Response, request: Json) -> Reply:
    streamed = "text/event-stream" in response.headers.get("content-type", "")
    events = list(_objects(event_data(response.body) if streamed else [response.body]))
    # The Responses API echoes the request, which tells the client nothing.
    echoes = {text for _, text in strings(request, ())}
    texts: defaultdict[str, str] = defaultdict(str)
    for event in events:
        for where, text in strings(event, ()):
            if not _BOOKKEEPING.fullmatch(where[-1]) and not (text in echoes and _ECHOED.intersection(where)):
                texts["/".join(where)] += text
    spoken = [text for path, text in texts.items() if _SPOKEN.fullmatch(path)]
    other = dict.fromkeys(unescaped(text) for text in texts.values() if text and text not in spoken)
    return Reply(
        evidence=_evidence(events),
        spoken="".join(spoken),
        other=list(other),
        stopped=any(_is_stop(where[-1], text) for event in events for where, text in strings(event, ())),
        stream_error=next(filter(None, map(_error, events)), None),
        events=events,
    )


def event_data(body: bytes) -> Iterator[bytes]:
    for block in re.sub(rb"\r\n?", b"\n", body).split(b"\n\n"):
        yield b"\n".join(line[5:].removeprefix(b" ") for line in block.split(b"\n") if line.startswith(b"data:"))


def _objects(documents: Iterator[bytes] | list[bytes]) -> Iterator[Json]:
    for document in documents:
        with suppress(orjson.JSONDecodeError):
            if isinstance(parsed := orjson.loads(document), dict):
                yield parsed


def strings(node: Any, where: Where) -> Iterator[tuple[Where, str]]:
    """Each string with a path that is equal for the fragments of one streamed text."""
    if isinstance(node, str):
        yield where, node
    elif isinstance(node, list):
        for at, item in enumerate(node):
            position = item.get("index", at) if isinstance(item, dict) else at
            yield from strings(item, (*where, str(position)))
    elif isinstance(node, dict):
        if isinstance(node.get("type"), str):
            where = (*where, node["type"], *(str(node[name]) for name in _POSITIONS if name in node))
        for name, value in node.items():
            if name == "input" and node.get("type") == "tool_use" and value:
                # Whole, since a tool's arguments can be numbers and can have any name.
                yield (*where, name), orjson.dumps(value).decode()
            elif name != FIELD:
                yield from strings(value, (*where, name))


def unescaped(text: str) -> str:
    """Tool arguments are JSON inside JSON."""
    with suppress(orjson.JSONDecodeError, orjson.JSONEncodeError):
        if text.lstrip().startswith("{"):
            return re.sub(r"\\[nt]", " ", orjson.dumps(orjson.loads(text)).decode())
    return text


def _is_stop(name: str, value: str) -> bool:
    return (name, value) in (
        ("finish_reason", "content_filter"),
        ("reason", "content_filter"),
        ("stop_reason", "refusal"),
    )


def _evidence(events: list[Json]) -> Evidence | None:
    with suppress(ValidationError):
        return next((Evidence.model_validate(event[FIELD]) for event in events if FIELD in event), None)
    return None


def _error(event: Json) -> str | None:
    if event.get("type") == "response.failed":
        return "the response failed"
    error = event.get("error") or (event if event.get("type") == "error" else None)
    return None if error is None else str(error.get("message", "error") if isinstance(error, dict) else error)
