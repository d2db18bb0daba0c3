"""The events of one output item on their way out. Its streamed texts have been filtered by then."""

from dataclasses import dataclass, field

from proxy.dialects._answer import rewrite_fields
from proxy.dialects._fields import Json, string, type_of
from proxy.dialects.responses.items import (
    NAMES,
    TEXTS,
    index_of,
    keeps_item,
    keeps_part,
    new_part,
    place_of,
    text_event,
    text_field,
)
from proxy.guards._guard import Kind
from proxy.guards.texts import Choice

_PART_EVENTS = {"content": "content_part", "summary": "reasoning_summary_part"}
_CALL_STREAMS = {
    "function_call": ("function_call_arguments", "arguments"),
    "custom_tool_call": ("custom_tool_call_input", "input"),
}
"""The middle of the names of the events that stream a call's arguments, and the field that holds them."""


@dataclass(slots=True, repr=False)
class _SentText:
    place: Json
    pieces: list[str] = field(default_factory=list)
    done: bool = False


class ItemStream:
    def __init__(self, choice: Choice, item: Json, position: int) -> None:
        self.item = item
        self.position = position
        self.sent = False
        self.done = False
        self._choice = choice
        self._texts: dict[tuple[str, int], _SentText] = {}
        self._deltas: dict[tuple[str, int], tuple[Json, list[str]]] = {}

    def events(self, name: str, step: str, event: Json) -> list[Json]:
        if step == "delta":
            return self._delta(name, event)
        before = self.flush() if step == "done" else []
        self._filter(name, step, event)
        if self._choice.blocked:
            return before
        self.done = self.done or (name, step) == ("output_item", "done")
        return before + self._pass([event])

    def flush(self) -> list[Json]:
        """The deltas of arguments, code and the like, each joined into one."""
        written = []
        for template, pieces in self._deltas.values():
            delta = self._choice.filtered("".join(pieces), Kind.OTHER)
            written += [] if self._choice.blocked else [{**template, "delta": delta}]
        self._deltas.clear()
        return self._pass(written)

    def close_early(self) -> list[Json]:
        """After a block: the closing events of an item that the client has seen begin."""
        if self.done or not self.sent:
            return []
        written = []
        for (name, _), sent in self._texts.items():
            (part_type, holder), text = TEXTS[name], "".join(sent.pieces)
            part = new_part(part_type, text)
            self.item[holder] = [*(self.item.get(holder) or []), part]
            if not sent.done:
                written += [
                    text_event(name, "done", sent.place, **{text_field(part_type): text}),
                    {"type": f"response.{_PART_EVENTS[holder]}.done", **sent.place, "part": part},
                ]
        self.item["status"], self.done = "incomplete", True
        return [*written, {"type": "response.output_item.done", "output_index": self.position, "item": self.item}]

    def _delta(self, name: str, event: Json) -> list[Json]:
        if name in TEXTS:
            self._text(name, event).pieces.append(event["delta"])
            return self._pass([event]) if event["delta"] else []
        if isinstance(event["delta"], str):
            template = {"type": event["type"], **place_of(event)}
            self._deltas.setdefault((name, index_of(event)), (template, []))[1].append(event["delta"])
        return []

    def _text(self, name: str, event: Json) -> _SentText:
        key = (name, index_of(event))
        if key not in self._texts:
            self._texts[key] = _SentText(place_of(event))
        return self._texts[key]

    def _filter(self, name: str, step: str, event: Json) -> None:
        handled = None
        if name == "output_item":
            handled = "item"
            keeps_item(event["item"], self._choice)
            if step == "added" or not self._choice.blocked:
                self.item = {**event["item"]}
        elif isinstance(event.get("part"), dict):
            handled = "part"
            keeps_part(event["part"], self._choice)
            if type_of(event["part"]) in NAMES:
                self._text(NAMES[type_of(event["part"])], event).done = step == "done" and not self._choice.blocked
        elif name in TEXTS:
            handled = text_field(TEXTS[name][0])
        rewrite_fields(event, [key for key in event if key != handled], self._choice, Kind.OTHER)

    def _pass(self, events: list[Json]) -> list[Json]:
        self.sent = self.sent or bool(events)
        return events


class CallStream(ItemStream):
    """A call that the application runs. It is held until it is whole, and each copy is made from one result."""

    def __init__(self, choice: Choice, item: Json, position: int) -> None:
        super().__init__(choice, item, position)
        self._held: dict[tuple[str, str], Json] = {}
        self._pieces: list[str] = []
        self._stream, self._field = _CALL_STREAMS.get(type_of(item), ("", ""))

    def events(self, name: str, step: str, event: Json) -> list[Json]:
        if self.done:
            return []
        if step == "delta" and isinstance(event.get("delta"), str):
            self._pieces.append(event["delta"])
        if name in ("output_item", self._stream):
            self._held.setdefault((name, step), event)
        if (name, step) != ("output_item", "done"):
            return []
        self._filter_call(self.item | event["item"])
        events = [self._copy(*key, held) for key, held in self._held.items()]
        self.sent = self.done = not self._choice.blocked
        return events if self.sent else []

    def flush(self) -> list[Json]:
        """The stream ended before the call did. What the model wrote of it goes on the record."""
        if self._pieces and not self.done:
            self._filter_call({**self.item, self._field or "input": "".join(self._pieces)})
        return []

    def _filter_call(self, item: Json) -> None:
        if self._field and not item.get(self._field):
            said = string(self._held.get((self._stream, "done"), {}), self._field)
            item[self._field] = said or "".join(self._pieces)
        self._pieces.clear()
        keeps_item(item, self._choice)
        self.item = item

    def _copy(self, name: str, step: str, event: Json) -> Json:
        if name == "output_item":
            is_streamed = step == "added" and (self._stream, "delta") in self._held
            status = {"status": "in_progress"} if step == "added" and "status" in self.item else {}
            fields = {"item": self.item | status | ({self._field: ""} if is_streamed else {})}
        else:
            fields = {"delta" if step == "delta" else self._field: self.item[self._field]}
        rewrite_fields(event, [key for key in event if key not in fields], self._choice, Kind.OTHER)
        return event | fields
