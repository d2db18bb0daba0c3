"""A record as a span, by the GenAI conventions. It holds counts and names from bounded sets, never text."""

import logging
import threading
import time
from typing import Any

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from proxy.telemetry.record import RequestRecord, Summary
from proxy.telemetry.trace_context import TraceParent

_OPERATIONS = {"chat": "chat", "responses": "chat", "messages": "chat", "embeddings": "embeddings"}
_FINISH_REASONS = {"tool": "tool_call", "filtered": "content_filter"}
_FAILED = ("error", "upstream_error", "rejected")
_CLOSING_SECONDS = 2


class SpanWriter:
    """A thread exports the spans from a bounded queue, so a request never waits for the collector."""

    def __init__(self) -> None:
        # A full queue is reported by the thread that adds to it, which here is the event loop.
        logging.getLogger("opentelemetry.sdk._shared_internal").setLevel(logging.ERROR)
        resource = Resource.create({"service.name": "trseceval"}).merge(OTELResourceDetector().detect())
        self._provider = TracerProvider(resource=resource, shutdown_on_exit=False)
        self._provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
        self._tracer = self._provider.get_tracer("trseceval")

    def write(self, record: RequestRecord, model: str) -> str | None:
        """The id of the trace, if the span was sampled."""
        operation, now = _OPERATIONS.get(record.api), time.time_ns()
        span = self._tracer.start_span(
            f"{operation} {model}" if operation and model != "other" else operation or f"trseceval {record.api}",
            _under(record.parent),
            trace.SpanKind.CLIENT,
            start_time=now - round(record.duration * 1e9),
        )
        if not span.is_recording():
            return None
        attributes = _of_request(record, operation) | (_of_answer(record.summary, model) if record.summary else {})
        span.set_attributes({name: value for name, value in attributes.items() if value is not None})
        if record.outcome in _FAILED:
            span.set_status(trace.StatusCode.ERROR)
        span.end(now)
        return trace.format_trace_id(span.get_span_context().trace_id)

    def close(self) -> None:
        """The SDK would wait half a minute for a collector that is down."""
        closing = threading.Thread(target=self._provider.shutdown, name="spans", daemon=True)
        closing.start()
        closing.join(_CLOSING_SECONDS)


def _under(parent: TraceParent | None) -> Context:
    if parent is None:
        return Context()
    trace_id, span_id, flags = (int(part, 16) for part in parent)
    remote = trace.SpanContext(trace_id, span_id, is_remote=True, trace_flags=trace.TraceFlags(flags))
    return trace.set_span_in_context(trace.NonRecordingSpan(remote), Context())


def _of_request(record: RequestRecord, operation: str | None) -> dict[str, Any]:
    error = (record.error or "").partition(" ")[0] or str(record.status)
    return {
        "gen_ai.operation.name": operation,
        "gen_ai.provider.name": operation and ("anthropic" if record.api == "messages" else "openai"),
        "gen_ai.response.time_to_first_chunk": record.first_token,
        "server.address": record.upstream_host,
        "http.response.status_code": record.status,
        "error.type": error if record.outcome in _FAILED else None,
        "trseceval.request_id": record.request_id,
        "trseceval.traffic": record.traffic,
        "trseceval.app": record.app,
        "trseceval.api": record.api,
        "trseceval.mode": record.mode,
        "trseceval.policy": record.policy,
        "trseceval.outcome": record.outcome,
        "trseceval.overhead": record.overhead,
    }


def _of_answer(seen: Summary, model: str) -> dict[str, Any]:
    attributes: dict[str, Any] = {
        "gen_ai.conversation.id": seen.session,
        "gen_ai.request.model": None if model == "other" else model,
        "gen_ai.response.finish_reasons": [_FINISH_REASONS.get(seen.finish, seen.finish)],
        "trseceval.blocked": seen.blocked,
        "trseceval.detections": sorted(set(map(".".join, seen.report.detections))) or None,
    }
    if isinstance(found := seen.report.log.get("pii"), dict):
        attributes |= {f"trseceval.pii.{labels}": times for labels, times in found.items()}
    if tokens := seen.tokens:
        attributes |= {
            "gen_ai.usage.input_tokens": tokens.input,
            "gen_ai.usage.output_tokens": tokens.output,
            "gen_ai.usage.cache_read.input_tokens": tokens.cached,
            "gen_ai.usage.reasoning.output_tokens": tokens.reasoning,
            "trseceval.tokens.source": tokens.source,
        }
    return attributes
