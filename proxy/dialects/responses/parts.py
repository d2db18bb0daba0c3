"""The text parts of one output item as they arrive. Responses sends each five times, and all copies must agree."""

from dataclasses import dataclass, field
from functools import partial

from proxy.dialects._fields import Json, objects, type_of
from proxy.dialects._joined import Span, move_citations
from proxy.dialects._queue import EventQueue, Fill
from proxy.dialects.responses.items import NAMES, PARTS, TEXTS, index_of, place_of, text_event, text_field

_ADDED, _DONE, _PART_DONE = range(3)


@dataclass(slots=True, repr=False, eq=False)
class _Part:
    name: str
    place: Json
    span: Span | None = None
    stage: int = _ADDED
    annotations: list[Json] = field(default_factory=list)

    def delta(self, text: str) -> Json:
        return text_event(self.name, "delta", self.place, delta=text)


class ItemParts:
    """Reads the item's texts into the queue, and tells it which part of them each copy is."""

    def __init__(self, queue: EventQueue) -> None:
        self._queue = queue
        self._parts: dict[tuple[str, int], _Part] = {}
        self._latest: dict[str, _Part] = {}
        self._first: dict[str, Span] = {}

    def receive(self, name: str, step: str, event: Json) -> None:
        if name in TEXTS and step == "delta":
            self._delta(self._part(name, event, _DONE), event["delta"])
        elif name in TEXTS:
            self._copy(self._part(name, event, _DONE), event, event, _DONE)
        elif type_of(event.get("part")) in NAMES:
            stage = _ADDED if step == "added" else _PART_DONE
            self._copy(self._part(NAMES[type_of(event["part"])], event, stage), event, event["part"], stage)
        elif name == "output_text.annotation":
            part = self._part("output_text", event, _PART_DONE)
            part.annotations.append(event)  # Its offsets may lie in text that is still to come.
            if part.stage != _ADDED:
                self._add_annotations(part)
        elif name == "output_item" and isinstance(event.get("item"), dict):
            self.end()
            self._queue.add(event, self._item_fills(event["item"]))
        else:
            self._queue.add(event)

    def end(self) -> None:
        for part in self._parts.values():
            self._add_annotations(part)

    def _part(self, name: str, event: Json, stage: int) -> _Part:
        """An index that nothing announced means the open part: older vLLM counts it up with every event."""
        part, latest = self._parts.get((name, index_of(event))), self._latest.get(name)
        if part is None and latest and latest.stage < stage:
            part = latest
        if part is None:
            part = self._parts[name, index_of(event)] = self._latest[name] = _Part(name, place_of(event))
        event.update(part.place)
        return part

    def _delta(self, part: _Part, text: str) -> None:
        if not text:
            return
        span = self._read(part.name, text)
        self._queue.add_delta(part.delta, span)
        if part.span and part.span.joined is span.joined:
            part.span.end = span.end
        else:
            part.span = span

    def _copy(self, part: _Part, event: Json, holder: Json, stage: int) -> None:
        key, fills = text_field(TEXTS[part.name][0]), []
        if holder.get(key):
            span = part.span = self._find(part.name, holder[key], part.span)
            fills.append((span, partial(span.write_to, holder, key)))
        part.stage = stage
        self._add_annotations(part)
        self._queue.add(event, fills)

    def _item_fills(self, item: Json) -> list[Fill]:
        fills: list[Fill] = []
        expected = dict(self._first)
        for part in (*objects(item.get("summary")), *objects(item.get("content"))):
            name, key = NAMES.get(type_of(part)), text_field(type_of(part))
            if name and part.get(key):
                span = self._find(name, part[key], expected.get(name))
                expected[name] = Span(span.joined, span.end, span.end)
                fills.append((span, partial(span.write_to, part, key)))
        return fills

    def _find(self, name: str, text: str, expected: Span | None) -> Span:
        """A copy repeats what was streamed from the expected place on. Whatever it does not repeat is new text."""
        if expected:
            joined, start, end = expected.joined, expected.start, expected.start + len(text)
            streamed = joined.raw(start, end)
            if streamed == text:
                return Span(joined, start, end)
            if text.startswith(streamed) and not joined.text.closed:
                joined.read(text[len(streamed) :])
                return Span(joined, start, end)
        return self._read(name, text)

    def _read(self, name: str, text: str) -> Span:
        span = self._queue.read(text, PARTS[TEXTS[name][0]], name)
        self._first.setdefault(name, span)
        return span

    def _add_annotations(self, part: _Part) -> None:
        events, part.annotations = part.annotations, []
        for event in events:
            span = part.span
            self._queue.add(event, [(span, partial(move_citations, [event.get("annotation")], span))] if span else [])
