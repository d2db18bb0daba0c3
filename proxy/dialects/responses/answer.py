"""OpenAI Responses answers."""

from proxy.dialects._answer import AnswerRewriter, openai_usage, parsed, unknown_shape
from proxy.dialects._errors import openai_error
from proxy.dialects._fields import Json, objects, type_of
from proxy.dialects._sse import Event, frame
from proxy.dialects.responses.items import keeps_item, new_part, notice_item
from proxy.dialects.responses.stream import ItemStream
from proxy.errors import Rejection
from proxy.guards.error_text import scrubbed
from proxy.guards.texts import Kind, RequestContext
from proxy.protocol.evidence import Finish

_TERMINAL = ("response.completed", "response.incomplete", "response.failed")
_RESPONSE_FIELDS = frozenset(("id", "object", "model", "status", "output", "output_text", "usage", "error"))
_FILTERED = {"status": "incomplete", "incomplete_details": {"reason": "content_filter"}}


class ResponsesRewriter(AnswerRewriter):
    def __init__(self, guards: RequestContext, echo: Json) -> None:
        super().__init__(guards)
        self._choice = self.choice()
        self._echo = echo
        self._handled = _RESPONSE_FIELDS.union(echo)
        self._response: Json = {}
        self._items: list[ItemStream] = []
        self._by_name: dict[str | int, ItemStream] = {}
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
        written = self._events(kind, data)
        if self._choice.blocked and not self.complete:
            self.complete = True
            written += self._blocked_ending()
        return b"".join([self._frame(each) for each in written])

    def abandon(self) -> None:
        for item in self._items:
            item.flush()

    def restore_echoed_request(self, data: Json) -> None:
        response = data.get("response", data)
        if isinstance(response, dict) and "instructions" in self._echo and "instructions" in response:
            response["instructions"] = self._echo["instructions"]

    def error_event(self, error: Rejection) -> bytes:
        nested = openai_error(error)
        return self._frame({**nested["error"], "type": "error", **nested})

    def _events(self, kind: str, data: Json) -> list[Json]:
        if isinstance(data.get("response"), dict):
            return self._response_event(kind, data)
        if kind == "keepalive":
            return [{"type": kind}]
        if kind.startswith("response.") and (item := self._item(data)):
            return item.events(data)
        raise unknown_shape()

    def _response_event(self, kind: str, data: Json) -> list[Json]:
        self.ended = kind in _TERMINAL
        if kind == "response.failed":
            self.failed = True
            self.abandon()  # The held tail may be the first half of a value.
            data["response"]["output"] = [item.item for item in self._items if item.done]
            self._read_response(data["response"], final=True, filtered=True)
            return [] if self._choice.blocked else [data]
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
            found = ItemStream(self._choice, item, {"output_index": len(self._items)})
            self._items.append(found)
            self._by_name.update(dict.fromkeys(names, found))
        return found

    def _read_response(self, response: Json, *, final: bool, filtered: bool = False) -> None:
        self.identify(response)
        if not filtered:
            response["output"] = [item for item in objects(response.get("output")) if keeps_item(item, self._choice)]
        response["error"] = scrubbed(response.get("error"), self.guards)
        response.update({key: value for key, value in self._echo.items() if key in response})
        self.filter_rest(response, self._handled)
        if final:
            self.finish = self._finish(response)
            self.usage = openai_usage(response.get("usage"), "input_tokens", "output_tokens") or self.usage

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
        shown = any(self.guards.policy.notice in part.get("text", "") for part in _parts(output))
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
