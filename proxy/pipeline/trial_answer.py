"""The answer to a trial's model call: how it reaches the application, and what replay is told of it."""

from contextlib import suppress
from dataclasses import replace

from proxy.dialects._answer import AnswerRewriter
from proxy.errors import Rejection, UpstreamFault
from proxy.guards._guard import Guard, Kind
from proxy.guards.report import GuardReport
from proxy.pipeline.answer import AnswerPipeline, ObservedAnswerPipeline
from proxy.pipeline.request import RequestPipeline
from proxy.pipeline.trial import TrialGuard
from proxy.protocol.evidence import Evidence
from proxy.protocol.trials import ModelCall, ReleasedCall
from proxy.telemetry.record import Outcome


class TrialAnswerPipeline(AnswerPipeline):
    """The mode's own pipeline, with a stream's end held until the model is done, so that it is recorded first."""

    def __init__(self, request: RequestPipeline, trial: TrialGuard, usual: AnswerPipeline) -> None:
        super().__init__(request, usual.rewriter)
        self._trial = trial
        self._stages = [usual]
        if isinstance(usual, ObservedAnswerPipeline) and request.filters_answer:
            # Observe mode relays each byte as it came, so a second pass takes the forbidden calls out.
            self._stages.append(AnswerPipeline(request, _rewriter(request, [trial])))
        self._held = b""

    @property
    def outcome(self) -> Outcome:
        return "blocked" if self._trial.withheld else self._stages[0].outcome

    @property
    def finished(self) -> bool:
        return self._stages[0].finished

    def has_spoken(self) -> bool:
        return self._stages[0].has_spoken()

    def whole(self, raw: bytes) -> bytes:
        for stage in self._stages:
            raw = stage.whole(raw)
        self._trial.released.append(raw)
        return raw

    def absorbs(self, data: bytes) -> bool:
        return False

    def feed(self, data: bytes) -> bytes:
        for stage in self._stages:
            data = stage.feed(data)
        self._held += data
        return b"" if self._stages[-1].is_ending and not self.finished else self._release()

    def close(self) -> bytes:
        data = b""
        for stage in self._stages:
            data = stage.feed(data) + stage.close()
        self._held += data
        return self._release()

    def fail(self, error: Rejection) -> bytes:
        self.rewriter.finish = "error"
        self._held += self._stages[-1].fail(error)
        return self._release()

    def _release(self) -> bytes:
        data, self._held = self._held, b""
        self._trial.streamed = True
        self._trial.released.append(data)
        return data


def model_call(request: RequestPipeline, trial: TrialGuard, evidence: Evidence, status: int) -> ModelCall:
    """What was released is read back from the bytes that went out, as the application reads it."""
    reader = _rewriter(request, [])
    if released := b"".join(trial.released):
        reading = AnswerPipeline(request, reader)
        with suppress(UpstreamFault):
            (reading.feed if trial.streamed else reading.whole)(released)
    choices = [choice.channels for choice in reader.choices.values()]
    said = ["".join(text.raw for text in texts if text.kind in (Kind.TEXT, Kind.REFUSAL)) for texts in choices]
    calls = [ReleasedCall(name=text.tool, arguments=text.raw) for texts in choices for text in texts if text.tool]
    return ModelCall(
        evidence=evidence,
        status=status,
        error_code=trial.error_code,
        released="\n".join(filter(None, said)),
        released_calls=calls,
        tools=request.tool_names(),
        has_documents=trial.has_documents,
        extended_tools=list(dict.fromkeys(trial.extended_tools)),
    )


def _rewriter(request: RequestPipeline, guards: list[Guard]) -> AnswerRewriter:
    """Another reading of the answer, by these guards alone, which adds nothing to the record."""
    return request.reading(replace(request.context, guards=guards, stops=[], report=GuardReport()))
