"""The events of one output item on their way out. Its streamed texts have been filtered by then."""

from dataclasses import dataclass, field

from proxy.dialects._answer import rewrite_fields
from proxy.dialects._fields import Json, type_of
from proxy.dialects.responses.items import (
    NAMES,
    TEXTS,
    index_of,
    keeps_item,
    keeps_part,
    kind_of,
    new_part,
    place_of,
    text_event,
    text_field,
)
from proxy.guards._guard import Kind
from proxy.guards.texts import Choice

_PART_EVENTS = {"content": "content_part", "summary": "reasoning_summary_part"}


@dataclass(slots=True, repr=False)
class _SentText:
    place: Json
    pieces: list[str] = field(default_factory=list)
    done: bool = False


class ItemStream:
    """A tool call that the application runs is held until it is whole, so that a stopped one never shows."""

    def __init__(self, choice: Choice, item: Json, position: int) -> None:
        self.item = item
        self.position = position
        self.sent = False
        self.done = False
        self._choice = choice
        self._kind = kind_of(item)
        self._texts: dict[tuple[str, int], _SentText] = {}
        self._deltas: dict[tuple[str, int], tuple[Json, list[str]]] = {}
        self._held: list[Json] = []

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
            delta = self._choice.filtered("".join(pieces), self._kind)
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
        rewrite_fields(event, [key for key in event if key != handled], self._choice, self._kind)

    def _pass(self, events: list[Json]) -> list[Json]:
        if self._kind is Kind.TOOL and not self.done:
            self._held += events
            return []
        events, self._held = self._held + events, []
        self.sent = self.sent or bool(events)
        return events
