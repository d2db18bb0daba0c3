"""From the bytes of the upstream's answer to the bytes that the client gets, in either mode."""

import orjson

from proxy.dialects._answer import parsed
from proxy.dialects._fields import Json
from proxy.dialects._sse import KEEP_ALIVE, Event, EventSplitter, frame
from proxy.errors import Rejection, UpstreamFault, describe
from proxy.guards.error_text import scrubbed
from proxy.guards.texts import AnswerText, Kind, RequestContext
from proxy.pipeline.request import RequestPipeline
from proxy.settings import Limits


def too_large() -> UpstreamFault:
    return UpstreamFault("answer_too_large", "The upstream's answer is over limits.answer_bytes.")


def unknown_placeholder() -> Rejection:
    return Rejection(422, "unknown_placeholder", "The model called a tool with a placeholder that stands for no value.")


def error_body(raw: bytes, guards: RequestContext) -> Json | list[object] | str:
    """An upstream's error, scrubbed. A string where it was not JSON."""
    try:
        body = orjson.loads(raw)
    except orjson.JSONDecodeError:
        body = None
    scrub: Json | list[object] | str = scrubbed(
        body if isinstance(body, dict | list) else raw.decode(errors="replace"), guards
    )
    return scrub


def _is_error(body: Json) -> bool:
    """Some routers report an error with status 200."""
    return bool(body.get("error")) and "output" not in body and not body.get("choices") and not body.get("content")


class AnswerPipeline:
    """Enforce mode: nothing passes that has not been through the filters."""

    keep_alive = KEEP_ALIVE
    """Sent while text is held back, so that the client's read does not time out."""

    def __init__(self, exchange: RequestPipeline, limits: Limits, *, read_all: bool) -> None:
        self.reading = exchange.reading
        self.gave_up: str | None = None
        """Why observe mode could not follow the answer."""
        self._tally = exchange.guards.tally
        self._splitter = EventSplitter(limits.event_bytes)
        self._room = limits.answer_bytes
        self._read_all = read_all
        self._closed = False

    @property
    def finished(self) -> bool:
        return self.reading.ended or (self._closed and not self._read_all)

    def has_spoken(self) -> bool:
        return any(channel.written for channel in self._model_texts())

    def whole(self, raw: bytes) -> bytes:
        body = parsed(raw)
        if _is_error(body):
            return orjson.dumps(self.reading.upstream_error(body))
        self.reading.whole(body)
        if self._tally.unknown_placeholder:
            raise unknown_placeholder()
        return orjson.dumps(body)

    def feed(self, data: bytes) -> bytes:
        self._room -= len(data)
        if self._room < 0:
            raise too_large()
        return b"".join([self._event(event) for event in self._splitter.feed(data)])

    def close(self) -> bytes:
        """The upstream closed the stream."""
        written = b"".join([self._event(event) for event in self._splitter.close()])
        return written if self.finished or self._closed else written + self.reading.end()

    def fail(self, error: Rejection) -> bytes:
        """The last event of a stream that broke. What was held back is dropped: it may be half of a value."""
        self.reading.finish = "error"
        return b"" if self._closed else self.reading.error_event(error)

    def _model_texts(self) -> list[AnswerText]:
        choices = self.reading.choices.values()
        return [channel for choice in choices for channel in choice.channels if channel.kind is not Kind.OTHER]

    def _event(self, event: Event) -> bytes:
        if self.reading.ended:
            return b""
        if event.data is None:
            return KEEP_ALIVE
        written = self.reading.event(event)
        if self._closed:
            return b""
        if self._tally.unknown_placeholder and not self.reading.failed:
            self._closed = True
            return self.reading.error_event(unknown_placeholder())
        self._closed = self.reading.complete
        return written


class ObservedAnswerPipeline(AnswerPipeline):
    """Observe mode: the filters only count. The one edit is the canary's removal from an echo of the request."""

    keep_alive = b""

    @property
    def finished(self) -> bool:
        return self.reading.ended

    def has_spoken(self) -> bool:
        return any(channel.raw for channel in self._model_texts())

    def whole(self, raw: bytes) -> bytes:
        try:
            if _is_error(copy := parsed(raw)):
                return orjson.dumps(self.reading.upstream_error(copy))
            self.reading.whole(copy)
        except Exception as error:  # noqa: BLE001  Observe mode relays what it cannot handle.
            self.gave_up = describe(error)
        return orjson.dumps(body) if (body := self._unechoed(raw)) else raw

    def feed(self, data: bytes) -> bytes:
        self._room -= len(data)
        if self._room < 0:
            self.gave_up = too_large().code
        return b"".join([self._event(event) for event in self._splitter.feed(data, strict=False)])

    def close(self) -> bytes:
        written = b"".join([self._event(event) for event in self._splitter.close()])
        try:
            if not (self.finished or self.gave_up):
                self.reading.end()
        except UpstreamFault:
            self.reading.failed = True
        return written

    def _event(self, event: Event) -> bytes:
        if event.data and not self.gave_up:
            try:
                filtered = self.reading.event(event)
                if self.reading.failed and self.reading.complete:
                    return filtered
            except Exception as error:  # noqa: BLE001  As above.
                self.gave_up = describe(error)
        if event.data and (body := self._unechoed(event.data)):
            return frame(body, event.name.decode(errors="replace"))
        return event.raw

    def _unechoed(self, raw: bytes) -> Json | None:
        if b'"instructions"' not in raw:
            return None
        try:
            body = parsed(raw)
        except UpstreamFault:
            return None
        self.reading.restore_echoed_request(body)
        return body
