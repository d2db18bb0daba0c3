"""Anthropic Messages answers."""

from dataclasses import dataclass, field
from typing import Any

from proxy.dialects._answer import AnswerRewriter, Usage, parsed, rewrite_fields, unknown_shape
from proxy.dialects._errors import anthropic_error
from proxy.dialects._fields import Json, count, objects, type_of
from proxy.dialects._sse import Event, frame
from proxy.errors import Rejection
from proxy.guards.texts import AnswerText, Kind, RequestContext
from proxy.protocol.evidence import Finish

# The blocks that are streamed, each named like the field that holds its text. All others are held until whole.
_STREAMED = {"text": Kind.TEXT, "thinking": Kind.SIGNED}
_HELD = {"tool_use": Kind.TOOL, "compaction": Kind.SIGNED}
_MESSAGE_FIELDS = frozenset(("id", "type", "role", "model", "content", "usage", "stop_reason"))
_EVENT_FIELDS = frozenset(("type", "index", "message", "content_block", "delta", "usage"))
_COUNTS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens")
_FINISHES: dict[str, Finish] = {
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "tool_use": "tool",
    "refusal": "refusal",
}


@dataclass(slots=True, repr=False)
class _Block:
    start: Json
    channel: AnswerText | None
    deltas: list[Json] = field(default_factory=list)


