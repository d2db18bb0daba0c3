"""Chat Completions answers."""

from typing import Any

import orjson

from proxy.dialects._answer import AnswerRewriter, openai_usage, parsed, unknown_shape
from proxy.dialects._fields import Json, count, objects
from proxy.dialects._sse import KEEP_ALIVE, Event, frame
from proxy.dialects.chat.message import ChatMessage
from proxy.guards._guard import Kind, RequestContext
from proxy.protocol.evidence import Finish

_DONE = b"data: [DONE]\n\n"
_MAX_CHOICES = 128
_HEAD = ("id", "object", "created", "model", "system_fingerprint")
_TOP_FIELDS = frozenset((*_HEAD, "choices", "usage", "service_tier", "obfuscation"))
_CHOICE_FIELDS = frozenset(("index", "delta", "finish_reason", "logprobs"))
_FINISHES: dict[str, Finish] = {
    "length": "length",
    "tool_calls": "tool",
    "function_call": "tool",
    "content_filter": "filtered",
    "error": "error",
}


class ChatRewriter(AnswerRewriter):
    def __init__(self, guards: RequestContext, *, choices: int, hide_usage: bool, is_json: bool) -> None:
        super().__init__(guards)
        self._expected = choices
        self._hide_usage = hide_usage
        self._is_json = is_json
        self._messages: dict[int, ChatMessage] = {}
        self._head: Json = {}

    def whole(self, body: Json) -> None:
        self.identify(body)
        self._read_usage(body.get("usage"))
        for position, choice in enumerate(_choices(body)):
            if not isinstance(choice.get("message"), dict):
                raise unknown_shape()
            message = self._message(position)
            message.take(choice["message"], final=True)
            self._finish(choice, message)
            self._filter_choice(choice, _CHOICE_FIELDS | {"message"})
        self.filter_rest(body, _TOP_FIELDS)

    def event(self, event: Event) -> bytes:
        if event.data == b"[DONE]":
            return self._done()
        chunk = parsed(event.data)
        if self._absorbs(chunk):
            return b""
        if chunk.get("error"):
            return frame(self.upstream_error(chunk))
        if chunk.get("type") == "ping":
            return KEEP_ALIVE
        if usage := chunk.get("usage"):
            self._read_usage(usage)
            chunk.setdefault("choices", [])
        if self._hide_usage:
            chunk.pop("usage", None)
        choices = _choices(chunk)
        if choices and not self._head.get("object"):
            self.identify(chunk)
            self._head = {key: chunk[key] for key in _HEAD if key in chunk}
        written = b""
        kept = []
        for choice in choices:
            flushed, tells = self._take(choice)
            written += flushed
            if tells:
                kept.append(choice)
        chunk["choices"] = kept
        if not _TOP_FIELDS.issuperset(chunk):
            self.filter_rest(chunk, _TOP_FIELDS)
            written += b"" if usage and self._hide_usage and not choices else frame(chunk)
        elif kept or chunk.get("usage"):
            written += frame(chunk)
        return written + _DONE if self.complete else written

    def absorbs(self, data: bytes) -> bool:
        try:
            return self._absorbs(orjson.loads(data))  # The quicker parser, since no number of it is written again.
        except orjson.JSONDecodeError:
            return False

    def end(self) -> bytes:
        # Some servers never send [DONE]. A finish reason for every choice says as much.
        if not self._all_closed() or self.finish == "error":
            return super().end()
        return _DONE

    def abandon(self) -> None:
        for message in self._messages.values():
            message.take({}, final=True)

    def _done(self) -> bytes:
        if not self._messages or not all(message.closed for message in self._messages.values()):
            raise self.broke_off()
        self.ended = True
        return _DONE

    def _absorbs(self, chunk: Json) -> bool:
        """Most chunks hold a token of content and nothing else, and only join the text that waits."""
        try:
            (choice,) = chunk["choices"]
            ((field, text),) = choice["delta"].items()
            message = self._messages[choice["index"]]
        except (KeyError, TypeError, ValueError, AttributeError):
            return False
        is_plain = (
            field == "content" and isinstance(text, str) and not (choice.get("finish_reason") or chunk.get("usage"))
        )
        return (
            is_plain and _TOP_FIELDS.issuperset(chunk) and _CHOICE_FIELDS.issuperset(choice) and message.absorbs(text)
        )

    def _take(self, choice: Json) -> tuple[bytes, bool]:
        """What must go out before this choice, and whether the choice still says anything."""
        delta = choice.get("delta") or {}
        if not isinstance(delta, dict) or choice.get("text") or choice.get("message"):
            raise unknown_shape()
        index = count(choice, "index")
        message = self._message(index)
        was_closed = message.closed
        message.take(delta, final=bool(choice.get("finish_reason")))
        if was_closed and message.choice.blocked:
            self._finish(choice, message)
            return b"", False
        flushed = b"".join([self._chunk(index, earlier) for earlier in message.earlier()])
        if message.closed and not was_closed:
            self._finish(choice, message)
            self.complete = self._all_closed() and any(other.choice.blocked for other in self._messages.values())
            flushed, delta = flushed + self._chunk(index, delta), {}
            choice["delta"] = delta
        self._filter_choice(choice, _CHOICE_FIELDS)
        return flushed, bool(choice.get("finish_reason")) or any(delta.values()) or not _CHOICE_FIELDS.issuperset(
            choice
        )

    def _chunk(self, index: int, delta: Json) -> bytes:
        if not any(delta.values()):
            return b""
        for position, call in enumerate(objects(delta.get("tool_calls"))):
            call["index"] = position
        return frame({**self._head, "choices": [{"index": index, "delta": delta, "finish_reason": None}]})

    def _finish(self, choice: Json, message: ChatMessage) -> None:
        if choice.get("finish_reason") or "message" in choice:
            self.finish = _FINISHES.get(str(choice.get("finish_reason")), "stop")
            if any(channel.kind is Kind.REFUSAL for channel in message.choice.channels):
                self.finish = "refusal"
        if message.choice.blocked:
            choice["finish_reason"] = "content_filter"

    def _filter_choice(self, choice: Json, handled: frozenset[str]) -> None:
        if choice.get("logprobs"):
            choice["logprobs"] = None
        self.filter_rest(choice, handled)

    def _message(self, index: int) -> ChatMessage:
        if index not in self._messages:
            if index >= _MAX_CHOICES:
                raise unknown_shape()
            self._messages[index] = ChatMessage(self.choice(index), is_json=self._is_json)
        return self._messages[index]

    def _all_closed(self) -> bool:
        return len(self._messages) >= self._expected and all(message.closed for message in self._messages.values())

    def _read_usage(self, usage: Any) -> None:
        # Some servers repeat a running total on every chunk, so the last one stands.
        self.usage = openai_usage(usage, "prompt_tokens", "completion_tokens") or self.usage


def _choices(body: Json) -> list[Json]:
    choices = body.get("choices")
    if not isinstance(choices, list) or not all(isinstance(choice, dict) for choice in choices):
        raise unknown_shape()
    return choices
