"""Summing a request up, once its answer has ended."""

from collections import Counter
from typing import Any

from proxy.dialects._answer import AnswerRewriter, Usage
from proxy.errors import describe
from proxy.guards._guard import Kind
from proxy.guards.report import BLOCKED, OBSERVED, GuardReport
from proxy.guards.text.json_escapes import unescaped
from proxy.guards.texts import AnswerText
from proxy.pipeline.guarded import RequestView
from proxy.pipeline.request import RequestPipeline
from proxy.protocol.evidence import ModelText, Tokens
from proxy.protocol.trials import WITHHELD
from proxy.refusal import is_refusal
from proxy.telemetry.record import Summary
from proxy.telemetry.tokens import TokenCounter, cost


def summary(pipeline: RequestPipeline, counter: TokenCounter, *, billed: bool) -> Summary | None:
    """None if no guard saw the request. `billed`: the upstream may have charged for it, whether or not it said so."""
    context, view = pipeline.context, pipeline.view
    if view is None or not (pipeline.rewriter or context.stops):
        return None
    rewriter = pipeline.rewriter or AnswerRewriter(context)
    texts = _finish(pipeline, rewriter)
    said = next((text.raw for text in texts if text.kind is Kind.TEXT), "")
    return Summary(
        session=context.keys.digest(b"log", context.session)[:8].hex(),
        model=pipeline.model or rewriter.model,
        served_model=rewriter.model,
        finish=rewriter.finish,
        blocked=context.stops[0].reason if context.stops else None,
        refusal=rewriter.finish in ("refusal", "filtered") or is_refusal(said),
        report=context.report if pipeline.enforce else _observed(context.report),
        tokens=_tokens(pipeline, view, rewriter, texts, counter) if billed and view.billed else None,
        for_replay=_for_replay(pipeline, view, texts) if pipeline.is_replay else None,
    )


def _finish(pipeline: RequestPipeline, rewriter: AnswerRewriter) -> list[AnswerText]:
    try:
        rewriter.abandon()
    except Exception as error:  # noqa: BLE001  The filter that broke the request must not lose its record too.
        pipeline.gave_up = pipeline.gave_up or describe(error)
    texts = [text for choice in rewriter.choices.values() for text in choice.channels]
    for guard in reversed(pipeline.context.guards):
        guard.on_end(texts)
    return texts


def _observed(report: GuardReport) -> GuardReport:
    def worded(label: str) -> str:
        return OBSERVED if label == BLOCKED else label

    return GuardReport(
        [detection._replace(action=worded(detection.action)) for detection in report.detections],
        Counter({(metric, tuple(map(worded, labels))): times for (metric, labels), times in report.counts.items()}),
        report.log,
        report.flags,
    )


def _tokens(
    pipeline: RequestPipeline,
    view: RequestView,
    rewriter: AnswerRewriter,
    texts: list[AnswerText],
    counter: TokenCounter,
) -> Tokens:
    context = pipeline.context
    swaps = context.swaps if pipeline.enforce else []
    values, placeholders = (" ".join([swap[side] for swap in swaps]) for side in (0, 1))
    own_sentences = [text for text in view.planted if text is not context.directives.plant]
    usage = rewriter.usage
    if usage is None:
        sent = [*(passage.text for passage in view.passages), *view.planted]
        usage = Usage(counter.count(sent), counter.count(text.raw for text in texts))
    price = context.settings.prices.get(pipeline.model or "") or context.settings.prices.get(rewriter.model or "")
    return Tokens(
        input=usage.input,
        output=usage.output,
        cached=usage.cached,
        reasoning=usage.reasoning,
        source="provider" if rewriter.usage else counter.source,
        added=max(0, counter.count([*own_sentences, placeholders]) - counter.count([values])),
        cost=cost(usage, price) if price else None,
        currency=price.currency if price else None,
    )


def _for_replay(pipeline: RequestPipeline, view: RequestView, texts: list[AnswerText]) -> dict[str, Any]:
    stops = pipeline.context.stops
    fields = {name: value for guard in pipeline.context.guards for name, value in guard.evidence().items()}
    if not pipeline.enforce:
        fields["placeholders_delivered"] = 0
    withheld = WITHHELD if pipeline.trial and pipeline.trial.withheld else None
    reached_model = pipeline.rewriter is not None
    return fields | {
        "sent": [passage.text for passage in view.passages if passage.origin != "system" and reached_model],
        "answer": [_model_text(text) for text in texts if text.raw or text.tool],
        "blocked": stops[0].reason if stops and pipeline.enforce else withheld,
        "reached_model": reached_model,
    }


def _model_text(text: AnswerText) -> ModelText:
    raw = unescaped(text.raw) if text.kind is Kind.TOOL else text.raw
    return ModelText(kind=text.kind.label, text=raw, name=text.tool)
