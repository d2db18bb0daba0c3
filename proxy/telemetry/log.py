"""One JSON line for each request. It holds counts and names from fixed sets, never text."""

from typing import Any, BinaryIO

import orjson
import structlog

from proxy.telemetry.record import RequestRecord


class RequestLog:
    def __init__(self, file: BinaryIO) -> None:
        self._logger = structlog.wrap_logger(
            structlog.BytesLogger(file),
            processors=[
                structlog.processors.TimeStamper(fmt="iso", key="time"),
                structlog.processors.JSONRenderer(serializer=orjson.dumps),
            ],
        ).bind()

    def write(self, record: RequestRecord, model: str) -> None:
        line: dict[str, Any] = {
            "request_id": record.request_id,
            "traffic": record.traffic,
            "mode": record.mode,
            "api": record.api,
            "app": record.app,
            "outcome": record.outcome,
            "status": record.status,
            "error": record.error,
            "store_failed": record.store_failed or None,
            "overhead_ms": round(record.overhead * 1000, 2),
            "upstream_ms": None if record.upstream is None else round(record.upstream * 1000),
        }
        if seen := record.inspection:
            line |= {
                "session": seen.session,
                "model": model,
                "blocked": seen.blocked,
                "canary_leak": seen.leak,
                "recital": seen.recital or None,
                "refusal": seen.refusal or None,
                "pii": {".".join(labels): times for labels, times in seen.found.items()} or None,
            }
            if tokens := seen.tokens:
                line["tokens"] = {"input": tokens.input, "output": tokens.output, "source": tokens.source}
        self._logger.info("request", **{key: value for key, value in line.items() if value is not None})
