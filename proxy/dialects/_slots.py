"""Collecting the texts of a request, each with the place to write it back to."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from proxy.dialects._attachments import as_text, attachment_in, is_attachment
from proxy.dialects._calls import Call, call_in
from proxy.dialects._fields import (
    ITEM,
    Json,
    is_data,
    is_enum,
    is_long_number,
    is_signed,
    is_text,
    objects,
    string,
    type_of,
)
from proxy.dialects._json import copied, dumps, loads
from proxy.errors import Rejection
from proxy.guards._guard import Attachment, Passage, Schema, Shifts

_TEXT_PARTS = ("text", "input_text", "output_text")
_PASTED_PARTS = {"tool_result": "tool", "mcp_tool_result": "tool", "tool_use": "tool", "server_tool_use": "tool"}
_DOCUMENTS = ("document", "search_result")
_RESULT_PARTS = (*_TEXT_PARTS, *_DOCUMENTS, "tool_reference")
_SCHEMA_KEYS = ("parameters", "input_schema", "output_schema", "schema")
_SAMPLE_KEYS = ("examples", "example", "default", "const")
_WORD_BREAK = re.compile(r"[_.-]+|(?<=[a-zçğıöşü])(?=[A-ZÇĞİÖŞÜ])")


@dataclass(slots=True, repr=False)
class Slot(Passage):
    holder: Any = None
    key: str | int = 0
    as_json: bool = False
    edits: tuple[Shifts, ...] = ()
    """The shifts of each guard that has changed it."""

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


class _Replaceable(NamedTuple):
    """An attachment or a schema. Its passages are a run of their own, so that they can be replaced with it."""

    holder: Any
    key: str | int
    origin: str
    new: bool
    where: Mapping[str, Any]
    run: list[Slot]


class Slots:
    def __init__(self, text_part: str, earlier_calls: Mapping[str, str]) -> None:
        self.attachments: dict[Attachment, _Replaceable] = {}
        self.schemas: dict[str | None, Schema] = {}
        """As the client sent them, by tool. The answer's is under None."""
        self._text_part = text_part
        self._tools: dict[str, str | None] = {**earlier_calls}
        self._unanswered: set[str] = set()
        self._schemas: dict[str | None, list[_Replaceable]] = {}
        self._where: Mapping[str, Any] = {}
        self._outer: list[Mapping[str, Any]] = []
        self._run: list[Slot] = []
        self._runs = [self._run]

    def all(self) -> list[Slot]:
        return [slot for run in self._runs for slot in run]

    def insert(self, slot: Slot, beside: Slot, *, after: bool) -> None:
        run, at = next((run, at) for run in self._runs for at, each in enumerate(run) if each is beside)
        run.insert(at + after, slot)

    def within(self, **where: Any) -> Self:
        """For `with`: these fields of `Passage` hold for all that is added meanwhile."""
        self._outer.append(self._where)
        self._where = {**self._where, **where}
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self._where = self._outer.pop()

    def replace_attachment(self, attachment: Attachment, text: str, *, in_body: bool) -> None:
        old = self.attachments.pop(attachment)
        holder = old.holder if in_body else {}
        holder[old.key] = part = as_text(old.holder[old.key], text, self._text_part)
        self._refill(old)
        self.add_fields(part, part, _in_document(old.origin), old.new, "content")

    def replace_schema(self, tool: str | None, change: Callable[[Schema], Schema]) -> None:
        for old in self._schemas.get(tool, ()):
            old.holder[old.key] = change(copied(old.holder[old.key]))
            self._refill(old)
            self._add_schema(old.holder, old.key, old.origin, old.new)

    def add(self, holder: Any, key: str | int, origin: str, new: bool, place: str = ITEM) -> None:
        """Every text in `holder[key]`, which has the API's own structure."""
        value = holder[key]
        if isinstance(value, str):
            if value:
                self._append(Slot, value, origin, new, holder=holder, key=key)
        elif is_long_number(key, value):
            self._append(Slot, str(value), origin, new, holder=holder, key=key)
        elif isinstance(value, list):
            for index, item in enumerate(value):
                if not isinstance(item, str) or is_text(place, {}, place, item):
                    self.add(value, index, origin, new, place)
        elif isinstance(value, dict):
            self._add_object(holder, key, origin, new, place)

    def add_fields(self, holder: Json, keys: Iterable[str], origin: str, new: bool, place: str = ITEM) -> None:
        for key in keys:
            value = holder.get(key)
            if _is_result(holder, key):
                self._add_result(holder, key, origin, new)
            elif isinstance(value, str):
                if is_text(place, holder, key, value):
                    self.add(holder, key, origin, new)
            elif is_data(key, value):
                self.add_data(holder, key, origin, new)
            elif key in _SCHEMA_KEYS and isinstance(value, dict | list):
                self._add_whole_schema(holder, key, origin, new)
            elif value and not (key == "headers" and type_of(holder) == "mcp"):
                self.add(holder, key, origin, new, key)

    def add_data(self, holder: Any, key: str | int, origin: str, new: bool) -> None:
        """Free-form JSON is scanned as its source, so that keys count as cues and numbers as text."""
        value = holder[key]
        if not isinstance(value, dict | list):
            self.add(holder, key, origin, new)
        elif value:
            self._append(Slot, dumps(value).decode(), origin, new, holder=holder, key=key, as_json=True)

    def add_content(self, holder: Json, key: str, origin: str, new: bool) -> None:
        content = holder.get(key)
        if isinstance(content, list):
            self._add_parts(content, origin, new)
        elif isinstance(content, str):
            self._append(Slot, content, origin, new, (content,), part="text", holder=holder, key=key)
        elif content:
            self.add_data(holder, key, _untyped(origin), new)

    def add_message(self, message: Json, origin: str, new: bool) -> None:
        if origin == "tool":
            self._add_result(message, "content", origin, new)
        else:
            self.add_content(message, "content", origin, new)
        for key, value in message.items():
            if key in ("content", "role"):
                continue
            if key == "name" and origin != "tool" and isinstance(value, str) and value.split() == [value]:
                self._append(_NameSlot, _as_words(value), _untyped(origin), new, holder=message, key=key)
            else:
                self.add_fields(message, [key], "tool" if "_call" in key else _untyped(origin), new)

    def _append(self, kind: type[Slot], *values: Any, **fields: Any) -> None:
        self._run.append(kind(*values, **{**self._where, **fields}))

    @contextmanager
    def _replaceable(self, holder: Any, key: str | int, origin: str, new: bool) -> Iterator[_Replaceable]:
        self._run = []
        self._runs.append(self._run)
        yield _Replaceable(holder, key, origin, new, self._where, self._run)
        self._run = []
        self._runs.append(self._run)

    def _refill(self, old: _Replaceable) -> None:
        self._run, self._where = old.run, old.where
        old.run.clear()

    def _add_object(self, holder: Any, key: str | int, origin: str, new: bool, place: str) -> None:
        value = holder[key]
        if origin == "assistant" and is_signed(value):
            # It holds nothing that its provider has not seen, if it stands in the model's own turn.
            if type_of(value) == "compaction" and (summary := string(value, "content")):
                self._append(Slot, summary, origin, new, part="summary")
        elif call := call_in(value, place):
            self._add_call(value, call, origin, new, place)
        elif place != "source" and is_attachment(value):
            with self._replaceable(holder, key, origin, new) as found:
                self.attachments[attachment_in(value, new)] = found
                self.add_fields(value, value, _in_document(origin), new, place)
        else:
            self.add_fields(value, value, _in_document(origin) if type_of(value) in _DOCUMENTS else origin, new, place)

    def _add_call(self, node: Json, call: Call, origin: str, new: bool, place: str) -> None:
        if call.id:
            # Some servers give calls that run side by side the same id, so that their results cannot be told apart.
            is_ambiguous = call.id in self._unanswered and self._tools[call.id] != call.name
            self._tools[call.id] = None if is_ambiguous else call.name
            self._unanswered.add(call.id)
        with self.within(part="arguments", tool=call.name, call_id=call.id):
            for key in call.keys:
                self.add_data(call.holder, key, origin, new)
        self.add_fields(call.holder, [key for key in call.holder if key not in call.keys], origin, new, place)
        if call.holder is not node:
            self.add_fields(node, [key for key in node if node[key] is not call.holder], origin, new, place)

    def _add_result(self, holder: Json, key: str, origin: str, new: bool) -> None:
        """Applications put their own records in a tool's list of parts."""
        parts, call_id = holder.get(key), string(holder, "tool_call_id", "tool_use_id", "call_id", "id")
        self._unanswered.discard(call_id or "")
        with self.within(part="result", tool=self._tools.get(call_id or "") or string(holder, "name"), call_id=call_id):
            if isinstance(parts, list):
                for index, part in enumerate(parts):
                    if type_of(part) in _RESULT_PARTS or (isinstance(part, dict) and is_attachment(part)):
                        self.add(parts, index, origin, new, key)
                    else:
                        self.add_data(parts, index, origin, new)
            elif type_of(parts) == "computer_screenshot":
                self.add(holder, key, origin, new, key)
            elif parts == "":
                self._append(Slot, "", origin, new, holder=holder, key=key)
            elif parts:
                self.add_data(holder, key, origin, new)

    def _add_whole_schema(self, holder: Json, key: str, origin: str, new: bool) -> None:
        tool = string(holder, "name") if key in ("parameters", "input_schema") else None
        is_answers = key == "schema" and "index" not in self._where
        with self._replaceable(holder, key, origin, new) as found:
            if isinstance(holder[key], dict) and (tool or is_answers):
                self.schemas[tool] = copied(holder[key])
                self._schemas.setdefault(tool, []).append(found)
            self._add_schema(holder, key, origin, new)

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
                self._append(Slot, part["text"], origin, new, typed, offset, part="text", holder=part, key="text")
                offset += len(part["text"])
                self.add_fields(part, [key for key in part if key != "text"], _untyped(origin), new, "content")
            elif type_of(part):
                self.add(parts, index, _PASTED_PARTS.get(type_of(part), _untyped(origin)), new, "content")
            else:
                self.add_data(parts, index, _untyped(origin), new)


def _untyped(origin: str) -> str:
    return "context" if origin == "user" else origin


def _in_document(origin: str) -> str:
    """One that a tool returned stays the tool's."""
    return "document" if origin == "context" else origin


def _is_text_part(part: Any) -> bool:
    return type_of(part) in _TEXT_PARTS and isinstance(part.get("text"), str)


def _is_result(holder: Json, key: str) -> bool:
    if key == "content":
        return type_of(holder) in ("tool_result", "mcp_tool_result")
    return key == "output" and (type_of(holder).endswith(("_output", "mcp_call")) or isinstance(holder.get(key), list))


def _as_words(name: str) -> str:
    """`kerem_yalcinkaya` as the recognizers know names."""
    return name if "@" in name else " ".join([word[:1].upper() + word[1:] for word in _WORD_BREAK.split(name)])
