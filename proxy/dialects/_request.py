"""What the gateway needs from an API's request, and the parts that the APIs have in common."""

from collections.abc import Callable, Iterator, Mapping
from itertools import groupby
from typing import Any, ClassVar, NamedTuple

from proxy.dialects._answer import AnswerRewriter
from proxy.dialects._breakpoints import Marking
from proxy.dialects._fields import Json, first_signature, objects, string, type_of
from proxy.dialects._slots import Slots
from proxy.errors import Rejection
from proxy.guards._guard import RequestContext

SYSTEM_ROLES = ("system", "developer")
_ORIGINS = {"system": "system", "developer": "system", "user": "user", "assistant": "assistant"}
_SCHEMAS = ("tools", "functions", "tool_choice", "response_format", "text", "output_config", "output_format")
_NO_TEXT = frozenset(
    "model stream stream_options logit_bias include previous_response_id conversation thread container "
    "mcp_servers service_tier modalities encoding_format".split()
)
_SIDE_DOORS = (
    "logprobs top_logprobs prompt_logprobs n_probs echo verbose return_prompt_text return_token_ids return_tokens "
    "enable_response_messages _debug_render_only".split()
)


class Chain(NamedTuple):
    """A conversation that the upstream keeps."""

    conversation: str | None = None
    previous: str | None = None
    stored: bool = False
    """A later request may name this answer."""
    grows: bool = False
    """This request adds to what the upstream keeps."""
    deleted: str | None = None
    """The response or conversation that this request deletes."""


class ApiRequest:
    """A parsed request body, which is edited in place."""

    api: ClassVar[str]
    conversation_fields: ClassVar[tuple[str, ...]] = ()
    generates: ClassVar[bool] = True
    """False where no model writes an answer. It is then relayed as it is, unless it `echoes`."""
    echoes: ClassVar[bool] = False
    """The answer gives back what the upstream keeps."""
    billed: ClassVar[bool] = True
    has_body: ClassVar[bool] = True
    text_part: ClassVar[str] = "text"
    can_refuse_json: ClassVar[bool] = False
    """Its SDKs look at how an answer ended before they parse it by the client's schema."""

    def __init__(self, body: Json) -> None:
        self.body = body
        self.named: str | None = None
        """The response or conversation that the path names."""
        self.query = ""
        self.prompt_kept = False
        """The upstream keeps this conversation, and in it the system prompt that the gateway extended."""
        self.planted: list[str] = []
        self._own_prompt: Any = None
        """The content that was extended, as it stood before."""

    def slots(self, earlier_calls: Mapping[str, str]) -> Slots:
        """Stable parts first and per-request ones last: what is known at a text depends on those before it."""
        slots, first_turn = Slots(self.text_part, earlier_calls), self.is_first_turn()
        slots.add_fields(self.body, _SCHEMAS, "other", first_turn)
        self.add_conversation(slots)
        for key in self.body:
            if key not in _NO_TEXT and key not in _SCHEMAS and key not in self.conversation_fields:
                slots.add_data(self.body, key, "other", first_turn)
        return slots

    def is_first_turn(self) -> bool:
        return True

    def add_conversation(self, slots: Slots) -> None:
        raise NotImplementedError

    def system_prompt(self) -> str:
        return ""

    def has_opening_prompt(self) -> bool:
        """Whether the conversation begins with a system prompt. One that comes later is never extended."""
        return False

    def extend_system_prompt(self, text: str) -> None:
        """Add to the end of the opening system prompt, or create one, where the route takes one."""

    def caches_at_breakpoints(self, model: str | None) -> bool:
        """Whether a block that ends differently is cached anew from its start, as far as the request tells."""
        return False

    def in_blocks(self, marking: Marking) -> Json | None:
        """The fields to send instead, with what was planted in a block of its own. None where that cannot be."""
        return None

    def without_planted(self) -> Json | None:
        """The fields for later turns, where the upstream would keep the block of `in_blocks` for them."""
        return None

    def first_signature(self) -> str:
        return first_signature([self.body.get(key) for key in self.conversation_fields])

    def session_hint(self) -> str | None:
        """What stays the same when old turns are dropped. Not `prompt_cache_key`, which can change with each run."""
        metadata = self.body.get("metadata")
        metadata = metadata if isinstance(metadata, dict) else {}
        conversation = string(self.body, "session_id") or string(metadata, "session_id", "conversation_id", "thread_id")
        return conversation or string(self.body, "safety_identifier", "user") or string(metadata, "user_id")

    def tool_names(self) -> list[str]:
        return [*names_of(self.body.get("tools")), *names_of(self.body.get("functions"))]

    def chain(self) -> Chain:
        return Chain()

    def check(self) -> None:
        """Refuse what cannot be filtered."""

    def follow_edits(self, slots: Slots) -> None:
        """The guards are done. Move whatever points into a text that they changed."""

    def remove_echo_options(self, *, ask_usage: bool) -> None:
        """Switch off whatever would spell the prompt or the answer a second time."""
        for key in _SIDE_DOORS:
            self.body.pop(key, None)

    def stop_asking_usage(self) -> bool:
        """Take back what `ask_usage` added. False if it added nothing."""
        return False

    def reading(self, guards: RequestContext) -> AnswerRewriter:
        return AnswerRewriter(guards)

    def _extend(self, holder: Json, key: str, text: str) -> None:
        """A list gets a part of its own, which leaves the client's cache marks where they were."""
        content = holder.get(key)
        if not self.planted:
            self._own_prompt = content
        self.planted.append(text)
        if isinstance(content, list):
            holder[key] = [*content, self._part(text)]
        else:
            holder[key] = f"{content}\n\n{text}" if content else text

    def _blocks(self, own: Any, mark: Json) -> list[Json] | None:
        """Content that ends with the mark, and then what was planted."""
        parts = [self._part(own)] if isinstance(own, str) else own
        if not (isinstance(parts, list) and text_of(parts[-1:]).strip()):
            return None
        return [*parts[:-1], parts[-1] | mark, *map(self._part, self.planted)]

    def _with_blocks(self, key: str, message: Json | None, mark: Json) -> Json | None:
        """A copy of the list `key` in which the extended message has blocks."""
        if message is None or not (blocks := self._blocks(self._own_prompt, mark)):
            return None
        return {key: [item | {"content": blocks} if item is message else item for item in self.body[key]]}

    def _part(self, text: str) -> Json:
        return {"type": self.text_part, "text": text}


