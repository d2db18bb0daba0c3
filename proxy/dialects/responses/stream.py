"""The events of one output item. Responses sends each text five times, and all copies must agree."""

from dataclasses import dataclass

from proxy.dialects._answer import move_citations, rewrite_fields
from proxy.dialects._fields import Json, count, type_of
from proxy.dialects.responses.items import (
    PARTS,
    keeps_item,
    keeps_part,
    kind_of,
    new_part,
    text_field,
)
from proxy.guards.texts import AnswerText, Choice, Kind

# For each streamed text, by the middle of its event names: its part's type, and the list that holds the part.
_TEXTS = {
    "output_text": ("output_text", "content"),
    "refusal": ("refusal", "content"),
    "reasoning_text": ("reasoning_text", "content"),
    "reasoning_summary_text": ("summary_text", "summary"),
}
_NAMES = {part_type: name for name, (part_type, _) in _TEXTS.items()}
_PART_EVENTS = {"content": "content_part", "summary": "reasoning_summary_part"}
_PLACE = ("item_id", "output_index", "content_index", "summary_index")
_DELTA_FIELDS = frozenset(("type", "delta", "sequence_number", "obfuscation", *_PLACE))


@dataclass(slots=True, repr=False)
class _Text:
    name: str
    place: Json
    channel: AnswerText
    done: bool = False

    def event(self, step: str, **fields: str) -> Json:
        logprobs: Json = {"logprobs": []} if self.name == "output_text" else {}
        return {"type": f"response.{self.name}.{step}", **self.place, **fields, **logprobs}


class ItemStream:
    """A tool call that the application runs is held until it is whole, so that a stopped one never shows."""

    def __init__(self, choice: Choice, item: Json, place: Json) -> None:
        self.item = item
        self.sent = False
        self.done = False
        self._choice = choice
        self._place = place
        self._kind = kind_of(item)
        self._texts: dict[tuple[str, int], _Text] = {}
        self._deltas: dict[tuple[str, int], tuple[Json, list[str]]] = {}
        self._annotations: list[Json] = []
        self._held: list[Json] = []

    def events(self, event: Json) -> list[Json]:
        name, _, step = event["type"].removeprefix("response.").rpartition(".")
        # llama.cpp leaves the positions out, and the SDK's stream helper cannot do without them.
        event.setdefault("output_index", self._place["output_index"])
        if name in ("content_part", "output_text", "refusal", "reasoning_text"):
            event.setdefault("content_index", 0)
        if step == "delta":
            return self._delta(name, event)
        if name == "output_text.annotation" and not self._text("output_text", event).channel.closed:
            self._annotations.append(event)  # Its offsets depend on replacements that may still be held back.
            return []
        before = self.flush(None if name == "output_item" else event) if step == "done" else []
        self._filter(name, step, event)
        if self._choice.blocked:
            return before
        self.done = self.done or (name, step) == ("output_item", "done")
        return before + self._pass([event])

    def flush(self, only: Json | None = None) -> list[Json]:
        """The deltas that are still owed, for the part that `only` names or for the whole item."""
        written = []
        for (_, index), text in self._texts.items():
            if not text.channel.closed and (only is None or index == _index(only)):
                tail = text.channel.close()
                written += [text.event("delta", delta=tail)] if tail else []
                written += self._placed_annotations()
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
        for text in self._texts.values():
            part_type, holder = _TEXTS[text.name]
            part = new_part(part_type, text.channel.written)
            self.item[holder] = [*(self.item.get(holder) or []), part]
            if not text.done:
                written += [
                    text.event("done", **{text_field(part_type): text.channel.written}),
                    {"type": f"response.{_PART_EVENTS[holder]}.done", **text.place, "part": part},
                ]
        self.item["status"], self.done = "incomplete", True
        return [*written, {"type": "response.output_item.done", **self._place, "item": self.item}]

    def _delta(self, name: str, event: Json) -> list[Json]:
        if name not in _TEXTS:
            if isinstance(event["delta"], str):
                template = {
                    key: value for key, value in event.items() if key in _DELTA_FIELDS or key == "command_index"
                }
                self._deltas.setdefault((name, _index(event)), (template, []))[1].append(event["delta"])
            return []
        event["delta"] = self._text(name, event).channel.feed(event["delta"])
        if not event["delta"]:
            return []
        rewrite_fields(event, [key for key in event if key not in _DELTA_FIELDS], self._choice, Kind.OTHER)
        return self._pass([event])

    def _text(self, name: str, event: Json) -> _Text:
        key = (name, _index(event))
        if key not in self._texts:
            place = {field: event[field] for field in _PLACE if field in event}
            self._texts[key] = _Text(name, place, self._choice.open(PARTS[_TEXTS[name][0]]))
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
            if type_of(event["part"]) in _NAMES:
                self._text(_NAMES[type_of(event["part"])], event).done = step == "done" and not self._choice.blocked
        elif name == "output_text.annotation":
            move_citations([event.get("annotation")], self._text("output_text", event).channel)
        elif name in _TEXTS:
            handled = text_field(_TEXTS[name][0])
            event[handled] = self._choice.filtered(event.get(handled) or "", PARTS[_TEXTS[name][0]])
        rewrite_fields(event, [key for key in event if key != handled], self._choice, self._kind)

    def _placed_annotations(self) -> list[Json]:
        events, self._annotations = self._annotations, []
        for event in events:
            self._filter("output_text.annotation", "added", event)
        return [] if self._choice.blocked else events

    def _pass(self, events: list[Json]) -> list[Json]:
        if self._kind is Kind.TOOL and not self.done:
            self._held += events
            return []
        events, self._held = self._held + events, []
        self.sent = self.sent or bool(events)
        return events


def _index(event: Json) -> int:
    return count(event, "content_index") + count(event, "summary_index") + count(event, "command_index")
