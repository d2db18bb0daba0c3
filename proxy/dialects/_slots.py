"""Collecting the texts of a request, each with the place to write it back to."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import orjson

from proxy.dialects._fields import Json, is_data, is_long_number, is_media, is_text, objects, type_of
from proxy.errors import Rejection
from proxy.guards.pii.request import Passage

_TEXT_PARTS = ("text", "input_text")
_PASTED_PARTS = {"tool_result": "tool", "mcp_tool_result": "tool", "tool_use": "tool", "server_tool_use": "tool"}


@dataclass(slots=True, repr=False)
class Slot(Passage):
    holder: Any = None
    key: str | int = 0
    as_json: bool = False

    def put(self, text: str) -> None:
        try:
            self.holder[self.key] = orjson.loads(text) if self.as_json else text
        except orjson.JSONDecodeError:
            message = "A number in a JSON field holds personal data and cannot be masked. Send it as a string."
            raise Rejection(400, "unmaskable", message) from None


class Slots:
    def __init__(self) -> None:
        self.all: list[Slot] = []
        self.media: list[bool] = []
        """For each image, sound or file: whether it is new in this request."""

    def add(self, holder: Any, key: str | int, origin: str, new: bool) -> None:
        """Every text in `holder[key]`, which has the API's own structure."""
        value = holder[key]
        if isinstance(value, str):
            if value:
                self.all.append(Slot(value, origin, new, holder=holder, key=key))
        elif is_long_number(key, value):
            self.all.append(Slot(str(value), origin, new, holder=holder, key=key))
        elif isinstance(value, list):
            for index in range(len(value)):
                self.add(value, index, origin, new)
        elif isinstance(value, dict) and not _is_signed(value):
            if is_media(value):
                self.media.append(new)
            self.add_fields(value, value, origin, new)

    def add_fields(self, holder: Json, keys: Iterable[str], origin: str, new: bool) -> None:
        for key in keys:
            value = holder.get(key)
            if isinstance(value, str):
                if is_text(holder, key, value):
                    self.add(holder, key, origin, new)
            elif is_data(key, value):
                self.add_data(holder, key, origin, new)
            elif value and not (key == "headers" and type_of(holder) == "mcp"):
                self.add(holder, key, origin, new)

    def add_data(self, holder: Json, key: str, origin: str, new: bool) -> None:
        """Free-form JSON is scanned as its source, so that keys count as cues and numbers as text."""
        value = holder[key]
        if not isinstance(value, dict | list):
            self.add(holder, key, origin, new)
        elif value:
            self.all.append(Slot(orjson.dumps(value).decode(), origin, new, holder=holder, key=key, as_json=True))

    def add_content(self, holder: Json, key: str, origin: str, new: bool) -> None:
        content = holder.get(key)
        if isinstance(content, list):
            self._add_parts(content, origin, new)
        elif isinstance(content, str):
            self.all.append(Slot(content, origin, new, (content,), holder=holder, key=key))
        elif content:
            self.add_data(holder, key, _untyped(origin), new)

    def add_message(self, message: Json, origin: str, new: bool) -> None:
        self.add_content(message, "content", origin, new)
        for key in message:
            if key not in ("content", "role"):
                self.add_fields(message, [key], "tool" if "_call" in key else _untyped(origin), new)

    def _add_parts(self, parts: list[Any], origin: str, new: bool) -> None:
        typed = tuple(part["text"] for part in objects(parts) if _is_text_part(part))
        offset = 0
        for index, part in enumerate(parts):
            if _is_text_part(part):
                self.all.append(Slot(part["text"], origin, new, typed, offset, part, "text"))
                offset += len(part["text"])
                self.add_fields(part, [key for key in part if key != "text"], _untyped(origin), new)
            else:
                self.add(parts, index, _PASTED_PARTS.get(type_of(part), _untyped(origin)), new)


def _untyped(origin: str) -> str:
    return "context" if origin == "user" else origin


def _is_text_part(part: Any) -> bool:
    return type_of(part) in _TEXT_PARTS and isinstance(part.get("text"), str)


def _is_signed(block: Json) -> bool:
    """The provider wrote it and checks it, so it holds nothing that the provider has not seen."""
    kind = type_of(block)
    return kind == "compaction" or (kind in ("thinking", "reasoning.text") and bool(block.get("signature")))
