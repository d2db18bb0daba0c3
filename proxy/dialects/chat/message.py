"""One choice of a Chat Completions answer. A whole message is a single, final delta."""

import re
from typing import Any

from proxy.dialects._answer import is_text_part, rewrite, rewrite_call, unknown_shape
from proxy.dialects._calls import call_in
from proxy.dialects._fields import Json
from proxy.dialects._joined import move_citations
from proxy.dialects.chat.deltas import joined, merged
from proxy.guards._guard import Kind
from proxy.guards.texts import AnswerText, Choice

_KINDS = {
    "reasoning": Kind.REASONING,
    "reasoning_content": Kind.REASONING,
    "thinking_blocks": Kind.REASONING,
    "reasoning_details": Kind.REASONING,
    "content": Kind.TEXT,
    "refusal": Kind.REFUSAL,
    "tool_calls": Kind.TOOL,
    "function_call": Kind.TOOL,
}
_ORDER = {field: place for place, field in enumerate(_KINDS)}
_SENTENCE_END = re.compile(r"[.!?\n]\s*\Z")


def _place(field: str) -> int:
    return _ORDER.get(field, len(_ORDER))


class ChatMessage:
    """Strings are streamed. Tool calls and other structures are held until they are whole."""

    def __init__(self, choice: Choice, *, is_json: bool) -> None:
        self.choice = choice
        self.closed = False
        self._is_json = is_json
        self._channels: dict[str, AnswerText] = {}
        self._held: Json = {}
        self._earlier: list[Json] = []
        self._has_twin = False

    def take(self, delta: Json, *, final: bool) -> None:
        """Filter a delta in place. When `final`, or on a block, all that is still held joins it."""
        self._drop_twin(delta)
        for field in sorted(delta, key=_place) if len(delta) > 1 else tuple(delta):
            value = delta[field]
            if not value or field == "role":
                continue
            if self.closed and not self.choice.blocked:
                raise unknown_shape()
            if isinstance(value, dict | list):
                self._held[field] = merged(self._held.get(field), delta.pop(field), field)
                value = self._held_text(field) if field in self._channels else None
            elif isinstance(value, str) and field in self._held and field not in self._channels:
                value = self._held_text(field) + value
            if isinstance(value, str):
                channel = self._channels.get(field) or self._begin(field, delta)
                delta[field] = channel.close(value) if final else channel.feed(value)
        if final or (self.choice.blocked and not self.closed):
            self._close(delta)
        if self._has_twin and "reasoning" in delta:
            delta["reasoning_content"] = delta["reasoning"]

    def absorbs(self, text: str) -> bool:
        return "content" in self._channels and self._channels["content"].absorbs(text)

    def earlier(self) -> list[Json]:
        """Deltas that must go out before the one just taken, because they use one of its fields."""
        deltas, self._earlier = self._earlier, []
        return deltas

    def _drop_twin(self, delta: Json) -> None:
        """vLLM sends its reasoning under two names. One is filtered, and copied to the other."""
        first, second = delta.get("reasoning"), delta.get("reasoning_content")
        if not second or not isinstance(second, str) or "reasoning_content" in self._channels:
            return
        self._has_twin = self._has_twin or first == second
        if self._has_twin:
            del delta["reasoning_content"]
            if first != second:
                _append(delta, "reasoning", second)

    def _held_text(self, field: str) -> str:
        """Where a field comes both as strings and as parts, the text of the parts joins the strings."""
        parts = joined(self._held[field])
        if not isinstance(parts, list):
            return ""
        self._held[field] = [part for part in parts if not is_text_part(part)]
        if not self._held[field]:
            del self._held[field]
        return "".join([part["text"] for part in parts if is_text_part(part)])

    def _begin(self, field: str, delta: Json) -> AnswerText:
        kind = _KINDS.get(field, Kind.OTHER)
        if kind is Kind.TOOL:  # A call that is a string would get past the guards.
            raise unknown_shape()
        if kind is Kind.TEXT:
            self._end_reasoning(delta)
        if field in self._held:  # Mistral sends its thinking as a list in `content`, and then the text as strings.
            parts = rewrite(joined(self._held.pop(field)), self.choice, Kind.REASONING, field)
            self._earlier += [] if self.choice.blocked else [{field: parts}]
        self._channels[field] = self.choice.open(kind)
        return self._channels[field]

    def _end_reasoning(self, delta: Json) -> None:
        """Its tail belongs before the answer, unless it stops mid-sentence, where a value may yet go on."""
        for field, channel in list(self._channels.items()):
            if channel.kind is Kind.REASONING and not channel.closed:
                ended = _SENTENCE_END.search(channel.raw[-8:])
                _append(delta, field, self._channels.pop(field).close() if ended else channel.settle())
                channel.precedes = not self.choice.blocked

    def _close(self, delta: Json) -> None:
        self.closed = True
        for field in sorted(self._channels, key=_place):
            if not self._channels[field].closed:
                _append(delta, field, self._channels[field].close())
        held, self._held = joined(self._held), {}
        if "content" in self._channels:
            move_citations(held.get("annotations"), self._channels["content"])
        if isinstance(held.get("audio"), dict):
            held["audio"]["data"] = ""
        for field in sorted(held, key=_place):
            if _KINDS.get(field) is Kind.TOOL:
                self._filter_calls(held[field], field)
            else:
                rewrite(held[field], self.choice, _KINDS.get(field, Kind.OTHER), field)
        if self.choice.blocked:
            _append(delta, "content", self.choice.notice(again="content" in held))
            if self._is_json:  # A client with a schema looks here before it parses the content.
                _append(delta, "refusal", self.choice.guards.settings.canary.notice)
            return
        if clashing := {field: delta[field] for field in held if delta.get(field)}:
            self._earlier.append(clashing)
        delta.update(held)

    def _filter_calls(self, calls: Json | list[Any], field: str) -> None:
        for node in calls if isinstance(calls, list) else [calls]:
            call = call_in(node, field) if isinstance(node, dict) else None
            if call is None:
                raise unknown_shape()
            rewrite_call(node, call, self.choice)


def _append(delta: Json, field: str, text: str) -> None:
    if text:
        delta[field] = (delta.get(field) or "") + text
