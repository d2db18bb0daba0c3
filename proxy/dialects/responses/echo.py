"""Answers that give the application's own input back, as the upstream got it: masked, and with the canary."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import Any

from proxy.dialects._answer import AnswerRewriter, openai_usage, rewrite_fields, unknown_shape
from proxy.dialects._fields import Json, objects, string, type_of
from proxy.dialects._json import dumps
from proxy.dialects._request import SYSTEM_ROLES, text_of
from proxy.dialects.responses.answer import ECHOED, ResponsesRewriter
from proxy.dialects.responses.items import kept_items, notice_item
from proxy.guards._guard import Kind, RequestContext
from proxy.guards.texts import Choice

DIVIDER = "-----"
"""It opens the item that holds what was planted after `instructions`."""
_LISTS = ("output", "data")
_NOT_TEXT = (*_LISTS, "first_id", "last_id", "usage")


class Echo:
    def __init__(self, guards: RequestContext, planted: Sequence[str], sent: Iterable[tuple[Json, Json]] = ()) -> None:
        """`sent` has each item of this request as it went upstream, with what the client had sent."""
        self._guards = guards
        self._planted = planted
        self._originals: dict[bytes, deque[Json]] = defaultdict(deque)
        for item, original in sent:
            self._originals[_identity(item)].append(original)

    def original(self, item: Json) -> Json | None:
        """The client's own item, with the upstream's id. Only so do other people's values come back whole."""
        waiting = self._originals.get(_identity(item))
        if not waiting:
            return None
        original = {**waiting.popleft()}
        if isinstance(original.get("content"), str) and isinstance(item.get("content"), list):
            first = next(iter(objects(item["content"])), {"type": "input_text"})
            original["content"] = [first | {"text": original["content"]}]
        return item | original

    def unplant(self, holder: Json) -> bool:
        """Take what the guards planted out of a response or an item. False if that was all of the item."""
        if "instructions" in holder:
            holder["instructions"] = self._unplanted(holder["instructions"]) or None
        if holder.get("role") in SYSTEM_ROLES and holder.get("content"):
            holder["content"] = self._unplanted(holder["content"])
            return bool(holder["content"])
        return True

    def filter(self, holder: Json, keys: Iterable[str]) -> None:
        """As for the customer, who may be shown it, and could have typed another person's placeholder into it."""
        self.unplant(holder)
        for key in keys:
            rewrite_fields(holder, [key], Choice(self._guards), Kind.ECHO)

    def _unplanted(self, content: Any) -> Any:
        if isinstance(content, str):
            for text in self._planted:
                content = content.replace(f"\n\n{text}", "").replace(text, "")
        elif isinstance(content, list):
            for part in objects(content):
                part.update({"text": self._unplanted(part["text"])} if "text" in part else {})
            return [part for part in objects(content) if part.get("text") != "" and self.unplant(part)]
        return content


class StoredResponseRewriter(ResponsesRewriter):
    def __init__(self, guards: RequestContext, echo: Echo) -> None:
        super().__init__(guards, dict.fromkeys(ECHOED))
        self._stored = echo

    def restore_echoed_request(self, data: Json) -> None:
        self._stored.unplant(data.get("response") or data)

    def _write_echo(self, response: Json) -> None:
        self._stored.filter(response, [key for key in ECHOED if key in response])


class ItemsRewriter(AnswerRewriter):
    """Reads a list of items, one item, a compaction or a conversation."""

    echo_marks = (b'"system"', b'"developer"')

    def __init__(self, guards: RequestContext, echo: Echo, own_fields: Json) -> None:
        super().__init__(guards)
        self._echo = echo
        self._own_fields = own_fields

    def whole(self, body: Json) -> None:
        self.identify(body)
        self.finish, self.usage = "stop", openai_usage(body.get("usage"), "input_tokens", "output_tokens")
        if "type" in body:
            item = self._item({**body})
            body.clear()
            return body.update(item)
        for key in body.keys() & _LISTS:
            if not isinstance(body[key], list):
                raise unknown_shape()
            body[key] = [self._item(item) for item in objects(body[key]) if not _is_gateways(item)]
        self._echo.filter(body, [key for key in body if key not in _NOT_TEXT and key not in self._own_fields])
        body.update({key: value for key, value in self._own_fields.items() if key in body})

    def restore_echoed_request(self, data: Json) -> None:
        for key in data.keys() & _LISTS:
            data[key] = [item for item in objects(data[key]) if not _is_gateways(item)]
        for item in (data, *objects(data.get("output")), *objects(data.get("data"))):
            self._echo.unplant(item)

    def _item(self, item: Json) -> Json:
        if original := self._echo.original(item):
            return original
        if item.get("role", "assistant") != "assistant" or type_of(item).endswith("_output"):
            self._echo.filter(item, list(item))
            return item
        choice, stops = self.choice(len(self.choices)), self.guards.stops
        is_kept = bool(kept_items([item], choice))
        # What was stopped once is stopped again, and the rest of the conversation can still be read.
        stops[:] = [stop._replace(error=None) for stop in stops]
        return item if is_kept else notice_item(choice.notice(), None) | {"id": item.get("id")}


def _is_gateways(item: Json) -> bool:
    parts = objects(item.get("content"))
    return item.get("role") == "developer" and len(parts) > 1 and parts[0].get("text") == DIVIDER


def _identity(item: Json) -> bytes:
    """What the upstream leaves as it is when it gives an item an id and turns its string into parts."""
    texts = [text_of(item.get(key)) or item.get(key) for key in ("content", "output", "summary")]
    rest = [item.get(key) for key in ("call_id", "arguments", "input", "encrypted_content")]
    return dumps([string(item, "role", "type"), *texts, *rest] if any(texts + rest) else item)
