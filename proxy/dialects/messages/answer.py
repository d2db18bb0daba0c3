"""Anthropic Messages answers."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from proxy.dialects._answer import Usage, parsed, rewrite_call, rewrite_fields, unknown_shape
from proxy.dialects._calls import call_in, is_run_by_application
from proxy.dialects._errors import anthropic_error
from proxy.dialects._fields import Json, count, is_signed, objects, type_of
from proxy.dialects._joined import WholeParts
from proxy.dialects._queue import QueuedRewriter
from proxy.dialects._sse import Event, frame
from proxy.dialects.messages.citations import Citations
from proxy.errors import Rejection
from proxy.guards._guard import Kind, RequestContext
from proxy.protocol.evidence import Finish

# The blocks that are streamed, each named like the field that holds its text. All others are held until whole.
# Thinking counts as signed from its start, since its signature comes last.
_STREAMED = {"text": Kind.TEXT, "thinking": Kind.SIGNED}
_MESSAGE_FIELDS = frozenset(("id", "type", "role", "model", "content", "usage", "stop_reason"))
_EVENT_FIELDS = frozenset(("type", "index", "message", "content_block", "delta", "usage"))
_COUNTS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens")
_FINISHES: dict[str, Finish] = {
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "tool_use": "tool",
    "refusal": "refusal",
}


class _TextBlock(NamedTuple):
    position: int
    kind: str

    def delta(self, text: str) -> Json:
        return _delta(self.position, f"{self.kind}_delta", self.kind, text)


@dataclass(slots=True, repr=False)
class _Block:
    start: Json
    is_streamed: bool
    deltas: list[Json] = field(default_factory=list)


class MessagesRewriter(QueuedRewriter):
    def __init__(self, guards: RequestContext, citations: Citations) -> None:
        super().__init__(guards)
        self._citations = citations
        self._arriving: dict[int, _TextBlock] = {}
        self._has_stopped = False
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
        return b"".join([frame(each, each["type"]) for each in self._receive(kind, data)])

    def abandon(self) -> None:
        super().abandon()
        for index in list(self._open):
            self._stop({"index": index})

    def error_event(self, error: Rejection) -> bytes:
        return frame(anthropic_error(error), "error")

    def _receive(self, kind: str, data: Json) -> list[Json]:
        match kind, data:
            case "content_block_delta", {"delta": dict(delta), "index": int(index)} if index in self._arriving:
                block = self._arriving[index]
                if type_of(delta) == f"{block.kind}_delta":
                    return self._read(block, delta[block.kind])
            case "content_block_start", {"content_block": dict(content), "index": int(index)}:
                name = type_of(content)
                if name != "thinking":
                    self._queue.end_asides()
                if name in _STREAMED:
                    block = self._arriving[index] = _TextBlock(index, name)
                    text, content[name] = content.get(name), ""
                    self._queue.add(data)
                    return self._due() + self._read(block, text)
            case "content_block_stop", {"index": int(index)}:
                self._arriving.pop(index, None)
            case "message_delta", _:
                self._has_stopped = True
                self._queue.end_texts()
            case "message_stop", _ if not self._has_stopped:
                raise self.broke_off()
            case "ping", _:
                return [data]
        self._queue.add(data)
        return self._due()

    def _read(self, block: _TextBlock, text: str | None) -> list[Json]:
        if text:
            self._queue.add_delta(block.delta, self._queue.read(text, _STREAMED[block.kind]))
        return self._due()

    def _events(self, data: Json) -> list[Json]:
        match type_of(data), data:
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
            case _:
                raise unknown_shape()
        return [data]

    def _start(self, data: Json) -> list[Json]:
        block, kind = data["content_block"], type_of(data["content_block"])
        self._open[data["index"]] = _Block(data, kind in _STREAMED)
        if kind not in _STREAMED:
            return []
        self._citations.restore(block.get("citations"))
        rewrite_fields(block, [key for key in block if key != kind], self._choice, Kind.OTHER, "content")
        self._blocks_sent += 1
        return [data]

    def _delta(self, data: Json) -> list[Json]:
        block, delta = self._open[data["index"]], data["delta"]
        if not block.is_streamed:
            block.deltas.append(delta)
            return []
        kind = block.start["content_block"]["type"]
        if type_of(delta) == f"{kind}_delta":
            return [data] if delta[kind] else []
        if type_of(delta) not in ("signature_delta", "citations_delta"):
            raise unknown_shape()
        self._citations.restore([delta.get("citation")])
        self.filter_rest(delta, frozenset())
        return [] if self._choice.blocked else [data]  # A stopped block gets no signature.

    def _stop(self, data: Json) -> list[Json]:
        index = data["index"]
        written = [] if self._open[index].is_streamed else self._whole_block(index)
        block = self._open.pop(index)
        return [*written, {**data, "type": "content_block_stop"}] if written or block.is_streamed else []

    def _whole_block(self, index: int) -> list[Json]:
        block = self._open[index]
        content = block.start["content_block"]
        written = [block.start]
        if all(type_of(delta) == "input_json_delta" for delta in block.deltas):
            source = "".join([delta["partial_json"] for delta in block.deltas])
            if source:
                content["input"] = source
            self._filter_block(content)
            if source:
                written.append(_delta(index, "input_json_delta", "partial_json", content["input"]))
                content["input"] = {}
        elif all(type_of(delta) == "compaction_delta" for delta in block.deltas):
            self._filter_block(content)
            self._choice.filtered("".join([delta.get("content") or "" for delta in block.deltas]), Kind.SIGNED)
            written += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in block.deltas]
        else:
            raise unknown_shape()
        if self._choice.blocked:
            return []
        self._blocks_sent += 1
        return written

    def _filter_block(self, block: Json) -> None:
        if is_run_by_application(block) and (call := call_in(block, "content")):
            rewrite_call(block, call, self._choice)
        else:
            rewrite_fields(block, list(block), self._choice, Kind.SIGNED if is_signed(block) else Kind.OTHER)

    def _blocked_ending(self) -> list[Json]:
        written = [{"type": "content_block_stop", "index": i} for i, block in self._open.items() if block.is_streamed]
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
        blocks = objects(message.get("content"))
        parts = WholeParts(_named(blocks))
        message["content"] = [block for block in blocks if self._keeps(block, parts)]
        self.filter_rest(message, _MESSAGE_FIELDS)

    def _keeps(self, block: Json, parts: WholeParts) -> bool:
        """Filter a whole block. The one that is stopped keeps its beginning, if it would have been streamed."""
        kind, choice = type_of(block), self._choice
        was_blocked = choice.blocked
        if kind not in _STREAMED:
            self._filter_block(block)
            return not choice.blocked
        parts.filter(block, kind, choice, _STREAMED[kind])
        self._citations.restore(block.get("citations"))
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


def _named(blocks: list[Json]) -> Iterator[tuple[int | None, Json]]:
    """All the text blocks make one text, and so does each run of thinking blocks."""
    for run, (kind, same) in enumerate(groupby(blocks, type_of)):
        if kind in _STREAMED:
            yield from ((None if kind == "text" else run, block) for block in same)


def _delta(index: int, kind: str, key: str, text: str) -> Json:
    return {"type": "content_block_delta", "index": index, "delta": {"type": kind, key: text}}