def listed(body: Json, key: str) -> list[Json]:
    items = body.get(key)
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise Rejection(400, "bad_request", f"`{key}` must be a list of objects.")
    return items


def names_of(tools: Any) -> Iterator[str]:
    """As their calls have them: a built-in tool goes by its type."""
    for tool in objects(tools):
        if "tools" in tool:  # A namespace.
            yield from names_of(tool["tools"])
        else:
            holder = next(iter(objects([tool.get("function"), tool.get("custom")])), tool)
            yield string(holder, "name") or type_of(tool)


def from_model(message: Json) -> bool:
    return message.get("role") == "assistant"


def first_new(items: list[Json], by_model: Callable[[Json], bool] = from_model) -> int:
    """The index after the model's last turn. A closing assistant message is a prefill, not a turn."""
    return next((index + 1 for index in range(len(items) - 2, -1, -1) if by_model(items[index])), 0)


def in_turns(items: list[Json], by_model: Callable[[Json], bool] = from_model) -> Iterator[tuple[int, Json, bool]]:
    """Each item with its index, and whether it is part of a turn of the model's that carries signed reasoning."""
    for is_models, run in groupby(enumerate(items), lambda each: by_model(each[1])):
        turn = list(run)
        is_signed = is_models and any(first_signature(item) for _, item in turn)
        for index, item in turn:
            yield index, item, is_signed


def origin_of(message: Json) -> str:
    return _ORIGINS.get(str(message.get("role")), "tool")


def text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in objects(content) if isinstance(part.get("text"), str))


def system_messages(items: list[Json]) -> list[Json]:
    """An item can have the role and be no message, as Responses' `additional_tools`."""
    return [item for item in items if item.get("role") in SYSTEM_ROLES and type_of(item) in ("", "message")]


def opening_system_message(items: list[Json], by_model: Callable[[Json], bool] = from_model) -> Json | None:
    """The last of the first run of system messages: the one that Gemini keeps.

    One after the model's first answer does not count, so that it is the same one in every turn.
    """
    found, asked = None, False
    for item in items:
        if item.get("role") in SYSTEM_ROLES:
            found = item if system_messages([item]) else found
        elif found or (asked and by_model(item)):
            break
        else:
            asked = asked or item.get("role") == "user"
    return found
