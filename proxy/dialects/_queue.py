"""Streams made of blocks. A block cannot end while the filters hold its tail, so the events behind it wait."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from proxy.dialects._answer import AnswerRewriter
from proxy.dialects._fields import Json
from proxy.dialects._joined import JoinedText, Span
from proxy.guards._guard import Kind, RequestContext
from proxy.guards.texts import Choice

Fill = tuple[Span, Callable[[], None]]
"""A part that an event needs, and the step that writes it into the event."""


class _Event(NamedTuple):
    data: Json
    fills: Sequence[Fill]


@dataclass(slots=True, repr=False)
class _Deltas:
    """Deltas of one part that follow each other. They go out in whatever pieces the filters release."""

    make: Callable[[str], Json]
    span: Span
    sent: int | None = None


class EventQueue:
    """Takes events with the model's text, and gives them back in their order with the filtered text."""

    def __init__(self, choice: Choice) -> None:
        self._choice = choice
        self._open: dict[tuple[Kind, Hashable], JoinedText] = {}
        self._waiting: deque[_Event | _Deltas] = deque()

    def read(self, text: str, kind: Kind, name: Hashable = None) -> Span:
        """The answer proper is one text to its end. Any other goes on until `end_asides`, one for each name."""
        key = (kind, None if kind is Kind.TEXT else name)
        if key not in self._open:
            self._open[key] = JoinedText(self._choice.open(kind))
        return self._open[key].read(text)

    def end_asides(self) -> None:
        for key in [key for key in self._open if key[0] is not Kind.TEXT]:
            self._open.pop(key).close()

    def end_texts(self) -> None:
        for key in list(self._open):
            self._open.pop(key).close()

    def add(self, event: Json, fills: Sequence[Fill] = ()) -> None:
        self._waiting.append(_Event(event, fills))

    def add_delta(self, make: Callable[[str], Json], span: Span) -> None:
        last = self._waiting[-1] if self._waiting else None
        if isinstance(last, _Deltas) and last.make == make and last.span.joined is span.joined:
            last.span.end = span.end
        else:
            self._waiting.append(_Deltas(make, Span(span.joined, span.start, span.end)))

    def released(self) -> Iterator[Json]:
        """After a block nothing waits any longer, and the first delta carries all that is left of its text."""
        waiting = self._waiting
        while waiting:
            first = waiting[0]
            if isinstance(first, _Deltas):
                is_last = len(waiting) == 1
                is_whole = not is_last and self._is_released(first.span)
                if (text := self._take(first, is_whole)) or self._choice.blocked:
                    yield first.make(text)
                if not (is_whole or self._choice.blocked):
                    return
                waiting.popleft()
            elif all(self._is_released(span) for span, _ in first.fills):
                waiting.popleft()
                for _, fill in first.fills:
                    fill()
                yield first.data
            else:
                return

    def _is_released(self, span: Span) -> bool:
        if not span.is_released():
            span.joined.settle()
        return bool(self._choice.blocked) or span.is_released()

    def _take(self, deltas: _Deltas, is_whole: bool) -> str:
        joined = deltas.span.joined
        start = joined.moved(deltas.span.start) if deltas.sent is None else deltas.sent
        end = joined.moved(deltas.span.end) if is_whole and not self._choice.blocked else joined.released
        deltas.sent = max(start, end)
        return joined.written(start, end)


class QueuedRewriter(AnswerRewriter):
    """Each event is handled twice: its text is read when it arrives, and the rest when its turn comes."""

    def __init__(self, guards: RequestContext) -> None:
        super().__init__(guards)
        self._choice = self.choice()
        self._queue = EventQueue(self._choice)

    def abandon(self) -> None:
        self._queue.end_texts()
        for event in self._queue.released():
            self._events(event)

    def _due(self) -> list[Json]:
        """The events that may go out now."""
        written: list[Json] = []
        for event in self._queue.released():
            events = self._events(event)
            if not self.complete:
                written += events
                if self._choice.blocked:
                    self.complete = True
                    written += self._blocked_ending()
        return written

    def _events(self, event: Json) -> list[Json]:
        """What the client gets for an event whose streamed text has been filtered."""
        raise NotImplementedError

    def _blocked_ending(self) -> list[Json]:
        raise NotImplementedError
