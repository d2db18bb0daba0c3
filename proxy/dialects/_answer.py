"""Reading one answer, plain or streamed: the parts that the APIs have in common."""

from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple

from proxy.dialects._calls import Call
from proxy.dialects._errors import openai_error
from proxy.dialects._fields import ITEM, Json, count, is_data, is_signature, is_signed, is_text, signature_name, type_of
from proxy.dialects._joined import filter_joined
from proxy.dialects._json import dumps, loads
from proxy.dialects._sse import Event, frame
from proxy.errors import Rejection, UpstreamFault
from proxy.guards._guard import Kind, RequestContext
from proxy.guards.error_text import scrubbed
from proxy.guards.texts import Choice
from proxy.protocol.evidence import Finish

_ECHOES = frozenset(
    "__verbose _debug_info prompt_text prompt_token_ids prompt_logprobs token_ids tokens input_messages "
    "output_messages completion_probabilities".split()
)


class Usage(NamedTuple):
    input: int
    output: int
    cached: int = 0
    cache_write: int = 0
    reasoning: int = 0


def openai_usage(usage: object, read: str, written: str) -> Usage | None:
    """OpenAI's two APIs report the same counts, under their own names for input and output."""
    if not count(usage, read):
        return None
    # Gemini and xAI bill their thinking as output, and count it in the total alone.
    unlisted = max(0, count(usage, "total_tokens") - count(usage, read) - count(usage, written))
    return Usage(
        input=count(usage, read),
        output=count(usage, written) + unlisted,
        cached=count(usage, f"{read}_details", "cached_tokens"),
        cache_write=count(usage, f"{read}_details", "cache_write_tokens"),
        reasoning=count(usage, f"{written}_details", "reasoning_tokens") or unlisted,
    )


class AnswerRewriter:
    """As it stands, this reads an answer that holds no model text, such as a token count."""

    echo_marks: ClassVar[tuple[bytes, ...]] = ()
    """An answer or event that holds none of these has nothing for `restore_echoed_request`."""

    def __init__(self, guards: RequestContext) -> None:
        self.guards = guards
        self.choices: dict[int, Choice] = {}
        self.usage: Usage | None = None
        self.finish: Finish = "error"
        self.model: str | None = None
        self.id: str | None = None
        self.complete = False
        """The client's stream has had its last event. Whatever is read after that only feeds the record."""
        self.ended = False
        """The upstream's stream has had its last event."""
        self.failed = False

    def whole(self, body: Json) -> None:
        """Filter a plain answer in place."""

    def event(self, event: Event) -> bytes:
        """What the client gets for one event that has data."""
        raise unknown_shape()

    def absorbs(self, data: bytes) -> bool:
        """Take an event's data if `event` would only let its text wait. Otherwise change nothing."""
        return False

    def end(self) -> bytes:
        """The upstream closed the stream without its last event."""
        raise self.broke_off()

    def broke_off(self) -> UpstreamFault:
        self.failed = True
        return UpstreamFault("upstream_broke_off", "The upstream ended the stream before the answer was complete.")

    def abandon(self) -> None:
        """Put what is held back through the filters, so that a leak before an error is on the record."""
        for choice in self.choices.values():
            for channel in choice.channels:
                if not channel.closed:
                    channel.close()

    def restore_echoed_request(self, data: Json) -> None:
        """Put the client's own fields back where the API repeats the request."""

    def error_event(self, error: Rejection) -> bytes:
        return frame(openai_error(error))

    def choice(self, index: int = 0) -> Choice:
        if index not in self.choices:
            self.choices[index] = Choice(self.guards)
        return self.choices[index]

    def identify(self, answer: Json) -> None:
        if isinstance(answer.get("id"), str) and answer["id"]:
            self.id = answer["id"]
        if isinstance(answer.get("model"), str) and answer["model"]:
            self.model = answer["model"]

    def upstream_error(self, data: Json) -> Any:
        self.finish = "error"
        self.failed = self.complete = self.ended = True
        self.abandon()
        return scrubbed(data, self.guards)

    def filter_rest(self, holder: Json, handled: frozenset[str]) -> None:
        """Fields beside the answer. A leak in one empties it and is counted, but the answer goes on."""
        if not handled.issuperset(holder):
            rewrite_fields(holder, [key for key in holder if key not in handled], self.choice(-1), Kind.OTHER)


def parsed(raw: bytes | None) -> Json:
    try:
        data = loads(raw or b"")
    except ValueError:
        raise unknown_shape() from None
    if not isinstance(data, dict):
        raise unknown_shape()
    return data


def unknown_shape() -> UpstreamFault:
    return UpstreamFault("unknown_answer", "The upstream's answer has a shape that the gateway cannot filter.")


def rewrite(node: Any, choice: Choice, kind: Kind, place: str) -> Any:
    """Filter every text in a complete piece of an answer."""
    if isinstance(node, str):
        return choice.filtered(node, kind) if is_text(place, {}, place, node) else node
    if isinstance(node, list):
        for index, item in enumerate(node):
            if not is_text_part(item):
                node[index] = rewrite(item, choice, kind, place)
        parts = list(filter(is_text_part, node))
        filter_joined(parts, "text", choice, kind)
        for part in parts:
            rewrite_fields(part, [key for key in part if key != "text"], choice, kind, place)
    elif isinstance(node, dict):
        if is_signed(node):
            kind = Kind.SIGNED
        elif type_of(node) == "thinking" and kind is not Kind.SIGNED:
            kind = Kind.REASONING
        rewrite_fields(node, list(node), choice, kind, place)
    return node


def rewrite_call(node: Json, call: Call, choice: Choice) -> None:
    """Filter a whole call that the application will run. If it is stopped, the caller must drop it."""
    holder = call.holder
    if call.id:
        choice.tools[call.id] = call.name
    for key in call.keys:
        if isinstance(holder[key], str):
            holder[key] = choice.tool_call(call.name, holder[key])
        else:
            text = choice.tool_call(call.name, dumps(holder[key]).decode())
            holder[key] = {} if choice.blocked else loads(text)
    if not call.keys:
        choice.tool_call(call.name, "")
    rewrite_fields(holder, [key for key in holder if key not in call.keys], choice, Kind.OTHER)
    if holder is not node:
        rewrite_fields(node, [key for key in node if node[key] is not holder], choice, Kind.OTHER)


def is_text_part(part: Any) -> bool:
    return type_of(part) == "text" and isinstance(part.get("text"), str)


def rewrite_fields(holder: Json, keys: Iterable[str], choice: Choice, kind: Kind, place: str = ITEM) -> None:
    for key in keys:
        value = holder[key]
        if is_signature(holder, key):
            choice.guards.signed_answer = True
            choice.guards.signature = choice.guards.signature or signature_name(holder, key)
        if key in _ECHOES:
            del holder[key]
        elif key == "logprobs":
            holder[key] = [] if isinstance(value, list) else None
        elif is_data(key, value):
            text = choice.filtered(dumps(value).decode(), kind)
            holder[key] = {} if choice.blocked else loads(text)
        elif not isinstance(value, str):
            holder[key] = rewrite(value, choice, kind, key)
        elif is_text(place, holder, key, value):
            holder[key] = choice.filtered(value, kind)
