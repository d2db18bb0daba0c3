"""OpenAI Responses answers."""

from proxy.dialects._answer import openai_usage, parsed, unknown_shape
from proxy.dialects._calls import is_run_by_application
from proxy.dialects._errors import openai_error
from proxy.dialects._fields import Json, objects, type_of
from proxy.dialects._queue import QueuedRewriter
from proxy.dialects._sse import KEEP_ALIVE, Event, frame
from proxy.dialects.responses.items import kept_items, new_part, notice_item
from proxy.dialects.responses.parts import ItemParts
from proxy.dialects.responses.stream import CallStream, ItemStream
from proxy.errors import Rejection
from proxy.guards._guard import Kind, RequestContext
from proxy.guards.error_text import scrubbed
from proxy.protocol.evidence import Finish

ECHOED = ("instructions", "prompt", "tools", "text", "metadata", "user", "safety_identifier", "prompt_cache_key")
_TERMINAL = ("response.completed", "response.incomplete")
_RESPONSE_FIELDS = frozenset(("id", "object", "model", "status", "output", "output_text", "usage", "error"))
_FILTERED = {"status": "incomplete", "incomplete_details": {"reason": "content_filter"}}


class ResponsesRewriter(QueuedRewriter):
    echo_marks = (b'"instructions"',)

    def __init__(self, guards: RequestContext, echo: Json) -> None:
        super().__init__(guards)
        self._echo = echo
        self._handled = _RESPONSE_FIELDS.union(echo)
        self._response: Json = {}
        self._items: list[ItemStream] = []
        self._by_name: dict[str | int, ItemStream] = {}
        self._parts: list[ItemParts] = []
        self._arriving: ItemStream | None = None
        self._sequence = -1

    def whole(self, body: Json) -> None:
        if not isinstance(body.get("output"), list):
            raise unknown_shape()
        self._read_response(body, final=True)
        if self._choice.blocked:
            if notice := self._choice.notice():
                body["output"].append(notice_item(notice, self.id))
            body.update(_FILTERED)
        _join_output_text(body)

    def event(self, event: Event) -> bytes:
        data = parsed(event.data)
        kind = type_of(data)
        if kind == "error" or (not kind and data.get("error")):
            # The SDK raises only for a nested `error`. Without one, a failed stream would pass for a short answer.
            nested = {"error": {key: data.get(key) for key in ("code", "message")}, **data}
            return frame(self.upstream_error(nested), "error")
        if kind in ("keepalive", "ping"):
            return KEEP_ALIVE
        if kind == "response.failed" and isinstance(data.get("response"), dict):
            return b"".join([self._frame(each) for each in self._failure(data)])
        self._receive(kind, data)
        return b"".join([self._frame(each) for each in self._due()])

    def abandon(self) -> None:
        super().abandon()
        for item in self._items:
            item.flush()

    def restore_echoed_request(self, data: Json) -> None:
        response = data.get("response", data)
        if isinstance(response, dict) and "instructions" in self._echo and "instructions" in response:
            response["instructions"] = self._echo["instructions"]

    def error_event(self, error: Rejection) -> bytes:
        nested = openai_error(error)
        return self._frame({**nested["error"], "type": "error", **nested})

    def _receive(self, kind: str, data: Json) -> None:
        if isinstance(data.get("response"), dict):
            if kind in _TERMINAL:
                self._queue.end_texts()
                for parts in self._parts:
                    parts.end()
            return self._queue.add(data)
        item = self._item(data) if kind.startswith("response.") else None
        if item is None:
            raise unknown_shape()
        if item is not self._arriving:
            self._arriving = item
            self._queue.end_asides()
        name, step = _name_and_step(data)
        # llama.cpp leaves the positions out, and the SDK's stream helper cannot do without them.
        if not isinstance(data.get("output_index"), int):
            data["output_index"] = item.position
        self._by_name.setdefault(data["output_index"], item)
        if name in ("content_part", "output_text", "refusal", "reasoning_text"):
            data.setdefault("content_index", 0)
        self._parts[item.position].receive(name, step, data)
        if (name, step) == ("output_item", "done"):
            self._queue.end_asides()

    def _events(self, data: Json) -> list[Json]:
        if isinstance(data.get("response"), dict):
            return self._response_event(data)
        return self._by_name[data["output_index"]].events(*_name_and_step(data), data)

    def _failure(self, data: Json) -> list[Json]:
        """What is held back is dropped: it may be the first half of a value."""
        self.ended = self.failed = True
        data["response"]["output"] = [item.item for item in self._items if item.done]
        self.abandon()
        self._read_response(data["response"], final=True, filtered=True)
        _join_output_text(data["response"])
        return [data]

    def _response_event(self, data: Json) -> list[Json]:
        self.ended = self.ended or type_of(data) in _TERMINAL
        owed = [each for item in self._items for each in item.flush()] if self.ended else []
        self._read_response(data["response"], final=self.ended)
        _join_output_text(data["response"])
        self.filter_rest(data, frozenset(("type", "response", "sequence_number")))
        self._response = data["response"]
        return owed if self._choice.blocked else [*owed, data]

    def _item(self, data: Json) -> ItemStream | None:
        """Found by position, or by id where a server (llama.cpp) sends no position."""
        item = data["item"] if isinstance(data.get("item"), dict) else None
        given = [data.get("output_index"), item.get("id") if item else data.get("item_id")]
        names = [name for name in given if isinstance(name, int | str)]
        found = next((self._by_name[name] for name in names if name in self._by_name), None)
        if found is None and item is None and not names and self._items:
            return self._items[-1]
        if found is None and item is not None:
            found = (CallStream if is_run_by_application(item) else ItemStream)(self._choice, item, len(self._items))
            self._parts.append(ItemParts(self._queue))
            self._items.append(found)
            self._by_name.update(dict.fromkeys(names, found))
        return found

    def _read_response(self, response: Json, *, final: bool, filtered: bool = False) -> None:
        self.identify(response)
        if not filtered:
            response["output"] = kept_items(objects(response.get("output")), self._choice)
        response["error"] = scrubbed(response.get("error"), self.guards)
        self._write_echo(response)
        self.filter_rest(response, self._handled)
        if final:
            self.finish = self._finish(response)
            self.usage = openai_usage(response.get("usage"), "input_tokens", "output_tokens") or self.usage

    def _write_echo(self, response: Json) -> None:
        response.update({key: value for key, value in self._echo.items() if key in response})

    def _finish(self, response: Json) -> Finish:
        kinds = {channel.kind for channel in self._choice.channels}
        if response.get("status") == "failed":
            return "error"
        if isinstance(details := response.get("incomplete_details"), dict):
            return "filtered" if details.get("reason") == "content_filter" else "length"
        return "refusal" if Kind.REFUSAL in kinds else "tool" if Kind.TOOL in kinds else "stop"

    def _blocked_ending(self) -> list[Json]:
        written = [each for item in self._items for each in item.close_early()]
        output = [item.item for item in self._items if item.sent]
        shown = any(self.guards.settings.canary.notice in part.get("text", "") for part in _parts(output))
        if notice := self._choice.notice(again=not shown):
            output.append(notice_item(notice, self.id))
            written += _notice_events(output[-1], len(output) - 1)
        response = {**self._response, **_FILTERED, "output": output}
        _join_output_text(response)
        return [*written, {"type": "response.incomplete", "response": response}]

    def _frame(self, event: Json) -> bytes:
        self._sequence += 1
        event["sequence_number"] = self._sequence
        return frame(event, event["type"])


def _name_and_step(event: Json) -> tuple[str, str]:
    name, _, step = type_of(event).removeprefix("response.").rpartition(".")
    return name, step


def _parts(output: object) -> list[Json]:
    return [part for item in objects(output) for part in objects(item.get("content")) if type_of(part) == "output_text"]


def _join_output_text(response: Json) -> None:
    """Some servers send the SDK's convenience field, a sixth copy."""
    if response.get("output_text"):
        response["output_text"] = "".join(part.get("text") or "" for part in _parts(response.get("output")))


def _notice_events(item: Json, index: int) -> list[Json]:
    part = item["content"][0]
    place = {"item_id": item["id"], "output_index": index, "content_index": 0}
    return [
        {"type": "response.output_item.added", "output_index": index, "item": {**item, "content": []}},
        {"type": "response.content_part.added", **place, "part": new_part("output_text", "")},
        {"type": "response.output_text.delta", **place, "delta": part["text"], "logprobs": []},
        {"type": "response.output_text.done", **place, "text": part["text"], "logprobs": []},
        {"type": "response.content_part.done", **place, "part": part},
        {"type": "response.output_item.done", "output_index": index, "item": item},
    ]
