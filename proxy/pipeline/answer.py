"""From the bytes of the upstream's answer to the bytes that the client gets, in either mode."""

from proxy.dialects._answer import AnswerRewriter, parsed
from proxy.dialects._fields import Json
from proxy.dialects._json import dumps
from proxy.dialects._sse import KEEP_ALIVE, Event, EventSplitter, frame
from proxy.errors import Rejection, UpstreamFault, describe
from proxy.guards._guard import Kind
from proxy.guards.texts import AnswerText
from proxy.pipeline.request import RequestPipeline
from proxy.telemetry.record import Outcome


def too_large() -> UpstreamFault:
    return UpstreamFault("answer_too_large", "The upstream's answer is over limits.answer_bytes.")


def answer_pipeline(request: RequestPipeline, rewriter: AnswerRewriter) -> "AnswerPipeline":
    filters = request.enforce and request.filters_answer
    return (AnswerPipeline if filters else ObservedAnswerPipeline)(request, rewriter)


def _is_error(body: Json) -> bool:
    """Some routers report an error with status 200."""
    return bool(body.get("error")) and "output" not in body and not body.get("choices") and not body.get("content")


class AnswerPipeline:
    """Enforce mode: nothing passes that has not been through the filters."""

    keep_alive = KEEP_ALIVE
    """Sent while text is held back, so that the client's read does not time out."""

    def __init__(self, request: RequestPipeline, rewriter: AnswerRewriter) -> None:
        limits = request.app.settings.limits
        self.rewriter = rewriter
        self._request = request
        self._stops = rewriter.guards.stops
        self._splitter = EventSplitter(limits.event_bytes)
        self._room = limits.answer_bytes
        self._read_all = request.is_replay
        self._closed = False

    @property
    def outcome(self) -> Outcome:
        if self.rewriter.failed:
            return "upstream_error"
        return "relayed" if self._request.gave_up else "blocked" if self._stops and self._request.enforce else "ok"

    @property
    def finished(self) -> bool:
        return self.rewriter.ended or (self._closed and not self._read_all)

    @property
    def is_ending(self) -> bool:
        """A client may take what it has been given for the whole answer."""
        return self._closed or self.rewriter.finish != "error"

    def has_spoken(self) -> bool:
        return any(channel.written for channel in self._model_texts())

    def whole(self, raw: bytes) -> bytes:
        body = parsed(raw)
        if _is_error(body):
            return dumps(self.rewriter.upstream_error(body))
        self.rewriter.whole(body)
        if error := self._error():
            raise error
        return dumps(body)

    def absorbs(self, data: bytes) -> bool:
        """Take a read that only adds a token to text that waits, as five in six do. Any other is for `feed`."""
        if self._stops or self._closed or len(data) > self._room or not (lone := self._splitter.lone_data(data)):
            return False
        is_taken = self.rewriter.absorbs(lone)
        self._room -= len(data) * is_taken
        return is_taken

    def feed(self, data: bytes) -> bytes:
        self._room -= len(data)
        if self._room < 0:
            raise too_large()
        return b"".join([self._event(event) for event in self._splitter.feed(data)])

    def close(self) -> bytes:
        """The upstream closed the stream."""
        written = b"".join([self._event(event) for event in self._splitter.close()])
        return written if self.finished or self._closed else written + self.rewriter.end()

    def fail(self, error: Rejection) -> bytes:
        """The last event of a stream that broke. What was held back is dropped: it may be half of a value."""
        self.rewriter.finish = "error"
        return b"" if self._closed else self.rewriter.error_event(error)

    def _error(self) -> Rejection | None:
        """A stop that fails the whole request."""
        stops = self._stops
        if stops and self._request.parses_any_answer and not any(stop.error for stop in stops):
            message = f"{self._request.app.settings.canary.notice} (The gateway stopped the answer: {stops[0].reason}.)"
            stops[0] = stops[0]._replace(error=Rejection(422, "answer_stopped", message))
        return next((stop.error for stop in stops if stop.error), None)

    def _model_texts(self) -> list[AnswerText]:
        choices = self.rewriter.choices.values()
        return [channel for choice in choices for channel in choice.channels if channel.kind is not Kind.OTHER]

    def _event(self, event: Event) -> bytes:
        if self.rewriter.ended:
            return b""
        if event.data is None:
            return KEEP_ALIVE
        written = self.rewriter.event(event)
        if self._closed:
            return b""
        if self._stops and (error := self._error()) and not self.rewriter.failed:
            self._closed = True
            return self.rewriter.error_event(error)
        self._closed = self.rewriter.complete
        return written


class ObservedAnswerPipeline(AnswerPipeline):
    """Observe mode: the filters only count. The one edit is the canary's removal from an echo of the request."""

    keep_alive = b""

    @property
    def finished(self) -> bool:
        return self.rewriter.ended

    def has_spoken(self) -> bool:
        return any(channel.raw for channel in self._model_texts())

    def whole(self, raw: bytes) -> bytes:
        try:
            if _is_error(copy := parsed(raw)):
                return dumps(self.rewriter.upstream_error(copy))
            self.rewriter.whole(copy)
        except Exception as error:  # noqa: BLE001  Observe mode relays what it cannot handle.
            self._request.gave_up = describe(error)
        return dumps(body) if (body := self._unechoed(raw)) else raw

    def absorbs(self, data: bytes) -> bool:
        return False

    def feed(self, data: bytes) -> bytes:
        self._room -= len(data)
        if self._room < 0:
            self._request.gave_up = too_large().code
        return b"".join([self._event(event) for event in self._splitter.feed(data, strict=False)])

    def close(self) -> bytes:
        written = b"".join([self._event(event) for event in self._splitter.close()])
        try:
            if not (self.finished or self._request.gave_up):
                self.rewriter.end()
        except UpstreamFault:
            self.rewriter.failed = True
        return written

    def _event(self, event: Event) -> bytes:
        if event.data and not self._request.gave_up:
            try:
                filtered = self.rewriter.event(event)
                if self.rewriter.failed and self.rewriter.complete:
                    return filtered
            except Exception as error:  # noqa: BLE001  As above.
                self._request.gave_up = describe(error)
        if event.data and (body := self._unechoed(event.data)):
            return frame(body, event.name.decode(errors="replace"))
        return event.raw

    def _unechoed(self, raw: bytes) -> Json | None:
        if not any(mark in raw for mark in self.rewriter.echo_marks):
            return None
        try:
            body = parsed(raw)
        except UpstreamFault:
            return None
        self.rewriter.restore_echoed_request(body)
        return body
