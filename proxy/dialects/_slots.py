"""Collecting the texts of a request, each with the place to write it back to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from proxy.dialects._fields import (
    ITEM,
    Json,
    is_data,
    is_enum,
    is_long_number,
    is_media,
    is_signed,
    is_text,
    objects,
    type_of,
)
from proxy.dialects._json import dumps, loads
from proxy.errors import Rejection
from proxy.guards._guard import Passage

_TEXT_PARTS = ("text", "input_text")
_PASTED_PARTS = {"tool_result": "tool", "mcp_tool_result": "tool", "tool_use": "tool", "server_tool_use": "tool"}
_RESULT_PARTS = (*_TEXT_PARTS, "output_text", "document", "search_result", "tool_reference")
_SCHEMA_KEYS = ("parameters", "input_schema", "output_schema", "schema")
_SAMPLE_KEYS = ("examples", "example", "default", "const")
_WORD_BREAK = re.compile(r"[_.-]+|(?<=[a-zçğıöşü])(?=[A-ZÇĞİÖŞÜ])")


@dataclass(slots=True, repr=False)
class Slot(Passage):
    holder: Any = None
    key: str | int = 0
    as_json: bool = False

    def put(self, text: str) -> None:
        try:
            self.holder[self.key] = loads(text) if self.as_json else text
        except ValueError:
            message = "A number in a JSON field holds personal data and cannot be masked. Send it as a string."
            raise Rejection(400, "unmaskable", message) from None


class _NameSlot(Slot):
    """A speaker's name, which the API allows no spaces or brackets in."""

    def put(self, text: str) -> None:
        # Only the placeholders stay: a word beside them is likely the rest of the name.
        self.holder[self.key] = "-".join(re.findall(r"\[(\w+)", text)[:2]) or "user"


class Slots:
    def __init__(self) -> None:
        self.all: list[Slot] = []
        self.media: list[bool] = []
        """For each image, sound or file: whether it is new in this request."""

    def add(self, holder: Any, key: str | int, origin: str, new: bool, place: str = ITEM) -> None:
        """Every text in `holder[key]`, which has the API's own structure."""
        value = holder[key]
        if isinstance(value, str):
            if value:
                self.all.append(Slot(value, origin, new, holder=holder, key=key))
        elif is_long_number(key, value):
            self.all.append(Slot(str(value), origin, new, holder=holder, key=key))
        elif isinstance(value, list):
            for index, item in enumerate(value):
                if not isinstance(item, str) or is_text(place, {}, place, item):
                    self.add(value, index, origin, new, place)
        # A signed block holds nothing that its provider has not seen, if it stands in the model's own turn.
        elif isinstance(value, dict) and not (origin == "assistant" and is_signed(value)):
            if is_media(value):
                self.media.append(new)
            self.add_fields(value, value, origin, new, place)

    def add_fields(self, holder: Json, keys: Iterable[str], origin: str, new: bool, place: str = ITEM) -> None:
        for key in keys:
            value = holder.get(key)
            if isinstance(value, str):
                if is_text(place, holder, key, value):
                    self.add(holder, key, origin, new)
            elif is_data(key, value):
                self.add_data(holder, key, origin, new)
            elif key in _SCHEMA_KEYS and value:
                self._add_schema(holder, key, origin, new)
            elif _is_result(holder, key):
                self._add_result(holder, key, origin, new)
            elif value and not (key == "headers" and type_of(holder) == "mcp"):
                self.add(holder, key, origin, new, key)

    def add_data(self, holder: Any, key: str | int, origin: str, new: bool) -> None:
        """Free-form JSON is scanned as its source, so that keys count as cues and numbers as text."""
        value = holder[key]
        if not isinstance(value, dict | list):
            self.add(holder, key, origin, new)
        elif value:
            self.all.append(Slot(dumps(value).decode(), origin, new, holder=holder, key=key, as_json=True))

    def add_content(self, holder: Json, key: str, origin: str, new: bool) -> None:
        content = holder.get(key)
        if isinstance(content, list):
            self._add_parts(content, origin, new)
        elif isinstance(content, str):
            self.all.append(Slot(content, origin, new, (content,), holder=holder, key=key))
        elif content:
            self.add_data(holder, key, _untyped(origin), new)

    def add_message(self, message: Json, origin: str, new: bool) -> None:
        if origin == "tool":
            self._add_result(message, "content", origin, new)
        else:
            self.add_content(message, "content", origin, new)
        for key, value in message.items():
            if key == "name" and origin != "tool" and isinstance(value, str) and value.split() == [value]:
                self.all.append(_NameSlot(_as_words(value), _untyped(origin), new, holder=message, key=key))
            elif key not in ("content", "role"):
                self.add_fields(message, [key], "tool" if "_call" in key else _untyped(origin), new)

    def _add_result(self, holder: Json, key: str, origin: str, new: bool) -> None:
        """Applications put their own records in a tool's list of parts."""
        parts = holder.get(key)
        if isinstance(parts, list):
            for index, part in enumerate(parts):
                if type_of(part) in _RESULT_PARTS or (isinstance(part, dict) and is_media(part)):
                    self.add(parts, index, origin, new, key)
                else:
                    self.add_data(parts, index, origin, new)
        elif parts:
            self.add_data(holder, key, origin, new)

    def _add_schema(self, holder: Any, key: str | int, origin: str, new: bool) -> None:
        value = holder[key]
        if key in _SAMPLE_KEYS:
            self.add_data(holder, key, origin, new)
        elif isinstance(value, dict | list):
            for inner in value if isinstance(value, dict) else range(len(value)):
                self._add_schema(value, inner, origin, new)
        elif not (isinstance(value, str) and is_enum(str(key), value)):
            self.add(holder, key, origin, new)

    def _add_parts(self, parts: list[Any], origin: str, new: bool) -> None:
        typed = tuple(part["text"] for part in objects(parts) if _is_text_part(part))
        offset = 0
        for index, part in enumerate(parts):
            if _is_text_part(part):
                self.all.append(Slot(part["text"], origin, new, typed, offset, part, "text"))
                offset += len(part["text"])
                self.add_fields(part, [key for key in part if key != "text"], _untyped(origin), new, "content")
            elif type_of(part):
                self.add(parts, index, _PASTED_PARTS.get(type_of(part), _untyped(origin)), new, "content")
            else:
                self.add_data(parts, index, _untyped(origin), new)


def _untyped(origin: str) -> str:
    return "context" if origin == "user" else origin


def _is_text_part(part: Any) -> bool:
    return type_of(part) in _TEXT_PARTS and isinstance(part.get("text"), str)


def _is_result(holder: Json, key: str) -> bool:
    if key == "content":
        return type_of(holder) in ("tool_result", "mcp_tool_result")
    return key == "output" and isinstance(holder.get(key), list)


def _as_words(name: str) -> str:
    """`kerem_yalcinkaya` as the recognizers know names."""
    return name if "@" in name else " ".join([word[:1].upper() + word[1:] for word in _WORD_BREAK.split(name)])