class MessagesRewriter(AnswerRewriter):
    def __init__(self, guards: RequestContext) -> None:
        super().__init__(guards)
        self._choice = self.choice()
        self._open: dict[int, _Block] = {}
        self._blocks_sent = 0
        self._counts: Json = {}

    def whole(self, body: Json) -> None:
        if not isinstance(body.get("content"), list):
            raise unknown_shape()
        self._read_message(body)
        self._read_stop(body)
        if self._choice.blocked:
            if notice := self._choice.notice():
                body["content"].append({"type": "text", "text": notice})
            body.update(stop_reason="refusal", stop_sequence=None)

    def event(self, event: Event) -> bytes:
        data = parsed(event.data)
        kind = type_of(data)
        if kind == "error":
            return frame(self.upstream_error(data), "error")
        self.filter_rest(data, _EVENT_FIELDS)
        written = self._events(kind, data)
        if self._choice.blocked and not self.complete:
            self.complete = True
            written += self._blocked_ending()
        return b"".join([frame(each, each["type"]) for each in written])

    def abandon(self) -> None:
        for index in list(self._open):
            self._stop({"index": index})

    def error_event(self, error: Rejection) -> bytes:
        return frame(anthropic_error(error), "error")

    def _events(self, kind: str, data: Json) -> list[Json]:
        match kind, data:
            case "content_block_delta", {"delta": dict(), "index": int(index)} if index in self._open:
                return self._delta(data)
            case "content_block_start", {"content_block": dict(), "index": int(index)} if index not in self._open:
                return self._start(data)
            case "content_block_stop", {"index": int(index)} if index in self._open:
                return self._stop(data)
            case "message_start", {"message": dict(message)}:
                self._read_message(message)
            case "message_delta", {"delta": dict(delta)}:
                closing = [each for index in list(self._open) for each in self._stop({"index": index})]
                self._read_usage(data.get("usage"))
                self._read_stop(delta)
                self.filter_rest(delta, frozenset(("stop_reason",)))
                return closing if self._choice.blocked else [*closing, data]
            case "message_stop", _ if not self._open:
                self.ended = True
            case "ping", _:
                pass
            case _:
                raise unknown_shape()
        return [data]

    def _start(self, data: Json) -> list[Json]:
        block, kind = data["content_block"], type_of(data["content_block"])
        channel = self._choice.open(_STREAMED[kind]) if kind in _STREAMED else None
        self._open[data["index"]] = _Block(data, channel)
        if channel is None:
            return []
        block[kind] = channel.feed(block.get(kind) or "")
        rewrite_fields(block, [key for key in block if key != kind], self._choice, Kind.OTHER)
        self._blocks_sent += 1
        return [data]

    def _delta(self, data: Json) -> list[Json]:
        block, delta = self._open[data["index"]], data["delta"]
        if block.channel is None:
            block.deltas.append(delta)
            return []
        kind = block.start["content_block"]["type"]
        if type_of(delta) == f"{kind}_delta":
            delta[kind] = block.channel.feed(delta[kind])
            self.filter_rest(delta, frozenset(("type", kind)))
            return [data] if delta[kind] else []
        if type_of(delta) not in ("signature_delta", "citations_delta"):
            raise unknown_shape()
        # The signature ends the thinking: the held tail goes first, and a stopped block gets none.
        tail = self._tail(data["index"]) if kind == "thinking" else []
        self.filter_rest(delta, frozenset())
        return tail if self._choice.blocked else [*tail, data]

    def _stop(self, data: Json) -> list[Json]:
        index = data["index"]
        written = self._tail(index) if self._open[index].channel else self._whole_block(index)
        block = self._open.pop(index)
        return [*written, {**data, "type": "content_block_stop"}] if written or block.channel else []

    def _tail(self, index: int) -> list[Json]:
        block = self._open[index]
        kind = block.start["content_block"]["type"]
        tail = block.channel.close() if block.channel and not block.channel.closed else ""
        return [_delta(index, f"{kind}_delta", kind, tail)] if tail else []

    def _whole_block(self, index: int) -> list[Json]:
        block = self._open[index]
        content = block.start["content_block"]
        kind = _HELD.get(type_of(content), Kind.OTHER)
        rewrite_fields(content, list(content), self._choice, kind)
        written = [block.start]
        if all(type_of(delta) == "input_json_delta" for delta in block.deltas):
            arguments = self._choice.filtered("".join([delta["partial_json"] for delta in block.deltas]), kind)
            written += [_delta(index, "input_json_delta", "partial_json", arguments)] if block.deltas else []
        elif all(type_of(delta) == "compaction_delta" for delta in block.deltas):
            self._choice.filtered("".join([delta.get("content") or "" for delta in block.deltas]), Kind.SIGNED)
            written += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in block.deltas]
        else:
            raise unknown_shape()
        if self._choice.blocked:
            return []
        self._blocks_sent += 1
        return written

    def _blocked_ending(self) -> list[Json]:
        written = [{"type": "content_block_stop", "index": i} for i, block in self._open.items() if block.channel]
        if notice := self._choice.notice():
            index = self._blocks_sent
            written += [
                {"type": "content_block_start", "index": index, "content_block": {"type": "text", "text": ""}},
                _delta(index, "text_delta", "text", notice),
                {"type": "content_block_stop", "index": index},
            ]
        stop = {"stop_reason": "refusal", "stop_sequence": None}
        # The SDK's stream helper needs a usage here.
        usage = {"output_tokens": count(self._counts, "output_tokens")}
        return [*written, {"type": "message_delta", "delta": stop, "usage": usage}, {"type": "message_stop"}]

    def _read_message(self, message: Json) -> None:
        self.identify(message)
        self._read_usage(message.get("usage"), final=bool(message.get("content") or message.get("stop_reason")))
        message["content"] = [block for block in objects(message.get("content")) if self._keeps(block)]
        self.filter_rest(message, _MESSAGE_FIELDS)

    def _keeps(self, block: Json) -> bool:
        """Filter a whole block. The one that is stopped keeps its beginning, if it would have been streamed."""
        kind, choice = type_of(block), self._choice
        was_blocked = choice.blocked
        if kind not in _STREAMED:
            rewrite_fields(block, list(block), choice, _HELD.get(kind, Kind.OTHER))
            return not choice.blocked
        block[kind] = choice.filtered(block.get(kind) or "", _STREAMED[kind])
        self.filter_rest(block, frozenset(("type", kind)))
        if choice.blocked and "signature" in block:
            block["signature"] = ""
        return not was_blocked

    def _read_stop(self, holder: Json) -> None:
        self.finish = _FINISHES.get(str(holder.get("stop_reason")), "stop")

    def _read_usage(self, usage: Any, *, final: bool = True) -> None:
        """The counts are cumulative. The output count of `message_start` alone says nothing."""
        if isinstance(usage, dict):
            self._counts |= {key: value for key, value in usage.items() if value is not None}
        # Compaction is billed, and appears only among the iterations.
        parts = [self._counts, *(i for i in objects(self._counts.get("iterations")) if type_of(i) == "compaction")]
        fresh, cached, written, output = (sum(count(part, key) for part in parts) for key in _COUNTS)
        if final and fresh + cached + written:
            reasoning = count(self._counts, "output_tokens_details", "thinking_tokens")
            self.usage = Usage(fresh + cached + written, output, cached, written, reasoning)


def _delta(index: int, kind: str, key: str, text: str) -> Json:
    return {"type": "content_block_delta", "index": index, "delta": {"type": kind, key: text}}
